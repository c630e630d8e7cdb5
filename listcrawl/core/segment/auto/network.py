"""A small transformer, run with NumPy, that reads the rows of a window together.

Of its four attention heads, two look left and right within a token's own row, and two look at the tokens of the other
rows that seem to play the same part. That is how one row's clear separator settles another row's doubtful one.
`training/segment/model.py` is the same network in PyTorch.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from listcrawl.core.models.vectors import Floats, Ints, vectors
from listcrawl.core.segment.auto.features import Window
from listcrawl.core.segment.auto.lexical import FEATURE_SPACE

HEADS = 4
BEGIN, INSIDE, OUTSIDE = range(3)
"""A token's tag: it begins a cell, continues one, or is a joining word or a separator."""
SIGNATURE = 16
"""The length of the vectors that say which cells share a column."""
_TOKENS_AT_ONCE = 32
"""The vectors of more tokens' features would push the weights out of the processor's cache."""
_UNSEEN = np.float32(-1000)
_SCORE_LIMIT = np.float32(50)
_ZERO, _TINY = np.float32(0), np.float32(1e-3)


class Reading(NamedTuple):
    """What the network makes of a window."""

    tags: Floats
    """Token × tag, as log probabilities."""
    signatures: Floats
    """Token × SIGNATURE. A cell's signature is the mean of its tokens', and is close to those of its column."""
    kinds: Floats
    """The list's logits for being each of `model.KINDS`."""


def attention_bias(window: Window) -> Floats:
    """Head × token × token: where each head may look, and where it looks first."""
    count = len(window.rows)
    steps = np.arange(count, dtype=np.float32) * np.float32(0.2)
    offset = steps[None, :] - steps[:, None]
    same_row = window.rows[:, None] == window.rows
    keys = window.keys.astype(np.int32)
    same = (keys[:, :, None] == keys[:, None, :]).view(np.int8)
    bias = np.empty((HEADS, count, count), np.float32)
    bias[0] = np.where(same_row & (offset <= 0), offset, _UNSEEN)
    bias[1] = bias[0].T
    apart = np.abs(window.progress[:, None] - window.progress)
    bias[2] = (same[0] + same[1]) * np.int8(2) - apart * 2
    bias[3] = (same[2] + same[3]) * np.int8(2) - apart * 8
    np.copyto(bias[2:], _UNSEEN, where=same_row)
    # A token that finds no counterpart attends to itself.
    bias.reshape(HEADS, -1)[2:, :: count + 1] = 1
    return bias


class _Linear(NamedTuple):
    weight: Floats
    bias: Floats

    def __call__(self, inputs: Floats) -> Floats:
        outputs: Floats = inputs.dot(self.weight)
        outputs += self.bias
        return outputs


class Network:
    """The trained weights, by the names that training gives them."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        def linear(name: str) -> _Linear:
            return _Linear(arrays[f"{name}.weight"].astype(np.float32), arrays[f"{name}.bias"].astype(np.float32))

        layers = [name.removesuffix(".attend.bias") for name in sorted(arrays) if name.endswith(".attend.bias")]
        self._mixers = [(linear(f"{name}.mix.widen"), linear(f"{name}.mix.narrow")) for name in (*layers, "last")]
        self._attenders = [(linear(f"{name}.attend"), linear(f"{name}.merge")) for name in layers]
        self._words, self._tags, self._signatures = linear("words"), linear("tags"), linear("signatures")
        self._summary, self._kinds = linear("summary"), linear("kinds")
        self._embeddings = arrays["features.weight"].astype(np.float32)
        self._row_of_feature = np.zeros(FEATURE_SPACE, np.uint16)
        self._row_of_feature[arrays["vocabulary"]] = np.arange(1, len(arrays["vocabulary"]) + 1)
        # Constant factors are folded into the weights: that of `_normalised`, and the queries' scale.
        width = self._embeddings.shape[1]
        for first, _ in (*self._mixers, *self._attenders):
            first.weight[:] *= width**0.5
        for attend, _ in self._attenders:
            attend.weight[:, :width] *= (width / HEADS) ** -0.5
            attend.bias[:width] *= (width / HEADS) ** -0.5

    def read(self, window: Window, context: list[int]) -> Reading:
        return self.read_all([window], [context])[0]

    def read_all(self, windows: Sequence[Window], contexts: Sequence[list[int]]) -> list[Reading]:
        """The windows go through end to end, which is quicker than one by one. None sees another."""
        edges = list(accumulate((len(window.rows) for window in windows), initial=0))
        parts = [slice(*pair) for pair in pairwise(edges)]
        state = self._words(vectors(np.concatenate([window.words for window in windows])))
        state += self._embedded(np.concatenate([window.features for window in windows], axis=1))
        biases = list(map(attention_bias, windows))
        for mixer, attender in zip(self._mixers, self._attenders, strict=False):
            state += _mix_neighbours(_normalised(state), edges, *mixer)
            state += _attend(_normalised(state), parts, biases, *attender)
        state += _mix_neighbours(_normalised(state), edges, *self._mixers[-1])
        state = _normalised(state) * np.float32(state.shape[1] ** 0.5)
        tags, signatures = self._tags(state), self._signatures(state)
        tags -= np.logaddexp(np.logaddexp(tags[:, 0], tags[:, 1]), tags[:, 2])[:, None]
        kinds = self._kinds(np.maximum(self._summary(self._summaries(state, windows, parts, contexts)), _ZERO))
        return [Reading(tags[part], signatures[part], own) for part, own in zip(parts, kinds, strict=True)]

    def _summaries(
        self, state: Floats, windows: Sequence[Window], parts: list[slice], contexts: Sequence[list[int]]
    ) -> Floats:
        """For each window, end to end: the mean state of its tokens, that of its rows' ends, and its context."""
        shares = np.zeros((len(windows), 2, len(state)), np.float32)
        for own, window, part in zip(shares, windows, parts, strict=True):
            own[0, part] = 1 / len(window.rows)
            own[1, part][window.progress == 1] = 1 / (window.rows.item(-1) + 1)
        *starts, _ = accumulate(map(len, contexts), initial=0)
        rows = self._row_of_feature.take(list(chain.from_iterable(contexts)))
        around = np.add.reduceat(self._embeddings.take(rows, axis=0), starts)
        return np.concatenate([shares.reshape(-1, len(state)).dot(state).reshape(len(windows), -1), around], axis=1)

    def _embedded(self, features: Ints) -> Floats:
        """For each token, the sum of its features' vectors."""
        rows = self._row_of_feature.take(features)
        total = np.empty((rows.shape[1], self._embeddings.shape[1]), np.float32)
        for start in range(0, len(total), _TOKENS_AT_ONCE):
            found = self._embeddings.take(rows[:, start : start + _TOKENS_AT_ONCE], axis=0)
            _ones(len(rows)).dot(found.reshape(len(rows), -1), total[start : start + _TOKENS_AT_ONCE].ravel())
        return total


def _mix_neighbours(state: Floats, edges: list[int], widen: _Linear, narrow: _Linear) -> Floats:
    """`edges` are where the windows start, and where the last ends."""
    count, width = state.shape
    beside = np.empty((count, 3, width), np.float32)
    beside[1:, 0], beside[:, 1], beside[:-1, 2] = state[:-1], state, state[1:]
    for start, end in pairwise(edges):
        beside[start, 0] = beside[end - 1, 2] = 0
    hidden = widen(beside.reshape(count, -1))
    return narrow(np.maximum(hidden, _ZERO, out=hidden))


def _attend(state: Floats, parts: list[slice], biases: list[Floats], attend: _Linear, merge: _Linear) -> Floats:
    count = len(state)
    queries, keys, values = attend(state).reshape(count, 3, HEADS, -1).transpose(1, 2, 0, 3)
    keys = keys.transpose(0, 2, 1).copy()
    gathered, totals = np.empty((count, HEADS, values.shape[2]), np.float32), np.empty((HEADS, count), np.float32)
    for part, bias in zip(parts, biases, strict=True):
        scores = queries[:, part] @ keys[:, :, part]
        scores += bias
        # The limits prevent overflow, and also denormal numbers, which slow the processor manyfold.
        np.exp(scores.clip(-_SCORE_LIMIT, _SCORE_LIMIT, out=scores), out=scores)
        np.matmul(scores, values[:, part], out=gathered[part].transpose(1, 0, 2))
        np.matmul(scores, _ones(len(bias[0])), out=totals[:, part])
    gathered /= totals.T[:, :, None]
    return merge(gathered.reshape(count, -1))


@cache
def _ones(count: int) -> Floats:
    """A product with these is a quicker sum than `sum`."""
    return np.ones(count, np.float32)


def _normalised(state: Floats) -> Floats:
    """Each token's state with length 1."""
    normalised: Floats = state / np.sqrt(np.vecdot(state, state) + _TINY)[:, None]
    return normalised
