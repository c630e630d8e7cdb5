"""A small transformer, run with NumPy, that reads the rows of a window together.

Of its four attention heads, two look left and right within a token's own row, and two look at the tokens of the other
rows that seem to play the same part. That is how one row's clear separator settles another row's doubtful one.
`training/segment/model.py` is the same network in PyTorch.
"""

from collections.abc import Mapping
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
        state = self._words(vectors(window.words))
        state += self._embedded(window.features)
        bias = attention_bias(window)
        for mixer, attender in zip(self._mixers, self._attenders, strict=False):
            state += _mix_neighbours(_normalised(state), *mixer)
            state += _attend(_normalised(state), bias, *attender)
        state += _mix_neighbours(_normalised(state), *self._mixers[-1])
        state = _normalised(state) * np.float32(state.shape[1] ** 0.5)
        row_ends = state[window.progress == 1]
        summary = np.concatenate([state.sum(0) / len(state), row_ends.sum(0) / len(row_ends), self._embedded(context)])
        tags = self._tags(state)
        tags -= np.logaddexp(np.logaddexp(tags[:, 0], tags[:, 1]), tags[:, 2])[:, None]
        return Reading(tags, self._signatures(state), self._kinds(np.maximum(self._summary(summary), 0)))

    def _embedded(self, features: Ints | list[int]) -> Floats:
        """The sum of the features' vectors along the first axis."""
        found = self._embeddings.take(self._row_of_feature.take(features), axis=0)
        total: Floats = np.ones(len(found), np.float32).dot(found.reshape(len(found), -1))
        return total.reshape(found.shape[1:])


def _mix_neighbours(state: Floats, widen: _Linear, narrow: _Linear) -> Floats:
    count, width = state.shape
    beside = np.zeros((count, 3, width), np.float32)
    beside[1:, 0], beside[:, 1], beside[:-1, 2] = state[:-1], state, state[1:]
    hidden = widen(beside.reshape(count, -1))
    return narrow(np.maximum(hidden, _ZERO, out=hidden))


def _attend(state: Floats, bias: Floats, attend: _Linear, merge: _Linear) -> Floats:
    count = len(state)
    queries, keys, values = attend(state).reshape(count, 3, HEADS, -1).transpose(1, 2, 0, 3)
    scores = queries @ keys.transpose(0, 2, 1)
    scores += bias
    # The limits prevent overflow, and also denormal numbers, which slow the processor manyfold.
    np.exp(scores.clip(-_SCORE_LIMIT, _SCORE_LIMIT, out=scores), out=scores)
    gathered = scores @ values
    gathered /= scores @ np.ones((count, 1), np.float32)
    return merge(gathered.transpose(1, 0, 2).reshape(count, -1))


def _normalised(state: Floats) -> Floats:
    """Each token's state with length 1."""
    normalised: Floats = state / np.sqrt(np.vecdot(state, state) + _TINY)[:, None]
    return normalised
