"""A light copy of what a reader sees of a page, made in one walk. The search for cards works on this copy."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence

from selectolax.lexbor import LexborNode

from listcrawl.core.find.cards.markup import Markup, markup_of, names_frame
from listcrawl.core.text.images import image_value
from listcrawl.core.text.roles import TELLING, Attributes, role_of
from listcrawl.core.text.rows import BLOCK_TAGS, HEADING_TAGS, LIST_TAGS

TEXT, BREAK, RUN = "-text", "br", "-run"
PROSE = 40
"""An element with more characters of its own than this is running text, and its inline children are no fields."""

_MAX_DEPTH = 120
_MANY_LINKS = _MANY_CELLS = 12
_TELLING = TELLING | {"itemprop"}
_BARE = {tag: markup_of(tag) for tag in (TEXT, BREAK)}
_SKIPPED = frozenset({"-comment", "script", "style", "nav", "select", "textarea", "input", "source", "meta", "dialog"})
_MAYBE_OPAQUE = frozenset({"pre", "code", "math", "table", "p"})
_ICON_TAGS = frozenset({"i", "span", "svg"})
_RATING = re.compile(r"^(?:Rat\w+:? )?\d(?:[.,]\d+)?(?: out of \d+| ?/ ?\d+ stars| stars?\b)", re.IGNORECASE)


class Box:
    """An element that shows text, a text between elements, or a run of siblings.

    `start` and `end` are offsets in the text of its `Outline`. An element that holds only text has no `kids`, and has
    that `text` if its markup changes nothing in it. `shape` has a bit for each kind of element in it, `above` is the
    same for boxes whose ancestors are of the same kinds, and `icon` is the class of the icon before it. A box does not
    know its parent, as a cycle of references would keep the whole page in memory until the next collection.
    """

    __slots__ = (
        *("above", "classes", "end", "fields", "headings", "icon", "images", "kids", "linked", "markup", "name"),
        *("node", "shape", "size", "start", "tag", "text"),
    )

    def __init__(self, node: LexborNode, markup: Markup, above: int, at: int) -> None:
        self.node, self.markup, self.shape = node, markup, markup.bit
        self.tag, self.name, self.classes = markup.tag, markup.name, markup.classes
        self.above, self.start, self.end = above, at, at
        self.size = self.linked = self.images = self.headings = 0
        self.fields, self.icon, self.text = 1, "", ""
        self.kids: Sequence[Box] = ()

    def hold(self, kids: list[Box]) -> None:
        self.kids = kids
        for kid in kids:
            self.shape |= kid.shape
            if kid.linked or kid.images or kid.headings:
                self.linked += kid.linked
                self.images += kid.images
                self.headings += kid.headings


class Outline:
    """The boxes of some elements, without the page's frame: its navigation, and headers and footers full of links.

    The elements whose `mem_id` is in `without` are left out too.
    """

    def __init__(self, elements: Sequence[LexborNode], without: Container[int] = ()) -> None:
        self.holders: list[Box] = []
        """The boxes that have several children, inner ones first."""
        self.headings: list[Box] = []
        self._without = without
        self._texts: list[str] = []
        self._at = 0
        self.roots = [Box(node, markup_of(node.tag or "", node.attributes.get("class")), 0, 0) for node in elements]
        for root in self.roots:
            root.start = self._at
            self._fill(root, root.node.first_child, 0)
        self.text = " ".join(self._texts)

    def text_of(self, box: Box, limit: int = 1 << 30) -> str:
        """The box's words, for telling what it holds. Cells are read from the page itself."""
        return self.text[box.start : box.start + limit if limit < box.size else box.end - 1]

    def _fill(self, box: Box, first: LexborNode | None, depth: int, is_plain: bool = False) -> None:
        """`first` is the first child of the box's element, and `is_plain` says that the element has no role."""
        tag = box.tag
        if first is None:
            pass
        elif first.is_text_node and first.next is None:
            words = self._say(first.text_content)
            box.text = words if is_plain else ""
        elif depth > _MAX_DEPTH or (tag in _MAYBE_OPAQUE and _is_opaque(box.node, tag)):
            self._say(box.node.text())
        elif kids := self._kids(box, depth):
            box.hold(kids)
            box.fields = kids[0].fields if len(kids) == 1 else _count_fields(box)
            if box.fields > 1 and len(kids) > 1:
                self.holders.append(box)
        box.end, box.size = self._at, self._at - box.start
        if tag == "a":
            box.linked = box.size
        elif tag in HEADING_TAGS and box.size:
            box.headings = 1
            self.headings.append(box)

    def _kids(self, box: Box, depth: int) -> list[Box]:
        # Every element of every page passes through here, so the steps are written out.
        kids: list[Box] = []
        icon, shown, path = "", None, hash((box.above, box.name))
        for node in box.node.iter(True, True):  # With the texts that are not blank.
            tag, start = node.tag or "-", self._at
            if tag in _BARE:
                if not (words := self._say(node.text_content)) and tag == TEXT:
                    continue
                kid = Box(node, _BARE[tag], path, start)
                kid.end, kid.size, kid.text = self._at, self._at - start, words
            elif tag in _SKIPPED or node.mem_id in self._without:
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
                markup = markup_of(tag, attributes.get("class"))
                if (markup.is_frame or "id" in attributes) and _is_frame(node, markup, attributes):
                    continue
                is_plain = markup.is_plain and _TELLING.isdisjoint(attributes)
                if not is_plain:
                    markup = _styled(markup, attributes)
                elif tag == "a":
                    is_plain = "#" not in (attributes.get("href") or "")
                kid = Box(node, markup, path, start)
                if rating:
                    self._say(rating)
                    kid.end, kid.size = self._at, self._at - start
                elif is_plain or role_of(node, tag, attributes) != "unseen" or _is_folded(markup, kids):
                    self._fill(kid, first, depth + 1, is_plain)
                if not kid.size:
                    box.images += kid.images
                    icon = markup.classes if tag in _ICON_TAGS else icon
                    continue
            if icon:
                kid.icon, icon = icon, ""
            kids.append(kid)
        if shown and not kids and box.tag in ("span", "div"):
            self._say(shown)
        return kids

    def _say(self, text: str | None) -> str:
        if not text or not (words := text.strip()):
            return ""
        if "\n" in words or "  " in words:
            words = " ".join(words.split())
        self._texts.append(words)
        self._at += len(words) + 1
        return words


def _styled(markup: Markup, attributes: Attributes) -> Markup:
    itemprop, is_crossed = attributes.get("itemprop"), "line-through" in (attributes.get("style") or "")
    return markup_of(markup.tag, markup.classes, itemprop, is_crossed) if itemprop or is_crossed else markup


def _count_fields(box: Box) -> int:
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
            named += kid.fields if kid.classes or kid.fields > 1 or kid.markup.itemprop else 0
    if box.tag == "li" and not blocks and box.images > sum(kid.images for kid in box.kids):
        return 1
    if box.tag in ("li", "p", "dd", "td", "font"):
        return max(1, blocks + (1 if own else named if named > 1 else bool(inline)))
    if box.tag in HEADING_TAGS or own > PROSE:
        return max(1, blocks + 1 + min(breaks, 2) * (own < 8 * PROSE))
    return max(1, blocks + max(named + 1 if own else inline, breaks + 1 if own else 0))


def run_of(boxes: list[Box]) -> Box:
    """One box for a run of siblings, which stay their parent's children."""
    run = Box(boxes[0].node, markup_of(RUN), hash((boxes[0].above, boxes[0].name)), boxes[0].start)
    run.hold(boxes)
    run.end, run.fields = boxes[-1].end, sum(box.fields for box in boxes if box.tag != BREAK)
    run.size = run.end - run.start
    return run


def rating_of(attributes: Attributes) -> str | None:
    """The words for a picture of stars."""
    words = attributes.get("aria-label") or attributes.get("alt")
    return words.strip() if words and len(words) < PROSE and _RATING.search(words) else None


def _small_picture(node: LexborNode, attributes: Attributes) -> str | None:
    """The words for a picture that is a value, such as a medal or a flag."""
    size = attributes.get("width") or attributes.get("height") or ""
    return image_value(node) if len(size) == 2 and size < "33" else None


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
    if not (markup.is_frame or names_frame(attributes["id"] or "")):
        return False
    # Themes also put such names around the content, as in `has-header`.
    return len(node.css("a")) > _MANY_LINKS and node.css_first("main,article,h1,[role=main]") is None
