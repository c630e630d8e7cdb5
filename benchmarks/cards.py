"""Times the search for cards against parsel, and on pages of 1,000 and 10,000 cards.

python -m benchmarks.cards [INPUT...]
"""

import sys
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import islice
from time import process_time

from parsel import Selector

from listcrawl import read_lists
from listcrawl.core.find import parse_html
from listcrawl.core.find.cards import find_cards
from listcrawl.core.find.layout import Layout
from listcrawl.sources import read_pages

PAGES = 150
SHAPES = {
    "one grid": '<div class="card">{badge}<h3><a href="/{k}">Item {k}</a></h3><b>${k}.50</b><p>Plain {k}.</p></div>',
    "rows of two": '<div class="row"><div><h3>Cup {k}</h3><b>${k}</b></div><div><h3>Jug {k}</h3><b>$9</b></div></div>',
    "heading runs": "<h3>Item {k}</h3><p>${k}.50</p><p>Plain {k}.</p>",
}


def seconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return process_time() - start


def against_parsel(source: str) -> None:
    ours = theirs = 0.0
    pages = [page for page in islice(read_pages([source]), PAGES) if page.status == "ok"]
    for page in pages:
        tree = parse_html(page)
        theirs += seconds(partial(_parsel, tree.html or ""))
        ours += seconds(partial(_cards, Layout(tree, page.url)))
    print(f"{source}: cards {1000 * ours / len(pages):.2f} ms a page, parsel {1000 * theirs / len(pages):.2f} ms")


def _parsel(html: str) -> list[str | None]:
    return [item.xpath("string()").get() for item in Selector(html).css("li")]


def _cards(layout: Layout) -> list[object]:
    return [block.read() for block in find_cards(layout)]


def growth(shape: str, count: int) -> None:
    steps = range(count // SHAPES[shape].count("<h3>"))
    cards = (SHAPES[shape].format(k=k, badge='<span class="badge">New</span>' * (k % 3 == 0)) for k in steps)
    html = f"<html><body><h1>Stock</h1>{''.join(cards)}</body></html>"
    taken = seconds(partial(read_lists, html))
    tracemalloc.start()
    rows = [len(table.cells) for table in read_lists(html)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"{shape}, {count:,} cards: {taken:.2f} s, {peak / 1e6:.0f} MB, rows {rows}")


def main() -> None:
    read_lists(SHAPES["heading runs"].format(k=1) + SHAPES["heading runs"].format(k=2) * 3)
    for source in sys.argv[1:]:
        against_parsel(source)
    for shape in () if sys.argv[1:] else SHAPES:
        for count in (1_000, 10_000):
            growth(shape, count)


if __name__ == "__main__":
    main()
