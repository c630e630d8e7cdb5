"""Fits the verdict's three logistic models to what the networks make of lists that they were not trained on."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from listcrawl.core.filter.kinds import guess_kind
from listcrawl.core.model import KINDS, CandidateList, Cells
from listcrawl.core.models.vectors import Floats
from listcrawl.core.segment.auto import SAFE_BOUNDARY
from listcrawl.core.segment.auto.asides import with_asides_begun
from listcrawl.core.segment.auto.boundaries import Boundary, boundary_signals, find_boundaries
from listcrawl.core.segment.auto.joining import without_boundaries
from listcrawl.core.segment.auto.network import Network
from listcrawl.core.segment.auto.reading import ListReading, read_list
from listcrawl.core.segment.auto.splitting import Split, split
from listcrawl.core.segment.auto.verdict import Judge, Signals, list_signals, rightness_signals
from listcrawl.core.segment.meaning import mended
from listcrawl.core.segment.protocol import Segmentation
from listcrawl.evaluation.gold import GoldColumn, GoldList
from listcrawl.evaluation.scoring import FoundTable, score_list
from training.labels import LABELLED_ROWS
from training.paths import FOLDS
from training.segment.examples import load_examples
from training.segment.samples import DEVELOPMENT_TABLES, Sample, joined, read_tables


class Trial(NamedTuple):
    """A list, and its split by the models that have not seen its fold."""

    sample: Sample
    fold: int
    reading: ListReading
    guess: Floats
    cut: Split

    def signals(self, cut: Split | None = None, rows: int | None = None) -> Signals:
        return list_signals(self.reading, cut or self.cut, self.guess, rows)


class Cuts(NamedTuple):
    """The boundaries in a record list's labelled rows."""

    trial: Trial
    signals: Signals
    boundaries: list[Boundary]
    own_signals: list[list[float]]


def run_trials(fold: int, network: Network, kind_weights: Floats) -> Iterator[Trial]:
    """The fold's lists, and its share of the development tables, which have no separators and no kind."""
    lists = (e for e in load_examples() if e.near_gold and e.fold == fold and not e.candidate.furniture)
    tables, random = read_tables()[fold : DEVELOPMENT_TABLES : len(FOLDS)] * 2, Random(fold)
    for sample in (*(Sample(e.candidate, e.cells, e.kind) for e in lists), *(joined(grid, random) for grid in tables)):
        if sample.candidate.rows:
            reading = with_asides_begun(sample.candidate.rows, read_list(network, sample.candidate))
            sample = sample._replace(cells=sample.cells[:LABELLED_ROWS])
            guess = guess_kind(sample.candidate, kind_weights)
            yield Trial(sample, fold, reading, guess, split(sample.candidate, reading))


def fit_judges(trials: Sequence[Trial]) -> dict[int | None, Judge]:
    """A judge for each fold that has not seen it, and under None one that has seen all."""
    kinds = _fits([(t.fold, t.signals().joined(), KINDS.index(t.sample.kind)) for t in trials if t.sample.kind])
    records = [cuts for trial in trials if trial.sample.cells and (cuts := _cuts(trial)).boundaries]
    boundaries = _fits([case for cuts in records for case in _boundary_cases(cuts)])
    judges = {fold: Judge(kinds[fold], boundaries[fold], np.zeros(0, np.float32)) for fold in kinds}
    rightness = _fits([case for cuts in records for case in _rightness_cases(cuts, judges[cuts.trial.fold])])
    return {fold: judge._replace(rightness=rightness[fold]) for fold, judge in judges.items()}


_Case = tuple[int, Floats, int]
"""A fold, the signals, and the outcome."""


def _cuts(trial: Trial) -> Cuts:
    count = len(trial.sample.cells)
    boundaries = find_boundaries(trial.reading, trial.cut, count)
    own = boundary_signals(trial.sample.candidate.rows[:count], trial.cut, boundaries)
    return Cuts(trial, trial.signals(rows=count), boundaries, own)


def _boundary_cases(cuts: Cuts) -> Iterator[_Case]:
    wanted, found = cuts.trial.sample.cells, cuts.trial.cut.cells
    for (left, right, rows, _), signals in zip(cuts.boundaries, cuts.signals.beside(cuts.own_signals), strict=True):
        fields = ((k, field) for k in rows for field in wanted[k] if field)
        cuts_a_field = any(start < found[k][left][1] and found[k][right][0] < end for k, (start, end) in fields)
        yield cuts.trial.fold, signals, not cuts_a_field


def _rightness_cases(cuts: Cuts, judge: Judge) -> Iterator[_Case]:
    """The table with all its boundaries, and the one without the unlikely ones, if that is another table."""
    trial, (candidate, wanted, *_) = cuts.trial, cuts.trial.sample
    odds = judge.boundary_odds(cuts.signals, cuts.own_signals)
    yield trial.fold, rightness_signals(cuts.signals, odds, 0), _is_right(candidate, wanted, trial.cut.cells)
    if dropped := [boundary for boundary, one in zip(cuts.boundaries, odds, strict=True) if one < SAFE_BOUNDARY]:
        cut = without_boundaries(candidate.lines, trial.reading, trial.cut, dropped)
        if len(cut.cells[0]) > 1:
            signals = rightness_signals(trial.signals(cut, len(wanted)), odds, SAFE_BOUNDARY)
            yield trial.fold, signals, _is_right(candidate, wanted, cut.cells)


def _is_right(candidate: CandidateList, wanted: Cells, found: Cells) -> bool:
    lines, found = candidate.lines, mended(candidate, Segmentation(found, confidence=1)).cells
    rows = [[span and line[span[0] : span[1]] for span in spans] for line, spans in zip(lines, found, strict=True)]
    gold = GoldList("", "record", len(lines), tuple(lines[: len(wanted)]), (GoldColumn(),) * len(wanted[0]), wanted)
    return bool(score_list(gold, [FoundTable(lines, rows)]).right_tables)


def _fits(cases: list[_Case]) -> dict[int | None, Floats]:
    folds, signals, outcomes = map(np.array, zip(*cases, strict=True))
    return {fold: _logistic(signals[folds != fold], outcomes[folds != fold]) for fold in (*FOLDS, None)}


def _logistic(signals: Floats, outcomes: np.ndarray) -> Floats:
    """Signal × outcome; for yes or no, one weight a signal. The first signal is the constant 1."""
    inputs = signals[:, 1:].astype(np.float64)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.05
    model = LogisticRegression(C=0.1, max_iter=1000).fit((inputs - mean) / spread, outcomes)
    weights = model.coef_.T / spread[:, None]
    return np.vstack([model.intercept_ - mean @ weights, weights]).astype(np.float32).squeeze()
