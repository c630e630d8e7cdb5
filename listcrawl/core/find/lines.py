"""The form `lines`: rows that `br` divides, and runs of like paragraphs, as word processors write lists."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from listcrawl.core.find.blocks import Block, Reading
from listcrawl.core.find.layout import MAX_STEPS, Layout
from listcrawl.core.find.runs import has_fields, like_runs, may_be_a_row, without_bullets
from listcrawl.core.find.surroundings import is_data_cell, is_side_note
from listcrawl.core.model import Row
from listcrawl.core.text.rows import BLOCK_TAGS, HEADING_TAGS, is_unseen, read_between, read_row

_NO_LINES_IN = HEADING_TAGS | {"li", "dd", "dt", "th", "caption", "figcaption", "address", "a", "button", "code", "sup"}
_LONGEST_PARAGRAPH = 300
_MOST_ELEMENTS = 25
_FEWEST_IN_A_CELL = 6
_WANTED = 0.85
"""Lines are meant as a table less often than a list's rows are, for which the segmenter's confidence holds."""


class _Line(NamedTuple):
    """`item` is the line's element, or a `br` beside it. Its text reaches from the node `first` to `last`."""

    item: LexborNode
    first: LexborNode
    last: LexborNode
    row: Row


def find_broken_lines(layout: Layout) -> Iterator[Block]:
    holders: dict[int, tuple[LexborNode, set[int]]] = {}
    for node in map(_line_end, layout.tagged("br")):
        if (holder := node.parent) is not None and holder.tag not in _NO_LINES_IN:
            holders.setdefault(holder.mem_id, (holder, set()))[1].add(node.mem_id)
    for holder, ends in holders.values():
        cell = holder if holder.tag == "td" else None if holder.tag == "p" else layout.places.of(holder).cell_node
        # A few lines in one of many cells are a box's text; a table that lays out a page has one or two columns.
        row = None if cell is None else cell.parent
        fewest = _FEWEST_IN_A_CELL if row is not None and next(islice(row.iter(), 2, None), None) else 2
        if len(ends) + 1 >= fewest and _may_hold_lines(holder, layout):
            for lines in _stretches(holder, ends, layout.base_url):
                yield from (_broken_block(holder, run) for run in _runs(lines))


def find_paragraphs(layout: Layout) -> Iterator[Block]:
    """Runs of three paragraphs or more are looked at, and the first paragraphs under each heading."""
    seen: set[int] = set()
    for node in (*layout.likely_rows, *_after_headings(layout)):
        if node.mem_id not in seen and _may_be_a_row(node, layout):
            nodes = [*reversed(list(_like_siblings(node, "prev"))), node, *_like_siblings(node, "next")]
            seen.update(each.mem_id for each in nodes)
            lines = [_Line(each, each, each, row) for each in nodes if (row := read_row(each, layout.base_url)).text]
            for run in _runs(lines, bare=False):
                yield Block(run[0].item, run[-1].item, [line.item for line in run], _reader(run))


def _may_be_a_row(node: LexborNode, layout: Layout) -> bool:
    """Most paragraphs are prose and most `div`s furniture, and this tells them without reading them."""
    if (tag := node.tag) == "p":
        if not may_be_a_row(node.text().strip()):
            return False
    elif tag != "div" or ((first := next(node.iter(), None)) and first.tag in BLOCK_TAGS and first.tag != "br"):
        return False
    holder = node.parent
    return not layout.places.of(holder).furniture and _is_one_line(node) and _may_hold_lines(holder, layout)


def _runs(lines: list[_Line], bare: bool = True) -> Iterator[list[_Line]]:
    """A run of one row counts only if it has fields and does not end as a sentence does."""
    rows = [line.row for line in lines]
    for run in like_runs(rows):
        first = rows[run.start]
        if len(run) == 1:
            counts = first.text[-1] not in ".!?" and has_fields(first)
        else:
            counts = bare or len(run) > 2 or has_fields(first) or has_fields(rows[run.start + 1])
        if counts:
            yield lines[run.start : run.stop]


def _reader(run: list[_Line]) -> partial[Reading]:
    return partial(Reading, without_bullets([line.row for line in run]), confidence=_WANTED)


def _may_hold_lines(holder: LexborNode | None, layout: Layout) -> bool:
    """Not a row of a list or a cell of a table of data: their lines are one value."""
    if holder is None or holder.tag in _NO_LINES_IN or (holder.tag == "td" and is_data_cell(holder)):
        return False
    place = layout.places.of(holder)
    if place.row_node or place.depth >= MAX_STEPS or (place.cell_node and is_data_cell(place.cell_node)):
        return False
    return "infobox" not in place.ancestry and not is_unseen(holder, holder.tag or "", holder.attributes)


def _line_end(node: LexborNode) -> LexborNode:
    """The `br`, or the inline element that it closes and is alone in, as in `<span>text<br></span>`."""
    for _ in range(3):
        parent = node.parent
        if node.next is not None or parent is None or parent.tag in BLOCK_TAGS or parent.tag == "body":
            break
        if sum(child.tag == "br" for child in islice(parent.iter(), _MOST_ELEMENTS)) > 1:
            break
        node = parent
    return node


def _stretches(holder: LexborNode, ends: set[int], base_url: str | None) -> Iterator[list[_Line]]:
    """The holder's lines, in stretches that block elements divide."""
    lines: list[_Line] = []
    first = last = end = None
    is_blank = True
    for node in (*holder.iter(include_text=True), None):
        is_end = False
        if node is not None:
            text = node.text_content
            is_end = text is None and node.mem_id in ends
            if is_end or text is not None or node.tag not in BLOCK_TAGS:
                first, last = first or node, node
                is_blank = is_blank and (node.tag == "br" if text is None else text.isspace())
                if not is_end:
                    continue
                end = node
        if not is_blank and first and last and end and (row := read_between(first, last.next, base_url)).text:
            lines.append(_Line(end, first, last, row))
        first, is_blank = None, True
        if not is_end and end:
            if len(lines) > 1:
                yield lines
            lines, end = [], None


def _broken_block(holder: LexborNode, run: list[_Line]) -> Block:
    items = [line.item for line in run]
    is_whole = run[0].first.prev is None and not any(node.text().strip() for node in _next_nodes(run[-1].last))
    first, last = (holder, holder) if is_whole and holder.tag != "body" else (items[0], items[-1])
    return Block(first, last, items, _reader(run), (run[0].first, run[-1].last))


def _next_nodes(node: LexborNode) -> Iterator[LexborNode]:
    following = node.next
    while following is not None:
        yield following
        following = following.next


def _after_headings(layout: Layout) -> Iterator[LexborNode]:
    for heading, _ in layout.headings:
        following = _next_seen(heading)
        # MediaWiki wraps a heading, alone or with its edit link.
        if (following is None or following.tag == "span") and (wrapper := heading.parent) is not None:
            following = _next_seen(wrapper)
        if following is not None and following.tag == "p":
            yield following


def _next_seen(node: LexborNode) -> LexborNode | None:
    following = node.next
    while following is not None and not _is_seen(following):
        following = following.next
    return following


def _is_seen(node: LexborNode) -> bool:
    return node.is_element_node or bool((node.text_content or "").strip())


def _like_siblings(node: LexborNode, direction: str) -> Iterator[LexborNode]:
    sibling = getattr(node, direction)
    while sibling is not None:
        if sibling.tag == node.tag and _is_one_line(sibling):
            yield sibling
        elif _is_seen(sibling) and sibling.tag != "br":
            return
        sibling = getattr(sibling, direction)


def _is_one_line(node: LexborNode) -> bool:
    """Whether the element is short, and holds only inline markup. A `br` may end it."""
    if node.tag == "p" and len(text := node.text()) > _LONGEST_PARAGRAPH and len(text.split()) > _LONGEST_PARAGRAPH / 6:
        return False
    attributes = node.attributes
    # What is placed absolutely is a label on a map.
    if (
        is_side_note(node)
        or attributes.get("role") in ("list", "listitem")
        or "absolute" in (attributes.get("style") or "")
    ):
        return False
    for count, inner in enumerate(islice(node.traverse(), 1, None)):
        if count > _MOST_ELEMENTS or (inner.tag in BLOCK_TAGS and (inner.tag != "br" or _has_text_after(inner))):
            return False
    return True


def _has_text_after(line_break: LexborNode) -> bool:
    return any(node.text().strip() for node in islice(_next_nodes(_line_end(line_break)), 4))
