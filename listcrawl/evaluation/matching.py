"""Which of a page's tables holds a gold list. Gold lists carry no position, so they outlive changes to the parser."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from listcrawl.evaluation.gold import GoldList

_LEAST_SIMILARITY = 0.9
_ROWS_IN_REACH = 4
_MOST_STARTS = 50
_WITH_EXTRAS = 0.99
"""A row that is the gold line only once some cells are set aside loses to one that is the line as it stands."""
_FOOTNOTE_MARK = re.compile(r"\[[^\]]{1,20}\]")

Values = Sequence[str | None]
Grid = tuple[Sequence[str], Sequence[Values]]
"""A table's lines and rows."""


class FoundRow(NamedTuple):
    """A row's line, and its cells without those that the label never saw."""

    line: str = ""
    cells: Values = ()


class Match(NamedTuple):
    """`which` table it is, and its row for each gold line: an empty one where it has none."""

    which: int
    rows: list[FoundRow]


def match_table(gold: GoldList, tables: Sequence[Grid]) -> Match | None:
    """Of the tables with a run of rows like over half of the gold lines, the closest; then the nearest in length."""
    wanted = [letters(line) for line in gold.lines]
    best, best_rank = None, (0.0, 0)
    for which, table in enumerate(tables):
        for start in _starts(wanted, table[0]):
            rows, closeness = _follow(wanted, table, start)
            rank = (closeness, -abs(len(table[0]) - gold.length))
            if 2 * closeness > len(wanted) and rank > best_rank:
                best, best_rank = Match(which, rows), rank
    return best


@lru_cache(maxsize=20_000)
def letters(line: str) -> str:
    """The letters and digits of a line, without its footnote marks."""
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", _FOOTNOTE_MARK.sub("", line) or line))


def _starts(wanted: Sequence[str], lines: Sequence[str]) -> list[int]:
    """Where the list may begin: at the top, or further down a joined table, going by its first two lines."""
    later = {
        position - offset
        for offset, key in enumerate(wanted[:2])
        for position in range(offset + 1, len(lines))
        if key and letters(lines[position]).endswith(key)
    }
    return [0, *sorted(later)[:_MOST_STARTS]]


def _follow(wanted: Sequence[str], table: Grid, next_row: int) -> tuple[list[FoundRow], float]:
    """Walk down both lists together. Either may have a few rows that the other lacks."""
    rows, closeness = [], 0.0
    for key in wanted:
        in_reach = zip(*(each[next_row : next_row + _ROWS_IN_REACH] for each in table), strict=True)
        readings = [_read_as(key, FoundRow(*row)) for row in in_reach]
        similarities = [similarity for similarity, _ in readings]
        if best := max(similarities, default=0.0):
            closeness += best
            next_row += similarities.index(best) + 1
        rows.append(readings[similarities.index(best)][1] if best else FoundRow())
    return rows, closeness


def _read_as(key: str, row: FoundRow) -> tuple[float, FoundRow]:
    found = letters(row.line)
    if key and found != key and (cells := _own_cells(key, found, row)) is not None:
        return _WITH_EXTRAS, FoundRow(row.line, cells)
    return _similarity(key, found), row


def _own_cells(key: str, found: str, row: FoundRow) -> Values | None:
    """The cells without the row's context and its images' text, if what is left is the gold line."""
    context = found[: -len(key)] if found.endswith(key) else ""
    rest, own = found[len(context) :], list(row.cells)
    for column, cell in enumerate(row.cells):
        if not cell or not (piece := letters(cell)):
            continue
        if cell in row.line and piece in context:
            own[column], context = None, context[context.index(piece) + len(piece) :]
            continue
        context = ""
        if rest != key and (cell not in row.line or piece not in key):
            own[column], rest = None, rest.replace(piece, "", 1) if cell in row.line else rest
    return own if rest == key else None


@lru_cache(maxsize=20_000)
def _similarity(first: str, second: str) -> float:
    """From 0.9 to 1 for the letters of two readings of one row, and otherwise 0."""
    if first == second:
        return 1.0
    if 2 * min(len(first), len(second)) / (len(first) + len(second)) < _LEAST_SIMILARITY:
        return 0.0
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    ratio = matcher.ratio() if matcher.quick_ratio() >= _LEAST_SIMILARITY else 0.0
    return ratio if ratio >= _LEAST_SIMILARITY else 0.0
