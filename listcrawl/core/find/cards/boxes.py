"""A light copy of what a reader sees of a page, made in one walk. The search for cards works on this copy."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

from selectolax.lexbor import LexborNode

from listcrawl.core.text.rows import BLOCK_TAGS, HEADING_TAGS, LIST_TAGS, is_unseen

TEXT, BREAK, RUN = "-text", "br", "-run"
PROSE = 40
"""An element with more characters of its own than this is running text, and its inline children are no fields."""

_MAX_DEPTH = 120
_SHAPE_BITS = 509
_MANY_LINKS = 12
_SKIPPED = frozenset({"script", "style", "nav", "select", "textarea", "input", "source", "meta", "link", "dialog"})
_OPAQUE = frozenset({"pre", "code", "math"})
_FRAME = re.compile(r"(?:^|[\s_-])(?:nav|navbar|navigation|(?:mega|sub)-?menu|header|footer|masthead)(?:$|[\s_-])")
_DIGITS = re.compile(r"\d+")


class Box:
    """An element that shows text, a text between elements, or a run of siblings.

    `start` and `end` are offsets in the text of its `Outline`. An element that holds only text has no `kids`.
    """

    __slots__ = (
        *("attributes", "classes", "end", "fields", "headings", "icon", "images", "kids", "linked", "name"),
        *("node", "parent", "path", "shape", "start", "tag"),
    )

    def __init__(
        self, node: LexborNode, tag: str, attributes: dict[str, str | None], parent: Box | None, at: int
    ) -> None:
        self.node, self.tag, self.attributes, self.parent = node, tag, attributes, parent
        self.classes = attributes.get("class") or ""
        self.name, self.shape = _named(tag, self.classes)
        self.path: int = hash((parent.path, self.name)) if parent else 0
        self.start = self.end = at
        self.kids: list[Box] = []
        self.fields = 1
        self.linked = self.images = self.headings = 0
        self.icon = ""

    @property
    def size(self) -> int:
        return self.end - self.start

    def add(self, kid: Box) -> None:
        self.kids.append(kid)
        self.shape |= kid.shape
        self.linked += kid.linked
        self.images += kid.images
        self.headings += kid.headings


class Outline:
    """The boxes of some elements, without the page's frame: its navigation, and headers and footers full of links."""

    def __init__(self, elements: Sequence[LexborNode]) -> None:
        self.holders: list[Box] = []
        """The boxes that have several children, inner ones first."""
        self.headings: list[Box] = []
        self._texts: list[str] = []
        self._at = 0
        self.roots = [self._box(node, node.tag or "", node.attributes, None, 0) for node in elements]
        self.text = " ".join(self._texts)

    def text_of(self, box: Box, limit: int = 1 << 30) -> str:
        """The box's words, for telling what it holds. Cells are read from the page itself."""
        return self.text[box.start : min(box.end - 1, box.start + limit)]

    def _box(self, node: LexborNode, tag: str, attributes: dict[str, str | None], up: Box | None, depth: int) -> Box:
        box = Box(node, tag, attributes, up, self._at)
        first = node.first_child
        if first is not None and first.tag == TEXT and first.next is None:
            self._say(first.text_content)
        elif tag in _OPAQUE or depth > _MAX_DEPTH or (tag == "table" and len(node.css("th")) > 2):
            self._say(node.text())
        elif first is not None:
            self._fill(box, depth)
        box.end = self._at
        if tag == "a":
            box.linked = box.size
        elif tag in HEADING_TAGS and box.end > box.start:
            box.headings = 1
            self.headings.append(box)
        return box

    def _fill(self, box: Box, depth: int) -> None:
        icon = ""
        for node in box.node.iter(include_text=True):
            tag, start = node.tag or "-", self._at
            if tag == TEXT:
                if not self._say(node.text_content):
                    continue
                kid = Box(node, tag, {}, box, start)
                kid.end = self._at
            elif tag[0] == "-" or tag in _SKIPPED:
                continue
            elif tag == "img":
                box.images += 1
                continue
            elif tag == BREAK:
                kid = Box(node, tag, {}, box, start)
            elif is_unseen(node, tag, attributes := node.attributes) and not _is_folded(tag, attributes, box):
                icon = (attributes.get("class") or "") if tag in ("svg", "i") else icon
                continue
            elif _is_frame(node, tag, attributes):
                continue
            elif (kid := self._box(node, tag, attributes, box, depth + 1)).end == start:
                box.images += kid.images
                icon = kid.classes if tag in ("i", "span") else icon
                continue
            kid.icon, icon = icon, ""
            box.add(kid)
        if len(box.kids) == 1:
            box.fields = box.kids[0].fields
        elif box.kids:
            box.fields = self._count_fields(box)
            self.holders.append(box)

    def _say(self, text: str | None) -> bool:
        if not text or text.isspace():
            return False
        words = " ".join(text.split())
        self._texts.append(words)
        self._at += len(words) + 1
        return True

    def _count_fields(self, box: Box) -> int:
        """About how many fields the markup sets apart. Lines of text in an `li` or a `p` are another form's rows."""
        blocks = inline = named = own = breaks = 0
        for kid in box.kids:
            if kid.tag == TEXT:
                own += kid.size if kid.size > 3 else 0
            elif kid.tag == BREAK:
                breaks += 1
            elif kid.tag in BLOCK_TAGS:
                blocks += 0 if box.tag == "li" and kid.tag in LIST_TAGS else kid.fields
            else:
                inline += kid.fields
                named += kid.fields if kid.classes or kid.fields > 1 or "itemprop" in kid.attributes else 0
        if box.tag in ("li", "p", "dd", "td", "font"):
            return max(1, blocks + (1 if own else named if named > 1 else bool(inline)))
        if box.tag in HEADING_TAGS or own > PROSE:
            return max(1, blocks + 1 + min(breaks, 2) * (own < 8 * PROSE))
        return max(1, blocks + max(named + 1 if own else inline, breaks + 1 if own else 0))


def run_of(boxes: list[Box]) -> Box:
    """One box for a run of siblings, which stay their parent's children."""
    run = Box(boxes[0].node, RUN, {}, boxes[0].parent, boxes[0].start)
    for box in boxes:
        run.add(box)
    run.end, run.fields = boxes[-1].end, sum(box.fields for box in boxes if box.tag != BREAK)
    return run


def likeness(one: int, other: int) -> float:
    """The share of two shapes' kinds of element that both have."""
    return (one & other).bit_count() / ((one | other).bit_count() or 1)


def plain_classes(classes: str) -> list[str]:
    """The classes without their numbers, which tell one card or one width from another."""
    return _DIGITS.sub("", classes).split()


@lru_cache(maxsize=8192)
def _named(tag: str, classes: str) -> tuple[str, int]:
    """The element's kind, as `div.price`, and the bit that stands for that kind in a shape."""
    name = ".".join([tag, *plain_classes(classes)[:1]])
    return name, 0 if tag[0] == "-" else 1 << crc32(name.encode(errors="replace")) % _SHAPE_BITS


def _is_folded(tag: str, attributes: dict[str, str | None], parent: Box) -> bool:
    """Whether a hidden element goes on with a series of cards, as those behind "show more" do."""
    name = _named(tag, attributes.get("class") or "")[0]
    return len(parent.kids) > 1 and all(kid.name == name and kid.fields > 1 for kid in parent.kids[-2:])


def _is_frame(node: LexborNode, tag: str, attributes: dict[str, str | None]) -> bool:
    if not attributes and tag not in ("header", "footer"):
        return False
    if not _sounds_like_frame(tag, attributes.get("class"), attributes.get("id"), attributes.get("role")):
        return False
    # Themes also put such names around the content, as in `has-header`.
    return len(node.css("a")) > _MANY_LINKS and node.css_first("main,article,h1,[role=main]") is None


@lru_cache(maxsize=8192)
def _sounds_like_frame(*names: str | None) -> bool:
    return bool(_FRAME.search(" ".join(filter(None, names)).lower()))
