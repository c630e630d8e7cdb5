"""How lists say when someone was born or died: `b. 1540`, `† 1920`, `1901–1980`."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

Event = Literal["born", "died"]

_MARKER = (
    r"(?<![\w.])(?:(?P<born>(?i:born|nascid[oa]|nacid[oa]|née?|nat[oa]|geboren|родил(?:ся|ась))\b|"
    r"(?:b|n|nasc|geb|род|р|ur)\.|[bn](?= \d{4})|(?<=\()\*)|"
    r"(?P<died>(?i:died|falecid[oa]|fallecid[oa]|mort[oae]?|décédée?|gestorben|умер(?:ла)?)\b|"
    r"(?:d|m|f|falec|gest|ум|zm)\.|d(?= \d{4})|[†✝]))"
    r"\s*(?:(?:in|on|em|en|el|le|am|a|в|nel)\s+)?"
)
_OPENING = re.compile(rf"{_MARKER}(?=(?:[^\W\d]+\.? )?\d)")
_CLOSING = re.compile(rf"{_MARKER}$")
_LONGEST_MARKER = 20
_TWO_YEARS = re.compile(r"(?<!\d)(\d{3,4})(?!\d).*?(?<!\d)(\d{3,4})(?!\d)")
_ADULT, _LONGEST_TERM, _OLDEST = 18, 40, 110


class Marker(NamedTuple):
    event: Event
    start: int
    end: int


def marker_of(line: str, gap: int, start: int, language: str | None) -> Marker | None:
    """The word or sign of a birth or a death that opens the cell at `start`, or ends the gap that runs up to it."""
    match = _OPENING.match(line, start) or _CLOSING.search(line, max(gap, start - _LONGEST_MARKER), start)
    # In English, `m.` is a marriage and `f.` a foundation.
    if not match or (match[0][:2] in ("m.", "f.") and (language or "")[:2] not in ("pt", "es", "fr", "it", "ca")):
        return None
    return Marker("born" if match["born"] else "died", *match.span())


def years_between(text: str) -> int | None:
    """The length of a range of years or dates."""
    years = _TWO_YEARS.search(text)
    return abs(int(years[2]) - int(years[1])) if years else None


def are_lifetimes(lengths: Iterable[float]) -> bool:
    """Whether these numbers of years are as long as lives are, and too long for terms of office."""
    ordered = sorted(lengths)
    return bool(ordered) and ordered[len(ordered) // 2] > _LONGEST_TERM and ordered[-1] < _OLDEST


def are_too_short(lengths: list[int]) -> bool:
    """Mayors do not all live four years."""
    return len(lengths) > 1 and max(lengths) < _ADULT
