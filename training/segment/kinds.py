"""Trains the filter's linear model."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from listcrawl.core.filter.kinds import BUCKETS, kind_features
from listcrawl.core.model import KINDS
from listcrawl.core.models.vectors import Floats
from training.segment.samples import Sample


def fit_kinds(samples: list[Sample]) -> Floats:
    """Bucket × kind. Lists that their markup declares to be furniture never reach the model, and are left out."""
    samples = [sample for sample in samples if sample.candidate.rows and not sample.candidate.furniture]
    buckets, values = zip(*(kind_features(sample.candidate) for sample in samples), strict=True)
    offsets = np.cumsum([0, *map(len, buckets)])
    matrix = csr_matrix((np.concatenate(values), np.concatenate(buckets), offsets), (len(samples), BUCKETS))
    matrix.sum_duplicates()
    common = np.flatnonzero(matrix.getnnz(axis=0) >= 3)
    model = LogisticRegression(C=1.0, fit_intercept=False, max_iter=300)
    model.fit(matrix[:, common], [KINDS.index(sample.kind) for sample in samples])
    weights = np.zeros((BUCKETS, len(KINDS)), np.float32)
    weights[common] = model.coef_.T
    return weights
