"""How time and memory grow with a page's blocks: python -m benchmarks.blocks"""

import time
import tracemalloc
from collections.abc import Callable

from listcrawl.core.model import Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract

SIZES = (1_000, 10_000)
BLOCKS: dict[str, Callable[[int], str]] = {
    "lists under headings": lambda k: f"<h3>Week {k}</h3><ul><li>Harbour {k} – drama</ul>",
    "lists under parent rows": lambda k: f"<ul><li>{1000 + k % 1000}<ul><li>Harbour {k} – drama</ul></ul>",
    "lists in columns": lambda k: f"<div><ul><li>Harbour {k} – drama</ul></div>",
    "lists among prose": lambda k: f"<p>Nothing links this list to the one before it.</p><ul><li>Harbour {k}</ul>",
    "definitions": lambda k: f"<dl><dt>Term {k}<dd>The front of the boat</dl>",
    "paragraphs": lambda k: f"<p>Harbour {k} – drama</p>",
    "lines under labels": lambda k: f"<b>Week {k}</b><br>Harbour {k} – drama<br>",
}


def measure(html: str) -> tuple[float, float, int]:
    """CPU seconds, Python's peak memory in MB, and the rows that come out."""
    page = Page(f"<h2>Productions</h2>{html}".encode(), "blocks.html")
    start = time.process_time()
    rows = sum(len(table.cells) for table in extract(page, Options()).tables)
    seconds = time.process_time() - start
    tracemalloc.start()
    extract(page, Options(), stages=("filter",))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return seconds, peak / 1e6, rows


def main() -> None:
    measure(BLOCKS["lists under headings"](1) + BLOCKS["lists under headings"](2))
    for name, block in BLOCKS.items():
        results = [measure("".join(map(block, range(size)))) for size in SIZES]
        print(f"{name:24}", *(f"{seconds:6.2f} s {peak:5.1f} MB {rows:6} rows" for seconds, peak, rows in results))


if __name__ == "__main__":
    main()
