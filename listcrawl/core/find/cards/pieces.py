"""One card as its pieces of text, each with its place in the card."""

from __future__ import annotations

import re
from collections.abc import Iterator
from copy import copy
from itertools import groupby, pairwise

from listcrawl.core.find.cards.boxes import BREAK, PROSE, TEXT, Box, Outline, rating_of
from listcrawl.core.find.cards.cuts import cut, joined, trimmed
from listcrawl.core.find.cards.kinds import CURRENCY, MONEY, MONTH, QUALIFIER, VALUES, kind_of
from listcrawl.core.find.cards.traits import STRUCK_TAGS, traits_of
from listcrawl.core.model import Mark, Row
from listcrawl.core.text.rows import BLOCK_TAGS, HEADING_TAGS, absolute_url, read_between, read_row

MAX_PIECES = 80

_SET_APART = frozenset({"time", "del", "s", "strike", "ins", "small", "button", "label", "address", "data"})
_EMPHASIS = frozenset({"b", "strong", "em", "i", "mark", "u", "code", "sup", "sub", "abbr", "q"})
_BESIDE_TITLE = re.compile(r"badge|label|price|count|date|tag|pill|flag|sub-?title|rounded|muted|more|btn|button")
_RAISED = re.compile(r"cents?\b|decimal|fraction|\bsup|align-(?:top|super)", re.IGNORECASE)
_UNIT = re.compile(r"(?<![a-z])(?:units?|currency)$")
_CURRENCY = re.compile(CURRENCY)
_SPLIT_PRICE = re.compile(rf"({CURRENCY}?) ?(\d+(?:[.,]\d{{3}})*) ?([.,]?) ?(\d\d)? ?({CURRENCY}?)")
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_ONE_VALUE = re.compile(
    rf"(?:{QUALIFIER}:? )?{MONEY}(?: ?(?:[-–—]|to) ?{MONEY})?(?: ?(?:/|per |a |each) ?[a-z]*)?"
    rf"|(?:\w{{3,9}},? )?(?:{MONTH} {_DAY}|{_DAY} {MONTH})(?:,? \d{{4}})?(?: [A-Z][a-z]{{2}})?"
    r"|\(? ?\d[\d.,]*[kKM+]? ?(?:(?:(?<= )[a-z]+|[a-z%/][a-z²]{0,2})(?: [a-z]+| ?\d+)?\.?)? ?\)?(?<!\d \d)"
    r"|\d\d?:\d\d ?(?i:[ap]m)? ?(?:[-–—]|to) ?\d\d?:\d\d ?(?i:[ap]m)?"
)
_DRESSED = re.compile(r"(\d{1,3})[.)]|\( ?([^()]*[^() ]) ?\)")
_WORD = re.compile(r"\w")


class Piece:
    """A text that the markup sets apart. `path` runs from below the card down to the text's own box."""

    __slots__ = ("icon", "is_free", "label", "path", "row", "traits")

    def __init__(self, row: Row, path: tuple[Box, ...], icon: str = "", is_free: bool = False) -> None:
        self.row, self.path, self.icon, self.is_free = row, path, icon, is_free
        self.label: str | None = None
        self.traits = traits_of(tuple([box.markup for box in path]))

    @property
    def text(self) -> str:
        return self.row.text

    def saying(self, row: Row) -> Piece:
        """A piece with other text at the same place."""
        piece = copy(self)
        piece.row = row
        return piece


class PieceReader:
    """Reads the cards of one page."""

    def __init__(self, outline: Outline, base_url: str | None) -> None:
        self._outline, self._base_url = outline, base_url

    def read(self, card: Box) -> list[Piece]:
        """The card's pieces in order. Past `MAX_PIECES`, the rest of its text is in the last."""
        found = self._inside(card, (), self._link(card, None)) if card.kids else self._whole(card, (card,), None)
        pieces = _with_units([piece for piece in found if piece.row.text])
        if len(pieces) > MAX_PIECES:
            pieces[MAX_PIECES - 1].row = joined([piece.row for piece in pieces[MAX_PIECES - 1 :]], " ")
        return pieces[:MAX_PIECES]

    def _pieces(self, box: Box, path: tuple[Box, ...], link: str | None) -> Iterator[Piece]:
        while True:
            path, link = (*path, box), self._link(box, link) if box.tag == "a" else link
            if len(box.kids) != 1 or box.kids[0].tag == TEXT:
                break
            box = box.kids[0]
        if not box.kids:
            rating = rating_of(box.attributes)
            yield from [Piece(Row(" ".join(rating.split())), path)] if rating else self._whole(box, path, link)
        elif len(box.kids) > 1 and (price := self._price(box)):
            yield _piece(price, path, link, "")
        elif len(box.kids) > 1 and self._is_one_value(box):
            yield from self._whole(box, path, link)
        else:
            yield from self._inside(box, path, link)

    def _inside(self, box: Box, path: tuple[Box, ...], link: str | None) -> Iterator[Piece]:
        kids = box.kids
        if len(kids) == 1 and kids[0].tag != TEXT:
            yield from self._pieces(kids[0], path, link)
            return
        apart = self._apart(box, path)
        if path and not any(apart):
            yield from self._whole(box, path, link)
            return
        for alone, places in groupby(range(len(kids)), apart.__getitem__):
            run = [kids[k] for k in places]
            if alone:
                for kid in run:
                    yield from () if kid.tag == BREAK else self._pieces(kid, path, link)
            elif len(run) == 1 and run[0].tag != TEXT:
                yield from self._pieces(run[0], path, link)
            else:
                row = read_between(run[0].node, run[-1].node.next, self._base_url)
                text = next((kid for kid in run if kid.tag == TEXT), run[0])
                yield _piece(row, (*path, text), link, run[0].icon)

    def _whole(self, box: Box, path: tuple[Box, ...], link: str | None) -> Iterator[Piece]:
        icon = box.kids[0].icon if box.kids else ""
        yield _piece(read_row(box.node, self._base_url), path, link, icon or _icon(path))

    def _apart(self, box: Box, path: tuple[Box, ...]) -> list[bool]:
        """Which children are fields of their own. The others are words of the text around them."""
        kids, text_of = box.kids, self._outline.text_of
        if all(kid.tag in BLOCK_TAGS for kid in kids):
            return [True] * len(kids)
        own = sum(kid.size for kid in kids if kid.tag == TEXT and _WORD.search(text_of(kid, 8)))
        in_title = any(outer.tag in HEADING_TAGS for outer in path)
        is_prose = own > PROSE or (box.tag == "p" and any(kid.size > PROSE and not kid.classes for kid in kids))
        is_byline = any(kid.tag == "time" for kid in kids)
        labels = {kid for kid in kids if kid.tag in ("b", "strong") and kid.size < PROSE and text_of(kid).endswith(":")}

        def is_apart(kid: Box) -> bool:
            at_edge = kid is kids[0] or kid is kids[-1]
            if kid.tag in (TEXT, BREAK):
                return kid.tag == BREAK and not in_title and box.size < 8 * PROSE
            if (
                kid.tag in BLOCK_TAGS
                or kid.headings
                or (kid.fields > 1 and not is_prose)
                or (kid in labels and len(labels) > 1)
            ):
                return True
            if in_title or is_prose:
                is_value = in_title and kid is kids[-1] and kid.classes and kind_of(text_of(kid)) in VALUES
                is_named = kid.tag in _SET_APART or _BESIDE_TITLE.search(kid.classes)
                return bool(is_value or (at_edge and is_named) or (not own and not is_prose and kid.classes))
            if not own or kid.tag in _SET_APART or "itemprop" in kid.attributes or kid.icon:
                return True
            return (kid.tag == "a" and is_byline) or (
                bool(kid.classes) and kid.tag not in _EMPHASIS and (at_edge or kid.tag == "a")
            )

        return list(map(is_apart, kids))

    def _is_one_value(self, box: Box) -> bool:
        """Whether the box is a price, a date or a count that the markup has broken up."""
        if box.size > PROSE or any(kid.icon for kid in box.kids[1:]) or any(kid.tag in STRUCK_TAGS for kid in box.kids):
            return False
        return bool(_ONE_VALUE.fullmatch(self._outline.text_of(box)))

    def _price(self, box: Box) -> Row | None:
        """The price that the box spells in parts: a currency, an amount, and cents that may only be raised."""
        price = _SPLIT_PRICE.fullmatch(self._outline.text_of(box)) if box.size < 20 else None
        if price is None or not (price[1] or price[5]):
            return None
        before, units, point, cents, after = price.groups("")
        if cents and not point:
            if not any(_RAISED.search(f"{leaf.tag} {leaf.classes}") for leaf in (*box.kids, *_leaves(box))):
                return None
            point = "," if after or "." in units else "."
        return Row(f"{before}{' ' * before.isalpha()}{units}{point * bool(cents)}{cents} {after}".strip())

    def _link(self, box: Box, outer: str | None) -> str | None:
        href = box.attributes.get("href") if box.tag == "a" else None
        return absolute_url(href, self._base_url) if href and href != "#" else outer


def _piece(row: Row, path: tuple[Box, ...], link: str | None, icon: str) -> Piece:
    """The words of an icon at a value's edge say what the value is, and are no part of it."""
    for kind, start, end, _ in reversed(row.marks):
        if kind == "image" and start < end and (start == 0) != (end == len(row.text)):
            row, icon = cut(row, end) if start == 0 else cut(row, 0, start), row.text[start:end]
            return _piece(row, path, link, icon)
    row = trimmed(row)
    if (bare := _DRESSED.fullmatch(row.text)) and kind_of(row.text) != "price":
        row = cut(row, *bare.span(bare.lastindex or 0))
    if link:
        row = Row(row.text, (Mark("link", 0, len(row.text), link), *row.marks))
    return Piece(row, path, icon=icon)


def _with_units(pieces: list[Piece]) -> list[Piece]:
    """A currency, or an element that says it is a unit, belongs to the amount beside it."""
    for left, right in pairwise(pieces):
        if not left.text or len(left.text) > 12:
            continue
        if right.text[0].isdigit() and _CURRENCY.fullmatch(left.text):
            right.row, left.row = joined([left.row, right.row], " " * left.text.isalpha()), Row("")
        elif left.text[-1].isnumeric() and len(right.text) < 16 and _UNIT.search(right.path[-1].classes):
            left.row, right.row = joined([left.row, right.row], " "), Row("")
    return [piece for piece in pieces if piece.text]


def _leaves(box: Box) -> Iterator[Box]:
    for kid in box.kids:
        yield from _leaves(kid) if kid.kids else (kid,)


def _icon(path: tuple[Box, ...]) -> str:
    return next((box.icon for box in path[:-3:-1] if box.icon), "")
