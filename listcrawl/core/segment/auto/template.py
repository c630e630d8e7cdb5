"""Fits one template to a whole list: the columns under which all its rows, taken together, are most likely."""

from collections.abc import Iterator
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from listcrawl.core.models.vectors import Floats, Ints
from listcrawl.core.segment.auto.draft import Draft
from listcrawl.core.segment.auto.lattice import EMPTY, Lattice, Template, unlikeness

MAX_COLUMNS = 16
COLUMN_COST = 1.5
"""What a column must add to the score of eight rows. It keeps a stray bracket from becoming a column."""
PRESENCE_WEIGHT = 0.5
_SMOOTHING = 0.3
_MISFIT = 1.0


class Fit(NamedTuple):
    template: Template
    cells: Ints
    """Row × column: each cell's number in the lattice."""
    counts: list[int]
    """The number of rows that fill each column."""
    misfit: Floats
    """Row × column: how unlike its column each cell is."""


def draft_misfit(draft: Draft) -> Floats | None:
    """The misfit of a draft whose rows all have the same columns already, and so need no template; otherwise None."""
    width, *others = set(map(len, draft.runs))
    if others or not 0 < width <= MAX_COLUMNS:
        return None
    signatures = draft.with_width(width)
    misfit = _misfit(signatures, np.add.reduce(signatures) / len(signatures))
    return misfit if misfit.max() < _MISFIT else None


def fit_template(lattice: Lattice, draft: Draft) -> Fit:
    """Start from the rows' own cuts, then drop or add a column for as long as the whole list gains by it."""
    score, cells = _best_of(lattice, _first_guesses(draft))
    fit = _fitted(lattice, cells)
    for _ in range(MAX_COLUMNS):
        other_score, cells = _best_of(lattice, _variations(lattice, fit))
        if other_score <= score:
            break
        score, fit = other_score, _fitted(lattice, cells)
    if min(fit.counts) == len(fit.cells):
        return fit
    cells = lattice.decode(fit.template).cells
    return fit if cells.tobytes() == fit.cells.tobytes() else _fitted(lattice, cells)


def _first_guesses(draft: Draft) -> Iterator[Floats]:
    """For the commonest and the largest numbers of cells, the mean signatures of the rows that have so many."""
    widths = [len(runs) for runs in draft.runs if runs]
    if not widths:
        yield np.zeros((1, draft.reading.signatures.shape[1]), np.float32)
        return
    for width in sorted({max(dict.fromkeys(widths), key=widths.count), max(widths)}):
        signatures = draft.with_width(width)
        yield np.add.reduce(signatures)[:MAX_COLUMNS] / len(signatures)


def _variations(lattice: Lattice, fit: Fit) -> Iterator[Floats]:
    """The columns without the emptiest, and with a new one for the cell that fits its own worst."""
    means = fit.template.signatures
    if len(means) > 1 and 2 * min(fit.counts) <= len(fit.cells):
        emptiest = fit.counts.index(min(fit.counts))
        yield np.concatenate([means[:emptiest], means[emptiest + 1 :]])
    row, column = divmod(int(fit.misfit.argmax()), len(means))
    if fit.misfit[row, column] > _MISFIT and len(means) < MAX_COLUMNS:
        stray = lattice.signatures[fit.cells[row, column]][None]
        yield from (np.concatenate([means[:at], stray, means[at:]]) for at in (column, column + 1))


def _best_of(lattice: Lattice, guesses: Iterator[Floats]) -> tuple[float, Ints]:
    """The rows decoded against the best guess at their columns, with a score that favours few, full columns."""
    best = -np.inf, np.empty(0, np.int64)
    for columns in guesses:
        cells, gains = lattice.decode(Template(columns))
        score = sum(gains.tolist()) + sum(_worth(count, len(cells)) for count in _counts(cells) if count)
        if score > best[0]:
            best = score, cells
    return best


def _worth(count: int, rows: int) -> float:
    """Of a column that so many of the rows fill."""
    share = _share(count, rows)
    presence = count * log(share) + (rows - count) * log(1 - share)
    return PRESENCE_WEIGHT * presence - COLUMN_COST * sqrt(max(rows / 8, 1))


def _share(count: int, rows: int) -> float:
    return (count + _SMOOTHING) / (rows + 2 * _SMOOTHING)


def _counts(cells: Ints) -> list[int]:
    return [len(column) - column.count(EMPTY) for column in cells.T.tolist()]


def _fitted(lattice: Lattice, cells: Ints) -> Fit:
    """The template that the decoded cells imply. A column that no row fills is gone."""
    counts = _counts(cells)
    if not all(counts):
        cells, counts = cells[:, cells.any(axis=0)], list(filter(None, counts))
    signatures = lattice.signatures.take(cells, axis=0)
    means = np.add.reduce(signatures) / np.array(counts, np.float32)[:, None]
    shares = [_share(count, len(cells)) for count in counts]
    presence = np.array([PRESENCE_WEIGHT * log(share / (1 - share)) for share in shares], np.float32)
    return Fit(Template(means, presence), cells, counts, _misfit(signatures, means) * (cells != EMPTY))


def _misfit(signatures: Floats, means: Floats) -> Floats:
    # In squared distance, two cells of a column lie twice as far from each other as from its mean.
    offsets = signatures - means
    return unlikeness(2 * np.vecdot(offsets, offsets))
