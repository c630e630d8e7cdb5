"""Fits one template to a whole list: the columns under which all its rows, taken together, are most likely."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from listcrawl.core.segment.auto.lattice import Decoding, Lattice, Template, unlikeness
from listcrawl.core.vectors import Floats

MAX_COLUMNS = 16
COLUMN_COST = 1.5
"""What a column must add to the score of eight rows. It keeps a stray bracket from becoming a column."""
PRESENCE_WEIGHT = 0.5
_SMOOTHING = 0.3
_MISFIT = 1.0


class Fit(NamedTuple):
    template: Template
    decoding: Decoding
    misfit: Floats
    """Row × column: how unlike its column each cell is."""
    score: float = 0.0


def fit_template(lattice: Lattice) -> Fit:
    """Start from the rows' own cuts, then drop or add a column for as long as the whole list gains by it."""
    draft = lattice.draft(MAX_COLUMNS)
    if draft.filled.all() and (fit := _fitted(lattice, draft)).misfit.max() < _MISFIT:
        return fit
    best = max((_tried(lattice, columns) for columns in _first_guesses(lattice, draft)), key=lambda fit: fit.score)
    for _ in range(MAX_COLUMNS):
        tried = [_tried(lattice, columns) for columns in _variations(lattice, best)]
        best, previous = max([best, *tried], key=lambda fit: fit.score), best
        if best is previous:
            break
    return best if best.decoding.filled.all() else _fitted(lattice, lattice.decode(best.template))


def _first_guesses(lattice: Lattice, draft: Decoding) -> Iterator[Floats]:
    """For the commonest and the largest numbers of cells, the mean signatures of the rows that have so many."""
    signatures, filled = lattice.signatures(draft), draft.filled
    counts = filled.sum(axis=1)
    frequency = np.bincount(counts)
    for width in sorted({*np.argsort(-frequency, kind="stable")[:2].tolist(), len(frequency) - 1}):
        if width and frequency[width]:
            cells = signatures[filled & (counts == width)[:, None]]
            yield cells.reshape(-1, width, cells.shape[-1]).mean(axis=0)


def _variations(lattice: Lattice, fit: Fit) -> Iterator[Floats]:
    """The columns without the emptiest, and with a new one for the cell that fits its own worst."""
    means, counts = fit.template.signatures, fit.decoding.filled.sum(axis=0)
    if len(means) > 1 and 2 * counts.min() <= len(fit.misfit):
        yield np.delete(means, counts.argmin(), axis=0)
    row, column = divmod(int(fit.misfit.argmax()), len(means))
    if fit.misfit[row, column] > _MISFIT and len(means) < MAX_COLUMNS:
        stray = lattice.signatures(fit.decoding)[row, column][None]
        yield from (np.concatenate([means[:at], stray, means[at:]]) for at in (column, column + 1))


def _tried(lattice: Lattice, columns: Floats) -> Fit:
    """The rows decoded against the columns, with a score that favours few, full columns."""
    even = np.zeros(len(columns), np.float32)
    decoding = lattice.decode(Template(columns, even, even))
    fit = _fitted(lattice, decoding)
    presence = np.where(fit.decoding.filled, fit.template.filled, fit.template.empty).sum()
    cost = COLUMN_COST * max(len(fit.misfit) / 8, 1) ** 0.5 * len(fit.template.signatures)
    return fit._replace(score=float(decoding.scores.sum() + presence) - cost)


def _fitted(lattice: Lattice, decoding: Decoding) -> Fit:
    """The template that the decoded cells imply. A column that no row fills is gone."""
    used = decoding.filled.any(axis=0)
    decoding = Decoding(decoding.starts[:, used], decoding.ends[:, used], decoding.scores)
    signatures, filled = lattice.signatures(decoding), decoding.filled
    counts = filled.sum(axis=0, dtype=np.float32)
    means = signatures.sum(axis=0) / counts[:, None]
    share = (counts + _SMOOTHING) / (len(filled) + 2 * _SMOOTHING)
    template = Template(means, PRESENCE_WEIGHT * np.log(share), PRESENCE_WEIGHT * np.log1p(-share))
    # Two cells of a column lie about twice as far from each other as from its mean.
    return Fit(template, decoding, unlikeness(2 * np.square(signatures - means).sum(axis=2)) * filled)
