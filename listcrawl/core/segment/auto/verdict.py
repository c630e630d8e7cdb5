"""Two logistic models judge a split list: what kind of list it is, and whether its table is wholly right."""

from typing import NamedTuple

import numpy as np

from listcrawl.core.segment.auto.network import BEGIN, INSIDE, OUTSIDE
from listcrawl.core.segment.auto.reading import ListReading
from listcrawl.core.segment.auto.splitting import Split
from listcrawl.core.vectors import Floats

_LEAST_LIKELY = -7


class Judge(NamedTuple):
    """Weights over the signals: signal × kind, and one a signal for the odds that a record list is split right."""

    kinds: Floats
    rightness: Floats

    def kind_odds(self, signals: Floats) -> Floats:
        """The probability of each of `model.KINDS`."""
        return probabilities(signals @ self.kinds)

    def right_if_records(self, signals: Floats) -> float:
        return float(0.5 + 0.5 * np.tanh(signals @ self.rightness / 2))


def probabilities(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max())
    return odds / odds.sum()


def signals(reading: ListReading, split: Split, guess: Floats, rows: int | None = None) -> Floats:
    """What the judge weighs. Training passes `rows`, as only a list's first rows are labelled."""
    firsts, afters, misfit = split.firsts[:rows], split.afters[:rows], split.misfit[:rows]
    filled = firsts < afters
    count, width = filled.shape
    doubt, outside = _doubts(reading, split, count)
    sizes = filled.sum(axis=1)
    kinds = np.concatenate([reading.kinds - np.logaddexp.reduce(reading.kinds), guess])
    sure = [doubt.sum(), doubt.max(), doubt.sum() / count, misfit.sum(), misfit.max()]
    shape = [
        *(width == 1, width == 2, np.log(width), np.log(count), np.log(sizes.mean())),
        *((sizes > 1).mean(), 2 * (sizes > 1).sum() >= count, filled.mean(), filled.all(), filled.mean(axis=0).min()),
        *(outside, np.log((afters - firsts).max()), np.log(len(doubt) / count)),
    ]
    return np.array([1, *np.maximum(kinds, _LEAST_LIKELY), *np.log(np.array(sure) + 0.01), *shape], np.float32)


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
    return doubt.clip(0), (int((tags == OUTSIDE).sum()) - count) / len(tags)
