"""From the network's reading of a list to its cells."""

from typing import NamedTuple

import numpy as np

from listcrawl.core.lookups import Corpus
from listcrawl.core.model import CandidateList, Cells, Span
from listcrawl.core.models.vectors import Floats, Ints
from listcrawl.core.segment.auto.draft import Draft, draft_cells
from listcrawl.core.segment.auto.lattice import Lattice
from listcrawl.core.segment.auto.reading import ListReading
from listcrawl.core.segment.auto.spans import DASHES, cell_span, has_stray_bracket
from listcrawl.core.segment.auto.template import draft_misfit, fit_template

KNOWN_CELL_BONUS = 0.7
STRAY_BRACKET_COST = 5.0
_BLOCK_ROWS = 64


class Split(NamedTuple):
    cells: Cells
    firsts: Ints
    """Row × column: each cell's first token, counted within its row."""
    afters: Ints
    """The token after each cell's last. An empty cell starts where it ends."""
    misfit: Floats
    """How unlike their columns the cells are, for the rows that the template was fitted to."""


def split(candidate: CandidateList, reading: ListReading, corpus: Corpus | None = None) -> Split:
    """Looking at the text of every plausible cell is slow, so it is done only with a corpus or after a bad cut."""
    splitter = _Splitter(candidate.lines, reading, draft_cells(reading), corpus)
    result = splitter.split(checks_cells=corpus is not None)
    cells = ((line, span) for line, spans in zip(splitter.lines, result.cells, strict=True) for span in spans if span)
    if corpus is None and any(has_stray_bracket(*cell) for cell in cells):
        return splitter.split(checks_cells=True)
    return result


def row_spans(line: str, tokens: list[Span], firsts: list[int], afters: list[int]) -> tuple[Span | None, ...]:
    """A row's cells, from each one's first token and the one after its last."""
    spans: list[Span | None] = []
    taken = 0
    for first, after in zip(firsts, afters, strict=True):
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
            bounds = np.array([self.draft.firsts, self.draft.afters]).reshape(2, *misfit.shape)
        else:
            bounds, misfit = self._by_template(checks_cells)
        cells = tuple(map(row_spans, self.lines, self.reading.tokens, *bounds.tolist()))
        kept = [k for k, column in enumerate(zip(*cells, strict=True)) if self._says_something(column)]
        if 0 < len(kept) < len(cells[0]):
            cells, bounds = tuple(tuple(row[k] for k in kept) for row in cells), bounds[:, :, kept]
        return Split(cells, bounds[0], bounds[1], misfit)

    def _says_something(self, column: tuple[Span | None, ...]) -> bool:
        """A dash may stand for a missing value, but a column of nothing else is made of separators."""
        return any(span and line[slice(*span)].strip(DASHES) for line, span in zip(self.lines, column, strict=True))

    def _by_template(self, checks_cells: bool) -> tuple[Ints, Floats]:
        """Fit the template to rows from all over the list, and decode every row against it."""
        count = len(self.lines)
        size = min(count, _BLOCK_ROWS)
        lattice = self._lattice(np.arange(size) * count // size, checks_cells)
        fit = fit_template(lattice, self.draft)
        if count == size:
            return lattice.bounds(fit.decoding), fit.misfit
        blocks = (self._lattice(np.arange(top, min(top + size, count)), checks_cells) for top in range(0, count, size))
        bounds = np.concatenate([block.bounds(block.decode(fit.template)) for block in blocks], axis=1)
        return bounds[:, :, (bounds[0] < bounds[1]).any(axis=0)], fit.misfit

    def _lattice(self, rows: Ints, checks_cells: bool) -> Lattice:
        lattice = Lattice(self.reading, rows)
        if checks_cells:
            lattice.favour(self._merit)
        return lattice

    def _merit(self, row: int, first: int, after: int) -> float:
        """A cell loses by cutting through a bracket, and gains by being a whole cell in the corpus's tables."""
        line = self.lines[row]
        start, end = cell_span(line, self.reading.tokens[row], first, after)
        if has_stray_bracket(line, (start, end)):
            return -STRAY_BRACKET_COST
        known = self.corpus is not None and self.corpus.cell_count(line[start:end])
        return KNOWN_CELL_BONUS * (after - first - 0.5) if known else 0.0
