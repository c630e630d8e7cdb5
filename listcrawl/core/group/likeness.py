"""How alike the rows of two blocks look."""

import re
from collections.abc import Sequence
from math import log

from listcrawl.core.group.context import own_rows
from listcrawl.core.model import CandidateList, Row

Profile = list[float]
"""For each trait, the weighted share of rows that have it."""

_SAMPLE = 5
_TRAITS = {
    "number first": (re.compile(r"\W?\d").match, 1.0),
    "year": (re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)").search, 0.6),
    "digit": (re.compile(r"\d").search, 0.4),
    "dash": (re.compile(r" [-–|] |—").search, 0.8),
    "key": (re.compile(r"[^:]{1,40}: ").match, 0.8),
    "bracket": (re.compile(r"\(").search, 0.5),
    "comma": (re.compile(r",").search, 0.3),
    "quoted": (re.compile(r"[\"“«‘']").match, 0.5),
}
_MARK_WEIGHTS = {"link": 0.2, "italic": 0.4, "bold": 0.4}
_SENTENCE_WEIGHT, _LENGTH_WEIGHT = 0.3, 0.6
TRAIT_NAMES = (*_TRAITS, *_MARK_WEIGHTS, "sentence", "length")


def profile(candidate: CandidateList) -> Profile:
    """A list's context counts, as in its siblings the same value may open the rows' own text."""
    step = max(len(candidate.rows) // _SAMPLE, 1)
    rows = candidate.rows[::step] if candidate.form == "list" else own_rows(candidate, step)
    return mean([_traits(row) for row in rows[:_SAMPLE]])


def mean(profiles: Sequence[Profile]) -> Profile:
    return [sum(values) / len(profiles) for values in zip(*profiles, strict=True)]


def typical(profiles: Sequence[Profile]) -> Profile:
    """The median of each trait, which a few odd blocks do not move."""
    count = len(profiles)
    return [(values[count // 2] + values[(count - 1) // 2]) / 2 for values in map(sorted, zip(*profiles, strict=True))]


def distance(one: Profile, other: Profile) -> float:
    """0 for rows of one pattern, about 1 where a separator or a field differs, and over 2 for unlike rows."""
    return sum([abs(a - b) for a, b in zip(one, other, strict=True)])


def _traits(row: Row) -> Profile:
    text, kinds = row.text[:200], {mark.kind for mark in row.marks}
    return [
        *[weight if has(text) else 0.0 for has, weight in _TRAITS.values()],
        *[weight if kind in kinds else 0.0 for kind, weight in _MARK_WEIGHTS.items()],
        _SENTENCE_WEIGHT if row.text.endswith((".", "!", "?")) else 0.0,
        _LENGTH_WEIGHT * log(len(row.text) + 10),
    ]
