"""The headers that the tables of an index give to a column's values."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from listcrawl.core.hashing import digest
from listcrawl.core.lookups import Search
from listcrawl.core.text.words import words_of

SAMPLE_SIZE = 10
_LONGEST_VALUE = 200


class ScoredLabel(NamedTuple):
    label: str
    score: float


def sample_values(values: Iterable[str | None]) -> list[str]:
    """Up to ten distinct values that can be searched for. The choice does not depend on their order."""
    searchable = sorted({value for value in values if value and len(value) <= _LONGEST_VALUE}, key=digest)
    distinct: dict[tuple[str, ...], str] = {}
    for value in searchable:
        if words := tuple(words_of(value)):
            distinct.setdefault(words, value)
        if len(distinct) == SAMPLE_SIZE:
            break
    return list(distinct.values())


def header_labels(values: Sequence[str | None], search: Search) -> list[ScoredLabel]:
    """The headers of indexed table columns that hold the values, each with its mean share of them, best first."""
    sample = sample_values(values)
    shares: dict[str, float] = defaultdict(float)
    for value in sample:
        headers = search.headers(value)
        total = sum(headers.values())
        for header, count in headers.items():
            shares[header] += count / total / len(sample)
    return ranked(shares)


def ranked(scores: dict[str, float]) -> list[ScoredLabel]:
    return sorted((ScoredLabel(*item) for item in scores.items()), key=lambda scored: -scored.score)
