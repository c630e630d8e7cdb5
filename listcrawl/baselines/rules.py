"""Marx's (2013) seven rules. Each picks separators by their counts alone, and cuts the rows at every one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

from listcrawl.core.lookups import Corpus
from listcrawl.core.model import CandidateList, Cells, Span
from listcrawl.core.options import Options
from listcrawl.core.segment.protocol import Segmentation

Counts = Counter[str]
"""How often each candidate separator occurs, in order of first occurrence, which is the order that breaks ties."""

_NOT_ALPHANUMERIC = re.compile(r"[^\w\s]|_")


def segment(candidate: CandidateList, options: Options, corpus: Corpus | None) -> Segmentation:
    return Segmentation(split_by_rule(options.segmenter, candidate.lines))


def split_by_rule(name: str, lines: Sequence[str]) -> Cells:
    """The lines' pieces, left-aligned and padded with None. Lines are left whole if the rule would leave nothing."""
    counts = [_count_candidates(line) for line in lines]
    separators = map(_most_frequent, counts) if name == "uc" else [_RULES[name](counts)] * len(lines)
    rows = [_cut(line, chosen) for line, chosen in zip(lines, separators, strict=True)]
    if not any(rows):
        rows = [_cut(line, "") for line in lines]
    width = max([1, *map(len, rows)])
    return tuple((*spans, *[None] * (width - len(spans))) for spans in rows)


def _count_candidates(line: str) -> Counts:
    # A combining mark, such as a Devanagari vowel sign, is part of its letter.
    return Counter(c for c in _NOT_ALPHANUMERIC.findall(line) if not unicodedata.category(c).startswith("M"))


def _cut(line: str, separators: str) -> list[Span]:
    return [match.span() for match in _piece_pattern(separators).finditer(line)]


@lru_cache(maxsize=1024)
def _piece_pattern(separators: str) -> re.Pattern[str]:
    """Matches what lies between separators, without the white space at its ends."""
    word = rf"[^\s{re.escape(separators)}]+"
    return re.compile(rf"{word}(?:\s+{word})*")


def _totals(rows: Sequence[Counts]) -> Counts:
    totals: Counts = Counter()
    for row in rows:
        totals.update(row)
    return totals


def _most_frequent(counts: Counts) -> str:
    return max(counts, key=counts.__getitem__, default="")


def _always_present(rows: Sequence[Counts]) -> Counts:
    return Counter({c: total for c, total in _totals(rows).items() if all(c in row for row in rows)})


def _least_variance(rows: Sequence[Counts]) -> str:
    totals = _totals(rows)
    squares = _totals([Counter({c: count * count for c, count in row.items()}) for row in rows])
    # The variance times n², which is a whole number, so that rounding cannot break a tie.
    return min(totals, key=lambda c: len(rows) * squares[c] - totals[c] ** 2, default="")


def _frequent_by_row(rows: Sequence[Counts]) -> str:
    return _not_far_below(_totals(rows), [row.total() for row in rows])


def _frequent_by_type(rows: Sequence[Counts]) -> str:
    totals = _totals(rows)
    return _not_far_below(totals, totals.values())


def _not_far_below(totals: Counts, sample: Collection[int]) -> str:
    """The characters whose total is at least the sample's mean less its standard deviation."""
    n, first, second = len(sample), sum(sample), sum(value * value for value in sample)

    def reaches(total: int) -> bool:
        # mean - total <= deviation, squared and cleared of fractions, so that equality is exact.
        shortfall = first - n * total
        return shortfall <= 0 or (n > 1 and (n - 1) * shortfall**2 <= n * (n * second - first**2))

    return "".join(c for c, total in totals.items() if reaches(total))


_RULES: dict[str, Callable[[Sequence[Counts]], str]] = {
    "csp": lambda rows: _most_frequent(_always_present(rows)),
    "mc": lambda rows: _most_frequent(_totals(rows)),
    "cmv": _least_variance,
    "ccsp": lambda rows: "".join(_always_present(rows)),
    "cmcl": _frequent_by_row,
    "cmct": _frequent_by_type,
}
