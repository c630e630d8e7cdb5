"""Every way of cutting some rows that the network finds plausible, and the best of them under a template."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from listcrawl.core.models.vectors import Floats, Ints
from listcrawl.core.segment.auto.network import BEGIN, INSIDE, OUTSIDE
from listcrawl.core.segment.auto.reading import ListReading

SAME_COLUMN = 4.0
"""The log odds that two cells share a column are this, less the squared distance between their signatures."""
OUTSIDE_WEIGHT = 2.5
"""Leaving a word out of every cell loses it, which is worse than keeping a joining word in one."""
_PLAUSIBLE = np.log(0.98)
_MAX_POINTS = 24
_LEAST_LIKELY = -9.0
_NEVER = np.float32(-1e6)


class Template(NamedTuple):
    """A list's columns: what the cells of each are like, and the scores for a row that fills it or leaves it empty."""

    signatures: Floats
    filled: Floats
    empty: Floats


class Decoding(NamedTuple):
    """Row × column: the points between which each cell lies. An empty cell starts where it ends."""

    starts: Ints
    ends: Ints
    scores: Floats
    """Each row's."""

    @property
    def filled(self) -> np.ndarray:
        return self.starts < self.ends


class Lattice:
    """Each row has points: its start, its end, and the tokens before which a cell may start or end."""

    def __init__(self, reading: ListReading, rows: Ints) -> None:
        firsts, counts = reading.firsts[rows], reading.counts[rows]
        steps = np.arange(counts.max() + 1)
        real = steps < counts[:, None]
        tokens = np.where(real, firsts[:, None] + steps, 0)
        tags = np.maximum(reading.tags[tokens], _LEAST_LIKELY) * real[:, :, None]
        tags[:, :, OUTSIDE] *= OUTSIDE_WEIGHT
        self._points = _points(tags[:, :, INSIDE], real, counts)
        """Row × point: the number of tokens before the point."""
        self._row = np.arange(len(rows))[:, None]
        before = _sums_before(tags)[self._row, self._points]
        begun = (tags[:, :, BEGIN] - tags[:, :, INSIDE])[self._row, self._points]
        lengths = self._points[:, None, :] - self._points[:, :, None]
        inside = before[:, :, INSIDE]
        self._outside = before[:, :, OUTSIDE]
        self._cells = np.where(lengths > 0, inside[:, None, :] + (begun - inside)[:, :, None], _NEVER)
        sums = _sums_before(reading.signatures[tokens])[self._row, self._points]
        self._signatures = (sums[:, None] - sums[:, :, None]) / np.maximum(lengths, 1).astype(np.float32)[..., None]
        self._flat = self._signatures.reshape(-1, sums.shape[-1])
        self._squares = np.vecdot(self._flat, self._flat)
        self._rows: list[int] = rows.tolist()

    def favour(self, bonus: Callable[[int, int, int], float]) -> None:
        """Add to the score of each plausible cell. `bonus` gets its row, its first token and the one after its last."""
        points = self._points.tolist()
        for row, start, end in np.argwhere(self._cells > _LEAST_LIKELY).tolist():
            self._cells[row, start, end] += bonus(self._rows[row], points[row][start], points[row][end])

    def bounds(self, decoding: Decoding) -> Ints:
        """Two arrays of row × column: each cell's first token, and the one after its last."""
        tokens: Ints = self._points[self._row, np.array([decoding.starts, decoding.ends])]
        return tokens

    def signatures(self, decoding: Decoding) -> Floats:
        """Row × column × signature; zero for an empty cell."""
        chosen: Floats = self._signatures[self._row, decoding.starts, decoding.ends]
        return chosen

    def decode(self, template: Template) -> Decoding:
        """The best cells of each row, each in a column of the template, in order."""
        means = template.signatures
        distances = (-2 * means).dot(self._flat.T) + self._squares + np.vecdot(means, means)[:, None]
        scores = self._cells + (template.filled[:, None] - unlikeness(distances)).reshape(-1, *self._cells.shape)
        return self._best(scores, template.empty)

    def _best(self, cells: Floats, empty: Floats) -> Decoding:
        """Viterbi's algorithm over the columns, for all rows at once. `cells` is column × row × start × end."""
        row, outside = self._row[:, 0], self._outside
        point = np.arange(outside.shape[1])
        best, used, trail = outside, np.zeros(outside.shape, bool), []
        for column, scores in enumerate(cells):
            through = best[:, :, None] + scores
            start, ended = through.argmax(axis=1), through.max(axis=1) - outside
            # Words after a cell may belong to none, so a point is reached from the best cell that ends by then.
            reached = np.maximum.accumulate(ended, axis=1)
            end = np.maximum.accumulate((ended == reached) * point, axis=1)
            reached, skipped = reached + outside, best + empty[column]
            taken = reached > skipped
            used |= taken
            if column == len(cells) - 1:
                # No row is left without a cell.
                taken |= ~used
            best = np.where(taken, reached, skipped)
            trail.append((taken, start, end))
        starts, ends = np.zeros((2, len(row), len(cells)), np.int64)
        at = np.full(len(row), point[-1])
        for column, (taken, start, end) in reversed(list(enumerate(trail))):
            here, last = taken[row, at], end[row, at]
            ends[:, column] = np.where(here, last, at)
            at = starts[:, column] = np.where(here, start[row, last], at)
        return Decoding(starts, ends, best[:, -1])


def unlikeness(distances: Floats) -> Floats:
    """The negative log probability that cells so far apart share a column, levelling off for stray cells."""
    bounded: Floats = np.log1p(np.exp(np.minimum(distances - np.float32(SAME_COLUMN), np.float32(8))))
    return bounded


def _points(inside: Floats, real: np.ndarray, counts: Ints) -> Ints:
    """Short rows repeat their last point."""
    doubt = np.where(real, inside, 0)
    doubt[:, 0] = _NEVER
    size = min(int((doubt < _PLAUSIBLE).sum(axis=1).max()), _MAX_POINTS)
    likeliest = doubt.argsort(axis=1, kind="stable")[:, :size]
    plausible = np.sort(doubt, axis=1)[:, :size] < _PLAUSIBLE
    return np.sort(np.hstack([np.where(plausible, likeliest, counts[:, None]), counts[:, None]]), axis=1)


def _sums_before(values: Floats) -> Floats:
    sums: Floats = values.cumsum(axis=1) - values
    return sums
