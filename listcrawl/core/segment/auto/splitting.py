"""From the network's reading of a list to its cells."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from listcrawl.core.lookups import Corpus
from listcrawl.core.model import CandidateList, Cells, Span
from listcrawl.core.models.vectors import Floats
from listcrawl.core.segment.auto.draft import Draft, Runs, draft_cells
from listcrawl.core.segment.auto.lattice import Lattice
from listcrawl.core.segment.auto.reading import ListReading
from listcrawl.core.segment.auto.spans import DASHES, any_stray_bracket, cell_span, has_stray_bracket
from listcrawl.core.segment.auto.template import draft_misfit, fit_template

KNOWN_CELL_BONUS = 0.7
STRAY_BRACKET_COST = 5.0
_BLOCK_ROWS = 64


class Split(NamedTuple):
    cells: Cells
    runs: Sequence[Runs]
    """The same cells, in tokens."""
    misfit: Floats
    """Row × column: how unlike their columns the cells are, for the rows that the template was fitted to."""

    def with_columns(self, kept: list[int]) -> "Split":
        if len(kept) == len(self.cells[0]):
            return self
        cells = tuple([tuple([row[k] for k in kept]) for row in self.cells])
        return Split(cells, [[row[k] for k in kept] for row in self.runs], self.misfit)


def split(candidate: CandidateList, reading: ListReading, corpus: Corpus | None = None) -> Split:
    """Looking at the text of every plausible cell is slow, so it is done only with a corpus or after a bad cut."""
    splitter = _Splitter(candidate.lines, reading, draft_cells(reading), corpus)
    result = splitter.split(checks_cells=corpus is not None)
    if corpus is None and any(map(any_stray_bracket, splitter.lines, result.cells)):
        return splitter.split(checks_cells=True)
    return result


def row_spans(line: str, tokens: list[Span], runs: Runs) -> tuple[Span | None, ...]:
    spans: list[Span | None] = []
    taken = 0
    for first, after in runs:
        span = cell_span(line, tokens, first, after, taken) if first < after else None
        taken = span[1] if span else taken
        spans.append(span)
    return tuple(spans)


class _Splitter(NamedTuple):
    lines: list[str]
    reading: ListReading
    draft: Draft
    corpus: Corpus | None

    def split(self, *, checks_cells: bool) -> Split:
        if not checks_cells and (misfit := draft_misfit(self.draft)) is not None:
            runs = self.draft.runs
        else:
            runs, misfit = self._by_template(checks_cells)
        result = Split(tuple(map(row_spans, self.lines, self.reading.tokens, runs)), runs, misfit)
        kept = [k for k, column in enumerate(zip(*result.cells, strict=True)) if self._says_something(column)]
        return result.with_columns(kept) if kept else result

    def _says_something(self, column: tuple[Span | None, ...]) -> bool:
        """A dash may stand for a missing value, but a column of nothing else is made of separators."""
        return any(span and line[slice(*span)].strip(DASHES) for line, span in zip(self.lines, column, strict=True))

    def _by_template(self, checks_cells: bool) -> tuple[list[Runs], Floats]:
        """Fit the template to rows from all over the list, and decode every row against it."""
        count = len(self.lines)
        size = min(count, _BLOCK_ROWS)
        lattice = self._lattice([k * count // size for k in range(size)], checks_cells)
        fit = fit_template(lattice, self.draft)
        if count == size:
            return lattice.runs[fit.cells].tolist(), fit.misfit
        blocks = (self._lattice(range(count)[top : top + size], checks_cells) for top in range(0, count, size))
        runs = np.concatenate([block.runs[block.decode(fit.template).cells] for block in blocks])
        return runs[:, runs.any(axis=(0, 2))].tolist(), fit.misfit

    def _lattice(self, rows: Sequence[int], checks_cells: bool) -> Lattice:
        lattice = Lattice(self.reading.of_rows(rows) if len(rows) < len(self.lines) else self.reading)
        if checks_cells:
            lattice.favour(lambda k, first, after: self._merit(rows[k], first, after))
        return lattice

    def _merit(self, row: int, first: int, after: int) -> float:
        """A cell loses by cutting through a bracket, and gains by being a whole cell in the corpus's tables."""
        line = self.lines[row]
        start, end = cell_span(line, self.reading.tokens[row], first, after)
        if has_stray_bracket(line, (start, end)):
            return -STRAY_BRACKET_COST
        known = self.corpus is not None and self.corpus.cell_count(line[start:end])
        return KNOWN_CELL_BONUS * (after - first - 0.5) if known else 0.0
