"""Two logistic models judge a split list: what kind of list it is, and whether its table is wholly right."""

from math import log, tanh
from typing import NamedTuple

import numpy as np

from listcrawl.core.models.vectors import Floats
from listcrawl.core.segment.auto.network import BEGIN, INSIDE, OUTSIDE
from listcrawl.core.segment.auto.reading import ListReading
from listcrawl.core.segment.auto.splitting import Split

_LEAST_LIKELY = -7


class Judge(NamedTuple):
    """Weights over the signals: signal × kind, and one a signal for the odds that a record list is split right."""

    kinds: Floats
    rightness: Floats

    def kind_odds(self, signals: Floats) -> Floats:
        """The probability of each of `model.KINDS`."""
        return probabilities(signals @ self.kinds)

    def right_if_records(self, signals: Floats) -> float:
        return 0.5 + 0.5 * tanh(signals.dot(self.rightness) / 2)


def probabilities(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max())
    odds /= odds.sum()
    return odds


def signals(reading: ListReading, split: Split, guess: Floats, rows: int | None = None) -> Floats:
    """What the judge weighs. Training passes `rows`, as only a list's first rows are labelled."""
    firsts, afters, misfit = split.firsts[:rows], split.afters[:rows], split.misfit[:rows]
    filled = firsts < afters
    count, width = filled.shape
    doubt, outside = _doubts(reading, split, count)
    sizes: list[int] = filled.sum(axis=1).tolist()
    cells, divided, doubts = sum(sizes), sum(size > 1 for size in sizes), float(doubt.sum())
    kinds = [*(reading.kinds - np.logaddexp.reduce(reading.kinds)).tolist(), *guess.tolist()]
    unsure = [doubts, doubt.max(), doubts / count, misfit.sum(), misfit.max()]
    return np.array(
        [
            *(1, *(max(odds, _LEAST_LIKELY) for odds in kinds), *(log(amount + 0.01) for amount in unsure)),
            *(
                width == 1,
                width == 2,
                log(width),
                log(count),
                log(cells / count),
                divided / count,
                2 * divided >= count,
            ),
            *(cells / filled.size, cells == filled.size, min(filled.sum(axis=0).tolist()) / count, outside),
            *(log((afters - firsts).max()), log(len(doubt) / count)),
        ],
        np.float32,
    )


def _doubts(reading: ListReading, split: Split, count: int) -> tuple[Floats, float]:
    """How unlikely the network finds the tag that each token ended up with, and the share of tokens in no cell."""
    offsets, filled = reading.firsts[:count, None], split.firsts[:count] < split.afters[:count]
    starts, ends = (split.firsts[:count] + offsets)[filled], (split.afters[:count] + offsets)[filled]
    row_ends = reading.firsts[:count] + reading.counts[:count]
    steps = np.zeros(row_ends[-1] + 1, np.int64)
    steps[starts] += 1
    steps[ends] -= 1
    tags = np.where(steps.cumsum() > 0, INSIDE, OUTSIDE)
    tags[starts] = BEGIN
    doubt = 1 - np.exp(reading.tags[np.arange(len(tags)), tags])
    doubt[row_ends] = 0
    return np.abs(doubt), (int((tags == OUTSIDE).sum()) - count) / len(tags)
