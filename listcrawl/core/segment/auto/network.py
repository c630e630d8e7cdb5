"""A small transformer, run with NumPy, that reads the rows of a window together.

Of its four attention heads, two look left and right within a token's own row, and two look at the tokens of the other
rows that seem to play the same part. That is how one row's clear separator settles another row's doubtful one.
`scripts/training/model.py` is the same network in PyTorch.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from listcrawl.core.segment.auto.features import Window
from listcrawl.core.segment.auto.lexical import FEATURE_SPACE
from listcrawl.core.vectors import Floats, vectors

HEADS = 4
BEGIN, INSIDE, OUTSIDE = range(3)
"""A token's tag: it begins a cell, continues one, or is a joining word or a separator."""
SIGNATURE = 16
"""The length of the vectors that say which cells share a column."""
_UNSEEN = np.float32(-1000)
_SCORE_LIMIT = np.float32(50)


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


class Network:
    """The trained weights, by the names that training gives them."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items() if name != "vocabulary"}
        self._layers = sum(name.endswith(".attend.weight") for name in arrays)
        self._row_of_feature = np.zeros(FEATURE_SPACE, np.uint16)
        self._row_of_feature[arrays["vocabulary"]] = np.arange(1, len(arrays["vocabulary"]) + 1)

    def read(self, window: Window, context: list[int]) -> Reading:
        embeddings = self._weights["features.weight"]
        state = embeddings.take(self._row_of_feature[window.features], axis=0).sum(axis=0)
        state += self._linear("words", vectors(window.words))
        bias = attention_bias(window)
        for layer in range(self._layers):
            state += self._mix_neighbours(f"layers.{layer}", _normalised(state))
            state += self._attend(f"layers.{layer}", _normalised(state), bias)
        state += self._mix_neighbours("last", _normalised(state))
        state = _normalised(state)
        around = embeddings[self._row_of_feature[context]].sum(axis=0)
        summary = np.concatenate([state.mean(axis=0), state[window.progress == 1].mean(axis=0), around])
        kinds = self._linear("kinds", np.maximum(self._linear("summary", summary), 0))
        tags = self._linear("tags", state)
        tags -= np.logaddexp.reduce(tags, axis=1, keepdims=True)
        return Reading(tags, self._linear("signatures", state), kinds)

    def _linear(self, name: str, inputs: Floats) -> Floats:
        outputs: Floats = inputs @ self._weights[f"{name}.weight"]
        outputs += self._weights[f"{name}.bias"]
        return outputs

    def _mix_neighbours(self, name: str, state: Floats) -> Floats:
        width = state.shape[1]
        beside = np.zeros((len(state), 3 * width), np.float32)
        beside[1:, :width], beside[:, width:-width], beside[:-1, -width:] = state[:-1], state, state[1:]
        hidden = self._linear(f"{name}.mix.widen", beside)
        return self._linear(f"{name}.mix.narrow", np.maximum(hidden, 0, out=hidden))

    def _attend(self, name: str, state: Floats, bias: Floats) -> Floats:
        count = len(state)
        queries, keys, values = self._linear(f"{name}.attend", state).reshape(count, 3, HEADS, -1).transpose(1, 2, 0, 3)
        scores = (queries * np.float32(queries.shape[-1] ** -0.5)) @ keys.transpose(0, 2, 1)
        scores += bias
        # The limits prevent overflow, and also denormal numbers, which slow the processor manyfold.
        np.exp(scores.clip(-_SCORE_LIMIT, _SCORE_LIMIT, out=scores), out=scores)
        gathered = (scores @ values) / (scores @ np.ones((count, 1), np.float32))
        return self._linear(f"{name}.merge", gathered.transpose(1, 0, 2).reshape(count, -1))


def _normalised(state: Floats) -> Floats:
    scale = np.vecdot(state, state) / np.float32(state.shape[1]) + np.float32(1e-5)
    normalised: Floats = state / np.sqrt(scale)[:, None]
    return normalised
