"""Fits the verdict's two logistic models to what the networks make of lists that they were not trained on."""

from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from listcrawl.core.filter.kinds import guess_kind
from listcrawl.core.model import KINDS, Cells
from listcrawl.core.models.vectors import Floats
from listcrawl.core.segment.auto.network import Network
from listcrawl.core.segment.auto.reading import read_list
from listcrawl.core.segment.auto.splitting import split
from listcrawl.core.segment.auto.verdict import signals
from listcrawl.evaluation.gold import gold_list
from listcrawl.evaluation.scoring import FoundTable, score_list
from training.paths import FOLDS, fold_file
from training.segment.examples import LABELLED_ROWS, Example


class Case(NamedTuple):
    example: Example
    of_list: Floats
    of_labelled_rows: Floats
    right: bool | None
    """None unless the list is records and came out as several columns."""


def fit_judges(examples: list[Example]) -> None:
    cases = [case for fold in FOLDS for case in _cases(examples, fold)]
    for fold in (*FOLDS, None):
        known = [case for case in cases if case.example.fold != fold]
        judged = [case for case in known if case.right is not None]
        kinds = _logistic([case.of_list for case in known], [KINDS.index(case.example.kind) for case in known])
        rightness = _logistic([case.of_labelled_rows for case in judged], [case.right for case in judged])
        np.savez(fold_file("judge", fold), kinds=kinds, rightness=rightness[:, 0])


def is_right(example: Example, cells: Cells) -> bool:
    lines = example.candidate.lines
    label = {**example.label, "page": "page", "length": len(lines), "lines": lines[:LABELLED_ROWS]}
    rows = [[span and line[span[0] : span[1]] for span in spans] for line, spans in zip(lines, cells, strict=True)]
    return bool(score_list(gold_list(label), [FoundTable(lines, rows)]).right_tables)


def _cases(examples: list[Example], fold: int) -> list[Case]:
    network = Network(dict(np.load(fold_file("network", fold))))
    weights = np.load(fold_file("kinds", fold))["weights"].astype(np.float32)
    cases = []
    for example in examples:
        if example.near_gold and example.fold == fold and not example.candidate.furniture:
            reading, guess = read_list(network, example.candidate), guess_kind(example.candidate, weights)
            cut = split(example.candidate, reading)
            right = is_right(example, cut.cells) if example.kind == "record" and len(cut.cells[0]) > 1 else None
            cases.append(
                Case(example, signals(reading, cut, guess), signals(reading, cut, guess, LABELLED_ROWS), right)
            )
    return cases


def _logistic(rows: list[Floats], outcomes: list[int] | list[bool | None]) -> Floats:
    """Signal × outcome. It is fitted to standardised signals; the first signal is the constant 1."""
    inputs = np.array(rows)[:, 1:]
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.05
    model = LogisticRegression(C=0.1, max_iter=1000).fit((inputs - mean) / spread, outcomes)
    weights = model.coef_.T / spread[:, None]
    return np.vstack([model.intercept_ - mean @ weights, weights]).astype(np.float32)
