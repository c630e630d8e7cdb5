"""Three logistic models judge a split list: its kind, each of its boundaries, and whether its table is wholly right."""

from collections.abc import Sequence
from math import exp, log, tanh
from typing import NamedTuple

import numpy as np

from listcrawl.core.models.vectors import Floats
from listcrawl.core.segment.auto.draft import Runs
from listcrawl.core.segment.auto.network import BEGIN, INSIDE, OUTSIDE
from listcrawl.core.segment.auto.reading import ListReading
from listcrawl.core.segment.auto.splitting import Split

_LEAST_LIKELY = -7
_BEGIN, _INSIDE, _OUTSIDE = (bytes([tag]) for tag in (BEGIN, INSIDE, OUTSIDE))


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

    def kind_odds(self, signals: Signals) -> list[float]:
        """The probability of each of `model.KINDS`."""
        return probabilities(signals.joined().dot(self.kinds))

    def boundary_odds(self, signals: Signals, boundaries: list[list[float]]) -> list[float]:
        """For each boundary, the probability that it cuts no field in two, in eight rows."""
        return list(map(_logistic, signals.beside(boundaries).dot(self.boundaries).tolist())) if boundaries else []

    def right_if_records(self, signals: Signals, odds: list[float], least: float) -> float:
        """`odds` are those of the first split's boundaries, of which those under `least` were dropped."""
        return _logistic(rightness_signals(signals, odds, least).dot(self.rightness))


def probabilities(logits: Floats) -> list[float]:
    values: list[float] = logits.tolist()
    highest = max(values)
    odds = [exp(value - highest) for value in values]
    total = sum(odds)
    return [one / total for one in odds]


def list_signals(reading: ListReading, split: Split, guess: Floats, rows: int | None = None) -> Signals:
    """Training passes `rows`, as only a list's first rows are labelled."""
    table, runs, misfit = split.cells[:rows], split.runs[:rows], split.misfit[:rows]
    count, width = len(table), len(table[0])
    gaps = [column.count(None) for column in zip(*table, strict=True)]
    cells, divided = count * width - sum(gaps), sum([row.count(None) < width - 1 for row in table])
    tags, longest = _final_tags(reading, runs)
    doubt, misfits = _doubts(reading, tags, count), misfit.ravel().tolist()
    doubts, total_misfit = sum(doubt), sum(misfits)
    kinds = [*(reading.kinds - np.logaddexp.reduce(reading.kinds)).tolist(), *guess.tolist()]
    steady = [
        *(1, *[max(odds, _LEAST_LIKELY) for odds in kinds], _log(doubts / count), _log(total_misfit / len(misfit))),
        *(width == 1, width == 2, log(width), log(cells / count), divided / count, 2 * divided >= count),
        *(cells / (count * width), (tags.count(OUTSIDE) - count) / len(tags), log(len(tags) / count)),
    ]
    growing = [
        *(log(count), _log(doubts), _log(max(doubt)), _log(total_misfit), _log(max(misfits))),
        *(not any(gaps), 1 - max(gaps) / count, log(longest)),
    ]
    return Signals(steady, growing)


def rightness_signals(signals: Signals, odds: list[float], least: float) -> Floats:
    risk, dropped = sum(1 - one for one in odds if one >= least), [one for one in odds if one < least]
    return signals.joined(_log(risk), risk, bool(dropped), sum(dropped))


def _log(amount: float) -> float:
    return log(amount + 0.01)


def _logistic(logit: float) -> float:
    return 0.5 + 0.5 * tanh(logit / 2)


def _final_tags(reading: ListReading, rows: Sequence[Runs]) -> tuple[bytearray, int]:
    """The tag that each token of the first rows ended up with, and the number of tokens in the longest cell."""
    tags, longest = bytearray(_OUTSIDE) * (reading.ends.item(len(rows) - 1) + 1), 1
    for offset, runs in zip(reading.firsts.tolist(), rows, strict=False):
        for first, after in runs:
            if first < after:
                tags[offset + first : offset + after] = _BEGIN + _INSIDE * (after - first - 1)
                longest = max(longest, after - first)
    return tags, longest


def _doubts(reading: ListReading, tags: bytearray, count: int) -> list[float]:
    """How unlikely the network finds each of the tags."""
    doubt = 1 - np.exp(reading.tags[np.arange(len(tags)), np.frombuffer(tags, np.uint8)])
    doubt[reading.ends[:count]] = 0
    doubts: list[float] = doubt.tolist()
    return doubts
