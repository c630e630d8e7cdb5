"""Trains the filter's linear model."""

from random import Random

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from listcrawl.core.filter.kinds import BUCKETS, kind_features
from listcrawl.core.model import KINDS
from listcrawl.core.models.vectors import Floats
from training.paths import FOLDS
from training.segment.examples import load_examples
from training.segment.samples import Labelled, Sample, joined, training_tables

_UNSURE_WEIGHT = 0.4
"""The `unsure` lists were drawn mostly from the doubtful ones, so they are no fair sample."""


def fit_kinds() -> dict[int | None, Floats]:
    """Bucket × kind, for each fold and for the release.

    Lists that their markup declares to be furniture never reach the model, and are left out.
    """
    lists = [example for example in load_examples() if example.candidate.rows and not example.candidate.furniture]
    made = _made_samples()
    samples = [*(Sample(example.candidate, kind=example.kind) for example in lists), *made]
    folds = np.array([example.fold if example.near_gold else -1 for example in lists] + [-1] * len(made))
    weights = np.array([_UNSURE_WEIGHT if e.collection.startswith("unsure") else 1 for e in lists] + [1] * len(made))
    matrix, kinds = _matrix(samples), np.array([KINDS.index(sample.kind) for sample in samples])
    known = {fold: folds != fold for fold in (*FOLDS, None)}
    return {fold: _fit(matrix[rows], kinds[rows], weights[rows]) for fold, rows in known.items()}


def _made_samples() -> list[Sample]:
    """Records with no separators, and the plain lists that they must be told from."""
    labelled, random = Labelled([example for example in load_examples() if not example.near_gold]), Random(0)
    samples = [
        *(labelled.placed(joined(grid, random), "record", random) for grid in random.sample(training_tables(), 300)),
        *(labelled.spaced(random) for _ in range(200)),
        *(labelled.single(training_tables(), random) for _ in range(300)),
    ]
    return [sample for sample in samples if sample.candidate.rows]


def _matrix(samples: list[Sample]) -> csr_matrix:
    buckets, values = zip(*(kind_features(sample.candidate) for sample in samples), strict=True)
    offsets = np.cumsum([0, *map(len, buckets)])
    matrix = csr_matrix((np.concatenate(values), np.concatenate(buckets), offsets), (len(samples), BUCKETS))
    matrix.sum_duplicates()
    return matrix


def _fit(matrix: csr_matrix, kinds: np.ndarray, weights: np.ndarray) -> Floats:
    common = np.flatnonzero(matrix.getnnz(axis=0) >= 3)
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=300).fit(matrix[:, common], kinds, weights)
    fitted = np.zeros((BUCKETS, len(KINDS)), np.float16)
    fitted[common] = model.coef_.T
    return fitted.astype(np.float32)
