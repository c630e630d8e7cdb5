"""One card as its pieces of text, each with its place in the card."""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby
from operator import attrgetter

from listcrawl.core.find.cards.amounts import closes_value, is_one_value, opens_value, spelled_price
from listcrawl.core.find.cards.boxes import BREAK, PROSE, TEXT, Box, Outline, rating_of
from listcrawl.core.find.cards.cuts import cut, joined, trimmed
from listcrawl.core.find.cards.kinds import DIGIT, VALUES, kind_of
from listcrawl.core.find.cards.traits import traits_of
from listcrawl.core.model import Mark, Row
from listcrawl.core.text.rows import BLOCK_TAGS, HEADING_TAGS, absolute_url, read_between, read_row

MAX_PIECES = 80

_SHORT = 12
_SET_APART = frozenset({"time", "del", "s", "strike", "ins", "small", "button", "label", "address", "data"})
_EMPHASIS = frozenset({"b", "strong", "em", "i", "mark", "u", "code", "sup", "sub", "abbr", "q"})
_BESIDE_TITLE = re.compile(r"badge|label|price|count|date|tag|pill|flag|sub-?title|rounded|muted|more|btn|button")
_UNIT = re.compile(r"(?<![a-z])(?:units?|currency)$")
_SIGNS = ("-", "−", "–", "+")
_SEPARATOR = re.compile(r"sep|divi|dash|delim")
_DRESSED = re.compile(r"(\d{1,3})[.)]|\( ?([^()]*[^() ]) ?\)")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_MARKUP, _TAG = attrgetter("markup"), attrgetter("tag")
_WORD = re.compile(r"\w")


class Piece:
    """A text that the markup sets apart. `path` runs from below the card down to the text's own box."""

    __slots__ = ("icon", "is_free", "label", "path", "row", "text", "traits")

    def __init__(self, row: Row, path: tuple[Box, ...], icon: str = "", is_free: bool = False) -> None:
        self.row, self.text, self.path, self.icon, self.is_free = row, row.text, path, icon, is_free
        self.label: str | None = None
        self.traits = traits_of(tuple(map(_MARKUP, path)))

    def say(self, row: Row) -> None:
        """The one way to change the piece's text, which is kept beside its row as most steps read only that."""
        self.row, self.text = row, row.text

    def saying(self, row: Row) -> Piece:
        """A piece with other text at the same place."""
        piece = Piece(row, self.path, self.icon, self.is_free)
        piece.label = self.label
        return piece


class PieceReader:
    """Reads the cards of one page."""

    def __init__(self, outline: Outline, base_url: str | None) -> None:
        self._outline, self._base_url = outline, base_url

    def read(self, card: Box) -> list[Piece]:
        """The card's pieces in order. Past `MAX_PIECES`, the rest of its text is in the last."""
        found = self._inside(card, (), self._link(card, None)) if card.kids else [self._whole(card, (card,), None)]
        pieces = _with_values_whole([piece for piece in found if piece.text])
        if len(pieces) > MAX_PIECES:
            pieces[MAX_PIECES - 1].say(joined([piece.row for piece in pieces[MAX_PIECES - 1 :]], " "))
        return pieces[:MAX_PIECES]

    def _pieces(self, box: Box, path: tuple[Box, ...], link: str | None) -> list[Piece]:
        while True:
            path, link = (*path, box), self._link(box, link) if box.tag == "a" else link
            if len(box.kids) != 1 or box.kids[0].tag == TEXT:
                break
            box = box.kids[0]
        if not box.kids:
            rating = None if box.text else rating_of(box.node.attributes)
            return [Piece(Row(" ".join(rating.split())), path) if rating else self._whole(box, path, link)]
        if box.size <= PROSE + 1 and DIGIT.search(text := self._outline.text_of(box)):
            if price := spelled_price(box, text):
                return [_piece(Row(price), path, link, "")]
            if is_one_value(box, text):
                return [self._whole(box, path, link)]
        return self._inside(box, path, link)

    def _inside(self, box: Box, path: tuple[Box, ...], link: str | None) -> list[Piece]:
        kids = box.kids
        if BLOCK_TAGS.issuperset(map(_TAG, kids)) or (len(kids) == 1 and kids[0].tag != TEXT):
            return [piece for kid in kids if kid.tag != BREAK for piece in self._pieces(kid, path, link)]
        apart = self._apart(box, path)
        if path and not any(apart):
            return [self._whole(box, path, link)]
        pieces = []
        for alone, places in groupby(range(len(kids)), apart.__getitem__):
            run = [kids[k] for k in places]
            if alone or (len(run) == 1 and run[0].tag != TEXT):
                pieces += [piece for kid in run if kid.tag != BREAK for piece in self._pieces(kid, path, link)]
            else:
                is_bare = len(run) == 1 and _is_clean(run[0].text)
                row = Row(run[0].text) if is_bare else read_between(run[0].node, run[-1].node.next, self._base_url)
                text = next((kid for kid in run if kid.tag == TEXT), run[0])
                pieces.append(_piece(row, (*path, text), link, run[0].icon))
        return pieces

    def _whole(self, box: Box, path: tuple[Box, ...], link: str | None) -> Piece:
        row = Row(box.text) if _is_clean(box.text) else read_row(box.node, self._base_url)
        icon = (box.kids and box.kids[0].icon) or box.icon or (path[-2].icon if len(path) > 1 else "")
        return _piece(row, path, link, icon)

    def _apart(self, box: Box, path: tuple[Box, ...]) -> list[bool]:
        """Which children are fields of their own. The others are words of the text around them."""
        kids, text_of = box.kids, self._outline.text_of
        own = sum(kid.size for kid in kids if kid.tag == TEXT and _WORD.search(text_of(kid, 8)))
        in_title = not HEADING_TAGS.isdisjoint(map(_TAG, path))
        is_prose = own > PROSE or (box.tag == "p" and any(kid.size > PROSE and not kid.classes for kid in kids))
        is_byline = "time" in map(_TAG, kids)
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
            if not own or kid.tag in _SET_APART or kid.markup.itemprop or kid.icon:
                return True
            return (kid.tag == "a" and is_byline) or (
                bool(kid.classes) and kid.tag not in _EMPHASIS and (at_edge or kid.tag == "a")
            )

        return list(map(is_apart, kids))

    def _link(self, box: Box, outer: str | None) -> str | None:
        href = box.node.attributes.get("href") if box.tag == "a" else None
        return absolute_url(href, self._base_url) if href and href != "#" else outer


def _is_clean(text: str) -> bool:
    """Whether the outline's words are just what `read_row` would give."""
    return bool(text) and text.isprintable() and unicodedata.is_normalized("NFC", text)


def _piece(row: Row, path: tuple[Box, ...], link: str | None, icon: str) -> Piece:
    """The words of an icon at a value's edge say what the value is, and are no part of it."""
    for kind, start, end, _ in reversed(row.marks):
        if kind == "image" and start < end and (start == 0) != (end == len(row.text)):
            row, icon = cut(row, end) if start == 0 else cut(row, 0, start), row.text[start:end]
            return _piece(row, path, link, icon)
    row = row if row.text in _SIGNS and _is_sign(path[-1]) else trimmed(row)
    if row.text.endswith((".", ")")) and (bare := _DRESSED.fullmatch(row.text)) and kind_of(row.text) != "price":
        row = cut(row, *bare.span(bare.lastindex or 0))
    if link:
        row = Row(row.text, (Mark("link", 0, len(row.text), link), *row.marks))
    return Piece(row, path, icon=icon)


def _is_sign(box: Box) -> bool:
    """A dash is a sign if it touches what follows it, and nothing says that it is a separator."""
    if _SEPARATOR.search(box.classes) or box.node.text()[-1:].isspace():
        return False
    following = box.node.next
    return following is not None and not following.text()[:1].isspace()


def _with_values_whole(pieces: list[Piece]) -> list[Piece]:
    """The pieces, with a lone sign, currency, limit or unit joined to its number."""
    whole: list[Piece] = []
    for piece in pieces:
        while whole and len(whole[-1].text) <= _SHORT and (joint := _joint_before(whole[-1], piece)) is not None:
            piece.say(joined([whole.pop().row, piece.row], joint))
        if whole and len(whole[-1].text) <= _SHORT and _is_unit_of(whole[-1], piece):
            whole[-1].say(joined([whole[-1].row, piece.row], "" if piece.text == "%" else " "))
        else:
            whole.append(piece)
    return [piece for piece in whole if piece.text not in _SIGNS]


def _joint_before(left: Piece, number: Piece) -> str | None:
    words = left.text
    if left.traits.is_heading or not DIGIT.search(number.text, 0, 3):
        return None
    if words in _SIGNS:
        return None if kind_of(number.text) == "date" or _YEAR.fullmatch(number.text) else ""
    if not opens_value(words):
        return None
    return "" if kind_of(f"{words}1") == "price" and not words.isalpha() else " "


def _is_unit_of(number: Piece, unit: Piece) -> bool:
    if len(unit.text) > 15 or not number.text[-1].isnumeric() or unit.traits.is_heading:
        return False
    is_beside = number.path[:-1] == unit.path[:-1] and unit.path[-1].tag not in BLOCK_TAGS
    return bool(_UNIT.search(unit.path[-1].classes)) or (is_beside and closes_value(unit.text))
