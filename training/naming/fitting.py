"""Fits the network of `listcrawl.core.label.learned.network` to lessons, with PyTorch."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from listcrawl.core.label.learned.features import CUE_KINDS, WORD_GROUPS
from listcrawl.core.label.learned.network import HASH_MASK, Model, feature_hashes, mean_vectors, table_mixing
from listcrawl.core.models.vectors import DIMENSIONS
from listcrawl.core.vocabulary.names import CONCEPTS
from training.naming.lessons import NAME_COUNT, Lesson

VECTOR_SIZE, HIDDEN_SIZE = 64, 96
MOST_FEATURES = 30_000
EPOCHS, BATCH = 8, 96
FEATURE_DROPOUT, MEAN_DROPOUT, UNIT_DROPOUT = 0.4, 0.3, 0.2
VECTOR_RATE, LAYER_RATE, DECAY = 0.05, 0.004, 0.05
EACH_NAME, ANY_NAME = 0.4, 0.5
"""The weights of the losses: that each name is rightly accepted or refused, and that the first choice is accepted."""
STYLES = 4


class Batch(NamedTuple):
    """Some tables' columns. Their features are a sparse matrix of `size`: a column by the `rows` of vectors in use."""

    rows: Tensor
    shares: Tensor
    places: Tensor
    size: tuple[int, int]
    means: Tensor
    mixing: Tensor
    cues: Tensor
    """Three rows: the column, the name and the kind of each cue."""
    concepts: Tensor
    accepted: Tensor
    weights: Tensor
    styles: Tensor


class Network(nn.Module):
    def __init__(self, hashes: np.ndarray) -> None:
        super().__init__()
        self.hashes = hashes
        self.vectors = nn.Parameter(0.005 * torch.randn(len(hashes) + 1, VECTOR_SIZE))
        self.projection = nn.Linear(WORD_GROUPS * DIMENSIONS, VECTOR_SIZE, bias=False)
        self.hidden = nn.Linear(4 * VECTOR_SIZE, HIDDEN_SIZE)
        self.output = nn.Linear(VECTOR_SIZE + HIDDEN_SIZE, len(CONCEPTS) + CUE_KINDS + NAME_COUNT)
        # Sets of labels differ in how many names they accept. The shipped network has the first set's habits.
        self.styles = nn.Embedding(STYLES, NAME_COUNT, padding_idx=0)
        with torch.no_grad():
            self.vectors[0] = 0
            self.projection.weight *= 0.1
            self.styles.weight.zero_()
            self.output.bias[len(CONCEPTS) :] = 1
            self.output.bias[len(CONCEPTS) + CUE_KINDS :] = -5

    def forward(self, batch: Batch) -> Tensor:
        inputs = torch.sparse_coo_tensor(batch.places, self._dropped(batch.shares, FEATURE_DROPOUT), batch.size)
        summed = torch.sparse.mm(inputs, functional.embedding(batch.rows, self.vectors, sparse=True))
        own = self._dropped((summed + self.projection(self._dropped(batch.means, MEAN_DROPOUT))).relu(), UNIT_DROPOUT)
        mixed = self.hidden(torch.sparse.mm(batch.mixing, own).reshape(len(own), -1)).relu()
        logits = self.output(torch.cat([own, self._dropped(mixed, UNIT_DROPOUT)], dim=1))
        column, name, kind = batch.cues
        boosts = logits[column, len(CONCEPTS) + kind]
        return logits.index_put((column, len(CONCEPTS) + CUE_KINDS + name), boosts, accumulate=True)

    def loss(self, batch: Batch) -> Tensor:
        concepts, _, names = self(batch).split([len(CONCEPTS), CUE_KINDS, NAME_COUNT], dim=1)
        names = names + self.styles(batch.styles)
        each = functional.binary_cross_entropy_with_logits(names, batch.accepted, reduction="none").sum(1)
        losses = _missed(concepts, batch.concepts) + EACH_NAME * each + ANY_NAME * _missed(names, batch.accepted)
        return losses @ batch.weights

    def _dropped(self, values: Tensor, rate: float) -> Tensor:
        """Dropout. PyTorch's own takes four times as long on a CPU."""
        return values * ((torch.rand_like(values) > rate) / (1 - rate)) if self.training else values

    def as_model(self) -> Model:
        vectors = self.vectors.detach().numpy()
        scales = np.abs(vectors).max(axis=1) / 127
        layers = self.projection.weight, self.hidden.weight, self.hidden.bias, self.output.weight, self.output.bias
        rounded = np.round(vectors / np.maximum(scales, 1e-9)[:, None]).astype(np.int8)
        return Model(self.hashes, rounded, scales, *(layer.detach().numpy().T.copy() for layer in layers))


def _missed(logits: Tensor, right: Tensor) -> Tensor:
    """Minus the log of the chance that a draw from the logits is right; 0 where nothing is."""
    return -((logits.softmax(1) * right).sum(1) + 1e-6).log() * right.any(1)


def fit(lessons: Sequence[Lesson], seed: int = 0) -> Model:
    """Adagrad moves the feature vectors, so that a step touches only the features in it. AdamW moves the layers."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    chance, network = np.random.default_rng(seed), Network(attested_features(lessons))
    shuffled = [lessons[k] for k in chance.permutation(len(lessons))]
    batches = [make_batch(shuffled[k : k + BATCH], network.hashes) for k in range(0, len(lessons), BATCH)]
    layers = [parameter for parameter in network.parameters() if parameter is not network.vectors]
    optimizers = (
        torch.optim.Adagrad([network.vectors], VECTOR_RATE, initial_accumulator_value=1e-3),
        torch.optim.AdamW(layers, LAYER_RATE, (0.9, 0.99), weight_decay=DECAY, fused=True),
    )
    steps = EPOCHS * len(batches)
    paces = [
        torch.optim.lr_scheduler.LambdaLR(one, lambda step: min(1, 1.5 - 1.5 * step / steps)) for one in optimizers
    ]
    with torch.sparse.check_sparse_tensor_invariants(False):
        for k in chain.from_iterable(chance.permutation(len(batches)) for _ in range(EPOCHS)):
            network.zero_grad()
            network.loss(batches[k]).backward()
            for stepper in (*optimizers, *paces):
                stepper.step()
    return network.as_model()


def attested_features(lessons: Sequence[Lesson]) -> np.ndarray:
    """The features seen in the most places. One seen on a single page teaches that page, and nothing else."""
    by_origin: dict[str, list] = {}
    for lesson in lessons:
        by_origin.setdefault(lesson.origin, []).extend(lesson.features)
    seen = np.concatenate([np.unique(feature_hashes(columns)) for columns in by_origin.values()])
    distinct, counts = np.unique(seen, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:MOST_FEATURES]
    return np.sort(distinct[commonest[counts[commonest] > 1]])


def make_batch(lessons: Sequence[Lesson], hashes: np.ndarray) -> Batch:
    columns = [column for lesson in lessons for column in lesson.features]
    widths = [len(lesson.features) for lesson in lessons]
    sizes = np.array([(len(column.of_cells), len(column.of_column)) for column in columns]) // 4
    shares = np.repeat([(1 / column.cell_count, 1) for column in columns], sizes.ravel())
    row_of = np.zeros(HASH_MASK + 1, np.int32)
    row_of[hashes] = np.arange(1, len(hashes) + 1)
    rows = row_of[feature_hashes(columns)]
    owners = np.repeat(np.arange(len(columns)), sizes.sum(1))[rows > 0]
    used, places = np.unique(rows[rows > 0], return_inverse=True)
    cues = [(k, *cue) for k, column in enumerate(columns) for cue in column.cues]
    mixing = [torch.tensor(table_mixing(len(one.features), one.features[0].is_ordered)) for one in lessons]
    concepts, accepted = zip(*(answer.targets() for lesson in lessons for answer in lesson.answers), strict=True)
    return Batch(
        rows=torch.tensor(used, dtype=torch.int64),
        shares=torch.tensor(shares[rows > 0], dtype=torch.float32),
        places=torch.tensor(np.stack([owners, places])),
        size=(len(columns), len(used)),
        means=torch.tensor(mean_vectors(columns)),
        mixing=torch.block_diag(*mixing).to_sparse(),
        cues=torch.tensor(cues, dtype=torch.int64).reshape(-1, 3).T,
        concepts=torch.tensor(np.array(concepts)),
        accepted=torch.tensor(np.array(accepted)),
        weights=torch.tensor(np.repeat([lesson.weight for lesson in lessons], widths), dtype=torch.float32),
        styles=torch.tensor(np.repeat([lesson.style for lesson in lessons], widths)),
    )
