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
_TO = re.compile(r"\s*[–—−;]\s*|\s+-\s*|(?<=[\d?])-\s*|(?<=\d), (?=[dm]\. |died )")
_ERA = re.compile(r"(?:BCE?|a\. ?C\.|av\. ?J\.-C\.|v\. ?Chr\.|до н\. ?э\.)$")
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


def life_date(lifespan: str | None, event: Event, language: str | None) -> str | None:
    """The part of `1901–1980`, `b. 1540` or `c. 80 – 44 BC` that dates the event, if it has one."""
    if not lifespan:
        return None
    parts = _TO.split(lifespan)
    markers = [marker_of(part, 0, 0, language) for part in parts]
    for part, marker in zip(parts, markers, strict=True):
        if marker and marker.event == event:
            return part[marker.end :]
    if len(parts) != 2 or markers[event == "died"] or lifespan.startswith(("fl", "r.")):
        return None
    part, era = parts[event == "died"], _ERA.search(parts[1])
    if not any(map(str.isdigit, part)):
        return None
    if event == "born":
        return f"{part} {era[0]}" if era and not _ERA.search(part) else part
    # `1901–80` leaves out the century.
    is_short = len(part) == 2 and len(parts[0]) == 4 and (part + parts[0]).isdecimal()
    return str(int(parts[0][:2] + part) + 100 * (part < parts[0][2:])) if is_short else part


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
