"""The text around a list that says what it holds: the sentence before it, and the header of its table cell."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from listcrawl.core.text.rows import BLOCK_TAGS, HEADING_TAGS, LIST_TAGS, read_between, read_row

_NO_LEAD_IN = LIST_TAGS | HEADING_TAGS | {"li", "table", "tr", "td", "th", "hr", "nav", "header", "form", "section"}
_NO_WAY_UP = frozenset({"li", "body", "html", "section", "article", "main"})
_ASIDES = frozenset({"thumb", "hatnote", "dablink", "rellink", "noprint"})
_SENTENCE_BREAK = re.compile(
    r"(?<=[^\W\dA-Z]{2}[.!?])\s+(?=[^\Wa-z])|(?<=[\d)\"”][.!?])\s+(?=[A-ZÀ-ÞА-Я])|(?<=。)(?=.)"
)
_MAX_LENGTH = 300
_MAX_NODES = 60
_MAX_BLOCKS = 10


def lead_in(first: LexborNode) -> str | None:
    """The last sentence before the element, unless a heading, a table or another list comes between."""
    node: LexborNode | None = first
    for _ in range(_MAX_BLOCKS):
        if node is None:
            return None
        start = node
        for sibling in islice(_siblings_before(node), _MAX_NODES):
            if sibling.tag in BLOCK_TAGS:
                break
            start = sibling
        if text := read_between(start, node).text:
            return _last_sentence(text)
        node = start.prev
        if node is None:
            node = start.parent
            if node is None or node.tag in _NO_WAY_UP:
                return None
        elif node.tag == "figure" or not _ASIDES.isdisjoint((node.attributes.get("class") or "").split()):
            continue
        elif node.tag in _NO_LEAD_IN or (node.tag != "p" and node.css_first("li,table,h1,h2,h3,h4,h5,h6")):
            return None
        elif text := read_row(node).text:
            return _last_sentence(text)
    return None


def cell_header(cell: LexborNode) -> str | None:
    """The label to the left of a table's cell, as in an infobox, or else the header above it."""
    row = cell.parent
    if row is None:
        return None
    cells = list(islice(row.iter(), _MAX_NODES))
    position = next((k for k, other in enumerate(cells) if other.mem_id == cell.mem_id), 0)
    if position == 1 and (cells[0].tag == "th" or (len(cells) == 2 and not cells[0].css_first("li"))):
        return _short(read_row(cells[0]).text)
    above = next((node for node in islice(_siblings_before(row), 4) if node.tag == "tr"), None)
    headers = list(islice(above.iter(), _MAX_NODES)) if above else []
    if len(headers) == len(cells) and headers[position].tag == "th":
        return _short(read_row(headers[position]).text)
    return None


def _siblings_before(node: LexborNode) -> Iterator[LexborNode]:
    sibling = node.prev
    while sibling is not None:
        yield sibling
        sibling = sibling.prev


def _last_sentence(text: str) -> str | None:
    sentence = _SENTENCE_BREAK.split(text[-2 * _MAX_LENGTH :])[-1]
    return sentence if 0 < len(sentence) <= _MAX_LENGTH else None


def _short(text: str) -> str | None:
    return text if 0 < len(text) <= 60 else None
