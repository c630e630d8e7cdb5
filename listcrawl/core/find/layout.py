"""What the finders of all forms ask about a page: its elements' places, paths and headings, each worked out once."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import count
from operator import attrgetter
from typing import Literal

from selectolax.lexbor import LexborHTMLParser, LexborNode

from listcrawl.core.find.places import Places
from listcrawl.core.find.surroundings import is_continuation, text_before
from listcrawl.core.model import Row
from listcrawl.core.seats import Heading, Path, after
from listcrawl.core.text.rows import HEADING_TAGS, read_row

_MAX_HEADING = 300
_FEW_WORDS = 150
# Deeper elements share their ancestor's path, so that the paths of a page stay linear in its size.
MAX_STEPS = 120
_TAG_IDS = {
    tag: LexborHTMLParser("").create_node(tag).tag_id for tag in ("li", "dl", "br", "p", "table", *HEADING_TAGS)
}
_LEVELS = {_TAG_IDS[tag]: int(tag[1]) for tag in HEADING_TAGS}
_LANDMARKS = frozenset({_TAG_IDS["li"], *_LEVELS})
_IS_ELEMENT, _KEY = attrgetter("is_element_node"), attrgetter("mem_id")


class Outline:
    """Which headings are in force where."""

    def __init__(self, headings: list[Heading]) -> None:
        self.headings, self._paths = headings, [heading.path for heading in headings]
        self._sections: list[tuple[Heading, ...]] = [()]
        for heading in headings:
            self._sections.append((*[outer for outer in self._sections[-1] if outer.level < heading.level], heading))

    def at(self, path: Path) -> tuple[Heading, ...]:
        return self._sections[bisect_left(self._paths, path)]

    def within(self, first: Path, last: Path) -> list[Heading]:
        """The headings from the start of one element to the end of another."""
        return self.headings[bisect_left(self._paths, first) : bisect_left(self._paths, after(last))]


class Layout:
    """The tree of the page at `url`. Links are resolved against `base_url`."""

    def __init__(self, tree: LexborHTMLParser, base_url: str | None = None, url: str | None = None) -> None:
        self.tree, self.base_url, self.url, self.places = tree, base_url, url, Places()
        self.landmarks: list[LexborNode] = []
        """The list items and headings, in page order."""
        self._tagged = {tag: self.landmarks if tag in _LANDMARKS else [] for tag in _TAG_IDS.values()}
        # One walk here costs less than a search by the parser for each tag.
        tagged = self._tagged
        for node in tree.body.traverse() if tree.body is not None else ():
            if node.tag_id in tagged:
                tagged[node.tag_id].append(node)
        self.likely_rows = tree.css('p+p+p,div+div+div,[role~="listitem" i]')
        """Each `p` or `div` after two of its like, and what has the role of a list's item: one search for both."""
        self._paths: dict[int, Path] = {tree.body.mem_id: ()} if tree.body is not None else {}
        self._before: dict[int, Row | None] = {}
        self._asides: dict[int, bool] = {}
        self._numbers: dict[int, int] = {}

    def tagged(self, tag: Literal["dl", "br", "p", "table"]) -> list[LexborNode]:
        """The elements with this tag, in page order."""
        return self._tagged[_TAG_IDS[tag]]

    def path(self, node: LexborNode | None) -> Path:
        """The element's path. Two paths compare as their elements' order on the page."""
        known, path, unknown = self._paths, None, []
        while node is not None and (path := known.get(key := node.mem_id)) is None:
            unknown.append((key, node))
            node = node.parent
        path = path or ()
        while unknown:
            key, element = unknown.pop()
            if len(path) < MAX_STEPS:
                path += _step(self._numbers.get(key) or self._number(element), element.tag)
            known[key] = path
        return path

    def text_before(self, node: LexborNode) -> Row | None:
        """The line or paragraph that leads up to the node."""
        if node.mem_id not in self._before:
            self._before[node.mem_id] = text_before(node, self.base_url)
        return self._before[node.mem_id]

    def is_aside(self, node: LexborNode | None) -> bool:
        """Whether a place's `aside_node` is one. It is not if it holds the page's title or most of its text."""
        if node is None:
            return False
        if node.mem_id not in self._asides:
            is_content = len(self.path(node)) < MAX_STEPS and (
                node.css_first("h1") is not None
                or _FEW_WORDS < 2 * _word_count(node.css("p")) > self._words > _FEW_WORDS
            )
            self._asides[node.mem_id] = not is_content
        return self._asides[node.mem_id]

    @cached_property
    def _words(self) -> int:
        return _word_count(self.tagged("p"))

    def headings_at(self, path: Path) -> tuple[Heading, ...]:
        """The headings in force at a point of the page, the outermost first."""
        return self.outline.at(path)

    @cached_property
    def outline(self) -> Outline:
        return Outline([heading for _, heading in self.headings])

    @cached_property
    def headings(self) -> list[tuple[LexborNode, Heading]]:
        """The headings of the page's content, with their elements."""
        return list(self._headings())

    def _number(self, element: LexborNode) -> int:
        before = element.prev
        if before is None or not element.is_element_node or (before.prev is None and not before.is_element_node):
            return 1
        if (parent := element.parent) is not None:
            self._numbers.update(zip(map(_KEY, filter(_IS_ELEMENT, parent.iter())), count(1)))
        return self._numbers.get(element.mem_id, 1)

    def _headings(self) -> Iterator[tuple[LexborNode, Heading]]:
        for node in [node for node in self.landmarks if node.tag_id in _LEVELS]:
            place = self.places.of(node.parent)
            # A heading inside a row titles that row, and a wiki's first heading is the page's title.
            if place.furniture or (place.row_node and place.list_node) or node.id == "firstHeading":
                continue
            if (row := read_row(node, self.base_url)).text and not is_continuation(row.text):
                yield node, heading_of(row, self.path(node), _LEVELS[node.tag_id])


def _word_count(paragraphs: list[LexborNode]) -> int:
    return sum([paragraph.text().count(" ") for paragraph in paragraphs])


def heading_of(row: Row, path: Path, level: int) -> Heading:
    return Heading(path, level, row.text[:_MAX_HEADING].rstrip(" ¶"), row.first_link((0, len(row.text))))


@lru_cache(maxsize=4096)
def _step(number: int, tag: str | None) -> Path:
    return ((number, f"{tag if tag and tag.isascii() and tag.isalnum() else ''}:nth-child({number})"),)
