"""Three logistic models judge a split list: its kind, each of its boundaries, and whether its table is wholly right."""

from math import log, tanh
from typing import NamedTuple

import numpy as np

from listcrawl.core.models.vectors import Floats
from listcrawl.core.segment.auto.network import BEGIN, INSIDE, OUTSIDE
from listcrawl.core.segment.auto.reading import ListReading
from listcrawl.core.segment.auto.splitting import Split

_LEAST_LIKELY = -7


class Signals(NamedTuple):
    """What the judge weighs of a whole split list."""

    steady: list[float]
    """These do not depend on the list's length. The first is the constant 1."""
    growing: list[float]

    def joined(self, *more: float) -> Floats:
        return np.array([*self.steady, *self.growing, *more], np.float32)

    def beside(self, boundaries: list[list[float]]) -> Floats:
        """Boundary × signal."""
        return np.array([self.steady + own for own in boundaries], np.float32)


class Judge(NamedTuple):
    """Weights over the signals: signal × kind, and one a signal for each of the two other questions."""

    kinds: Floats
    boundaries: Floats
    rightness: Floats

    def kind_odds(self, signals: Signals) -> Floats:
        """The probability of each of `model.KINDS`."""
        return probabilities(signals.joined() @ self.kinds)

    def boundary_odds(self, signals: Signals, boundaries: list[list[float]]) -> list[float]:
        """For each boundary, the probability that it cuts no field in two, in eight rows."""
        return list(map(_logistic, signals.beside(boundaries).dot(self.boundaries).tolist())) if boundaries else []

    def right_if_records(self, signals: Signals, odds: list[float], least: float) -> float:
        """`odds` are those of the first split's boundaries, of which those under `least` were dropped."""
        return _logistic(rightness_signals(signals, odds, least).dot(self.rightness))


def probabilities(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max())
    odds /= odds.sum()
    return odds


def list_signals(reading: ListReading, split: Split, guess: Floats, rows: int | None = None) -> Signals:
    """Training passes `rows`, as only a list's first rows are labelled."""
    firsts, afters, misfit = split.firsts[:rows], split.afters[:rows], split.misfit[:rows]
    filled = firsts < afters
    count, width = filled.shape
    doubt, outside = _doubts(reading, split, count)
    sizes: list[int] = filled.sum(axis=1).tolist()
    cells, divided = sum(sizes), sum(size > 1 for size in sizes)
    doubts, misfits = float(doubt.sum()), float(misfit.sum())
    kinds = [*(reading.kinds - np.logaddexp.reduce(reading.kinds)).tolist(), *guess.tolist()]
    steady = [
        *(1, *(max(odds, _LEAST_LIKELY) for odds in kinds), _log(doubts / count), _log(misfits / len(misfit))),
        *(width == 1, width == 2, log(width), log(cells / count), divided / count, 2 * divided >= count),
        *(cells / filled.size, outside, log(len(doubt) / count)),
    ]
    growing = [
        *(log(count), _log(doubts), _log(doubt.max()), _log(misfits), _log(misfit.max())),
        *(cells == filled.size, min(filled.sum(axis=0).tolist()) / count, log((afters - firsts).max())),
    ]
    return Signals(steady, growing)


def rightness_signals(signals: Signals, odds: list[float], least: float) -> Floats:
    risk, dropped = sum(1 - one for one in odds if one >= least), [one for one in odds if one < least]
    return signals.joined(_log(risk), risk, bool(dropped), sum(dropped))


def _log(amount: float) -> float:
    return log(amount + 0.01)


def _logistic(logit: float) -> float:
    return 0.5 + 0.5 * tanh(logit / 2)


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
