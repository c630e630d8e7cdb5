"""A light copy of what a reader sees of a page, made in one walk. The search for cards works on this copy."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from selectolax.lexbor import LexborNode

from listcrawl.core.text.images import image_value
from listcrawl.core.text.roles import Attributes, role_of
from listcrawl.core.text.rows import BLOCK_TAGS, HEADING_TAGS, LIST_TAGS

TEXT, BREAK, RUN = "-text", "br", "-run"
PROSE = 40
"""An element with more characters of its own than this is running text, and its inline children are no fields."""

_MAX_DEPTH = 120
_SHAPE_BITS = 509
_MANY_LINKS = _MANY_CELLS = 12
_NO_ATTRIBUTES: Attributes = {}
_SKIPPED = frozenset({"-comment", "script", "style", "nav", "select", "textarea", "input", "source", "meta", "dialog"})
_MAYBE_OPAQUE = frozenset({"pre", "code", "math", "table", "p"})
_ICON_TAGS = frozenset({"i", "span", "svg"})
_FRAME = re.compile(r"(?<![a-z])(?:nav|navbar|navigation|(?:mega|sub)-?menu|header|footer|masthead)(?![a-z])")
_RATING = re.compile(r"^(?:Rat\w+:? )?\d(?:[.,]\d+)?(?: out of \d+| ?/ ?\d+ stars| stars?\b)", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")


class Markup(NamedTuple):
    """What like elements have in common. `name` is the element's kind, as `div.price`, and `bit` stands for it."""

    tag: str
    name: str
    classes: str
    bit: int
    is_frame: bool
    itemprop: str | None
    is_crossed: bool


class Box:
    """An element that shows text, a text between elements, or a run of siblings.

    `start` and `end` are offsets in the text of its `Outline`. An element that holds only text has no `kids`.
    `shape` has a bit for each kind of element in it, `path` is the same for boxes whose ancestors are of the same
    kinds, and `icon` is the class of the icon before it. A box does not know its parent, as a cycle of references would
    keep the whole page in memory until the next collection.
    """

    __slots__ = (
        *("attributes", "classes", "end", "fields", "headings", "icon", "images", "kids", "linked", "markup", "name"),
        *("node", "path", "shape", "start", "tag"),
    )

    def __init__(self, node: LexborNode, markup: Markup, attributes: Attributes, above: int, at: int) -> None:
        self.node, self.markup, self.attributes = node, markup, attributes
        self.tag, self.name, self.classes, self.shape, _, _, _ = markup
        self.path = hash((above, self.name))
        self.start = self.end = at
        self.linked = self.images = self.headings = 0
        self.fields, self.icon = 1, ""
        self.kids: Sequence[Box] = ()

    @property
    def size(self) -> int:
        return self.end - self.start

    def hold(self, kids: list[Box]) -> None:
        self.kids = kids
        for kid in kids:
            self.shape |= kid.shape
            if kid.linked or kid.images or kid.headings:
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
        self.roots = [self._root(node) for node in elements]
        self.text = " ".join(self._texts)

    def text_of(self, box: Box, limit: int = 1 << 30) -> str:
        """The box's words, for telling what it holds. Cells are read from the page itself."""
        return self.text[box.start : min(box.end - 1, box.start + limit)]

    def _root(self, node: LexborNode) -> Box:
        root = Box(node, _markup(node.tag or "", node.attributes.get("class")), node.attributes, 0, self._at)
        self._fill(root, node.first_child, 0)
        return root

    def _fill(self, box: Box, first: LexborNode | None, depth: int) -> None:
        """`first` is the first child of the box's element."""
        tag = box.tag
        if first is None:
            pass
        elif first.is_text_node and first.next is None:
            self._say(first.text_content)
        elif depth > _MAX_DEPTH or (tag in _MAYBE_OPAQUE and _is_opaque(box.node, tag)):
            self._say(box.node.text())
        elif kids := self._kids(box, depth):
            box.hold(kids)
            box.fields = kids[0].fields if len(kids) == 1 else _count_fields(box)
            if box.fields > 1 and len(kids) > 1:
                self.holders.append(box)
        box.end = self._at
        if tag == "a":
            box.linked = box.end - box.start
        elif tag in HEADING_TAGS and box.end > box.start:
            box.headings = 1
            self.headings.append(box)

    def _kids(self, box: Box, depth: int) -> list[Box]:
        # Every element of every page passes through here, so the steps are written out.
        kids: list[Box] = []
        icon, shown = "", None
        for node in box.node.iter(True, True):  # With the texts that are not blank.
            tag, start = node.tag or "-", self._at
            if tag in _BARE:
                if tag == TEXT and not self._say(node.text_content):
                    continue
                kid = Box(node, _BARE[tag], _NO_ATTRIBUTES, box.path, start)
                kid.end = self._at
            elif tag in _SKIPPED:
                continue
            else:
                attributes, first = node.attributes, node.first_child
                rating = rating_of(attributes) if tag == "img" or "aria-label" in attributes else None
                if not rating and (first is None or tag == "svg" or tag == "img"):
                    if tag == "img":
                        box.images += 1
                        shown = shown or _small_picture(node, attributes)
                    elif tag in _ICON_TAGS:
                        icon = attributes.get("class") or ""
                    continue
                if "itemprop" in attributes or "style" in attributes:
                    is_crossed = "line-through" in (attributes.get("style") or "")
                    markup = _markup(tag, attributes.get("class"), attributes.get("itemprop"), is_crossed)
                else:
                    markup = _markup(tag, attributes.get("class"))
                if (markup.is_frame or "id" in attributes) and _is_frame(node, markup, attributes):
                    continue
                kid = Box(node, markup, attributes, box.path, start)
                if rating:
                    self._say(rating)
                    kid.end = self._at
                elif role_of(node, tag, attributes) != "unseen" or _is_folded(markup, kids):
                    self._fill(kid, first, depth + 1)
                if kid.end == start:
                    box.images += kid.images
                    icon = markup.classes if tag in _ICON_TAGS else icon
                    continue
            if icon:
                kid.icon, icon = icon, ""
            kids.append(kid)
        if shown and not kids and box.tag in ("span", "div"):
            self._say(shown)
        return kids

    def _say(self, text: str | None) -> bool:
        if not text or not (words := text.strip()):
            return False
        if "\n" in words or "  " in words:
            words = " ".join(words.split())
        self._texts.append(words)
        self._at += len(words) + 1
        return True


def _count_fields(box: Box) -> int:
    """About how many fields the markup sets apart. Lines of text in an `li` or a `p` are another form's rows."""
    blocks = inline = named = own = breaks = 0
    for kid in box.kids:
        if kid.tag == TEXT:
            own += size if (size := kid.end - kid.start) > 3 else 0
        elif kid.tag == BREAK:
            breaks += 1
        elif kid.tag in BLOCK_TAGS:
            blocks += 0 if box.tag == "li" and kid.tag in LIST_TAGS else kid.fields
        else:
            inline += kid.fields
            named += kid.fields if kid.classes or kid.fields > 1 or "itemprop" in kid.attributes else 0
    if box.tag == "li" and not blocks and box.images > sum(kid.images for kid in box.kids):
        return 1
    if box.tag in ("li", "p", "dd", "td", "font"):
        return max(1, blocks + (1 if own else named if named > 1 else bool(inline)))
    if box.tag in HEADING_TAGS or own > PROSE:
        return max(1, blocks + 1 + min(breaks, 2) * (own < 8 * PROSE))
    return max(1, blocks + max(named + 1 if own else inline, breaks + 1 if own else 0))


def run_of(boxes: list[Box]) -> Box:
    """One box for a run of siblings, which stay their parent's children."""
    run = Box(boxes[0].node, _markup(RUN), _NO_ATTRIBUTES, boxes[0].path, boxes[0].start)
    run.hold(boxes)
    run.end, run.fields = boxes[-1].end, sum(box.fields for box in boxes if box.tag != BREAK)
    return run


def rating_of(attributes: Attributes) -> str | None:
    """The words for a picture of stars."""
    words = attributes.get("aria-label") or attributes.get("alt")
    return words.strip() if words and len(words) < PROSE and _RATING.search(words) else None


def _small_picture(node: LexborNode, attributes: Attributes) -> str | None:
    """The words for a picture that is a value, such as a medal or a flag."""
    size = attributes.get("width") or attributes.get("height") or ""
    return image_value(node) if len(size) == 2 and size < "33" else None


def likeness(one: int, other: int) -> float:
    """The share of two shapes' kinds of element that both have."""
    return (one & other).bit_count() / ((one | other).bit_count() or 1)


def plain_classes(classes: str) -> list[str]:
    """The classes without their numbers, which tell one card or one width from another."""
    return _DIGITS.sub("", classes).split()


@lru_cache(maxsize=8192)
def _markup(tag: str, classes: str | None = None, itemprop: str | None = None, is_crossed: bool = False) -> Markup:
    name, bit = _kind(tag, classes.partition(" ")[0] if classes and classes[0].isalpha() else classes)
    return Markup(tag, name, classes or "", bit, _names_frame(f"{tag} {classes}"), itemprop, is_crossed)


@lru_cache(maxsize=4096)
def _kind(tag: str, classes: str | None) -> tuple[str, int]:
    name = ".".join([tag, *plain_classes(classes or "")[:1]])
    return name, 0 if tag[:1] == "-" else 1 << crc32(name.encode(errors="replace")) % _SHAPE_BITS


def _names_frame(names: str) -> bool:
    names = names.lower()
    return ("nav" in names or "menu" in names or "head" in names or "foot" in names) and bool(_FRAME.search(names))


_BARE = {tag: _markup(tag) for tag in (TEXT, BREAK)}


def _is_opaque(node: LexborNode, tag: str) -> bool:
    """Whether the element is one text whatever is in it: code, a table of data, or a long paragraph."""
    if tag == "table":
        return node.css_first("th") is not None and len(node.css("td")) > _MANY_CELLS
    last = node.last_child
    return tag != "p" or (last is not None and last.is_text_node and len(node.text(strip=True)) > 8 * PROSE)


def _is_folded(markup: Markup, before: list[Box]) -> bool:
    """Whether a hidden element goes on with a series of cards, as those behind "show more" do."""
    return len(before) > 1 and all(box.name == markup.name and box.fields > 1 for box in before[-2:])


def _is_frame(node: LexborNode, markup: Markup, attributes: Attributes) -> bool:
    if not (markup.is_frame or _names_frame(attributes["id"] or "")):
        return False
    # Themes also put such names around the content, as in `has-header`.
    return len(node.css("a")) > _MANY_LINKS and node.css_first("main,article,h1,[role=main]") is None
