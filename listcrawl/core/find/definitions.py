"""The form `definitions`: each `dd` of a `dl` is a row, with its `dt` as context."""

from collections.abc import Iterator
from functools import partial

from selectolax.lexbor import LexborNode

from listcrawl.core.find.blocks import Block, Reading
from listcrawl.core.find.layout import MAX_STEPS, Layout
from listcrawl.core.model import Row
from listcrawl.core.text.pieces import concatenated, label_span
from listcrawl.core.text.rows import is_unseen, read_between, read_row

_WANTED = 0.85
"""Old pages and wikis also use `dl` only to indent."""
_Entry = tuple[list[LexborNode], list[LexborNode]]
"""Terms, and the descriptions that they share."""
_Pair = tuple[LexborNode | None, LexborNode]


def find_definitions(layout: Layout) -> Iterator[Block]:
    """A `dl` inside a list's row is a part of that row, and one with a term alone is a label."""
    for node in layout.tagged("dl"):
        place = layout.places.of(node)
        entries = [] if place.row_node or place.depth >= MAX_STEPS else _entries(node)
        terms, descriptions = (sum(len(entry[side]) for entry in entries) for side in (0, 1))
        if not descriptions and terms < 3:
            continue
        if terms >= 3 and 2 * descriptions < terms:
            items = [term for each, _ in entries for term in each]
            yield Block(node, node, items, partial(_read_terms, entries, layout.base_url))
        elif pairs := list(_pairs(entries)):
            yield Block(node, node, [item for _, item in pairs], partial(_read_pairs, pairs, layout.base_url))


def _entries(holder: LexborNode) -> list[_Entry]:
    entries: list[_Entry] = []
    for node in _parts(holder):
        if not entries or (node.tag == "dt" and entries[-1][1]):
            entries.append(([], []))
        entries[-1][node.tag == "dd"].append(node)
    return entries


def _parts(holder: LexborNode, depth: int = 3) -> Iterator[LexborNode]:
    """The `dt` and `dd` elements, through what wraps them."""
    for child in holder.iter():
        if (tag := child.tag or "-") in ("dt", "dd"):
            yield child
        elif depth and tag != "dl" and tag[0] != "-" and not is_unseen(child, tag, child.attributes):
            yield from _parts(child, depth - 1)


def _pairs(entries: list[_Entry]) -> Iterator[_Pair]:
    for terms, descriptions in entries:
        # Many terms with many descriptions are no synonyms, and pairing them all would not be linear.
        shared: list[LexborNode | None] = list(terms if len(descriptions) == 1 and len(terms) < 9 else terms[-1:])
        yield from ((term, description) for term in shared or [None] for description in descriptions)


def _read_pairs(pairs: list[_Pair], base_url: str | None) -> Reading:
    read = {term.mem_id: term for term, _ in pairs if term is not None}
    names = {key: read_row(term, base_url) for key, term in read.items()}
    terms = [Row("") if term is None else names[term.mem_id] for term, _ in pairs]
    descriptions = [_description(node, base_url) for _, node in pairs]
    if sum(bool(row.text) for row in descriptions) * 2 > len(pairs):
        descriptions = [
            row if row.text else _listed(pair[1], base_url) for row, pair in zip(descriptions, pairs, strict=True)
        ]
    rows = [concatenated(term, row) if row.text else row for term, row in zip(terms, descriptions, strict=True)]
    context = tuple((label_span(term.text),) for term in terms)
    return Reading(rows, confidence=_WANTED, context=context if any(span for (span,) in context) else ())


def _read_terms(entries: list[_Entry], base_url: str | None) -> Reading:
    """Old pages write whole rows as terms, and seldom go on in a description."""
    rows = []
    for terms, descriptions in entries:
        rows += [read_row(term, base_url) for term in terms]
        if terms and descriptions:
            rows[-1] = concatenated(rows[-1], _description(descriptions[0], base_url))
    return Reading(rows, confidence=_WANTED)


def _description(node: LexborNode, base_url: str | None) -> Row:
    """The text up to any `dl` in it, which is a block of its own."""
    nested = next((child for child in node.iter() if child.tag == "dl"), None)
    return read_row(node, base_url) if nested is None else read_between(node.first_child, nested, base_url)


def _listed(node: LexborNode, base_url: str | None) -> Row:
    """Among plain descriptions, a short list is one value."""
    items = node.css("li")
    row = Row("")
    for item in items if len(items) <= 20 else ():
        if (piece := read_row(item, base_url)).text:
            row = concatenated(Row(f"{row.text}," if row.text else "", row.marks), piece)
    return row
