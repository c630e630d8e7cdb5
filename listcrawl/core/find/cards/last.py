"""The product that has the last page of a listing to itself. Nothing repeats there, so its place must tell."""

import re
from collections.abc import Iterator

from listcrawl.core.find.cards.boxes import Box, Outline
from listcrawl.core.find.cards.kinds import has_price
from listcrawl.core.find.cards.search import Group, heading_before, is_aside
from listcrawl.core.find.layout import Layout

_LATER_ADDRESS = re.compile(r"(?i)[/?&_-](?:paged?|pagina|seite|pg)[-_/=]?(?:[2-9]|[1-9]\d{1,2})(?:[/.&#]|$)")
_PAGER_BACK = ':is([class*="pagin" i],[class*="pager" i]) :is(a[rel~=prev],a[class*=prev],[class*=prev]>a)[href]'
_LONGEST = 600
_MOST_BESIDE = 60
"""The characters that a card may have around its picture, link and price, as in a badge or a button."""


def last_card(outline: Outline, layout: Layout, tables: list[Group]) -> Box | None:
    """The only product under the title of a page that goes on from another, unless one of the `tables` has it."""
    title = next((box for box in outline.headings if box.tag == "h1"), None)
    if title is None:
        return None
    goods = [path for root in outline.roots for path in _goods([root], title, outline)]
    goods = [path for path in goods if not is_aside(heading_before(path[-1], outline), outline)]
    if len(goods) != 1 or not _is_later_page(layout):
        return None
    found = goods[0][-1]
    is_taken = any(card.start < found.end and found.start < card.end for table in tables for card in table.cards)
    return None if is_taken else _card(goods[0])


def _goods(path: list[Box], title: Box, outline: Outline) -> Iterator[list[Box]]:
    """The way down to each smallest box after the title that has a picture, a link and a price."""
    for box in path[-1].kids:
        if box.images and box.linked and box.end > title.end:
            if box.size <= _LONGEST and not has_price(outline.text_of(box)):
                continue
            if inner := list(_goods([*path, box], title, outline)):
                yield from inner
            elif box.size <= _LONGEST and box.start >= title.end and box.fields > 1:
                yield [*path, box]


def _card(path: list[Box]) -> Box | None:
    """Of the box and those close around it, the first that is alone in its holder, as the rest of a grid would be."""
    for holder, box in zip(path[-2::-1], path[::-1], strict=False):
        if box.size > path[-1].size + _MOST_BESIDE:
            break
        if len(holder.kids) == 1:
            return box
    return None


def _is_later_page(layout: Layout) -> bool:
    is_numbered = any(_LATER_ADDRESS.search(address) for address in (layout.url, layout.base_url) if address)
    return is_numbered or layout.tree.css_first(_PAGER_BACK) is not None
