"""The learned model: a small neural network from hashed features to each column's concept and names."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cache
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from listcrawl.core.label.learned.features import Features
from listcrawl.core.models.vectors import Floats, vectors
from listcrawl.core.vocabulary.names import CONCEPTS, MODELS, vocabulary

MODEL_FILE = MODELS / "names.npz"


class Prediction(NamedTuple):
    """Probabilities, one row a column. `accepted` and `best` follow the vocabulary."""

    concepts: Floats
    accepted: Floats
    """That a reader would accept the name."""
    best: Floats
    """That it is the name that fits best."""


@dataclass(frozen=True)
class Model:
    """A column is the sum of its features' vectors. One hidden layer then sees it beside its neighbours."""

    hashes: NDArray[np.uint32]
    """The features that it knows, sorted."""
    vectors: NDArray[np.int8]
    scales: Floats
    projection: Floats
    """From the means of word vectors to the space of the features' vectors."""
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    def load(cls, path: Path) -> Model:
        with np.load(path) as stored:
            return cls(**{field.name: stored[field.name] for field in fields(cls)})

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {field.name: getattr(self, field.name) for field in fields(self)}
        np.savez(path, **arrays)

    def predict(self, columns: list[Features]) -> Prediction:
        """The prediction for one table. Tables are never batched, so that none depends on the rest of its page."""
        own = np.maximum(self._embed(columns) + _product(mean_vectors(columns), self.projection), 0)
        count, size = own.shape
        around = np.zeros((count, 4, size), np.float32)
        around[:, 0], around[1:, 1], around[:-1, 2] = own, own[:-1], own[1:]
        around[:, 3] = (own.sum(axis=0) - own) / max(count - 1, 1)
        if "bare" in columns[0].of_column:
            around[:, 1:3] = 0
        mixed = np.maximum(_product(around.reshape(count, -1), self.hidden) + self.hidden_bias, 0)
        return read_outputs(_product(np.concatenate([own, mixed], axis=1), self.output) + self.output_bias)

    def _embed(self, columns: list[Features]) -> Floats:
        features: list[str] = []
        for column in columns:
            features += column.of_cells + column.of_column
        hashed = hash_features(features)
        rows = self.hashes.searchsorted(hashed) % len(self.hashes)
        weights = self.scales.take(rows) * (self.hashes.take(rows) == hashed)
        found = self.vectors.take(rows, axis=0).astype(np.float32)
        sums, start = [], 0
        for column in columns:
            middle = start + len(column.of_cells)
            end = middle + len(column.of_column)
            weights[start:middle] /= column.cell_count
            sums.append(weights[start:end] @ found[start:end])
            start = end
        return np.array(sums)


def _product(rows: Floats, weights: Floats) -> Floats:
    """Row by row, which for a few rows takes half the time: BLAS copies the weights before a matrix product."""
    product: Floats = (rows[:, None] @ weights)[:, 0]
    return product


def mean_vectors(columns: list[Features]) -> Floats:
    """For each column, the mean word vector of each of its groups of words, end to end. Row 0 is the zero vector."""
    groups = [group or [0] for column in columns for group in column.word_groups]
    sizes = list(map(len, groups))
    *starts, total = accumulate(sizes, initial=0)
    sums = np.add.reduceat(vectors(np.fromiter(chain.from_iterable(groups), np.int64, total)), starts)
    means: Floats = np.divide(sums, np.array(sizes, np.float32)[:, None])
    return means.reshape(len(columns), -1)


def hash_features(features: list[str]) -> NDArray[np.uint32]:
    encoded = "\0".join(features).encode("utf-8", "replace").split(b"\0")
    if len(encoded) != len(features):
        encoded = [feature.encode("utf-8", "replace") for feature in features]
    return np.fromiter(map(crc32, encoded), np.uint32, len(features))


def read_outputs(logits: Floats) -> Prediction:
    concepts, names = len(CONCEPTS), len(vocabulary())
    odds = np.exp(np.minimum(np.maximum(logits, -30), 30))
    shares, of_concepts = (odds / (1 + odds))[:, concepts:], odds[:, :concepts]
    return Prediction(of_concepts / of_concepts.sum(1, keepdims=True), shares[:, :names], shares[:, names:])


@cache
def shipped_model() -> Model:
    return Model.load(MODEL_FILE)
