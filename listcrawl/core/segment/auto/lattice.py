"""Every way of cutting some rows that the network finds plausible, and the best of them under a template."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from listcrawl.core.models.vectors import Floats, Ints
from listcrawl.core.segment.auto.network import BEGIN, INSIDE, OUTSIDE
from listcrawl.core.segment.auto.reading import ListReading

SAME_COLUMN = 4.0
"""The log odds that two cells share a column are this, less the squared distance between their signatures."""
OUTSIDE_WEIGHT = 2.5
"""Leaving a word out of every cell loses it, which is worse than keeping a joining word in one."""
EMPTY = 0
"""The number of the empty cell."""
_PLAUSIBLE = np.log(0.98)
_MAX_POINTS = 24
_LEAST_LIKELY = -9.0
_NEVER = np.float32(-1e6)


class Template(NamedTuple):
    """A list's columns: what the cells of each are like, and what a row gains by filling it."""

    signatures: Floats
    presence: Floats | None = None


class Decoding(NamedTuple):
    cells: Ints
    """Row × column: each cell's number in the lattice."""
    gains: Floats
    """For each row, its score less that of leaving all its words out."""


class Lattice:
    """Each row has points: its start, its end, and the tokens before which a cell may start or end.

    A cell lies between any two points of a row. The cells of all rows are numbered together.
    """

    def __init__(self, reading: ListReading) -> None:
        points = _points(reading)
        lowest = points.searchsorted(reading.firsts)
        highest = points.searchsorted(reading.ends) - lowest
        self._grid = _grid(max(highest.tolist()) + 1)
        is_cell = (self._grid.starts < self._grid.ends)[:, None] & (self._grid.ends[:, None] <= highest)
        is_cell[0, 0] = True  # The empty cell.
        self._pairs, self._rows = is_cell.nonzero()
        self._numbers = np.zeros(is_cell.shape, np.int64)
        """Pair of points × row: the cell between them."""
        self._numbers[is_cell] = np.arange(len(self._rows))
        edges = points.take(self._grid.edges.take(self._pairs, axis=1) + lowest.take(self._rows))
        self.runs = (edges - reading.firsts.take(self._rows)).T
        """For each cell, its first token and the one after its last, counted within its row."""

        tags = np.maximum(reading.tags, _LEAST_LIKELY)
        sums = _sums_between(np.concatenate([tags, reading.signatures], axis=1), edges)
        self._likelihoods = sums[:, INSIDE] + (tags[:, BEGIN] - tags[:, INSIDE]).take(edges[0])
        self._gains = self._grid.blank.repeat(len(lowest), axis=1)
        self._gains[is_cell] = self._likelihoods - OUTSIDE_WEIGHT * sums[:, OUTSIDE]
        self._gains[0] = 0
        self.signatures = sums[:, tags.shape[1] :] / np.maximum(edges[1] - edges[0], 1).astype(np.float32)[:, None]
        """Each cell's; zero for the empty one."""
        self._squares = np.vecdot(self.signatures, self.signatures)

    def favour(self, bonus: Callable[[int, int, int], float]) -> None:
        """Add to the score of each plausible cell. `bonus` gets its row, its first token and the one after its last."""
        cells = np.flatnonzero(self._likelihoods[1:] > _LEAST_LIKELY) + 1
        rows = self._rows[cells]
        self._gains[self._pairs[cells], rows] += list(map(bonus, rows.tolist(), *self.runs[cells].T.tolist()))

    def decode(self, template: Template) -> Decoding:
        """The best cells of each row, each in a column of the template, in order."""
        means = template.signatures
        costs = unlikeness((-2 * means).dot(self.signatures.T) + self._squares + np.vecdot(means, means)[:, None])
        if template.presence is not None:
            costs -= template.presence[:, None]
        costs[:, EMPTY] = 0
        gains = self._gains - costs.take(self._numbers, axis=1)
        pairs, best = _viterbi(gains, self._grid)
        if min(best.tolist()) <= 0:
            # No row is left without a cell.
            (bare,) = (best <= 0).nonzero()
            filling = np.where(self._numbers == EMPTY, _NEVER, gains[-1])[:, bare]
            pairs[bare, -1], best[bare] = filling.argmax(axis=0), filling.max(axis=0)
        return Decoding(self._numbers[pairs, np.arange(len(best))[:, None]], best)


class _Grid(NamedTuple):
    """All pairs of so many points, by start and then by end."""

    starts: Ints
    ends: Ints
    edges: Ints
    """The starts above the ends."""
    blank: Floats
    """Pair × 1: the gain where there is no cell. That is 0 for staying at a point, and `_NEVER` for any other pair."""
    open_from: Floats
    """Pair × point: `_NEVER` for the pairs that start before the point."""


@cache
def _grid(size: int) -> _Grid:
    starts, ends = edges = np.indices((size, size)).reshape(2, -1)
    return _Grid(starts, ends, edges, (starts != ends)[:, None] * _NEVER, (starts[:, None] < np.arange(size)) * _NEVER)


def _viterbi(gains: Floats, grid: _Grid) -> tuple[Ints, Floats]:
    """From gains by column × pair of points × row, the best pair for each row and column, and each row's total.

    To each column's gains it adds, in place, the best that the later columns can make of the rest of the row.
    """
    size, rows = grid.open_from.shape[1], gains.shape[2]
    totals = gains.reshape(-1, size, size, rows)
    for column in range(len(totals) - 1, 0, -1):
        # Words before a cell may belong to none, so from a point any later start is open.
        totals[column - 1] += np.maximum.accumulate(np.maximum.reduce(totals[column], axis=1)[::-1])[::-1]
    pairs = np.empty((len(gains), rows), np.int64)
    gains[0].argmax(axis=0, out=pairs[0])
    for column in range(1, len(gains)):
        closed = grid.open_from.take(grid.ends.take(pairs[column - 1]), axis=1)
        (gains[column] + closed).argmax(axis=0, out=pairs[column])
    return pairs.T, np.maximum.reduce(gains[0])


def unlikeness(distances: Floats) -> Floats:
    """The negative log probability that cells so far apart share a column, levelling off for stray cells."""
    bounded: Floats = np.log1p(np.exp(np.minimum(distances - np.float32(SAME_COLUMN), np.float32(8))))
    return bounded


def _points(reading: ListReading) -> Ints:
    """The lines of the reading that are points. A row with very many keeps the likeliest."""
    inside = reading.tags[:, INSIDE].copy()
    inside[reading.firsts] = inside[reading.ends] = _NEVER
    for first, tokens in zip(reading.firsts.tolist(), reading.tokens, strict=True):
        if len(tokens) > _MAX_POINTS:
            inside[first + inside[first : first + len(tokens)].argsort(kind="stable")[_MAX_POINTS:]] = 0
    return np.flatnonzero(inside < _PLAUSIBLE)


def _sums_between(values: Floats, edges: Ints) -> Floats:
    """`edges` has the first line of each sum, above the line after its last."""
    running = np.zeros((len(values) + 1, values.shape[1]))
    np.add.accumulate(values, out=running[1:], dtype=np.float64)
    before, through = running.take(edges, axis=0)
    sums: Floats = (through - before).astype(np.float32)
    return sums
