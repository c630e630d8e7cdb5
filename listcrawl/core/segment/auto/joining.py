"""Undoes cuts. Two fields left together are an honest table, where half a name is a wrong value."""

from collections.abc import Iterable

import numpy as np

from listcrawl.core.model import Span
from listcrawl.core.segment.auto.boundaries import Boundary
from listcrawl.core.segment.auto.reading import ListReading
from listcrawl.core.segment.auto.spans import cell_span, has_stray_bracket
from listcrawl.core.segment.auto.splitting import Split, row_spans


def without_boundaries(lines: list[str], reading: ListReading, split: Split, dropped: Iterable[Boundary]) -> Split:
    """The split with the cells on both sides of each boundary joined, in its suspect rows.

    A joined cell stands in the fullest of its columns, and runs on to the end of any bracket that it opens.
    """
    filled = split.firsts < split.afters
    sizes: list[int] = filled.sum(axis=0).tolist()
    joins: dict[int, set[int]] = {}
    for boundary in dropped:
        for row in boundary.suspect_rows():
            joins.setdefault(row, set()).add(boundary.right)
    firsts, afters, cells = split.firsts.copy(), split.afters.copy(), list(split.cells)
    for row, rights in joins.items():
        line, tokens, bounds = lines[row], reading.tokens[row], (firsts[row].tolist(), afters[row].tolist())
        firsts[row] = afters[row] = 0
        for run in _runs(line, tokens, bounds, rights):
            column = max(run, key=sizes.__getitem__)
            firsts[row, column], afters[row, column] = bounds[0][run[0]], bounds[1][run[-1]]
        cells[row] = row_spans(line, tokens, firsts[row].tolist(), afters[row].tolist())
    kept = np.flatnonzero((firsts < afters).any(axis=0))
    columns = kept.tolist()
    return Split(tuple(tuple(row[k] for k in columns) for row in cells), firsts[:, kept], afters[:, kept], split.misfit)


def _runs(line: str, tokens: list[Span], bounds: tuple[list[int], list[int]], joined: set[int]) -> list[list[int]]:
    """The row's filled columns, in runs that each become one cell. `joined` are those that join the cell before."""
    firsts, afters = bounds

    def span(run: list[int]) -> Span:
        return cell_span(line, tokens, firsts[run[0]], afters[run[-1]])

    def is_broken(run: list[int]) -> bool:
        return len(run) > 1 and has_stray_bracket(line, span(run))

    runs: list[list[int]] = []
    for column in (k for k, first in enumerate(firsts) if first < afters[k]):
        if runs and (column in joined or is_broken(runs[-1])):
            runs[-1].append(column)
        else:
            runs.append([column])
        while len(runs) > 1 and is_broken(runs[-1]) and _starts_in_bracket(line, span(runs[-1])[0]):
            runs[-2:] = [runs[-2] + runs[-1]]
    return runs


def _starts_in_bracket(line: str, start: int) -> bool:
    return has_stray_bracket(line, (0, start))
