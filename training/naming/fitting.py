"""Fit the network of `listcrawl.core.label.learned.network` to lessons, with numpy and scipy alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from listcrawl.core.label.learned.features import WORD_GROUPS
from listcrawl.core.label.learned.network import Model, hash_features, mean_vectors
from listcrawl.core.models.vectors import DIMENSIONS
from listcrawl.core.vocabulary.names import CONCEPTS
from training.naming.lessons import Lesson

VECTOR_SIZE, HIDDEN_SIZE = 64, 96
MOST_FEATURES = 20_000
EPOCHS, BATCH = 14, 32
FEATURE_DROPOUT, UNIT_DROPOUT = 0.4, 0.2
MEAN_DROPOUT = 0.3
VECTOR_RATE, LAYER_RATE = 0.05, 0.003
NAME_WEIGHT = 0.5


@dataclass
class _Columns:
    """All columns of all lessons. Those of lesson k are `starts[k]` to `starts[k + 1]`."""

    hashes: np.ndarray
    inputs: sparse.csr_array
    means: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    ordered: np.ndarray
    starts: np.ndarray


def fit(lessons: Sequence[Lesson], seed: int = 0) -> Model:
    chance, columns = np.random.default_rng(seed), _gather(lessons)
    network = _Network(len(columns.hashes), columns.targets, chance)
    for epoch in range(EPOCHS):
        order = chance.permutation(len(lessons))
        for first in range(0, len(order), BATCH):
            progress = (epoch + first / len(order)) / EPOCHS
            network.learn(columns, order[first : first + BATCH], min(1.0, 1.5 * (1 - progress)))
    return network.model(columns.hashes)


def _gather(lessons: Sequence[Lesson]) -> _Columns:
    features = [column for lesson in lessons for column in lesson.features]
    sizes = [len(lesson.features) for lesson in lessons]
    hashed = [hash_features(column.of_cells + column.of_column) for column in features]
    row = np.repeat(np.arange(len(features)), [len(each) for each in hashed])
    value = np.concatenate([[1 / c.cell_count] * len(c.of_cells) + [1] * len(c.of_column) for c in features])
    origins: dict[str, int] = defaultdict(lambda: len(origins))
    origin = np.repeat([origins[lesson.origin] for lesson in lessons], sizes)
    flat = np.concatenate(hashed)
    hashes = _attested(flat, origin[row])
    place = hashes.searchsorted(flat) % len(hashes)
    known = hashes[place] == flat
    inputs = sparse.csr_array((value[known], (row[known], place[known])), (len(features), len(hashes)), np.float32)
    return _Columns(
        hashes=hashes,
        inputs=inputs,
        means=mean_vectors(features),
        targets=np.array([answer.targets() for lesson in lessons for answer in lesson.answers]),
        weights=np.repeat([lesson.weight for lesson in lessons], sizes).astype(np.float32),
        ordered=np.array(["bare" not in column.of_column for column in features]),
        starts=np.cumsum([0, *sizes]),
    )


def _attested(hashes: np.ndarray, origins: np.ndarray) -> np.ndarray:
    """The features seen in the most places. One seen on a single page teaches that page, and nothing else."""
    pairs = np.unique(hashes.astype(np.uint64) << np.uint64(32) | origins.astype(np.uint64))
    distinct, counts = np.unique((pairs >> np.uint64(32)).astype(np.uint32), return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:MOST_FEATURES]
    return np.sort(distinct[commonest[counts[commonest] > 1]])


class _Network:
    """Adagrad moves the feature vectors, so that a step touches only the features in it, and Adam moves the layers."""

    def __init__(self, feature_count: int, targets: np.ndarray, chance: np.random.Generator) -> None:
        def noise(scale: float, *shape: int) -> np.ndarray:
            return (scale * chance.standard_normal(shape)).astype(np.float32)

        self.chance, self.steps = chance, 0
        self.vectors = noise(0.005, feature_count, VECTOR_SIZE)
        self.vector_squares = np.full(feature_count, 1e-3, np.float32)
        share = targets.mean(axis=0).clip(1e-4, 0.5)
        self.layers = [
            noise(0.005, WORD_GROUPS * DIMENSIONS, VECTOR_SIZE),
            noise(0.05, 4 * VECTOR_SIZE, HIDDEN_SIZE),
            noise(0, HIDDEN_SIZE),
            noise(0.05, VECTOR_SIZE + HIDDEN_SIZE, targets.shape[1]),
            np.log(share / (1 - share)),
        ]
        self.moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in self.layers]

    def learn(self, columns: _Columns, batch: np.ndarray, pace: float) -> None:
        sizes = columns.starts[batch + 1] - columns.starts[batch]
        rows = np.concatenate([np.arange(columns.starts[k], columns.starts[k + 1]) for k in batch])
        inputs = columns.inputs[rows]
        used, places = np.unique(inputs.indices, return_inverse=True)
        values = inputs.data * self._dropout(inputs.data.shape, FEATURE_DROPOUT)
        inputs = sparse.csr_array((values, places, inputs.indptr), (len(rows), len(used)))
        neighbours = _neighbours(np.repeat(np.arange(len(batch)), sizes), columns.ordered[rows])
        projection, hidden, hidden_bias, output, output_bias = self.layers

        means = columns.means[rows] * self._dropout((len(rows), len(projection)), MEAN_DROPOUT)
        summed = inputs @ self.vectors[used] + means @ projection
        own_gate = (summed > 0) * self._dropout(summed.shape, UNIT_DROPOUT)
        own = summed * own_gate
        around = np.hstack([own, *(neighbours @ own)])
        mixed = around @ hidden + hidden_bias
        mixed_gate = (mixed > 0) * self._dropout(mixed.shape, UNIT_DROPOUT)
        top = np.hstack([own, mixed * mixed_gate])

        d_logits = _loss_gradient(top @ output + output_bias, columns.targets[rows]) * columns.weights[rows, None]
        d_top = d_logits @ output.T
        d_mixed = d_top[:, VECTOR_SIZE:] * mixed_gate
        d_own, *d_neighbours = np.hsplit(d_mixed @ hidden.T, 4)
        d_own = d_own + d_top[:, :VECTOR_SIZE] + sum(n.T @ d for n, d in zip(neighbours, d_neighbours, strict=True))
        d_summed = d_own * own_gate
        self._move_vectors(used, inputs.T @ d_summed, pace)
        self._move_layers(
            [means.T @ d_summed, around.T @ d_mixed, d_mixed.sum(0), top.T @ d_logits, d_logits.sum(0)], pace
        )

    def _dropout(self, shape: tuple[int, ...], rate: float) -> np.ndarray:
        return (self.chance.random(shape, np.float32) >= rate) / np.float32(1 - rate)

    def _move_vectors(self, used: np.ndarray, gradient: np.ndarray, pace: float) -> None:
        self.vector_squares[used] += np.einsum("ij,ij->i", gradient, gradient) / VECTOR_SIZE
        self.vectors[used] -= gradient * (pace * VECTOR_RATE / np.sqrt(self.vector_squares[used]))[:, None]

    def _move_layers(self, gradients: list[np.ndarray], pace: float) -> None:
        self.steps += 1
        rate = pace * LAYER_RATE * (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for layer, gradient, (mean, square) in zip(self.layers, gradients, self.moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-4)

    def model(self, hashes: np.ndarray) -> Model:
        scales = np.abs(self.vectors).max(axis=1) / 127
        return Model(hashes, np.round(self.vectors / scales[:, None]).astype(np.int8), scales, *self.layers)


def _neighbours(table: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """The matrices that give each column its left neighbour, its right one, and the mean of the others."""
    count = len(table)
    others = (table[:, None] == table) & ~np.eye(count, dtype=bool)
    left, right = (np.eye(count, k=step) * others * ordered[:, None] for step in (-1, 1))
    return np.array([left, right, others / np.maximum(others.sum(1, keepdims=True), 1)], np.float32)


def _loss_gradient(logits: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Cross-entropy: of the allowed concepts together, and of each name apart."""
    odds, split = np.exp(logits.clip(-30, 30)), len(CONCEPTS)
    concepts, allowed = odds[:, :split], odds[:, :split] * targets[:, :split]
    d_concepts = concepts / concepts.sum(1, keepdims=True) - allowed / allowed.sum(1, keepdims=True)
    return np.hstack([d_concepts, NAME_WEIGHT * (odds[:, split:] / (1 + odds[:, split:]) - targets[:, split:])])
