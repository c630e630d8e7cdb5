"""How alike the rows of two blocks look."""

import re
from collections.abc import Sequence
from math import log

from listcrawl.core.group.context import own_rows
from listcrawl.core.model import CandidateList, Row

Profile = list[float]
"""For each trait, the weighted share of rows that have it."""

_SAMPLE = 5
TRAIT_NAMES = (
    *("number first", "year", "digit", "dash", "key", "bracket", "comma", "quoted"),
    *("link", "italic", "bold", "sentence", "length"),
)
_DIGIT = re.compile(r"\d")
_NUMBER_FIRST = re.compile(r"\W?\d")
_YEAR = re.compile(r"[12](?<!\d.)(?:(?<=1)\d|0)\d\d(?!\d)")
_KEY = re.compile(r"[^:]{1,40}: ")


def profile(candidate: CandidateList) -> Profile:
    """A list's context counts, as in its siblings the same value may open the rows' own text."""
    step = max(len(candidate.rows) // _SAMPLE, 1)
    rows = candidate.rows[::step] if candidate.form == "list" else own_rows(candidate, step)
    return mean(list(map(_traits, rows[:_SAMPLE])))


def mean(profiles: Sequence[Profile]) -> Profile:
    count = len(profiles)
    return profiles[0] if count == 1 else [total / count for total in map(sum, zip(*profiles, strict=True))]


def typical(profiles: Sequence[Profile]) -> Profile:
    """The median of each trait, which a few odd blocks do not move."""
    count = len(profiles)
    return [(values[count // 2] + values[(count - 1) // 2]) / 2 for values in map(sorted, zip(*profiles, strict=True))]


def distance(one: Profile, other: Profile) -> float:
    """0 for rows of one pattern, about 1 where a separator or a field differs, and over 2 for unlike rows."""
    return sum([abs(a - b) for a, b in zip(one, other, strict=True)])


def _traits(row: Row) -> Profile:
    """In the order of `TRAIT_NAMES`."""
    text, kinds = row.text[:200], [mark.kind for mark in row.marks]
    digit = _DIGIT.search(text)
    return [
        1.0 if digit and _NUMBER_FIRST.match(text) else 0.0,
        0.6 if digit and _YEAR.search(text, digit.start()) else 0.0,
        0.4 if digit else 0.0,
        0.8 if " - " in text or " – " in text or " | " in text or "—" in text else 0.0,
        0.8 if ": " in text and _KEY.match(text) else 0.0,
        0.5 if "(" in text else 0.0,
        0.3 if "," in text else 0.0,
        0.5 if text.startswith(('"', "“", "«", "‘", "'")) else 0.0,
        0.2 if "link" in kinds else 0.0,
        0.4 if "italic" in kinds else 0.0,
        0.4 if "bold" in kinds else 0.0,
        0.3 if row.text.endswith((".", "!", "?")) else 0.0,
        0.6 * log(len(row.text) + 10),
    ]
