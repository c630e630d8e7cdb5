"""Finds a file's values on the pages that they came from, and reads what each page puts before and above them."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice, pairwise
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNSEEN = frozenset({"script", "style", "noscript", "template", "option", "textarea", "svg"})
_LABEL_TAGS = frozenset({"th", "dt", "label", "legend"})
_BOLD_TAGS = _LABEL_TAGS | {"b", "strong", "h2", "h3", "h4", "h5", "h6"}
_LABEL_CLASS = re.compile("label|lbl|key|head|caption|term", re.IGNORECASE)
_CLAUSE_BREAK = re.compile(r"[|•·;,!?()]\s*(?=\w)|\s[-–—]\s|(?<=\w{4})\.\s|:\s*(?=\w)")
_ATTRIBUTE_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_MOST_SIGHTINGS = 12

Place = Literal["header", "label", "bold", "alone", "before", "markup", "title"]
"""Where words stand: in a table's `header`; just before the value as a `label`, in `bold`, `alone` in an element or
otherwise `before` it; or in its `markup`. `title` has no words, and says that the value is the page's title."""


class Sighting(NamedTuple):
    """Words near a value."""

    place: Place
    words: str


class PageText:
    """A page's pieces of text in reading order."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        nodes = tree.root.traverse(include_text=True) if tree.root else ()
        pieces = [(node, text) for node in nodes if node.tag == "-text" and _is_seen(node) and (text := _text(node))]
        self._nodes = [node for node, _ in pieces]
        self.pieces = [text for _, text in pieces]
        self._starts = [0, *accumulate(len(text) + 1 for text in self.pieces)]
        self._text = " ".join(self.pieces)
        self._headers: dict[int, list[LexborNode]] = {}

    def sightings(self, value: str) -> set[Sighting] | None:
        """What stands near the value, wherever it is on the page; None if it is nowhere."""
        starts = list(islice(self._occurrences(value), _MOST_SIGHTINGS))
        return {each for start in starts for each in self._around(start, len(value))} if starts else None

    def _occurrences(self, value: str) -> Iterator[int]:
        text, start = self._text, self._text.find(value)
        while start >= 0:
            end = start + len(value)
            inside_word = _continues(text[max(start - 2, 0) : start][::-1], value[0]) or _continues(
                text[end : end + 2], value[-1]
            )
            if not inside_word:
                yield start
            start = text.find(value, end)

    def _around(self, start: int, length: int) -> Iterator[Sighting]:
        at = bisect_right(self._starts, start) - 1
        before, piece = self._text[self._starts[at] : start], self.pieces[at]
        elements = list(islice(_ancestors(self._nodes[at]), 5))
        if any(element.tag in ("h1", "title") for element in elements) and 5 * length >= len(piece):
            yield Sighting("title", "")
        if any(map(str.isalnum, before)):
            yield from _prefix(before, None)
            return
        yield from self._prefix_before(at, before)
        if 3 * length >= len(piece):
            yield from (Sighting("header", words) for words in self._table_headers(elements))
            yield from (Sighting("markup", words) for element in elements[:3] for words in _attribute_words(element))

    def _prefix_before(self, at: int, punctuation: str) -> Iterator[Sighting]:
        for earlier in range(at - 1, max(at - 5, -1), -1):
            # A closing bracket belongs to an aside, and the label stands before that.
            if any(map(str.isalnum, self.pieces[earlier])) and punctuation.count(")") <= self.pieces[earlier].count(
                "("
            ):
                yield from _prefix(f"{self.pieces[earlier]} {punctuation}", self._nodes[earlier])
                return
            punctuation = f"{self.pieces[earlier]} {punctuation}"

    def _table_headers(self, elements: list[LexborNode]) -> Iterator[str]:
        cell = next((element for element in elements if element.tag in ("td", "th")), None)
        if cell is None or (row := cell.parent) is None:
            return
        cells = list(row.iter())
        position = [each.mem_id for each in cells].index(cell.mem_id)
        if position and (
            cells[0].tag == "th" or (len(cells) == 2 and not self._header_row(row) and _is_plain(cells[0]))
        ):
            yield _text(cells[0])
        headers = self._header_row(row)
        if len(headers) == len(cells) > 1:
            yield _text(headers[position])

    def _header_row(self, row: LexborNode) -> list[LexborNode]:
        """The nearest row above whose cells are all set off as headers."""
        table = next((element for element in _ancestors(row) if element.tag == "table"), row)
        if table.mem_id not in self._headers:
            rows = (list(each.iter()) for part in table.iter() for each in islice(part.iter(), 4) if each.tag == "tr")
            self._headers[table.mem_id] = next(
                (cells for cells in rows if len(cells) > 1 and all(map(_is_header, cells[1:]))), []
            )
        headers = self._headers[table.mem_id]
        return [] if headers and headers[0].parent and headers[0].parent.mem_id == row.mem_id else headers


def _continues(beside: str, edge: str) -> bool:
    """Whether the two characters beside a value, nearest first, are more of the same word or number."""
    if edge.isdigit() and len(beside) == 2 and beside[0] in ".,-/:" and beside[1].isdigit():
        return True
    return edge.isalnum() and beside[:1].isalnum() and edge < "\u2e80"


def _prefix(text: str, node: LexborNode | None) -> Iterator[Sighting]:
    """The last clause of the text before a value. `node` holds the text, if that is a piece of its own."""
    text = " ".join(re.sub(r"\([^()]*\)", " ", text[-120:]).strip(' "“«($€£').split())
    clause = _CLAUSE_BREAK.split(text.rstrip(" :："))[-1]
    if text.endswith((":", "：")):
        # In `Weight: 205 Height:` the label starts after the value before it.
        yield Sighting("label", re.sub(r"^.*\d\S*\s+(?=\D{2})", "", clause))
    elif node is not None and clause == text:
        elements = list(islice(_ancestors(node), 2))
        if any(element.tag in _LABEL_TAGS for element in elements):
            yield Sighting("label", clause)
        else:
            is_link = any(element.tag in ("a", "button") for element in elements)
            yield Sighting("before" if is_link else "bold" if any(map(_is_set_off, elements)) else "alone", clause)
    elif clause:
        yield Sighting("before", clause)


def _is_plain(cell: LexborNode) -> bool:
    """Whether the cell may be a row's label, and is not part of a table that only lays the page out."""
    return cell.css_first("a,div,p,table") is None


def _is_header(cell: LexborNode) -> bool:
    inner = list(cell.iter())
    in_head = any(element.tag == "thead" for element in islice(_ancestors(cell), 2))
    return (
        in_head or _is_set_off(cell) or (len(inner) == 1 and _is_set_off(inner[0]) and _text(inner[0]) == _text(cell))
    )


def _is_set_off(element: LexborNode) -> bool:
    return element.tag in _BOLD_TAGS or bool(_LABEL_CLASS.search(element.attributes.get("class") or ""))


def _attribute_words(element: LexborNode) -> Iterable[str]:
    """Each word and each pair of words of the attributes in which pages say what an element holds."""
    attributes = element.attributes
    for attribute in ("itemprop", "property", "class", "id"):
        words = [word.lower() for word in _ATTRIBUTE_WORD.findall(attributes.get(attribute) or "")[:8]]
        yield from (word for word in words if len(word) > 2)
        yield from map(" ".join, pairwise(words))


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    parent = node.parent
    while parent is not None and parent.is_element_node:
        yield parent
        parent = parent.parent


def _is_seen(node: LexborNode) -> bool:
    return node.parent is not None and node.parent.tag not in _UNSEEN


def _text(node: LexborNode) -> str:
    text = node.text_content if node.tag == "-text" else node.text(separator=" ")
    return unicodedata.normalize("NFC", " ".join((text or "").split()))
