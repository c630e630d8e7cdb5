"""A small transformer, run with NumPy, that reads the rows of a window together.

Of its four attention heads, two look left and right within a token's own row, and two look at the tokens of the other
rows that seem to play the same part. That is how one row's clear separator settles another row's doubtful one.
`training/segment/model.py` is the same network in PyTorch.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from listcrawl.core.models.vectors import Floats, vectors
from listcrawl.core.segment.auto.features import Window
from listcrawl.core.segment.auto.lexical import FEATURE_SPACE
from listcrawl.core.segment.auto.weights import Arrays, arranged

HEADS = 4
BEGIN, INSIDE, OUTSIDE = range(3)
"""A token's tag: it begins a cell, continues one, or is a joining word or a separator."""
SIGNATURE = 16
"""The length of the vectors that say which cells share a column."""
_TOKENS_AT_ONCE = 32
"""The vectors of more tokens' features would push the weights out of the processor's cache."""
_UNSEEN = np.float32(-1000)
_APART = np.array([-2, -8], np.float32)[:, None, None]
"""For the two heads that look at other rows, the bias against a token at the other end of its row."""
_SCORE_LIMITS, _POSITIVE = (np.float32(-50), np.float32(50)), (np.float32(0), np.float32(np.inf))
_TINY = np.float32(1e-3)


class Reading(NamedTuple):
    """What the network makes of a window."""

    tags: Floats
    """Token × tag, as log probabilities."""
    signatures: Floats
    """Token × SIGNATURE. A cell's signature is the mean of its tokens', and is close to those of its column."""
    kinds: Floats
    """The list's logits for being each of `model.KINDS`."""


def attention_bias(window: Window) -> Floats:
    """Head × token × the token that it looks at: where each head may look, and where it looks first."""
    count = len(window.rows)
    bias = np.empty((HEADS, count, count), np.float32)
    bias[:2] = _UNSEEN
    keys = window.keys.astype(np.int32)
    same = (keys[:, :, None] == keys[:, None, :]).view(np.int8)
    alike = same[::2] + same[1::2]
    np.multiply(np.abs(window.progress[:, None] - window.progress), _APART, out=bias[2:])
    bias[2:] += alike + alike
    for start, end in pairwise(accumulate(np.bincount(window.rows).tolist(), initial=0)):
        bias[:, start:end, start:end] = _bias_in_row(end - start)
    # In memory it lies the other way round, as `_attend` needs it.
    return bias.mT


@cache
def _bias_in_row(length: int) -> Floats:
    steps = np.arange(length, dtype=np.float32) * np.float32(0.2)
    offset = steps[:, None] - steps
    leftwards = np.where(offset <= 0, offset, _UNSEEN)
    # A token that finds no counterpart in another row attends to itself.
    itself = np.where(offset == 0, np.float32(1), _UNSEEN)
    return np.array([leftwards, leftwards.T, itself, itself])


class Network:
    """Runs the trained arrays. Its state is component × token, as NumPy is quickest along a long last axis."""

    def __init__(self, arrays: Arrays) -> None:
        self._weights = arranged(arrays, HEADS)
        self._row_of_feature = np.zeros(FEATURE_SPACE, np.uint16)
        self._row_of_feature[arrays["vocabulary"]] = np.arange(1, len(arrays["vocabulary"]) + 1)

    def read(self, window: Window, context: list[int]) -> Reading:
        return self.read_all([window], [context])[0]

    def read_all(self, windows: Sequence[Window], contexts: Sequence[list[int]]) -> list[Reading]:
        """The windows go through end to end, which is quicker than one by one. None sees another."""
        edges = accumulate((len(window.rows) for window in windows), initial=0)
        parts = [slice(*pair) for pair in pairwise(edges)]
        state = self._through_layers(self._embedded(windows), parts, [attention_bias(one).mT for one in windows])
        logits = self._weights.tags.dot(state)
        logits -= np.logaddexp.reduce(logits)
        tags, signatures = logits.T.copy(), state.T.dot(self._weights.signatures.T)
        kinds = self._kinds(state[:-1], windows, parts, contexts)
        return [Reading(tags[part], signatures[part], own) for part, own in zip(parts, kinds, strict=True)]

    def _embedded(self, windows: Sequence[Window]) -> Floats:
        """For each token, the sum of its word's and its features' vectors."""
        rows = self._row_of_feature.take(np.concatenate([window.features for window in windows], axis=1))
        total = np.empty((rows.shape[1], self._weights.features.shape[1]), np.float32)
        for start in range(0, len(total), _TOKENS_AT_ONCE):
            found = self._weights.features.take(rows[:, start : start + _TOKENS_AT_ONCE], axis=0)
            _ones(len(rows)).dot(found.reshape(len(rows), -1), total[start : start + _TOKENS_AT_ONCE].ravel())
        words = np.ones((self._weights.words.shape[1], len(total)), np.float32)
        words[:-1] = vectors(np.concatenate([window.words for window in windows])).T
        state: Floats = self._weights.words.dot(words)
        state += total.T
        return state

    def _through_layers(self, state: Floats, parts: list[slice], biases: list[Floats]) -> Floats:
        """The last state, normalised, above a line of ones."""
        width, count = state.shape
        # The normalised state of the token before, of the one after and of the token itself, above a line of ones.
        inputs = np.empty((3 * width + 1, count), np.float32)
        inputs[-1] = 1
        before, after, own = inputs[:-1].reshape(3, -1)
        normalised, with_ones = inputs[2 * width : -1], inputs[2 * width :]
        _normalise(state, normalised)
        for widen, narrow, attention in self._weights.layers:
            before[1:], after[:-1] = own[:-1], own[1:]
            for part in parts:
                before[part.start :: count] = after[part.stop - 1 :: count] = 0
            state += narrow @ _rectified(widen @ inputs)
            _normalise(state, normalised)
            if attention:
                attend, merge = attention
                state += merge @ _attend(attend @ with_ones, width, parts, biases)
                _normalise(state, normalised)
        return with_ones

    def _kinds(
        self, state: Floats, windows: Sequence[Window], parts: list[slice], contexts: Sequence[list[int]]
    ) -> Floats:
        """Window × kind, from the mean state of its tokens, that of its rows' ends, and its context."""
        shares = np.zeros((len(windows), 2, state.shape[1]), np.float32)
        for own, window, part in zip(shares, windows, parts, strict=True):
            own[0, part] = 1 / len(window.rows)
            own[1, part][window.progress == 1] = 1 / (window.rows.item(-1) + 1)
        means = shares.reshape(-1, state.shape[1]).dot(state.T).reshape(len(windows), -1)
        *starts, _ = accumulate(map(len, contexts), initial=0)
        rows = self._row_of_feature.take(list(chain.from_iterable(contexts)))
        around = np.add.reduceat(self._weights.features.take(rows, axis=0), starts)
        summaries = np.concatenate([means, around, _ones(len(windows))[:, None]], axis=1)
        kinds: Floats = _rectified(summaries.dot(self._weights.summary.T)).dot(self._weights.kinds.T)
        return kinds


def _attend(projected: Floats, width: int, parts: list[slice], biases: list[Floats]) -> Floats:
    """`projected` has the queries, the keys and the values. A head's last value is 1, and so sums its weights."""
    count = projected.shape[1]
    queries, keys = projected[: 2 * width].reshape(2, HEADS, -1, count)
    keys, values = keys.mT, projected[2 * width :].reshape(HEADS, -1, count)
    gathered = np.empty_like(values)
    for part, bias in zip(parts, biases, strict=True):
        scores = keys[:, part] @ queries[:, :, part]
        scores += bias
        # The limits prevent overflow, and also denormal numbers, which slow the processor manyfold.
        np.exp(scores.clip(*_SCORE_LIMITS, out=scores), out=scores)
        np.matmul(values[:, :, part], scores, out=gathered[:, :, part])
    gathered *= np.reciprocal(gathered[:, -1:])
    return gathered.reshape(-1, count)


@lru_cache(maxsize=64)
def _ones(count: int) -> Floats:
    """A product with these is a quicker sum than `sum`."""
    return np.ones(count, np.float32)


def _rectified(values: Floats) -> Floats:
    """In place. `clip` is thrice as quick as `maximum`."""
    return values.clip(*_POSITIVE, out=values)


def _normalise(state: Floats, result: Floats) -> None:
    """Give each token's state the length 1."""
    squares = _ones(len(state)).dot(np.square(state, out=result))
    np.multiply(state, np.reciprocal(np.sqrt(squares + _TINY)), out=result)
