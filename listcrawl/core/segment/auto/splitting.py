"""From the network's reading of a list to its cells."""

from typing import NamedTuple

import numpy as np

from listcrawl.core.lookups import Corpus
from listcrawl.core.model import CandidateList, Cells, Span
from listcrawl.core.segment.auto.lattice import Decoding, Lattice
from listcrawl.core.segment.auto.reading import ListReading
from listcrawl.core.segment.auto.template import fit_template
from listcrawl.core.segment.auto.tokens import cell_span
from listcrawl.core.vectors import Floats, Ints

_BLOCK_ROWS = 64
KNOWN_CELL_BONUS = 0.7


class Split(NamedTuple):
    cells: Cells
    firsts: Ints
    """Row × column: each cell's first token, counted within its row."""
    afters: Ints
    """The token after each cell's last. An empty cell starts where it ends."""
    misfit: Floats
    """How unlike their columns the cells are, for the rows that the template was fitted to."""


def split(candidate: CandidateList, reading: ListReading, corpus: Corpus | None = None) -> Split:
    """Fit the template to rows from all over the list, and decode every row against it."""
    count = len(candidate.rows)
    lattice = _lattice(
        candidate, reading, corpus, np.linspace(0, count - 1, min(count, _BLOCK_ROWS)).round().astype(np.int64)
    )
    fit = fit_template(lattice)
    if count <= _BLOCK_ROWS:
        bounds = _bounds(lattice, fit.decoding)
    else:
        blocks = (np.arange(top, min(top + _BLOCK_ROWS, count)) for top in range(0, count, _BLOCK_ROWS))
        lattices = (_lattice(candidate, reading, corpus, rows) for rows in blocks)
        bounds = np.concatenate([_bounds(block, block.decode(fit.template)) for block in lattices], axis=1)
    firsts, afters = bounds[:, :, (bounds[0] < bounds[1]).any(axis=0)]
    rows = zip(candidate.rows, reading.tokens, firsts.tolist(), afters.tolist(), strict=True)
    return Split(tuple(_spans(row.text, *rest) for row, *rest in rows), firsts, afters, fit.misfit)


def _lattice(candidate: CandidateList, reading: ListReading, corpus: Corpus | None, rows: Ints) -> Lattice:
    """With a corpus, a run of words that its tables have as a whole cell is likelier to be one here."""
    lattice = Lattice(reading, rows)
    if corpus is None:
        return lattice

    def bonus(row: int, first: int, after: int) -> float:
        text = candidate.rows[row].text[reading.tokens[row][first][0] : reading.tokens[row][after - 1][1]]
        return KNOWN_CELL_BONUS * (after - first - 0.5) if corpus.cell_count(text) else 0.0

    lattice.favour(bonus)
    return lattice


def _bounds(lattice: Lattice, decoding: Decoding) -> Ints:
    row = np.arange(len(lattice.points))[:, None]
    return np.stack([lattice.points[row, decoding.starts], lattice.points[row, decoding.ends]])


def _spans(text: str, tokens: list[Span], firsts: list[int], afters: list[int]) -> tuple[Span | None, ...]:
    spans: list[Span | None] = []
    taken = 0
    for first, after in zip(firsts, afters, strict=True):
        if first < after:
            low = max(taken, tokens[first - 1][1] if first else 0)
            high = tokens[after][0] if after < len(tokens) else len(text)
            span = cell_span(text, (tokens[first][0], tokens[after - 1][1]), (low, high))
            spans.append(span)
            taken = span[1]
        else:
            spans.append(None)
    return tuple(spans)
