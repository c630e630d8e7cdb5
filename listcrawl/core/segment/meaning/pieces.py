"""Cuts one row at its separators, its asides and the values that its markup sets apart."""

import re
from itertools import pairwise
from typing import NamedTuple

from listcrawl.core.model import Row, Span
from listcrawl.core.segment.meaning.columns import PRICE_WORDS, marked_values
from listcrawl.core.segment.meaning.uncut import value_spans

CJK = "\u3041-\u30fa\u30fc\u3400-\u9fff"
SEPARATOR = re.compile(
    r" [-–—|·•/→⇒] |(?<=[^\s\d])——?(?=\S)| ?: | ?[：｜／、，；－] ?|،"
    rf"|\.{{3,}} ?|(?<=[{CJK}]) (?=[{CJK}\d])|(?<=[\d年日]) (?=[{CJK}])"
    r"|(?<=[\u3400-\u9fff\d])・|・(?=[\u3400-\u9fff\d])"
)
_ASIDE = re.compile(r" ?[(（]([^()（）]+)[)）](?=[.。]?$|[ ,]*[-–—|:：、，(（])")
_QUOTED = re.compile(r'"[^"]+"|“[^”]+”|«[^»]+»|「[^」]+」|『[^』]+』|《[^》]+》')
_SIGN = re.compile(r"[^\w\s\"“”«»「」『』《》()（）.$€£]")
_DASHES = str.maketrans("–—", "--")
_RANGE = re.compile(
    r"\d{4} [-–—] (?:\d{4}|present|\w+\.? \d\d?, \d{4}"
    r"|\d\d? [^\d(]{3,16} \d{4})\b|\d:\d\d(?: ?[apAP][mM])? [-–—] \d\d?:\d\d"
)
_LONGEST_PIECE = 70


class Cut(NamedTuple):
    """A row's pieces, each under the number of plain pieces before it and whether it is an aside in brackets."""

    pieces: dict[tuple[int, bool, int], Span]
    form: tuple[str, ...]
    """The first sign after each plain piece but the last."""


class Cutter:
    """Finds a row's own gaps once, for each of the ways in which it is then cut."""

    def __init__(self, row: Row) -> None:
        text = self._text = row.text
        self._marked = [mark[1:3] for mark in marked_values(row)]
        self._values = value_spans(row)
        whole = self._kept_whole = [*self._values, *titles(row), *[span.span() for span in _RANGE.finditer(text)]]
        asides = [
            aside
            for aside in _ASIDE.finditer(text)
            if not touches(aside.start(1) - 1, aside.start(1), whole) and _follows_a_field(text, aside)
        ]
        self._asides = [aside.span() for aside in asides]
        self._gaps = [*self._marked, *[mark[1:3] for mark in row.marks if mark.kind == "break"]]
        for aside in asides:
            whole.append(aside.span(1))
            self._gaps += (aside.start(), aside.start(1)), (aside.end(1), aside.end())
        self._gaps += [sign.span() for sign in SEPARATOR.finditer(text) if not touches(*_core(sign), whole)]

    def cut(self, more_gaps: list[Span]) -> Cut | None:
        """None if no piece is plain, or one is too long. A gap inside a value does not count."""
        text, values = self._text, self._values
        gaps = [gap for gap in more_gaps if not any(low < gap[0] and gap[1] < high for low, high in values)]
        pieces: dict[tuple[int, bool, int], Span] = {}
        plain: list[Span] = []
        for start, end in _complement(text, self._gaps + gaps, self._kept_whole):
            if self._marked and PRICE_WORDS.fullmatch(text, start, end):
                continue
            if end - start > _LONGEST_PIECE:
                return None
            if touches(start, start + 1, self._asides):
                pieces[len(plain), False, sum(slot[0] == len(plain) for slot in pieces)] = start, end
            else:
                pieces[len(plain), True, 0] = start, end
                plain.append((start, end))
        skipped = self._asides + self._marked
        form = [_first_sign(text, left[1], right[0], skipped) for left, right in pairwise(plain)]
        return Cut(pieces, tuple(form)) if plain else None


def titles(row: Row) -> list[Span]:
    """What markup or quotes hold together."""
    marks = (mark for mark in row.marks if mark.kind in ("link", "italic", "code", "image"))
    spans = [mark[1:3] for mark in marks if mark.end - mark.start < len(row.text) - 1 or mark.kind == "italic"]
    return spans + [quoted.span() for quoted in _QUOTED.finditer(row.text)]


def _follows_a_field(text: str, aside: re.Match[str]) -> bool:
    """After a separator, brackets are a field of the row and no aside, as in `Rent – ($35.00)`."""
    return bool(aside.start()) and text[aside.start() - 1] not in "-–—:|"


def _core(sign: re.Match[str]) -> Span:
    """A separator less its spaces, unless it is one."""
    start = sign.start() + (len(sign[0]) > 1 and sign[0][0] == " ")
    return start, start + 1


def touches(start: int, end: int, spans: list[Span]) -> bool:
    return any(low < end and start < high for low, high in spans)


def _complement(text: str, gaps: list[Span], kept_whole: list[Span]) -> list[Span]:
    """The pieces between the gaps, less the quotes around them and the signs that end them."""
    pieces, at = [], 0
    for start, end in sorted([*gaps, (len(text), len(text))]):
        piece = text[at:start]
        low = at + len(piece) - len(piece.lstrip(" ,;:"))
        high = at + len(piece.rstrip(" ,;:。"))
        if high == len(text) and text.endswith(".") and not touches(high - 1, high, kept_whole) and high - low > 4:
            high -= (text[high - 3] != "." and text[high - 3 : high - 1].islower()) or text[high - 2].isdecimal()
        if low < high and text[low:high].strip('-–—|()→. "“”«»'):
            quoted = _QUOTED.fullmatch(text, low, high) is not None
            inner = text[low + quoted : high - quoted]
            pieces.append((high - quoted - len(inner.lstrip()), low + quoted + len(inner.rstrip())))
        at = max(at, end)
    return pieces


def _first_sign(text: str, start: int, end: int, skipped: list[Span]) -> str:
    signs = (sign[0] for sign in _SIGN.finditer(text, start, end) if not touches(*sign.span(), skipped))
    return next(signs, "").translate(_DASHES)
