"""Cards that the finder passes over and the user asks for: those that a selector names, and those in sidebars."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from selectolax.lexbor import LexborNode

from listcrawl.core.find.blocks import Block, Reading
from listcrawl.core.find.candidates import Found
from listcrawl.core.find.cards import find_cards, read_cards
from listcrawl.core.find.cards.content import outskirts
from listcrawl.core.find.choice import is_inside
from listcrawl.core.find.layout import Layout
from listcrawl.core.seats import Path, after

_TABLE_TAGS = frozenset({"table", "tbody", "tr", "td"})


def outlying_cards(layout: Layout, select: str | None) -> Iterator[Block]:
    """The groups in the parts of the page that are otherwise not searched; with `select`, those that it touches."""
    if outlying := dict.fromkeys(outskirts(layout), True):
        selected = {node.mem_id: True for node in layout.tree.css(select or "body")}
        for block in find_cards(layout, everywhere=True):
            items = block.items
            if all(is_inside(item, outlying) for item in items) and any(is_inside(item, selected) for item in items):
                yield block


def chosen_cards(layout: Layout, select: str, found: list[Found], read: Callable[[Block], Reading]) -> Iterator[Block]:
    """Where the blocks found hold under half of the selected text: the selected elements, or the cards inside one."""
    elements = _outermost(layout, layout.tree.css(select))
    starts = list(map(layout.path, elements))

    def is_selected(node: LexborNode) -> bool:
        path = layout.path(node)
        position = bisect_left(starts, after(path))
        return bool(position) and starts[position - 1] <= path < after(starts[position - 1])

    inside = [one for one in found if any(map(is_selected, one.block.items))]
    if not elements or any(one.form == "cards" for one in inside):
        return
    # The selector of a joined table names a stretch of mixed elements, or of a table's rows, and no cards.
    kinds = {(element.tag, element.attributes.get("class")) for element in elements}
    if inside and (len(kinds) > 1 or elements[0].tag in _TABLE_TAGS):
        return
    held = sum(len(row.text) for one in inside for row in read(one.block).rows)
    if 2 * held >= sum(len(" ".join(element.text().split())) for element in elements):
        return
    if len(elements) == 1 and not inside:
        groups = [block for block in find_cards(layout, least=0) if all(map(is_selected, block.items))]
        if groups:
            yield max(groups, key=lambda block: read(block).confidence or 0)
            return
        elements = _like_children(elements[0])
    if len(elements) > 1 and elements[0].tag != "br":
        yield Block(elements[0], elements[-1], elements, partial(_read, elements, layout.base_url))


def _like_children(element: LexborNode) -> list[LexborNode]:
    """The children of the commonest tag, below any wrappers."""
    children = [element]
    while len(children) == 1:
        children = [child for child in children[0].iter() if child.is_element_node]
    tags = Counter(child.tag for child in children).most_common(1)
    return [child for child in children if child.tag == tags[0][0]]


def _outermost(layout: Layout, elements: list[LexborNode]) -> list[LexborNode]:
    kept: list[LexborNode] = []
    end: Path = ()
    for element in elements:
        if (path := layout.path(element)) >= end:
            kept.append(element)
            end = after(path)
    return kept


def _read(elements: list[LexborNode], base_url: str | None) -> Reading:
    table = read_cards(elements, base_url)
    return Reading(table.rows, table.fields, table.hints)
