"""A small neural network from a column's features to its concept, and to the chance that each name is accepted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from listcrawl.core.label.learned.features import CUE_KINDS, Features
from listcrawl.core.models import load_arrays
from listcrawl.core.models.vectors import Floats, Ints, vectors
from listcrawl.core.vocabulary.names import CONCEPTS

HASH_MASK = (1 << 20) - 1
"""The bits of a feature's hash that count."""
_TABLES_AT_ONCE = 32
_FIRST_CUE, _FIRST_NAME = len(CONCEPTS), len(CONCEPTS) + CUE_KINDS


class Prediction(NamedTuple):
    """Chances, one row a column."""

    concepts: Floats
    accepted: Floats
    """That a reader would accept each name of the vocabulary, and then each of the page's own words."""


@dataclass(frozen=True, eq=False)
class Model:
    """A column is the sum of its features' vectors. One hidden layer then sees it beside its neighbours.

    The outputs are the concepts, how much each kind of cue adds to the name that it points to, and the names.
    """

    hashes: NDArray[np.uint32]
    """The features that it knows. Row 0 of `vectors` is for all others."""
    vectors: NDArray[np.int8]
    scales: Floats
    projection: Floats
    """From the means of word vectors to the space of the features' vectors."""
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def predict(self, tables: Sequence[list[Features]]) -> list[Prediction]:
        """A prediction for each table, which does not depend on the others, even in its last digit."""
        found: list[Prediction] = []
        for first in range(0, len(tables), _TABLES_AT_ONCE):
            batch = tables[first : first + _TABLES_AT_ONCE]
            odds = np.exp(np.minimum(self.logits(batch), 30))
            concepts, names = odds[:, :_FIRST_CUE], odds[:, _FIRST_NAME:]
            concepts, names = concepts / concepts.sum(1, keepdims=True), names / (1 + names)
            found += [Prediction(concepts[start:end], names[start:end]) for start, end in _extents(batch)]
        return found

    def logits(self, tables: Sequence[list[Features]]) -> Floats:
        columns = list(chain.from_iterable(tables))
        own = np.maximum(self._embed(columns) + _product(mean_vectors(columns), self.projection), 0)
        around = [table_mixing(b - a, columns[a].is_ordered).dot(own[a:b]) for a, b in _extents(tables)]
        mixed = np.maximum(_product(np.concatenate(around).reshape(len(own), -1), self.hidden) + self.hidden_bias, 0)
        logits: Floats = _product(np.concatenate([own, mixed], axis=1), self.output) + self.output_bias
        cues = [number for row, column in enumerate(columns) for cue in column.cues for number in (row, *cue)]
        rows, names, kinds = np.array(cues, np.intp).reshape(-1, 3).T
        np.add.at(logits, (rows, _FIRST_NAME + names), logits[rows, _FIRST_CUE + kinds])
        return logits

    def _embed(self, columns: list[Features]) -> Floats:
        rows = self._rows.take(feature_hashes(columns))
        sizes = [len(bag) // 4 for column in columns for bag in (column.of_cells, column.of_column)]
        counts = np.array([count for column in columns for count in (column.cell_count, 1)], np.float32)
        weights, found = self.scales.take(rows) / counts.repeat(sizes), self.vectors.take(rows, axis=0)
        ends = list(accumulate(sizes, initial=0))[::2]
        return np.array([weights[start:end].dot(found[start:end].astype(np.float32)) for start, end in pairwise(ends)])

    @cached_property
    def _rows(self) -> NDArray[np.uint16]:
        rows = np.zeros(HASH_MASK + 1, np.uint16)
        rows[self.hashes] = np.arange(1, len(self.hashes) + 1)
        return rows


def feature_hashes(columns: Sequence[Features]) -> NDArray[np.uint32]:
    return np.frombuffer(b"".join([column.of_cells + column.of_column for column in columns]), np.uint32) & np.uint32(
        HASH_MASK
    )


def mean_vectors(columns: Sequence[Features]) -> Floats:
    """For each column, the mean word vector of each of its groups of words, end to end. Row 0 is the zero vector."""
    groups = [group or [0] for column in columns for group in column.word_groups]
    sizes = list(map(len, groups))
    *starts, total = accumulate(sizes, initial=0)
    rows: Ints = np.fromiter(chain.from_iterable(groups), np.int64, total)
    means: Floats = np.divide(np.add.reduceat(vectors(rows), starts), np.array(sizes, np.float32)[:, None])
    return means.reshape(len(columns), -1)


def _extents(tables: Sequence[list[Features]]) -> Iterator[tuple[int, int]]:
    """Where each table's columns start and end among those of all."""
    return pairwise(accumulate(map(len, tables), initial=0))


@cache
def table_mixing(width: int, is_ordered: bool) -> Floats:
    """The weights that give each column itself, its left neighbour, its right one, and the mean of the others."""
    same, others = np.eye(width), (1 - np.eye(width)) / max(width - 1, 1)
    left, right = (np.eye(width, k=step) * is_ordered for step in (-1, 1))
    return np.stack([same, left, right, others], axis=1).reshape(-1, width).astype(np.float32)


def _product(rows: Floats, weights: Floats) -> Floats:
    """Row by row, since in a product of matrices a row's last digits depend on how many rows there are."""
    product: Floats = (rows[:, None] @ weights)[:, 0]
    return product


@cache
def shipped_model() -> Model:
    arrays: dict[str, Any] = load_arrays("names.npz")
    del arrays["fingerprint"]
    return Model(**arrays)
