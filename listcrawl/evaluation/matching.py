"""Which of a page's lists a gold list is. Gold lists carry no position, so that they outlive changes to the parser."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from listcrawl.evaluation.gold import GoldList

_LEAST_SIMILARITY = 0.9
_ROWS_IN_REACH = 4
_FOOTNOTE_MARK = re.compile(r"\[[^\]]{1,20}\]")


class Match(NamedTuple):
    """`which` list it is, and for each gold line the position of its row there, or None."""

    which: int
    positions: list[int | None]


def match_list(gold: GoldList, lists: Sequence[Sequence[str]]) -> Match | None:
    """Of the lists whose rows resemble more than half of the gold lines, the closest; then the nearest in length."""
    best, best_rank = None, (0.0, 0)
    for which, lines in enumerate(lists):
        positions, closeness = _follow(gold.lines, lines)
        rank = (closeness, -abs(len(lines) - gold.length))
        if 2 * closeness > len(gold.lines) and rank > best_rank:
            best, best_rank = Match(which, positions), rank
    return best


def _follow(wanted: Sequence[str], lines: Sequence[str]) -> tuple[list[int | None], float]:
    """Walk down both lists together. Either may have a few rows that the other lacks."""
    positions: list[int | None] = []
    closeness, next_row = 0.0, 0
    for line in wanted:
        similarities = [_similarity(line, row) for row in lines[next_row : next_row + _ROWS_IN_REACH]]
        if best := max(similarities, default=0.0):
            closeness += best
            next_row += similarities.index(best) + 1
        positions.append(next_row - 1 if best else None)
    return positions, closeness


@lru_cache(maxsize=20_000)
def _similarity(gold_line: str, line: str) -> float:
    """From 0.9 to 1 for two readings of one row, and otherwise 0."""
    first, second = _letters(gold_line), _letters(line)
    if first == second:
        return 1.0
    if 2 * min(len(first), len(second)) / (len(first) + len(second)) < _LEAST_SIMILARITY:
        return 0.0
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    ratio = matcher.ratio() if matcher.quick_ratio() >= _LEAST_SIMILARITY else 0.0
    return ratio if ratio >= _LEAST_SIMILARITY else 0.0


@lru_cache(maxsize=4096)
def _letters(line: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", _FOOTNOTE_MARK.sub("", line) or line))
