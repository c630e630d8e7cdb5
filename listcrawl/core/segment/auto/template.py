"""Fits one template to a whole list: the columns under which all its rows, taken together, are most likely."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from listcrawl.core.models.vectors import Floats
from listcrawl.core.segment.auto.draft import Draft
from listcrawl.core.segment.auto.lattice import Decoding, Lattice, Template, unlikeness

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


def draft_misfit(draft: Draft) -> Floats | None:
    """The misfit of a draft whose rows all have the same columns already, and so need no template; otherwise None."""
    width = int(draft.counts[0])
    if not 0 < width <= MAX_COLUMNS or (draft.counts != width).any():
        return None
    signatures = draft.with_width(width)
    misfit = _misfit(signatures, signatures.sum(axis=0) / len(signatures))
    return misfit if misfit.max() < _MISFIT else None


def fit_template(lattice: Lattice, draft: Draft) -> Fit:
    """Start from the rows' own cuts, then drop or add a column for as long as the whole list gains by it."""
    best = max((_tried(lattice, columns) for columns in _first_guesses(draft)), key=lambda fit: fit.score)
    for _ in range(MAX_COLUMNS):
        tried = [_tried(lattice, columns) for columns in _variations(lattice, best)]
        best, previous = max([best, *tried], key=lambda fit: fit.score), best
        if best is previous:
            break
    return best if best.decoding.filled.all() else _fitted(lattice, lattice.decode(best.template))


def _first_guesses(draft: Draft) -> Iterator[Floats]:
    """For the commonest and the largest numbers of cells, the mean signatures of the rows that have so many."""
    widths = Counter(width for width in draft.counts.tolist() if width)
    if not widths:
        yield np.zeros((1, draft.signatures.shape[1]), np.float32)
        return
    for width in sorted({widths.most_common(1)[0][0], max(widths)}):
        yield draft.with_width(width).sum(axis=0)[:MAX_COLUMNS] / widths[width]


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
    if not used.all():
        decoding = Decoding(decoding.starts[:, used], decoding.ends[:, used], decoding.scores)
    signatures, filled = lattice.signatures(decoding), decoding.filled
    counts = filled.sum(axis=0, dtype=np.float32)
    means = signatures.sum(axis=0) / counts[:, None]
    share = (counts + _SMOOTHING) / (len(filled) + 2 * _SMOOTHING)
    template = Template(means, PRESENCE_WEIGHT * np.log(share), PRESENCE_WEIGHT * np.log1p(-share))
    return Fit(template, decoding, _misfit(signatures, means) * filled)


def _misfit(signatures: Floats, means: Floats) -> Floats:
    # In squared distance, two cells of a column lie twice as far from each other as from its mean.
    offsets = signatures - means
    return unlikeness(2 * np.vecdot(offsets, offsets))
