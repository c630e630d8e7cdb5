"""Samples as padded tensors."""

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from listcrawl.core.model import KINDS, Span
from listcrawl.core.models.vectors import vectors
from listcrawl.core.segment.auto.features import Window, context_features, describe
from listcrawl.core.segment.auto.lexical import COUNTS, FEATURE_SPACE
from listcrawl.core.segment.auto.network import BEGIN, HEADS, INSIDE, OUTSIDE, attention_bias
from listcrawl.core.segment.auto.reading import WINDOW_TOKENS
from listcrawl.core.text.tokens import tokenize
from listcrawl.core.vocabulary.names import CONCEPTS
from training.segment.model import Inputs
from training.segment.samples import Sample

IGNORED = -100
BATCH_TOKENS = 2000
_MIN_LISTS = 6
_WORD_DROPOUT, _FEATURE_DROPOUT = 0.25, 0.07


class Encoded(NamedTuple):
    window: Window
    context: list[int]
    targets: np.ndarray
    """For each token its tag, its concept and the number of its cell."""
    columns: list[int]
    """Each cell's column."""
    kind: int
    rewritten: bool


class Targets(NamedTuple):
    tags: Tensor
    concepts: Tensor
    cells: Tensor
    columns: Tensor
    kinds: Tensor


def encode(sample: Sample) -> Encoded:
    tokens = [tokenize(row) for row in sample.candidate.rows]
    while len(tokens) > 3 and sum(map(len, tokens)) + len(tokens) > WINDOW_TOKENS:
        tokens.pop()
    targets: list[tuple[int, int, int]] = []
    columns: list[int] = []
    for k, spans in enumerate(tokens):
        if k < len(sample.cells):
            targets += _row_targets(spans, sample.cells[k], sample.concepts, columns)
        else:
            targets += [(IGNORED,) * 3] * len(spans)
        targets.append((IGNORED,) * 3)
    window = describe(sample.candidate.rows[: len(tokens)], tokens)
    kind = KINDS.index(sample.kind) if sample.kind else IGNORED
    return Encoded(window, context_features(sample.candidate), np.array(targets), columns, kind, sample.rewritten)


def choose_vocabulary(samples: Iterable[Encoded]) -> np.ndarray:
    """The features of several lists. Rarer ones would only help to memorise their lists."""
    lists = Counter(f for one in samples for f in {*np.unique(one.window.features).tolist(), *one.context})
    common = {feature for feature, count in lists.items() if count >= (_MIN_LISTS if feature >= COUNTS else 1)}
    return np.array(sorted(common), np.int32)


def batches(
    samples: list[Encoded], vocabulary: np.ndarray, random: Random, copies: int = 1
) -> Iterator[tuple[Inputs, Targets]]:
    """Windows of like length together, in random order. A batch has them so many times over, with other noise."""
    row_of_feature = np.zeros(FEATURE_SPACE, np.int64)
    row_of_feature[vocabulary] = np.arange(1, len(vocabulary) + 1)
    groups: list[list[Encoded]] = [[]]
    # Smaller batches take back some of the steps that the copies cost.
    tokens = BATCH_TOKENS / copies**0.5
    for sample in sorted(samples, key=lambda one: len(one.targets) * random.uniform(0.93, 1.07)):
        if len(groups[-1]) * len(sample.targets) > tokens:
            groups.append([])
        groups[-1].append(sample)
    random.shuffle(groups)
    noise = np.random.default_rng(random.getrandbits(32))
    return (_padded(group * copies, row_of_feature, noise) for group in groups)


def _row_targets(
    tokens: list[Span], cells: tuple[Span | None, ...], concepts: tuple[str, ...], columns: list[int]
) -> Iterator[tuple[int, int, int]]:
    filled = [(column, span) for column, span in enumerate(cells) if span]
    last = None
    for start, end in tokens:
        column = next((column for column, span in filled if span[0] < end and start < span[1]), None)
        if column is None:
            yield OUTSIDE, IGNORED, IGNORED
        else:
            columns += [column] * (column != last)
            concept = CONCEPTS.index(concepts[column]) if concepts else IGNORED
            yield INSIDE if column == last else BEGIN, concept, len(columns) - 1
        last = column


def _padded(group: list[Encoded], row_of_feature: np.ndarray, noise: np.random.Generator) -> tuple[Inputs, Targets]:
    def stacked(arrays: list[np.ndarray], filler: int) -> np.ndarray:
        result = np.full((len(arrays), max(1, *map(len, arrays)), *arrays[0].shape[1:]), filler, arrays[0].dtype)
        for target, array in zip(result, arrays, strict=True):
            target[: len(array)] = array
        return result

    features = row_of_feature[stacked([one.window.features.T for one in group], 0)]
    words = stacked([one.window.words for one in group], 0)
    for slot in (0, 2, 3, 4):  # The word, its ending, its start, and the gap as it is typed.
        features[:, :, slot] *= noise.random(words.shape) >= _WORD_DROPOUT
    features *= noise.random(features.shape, np.float32) >= _FEATURE_DROPOUT
    words *= noise.random(words.shape) >= _WORD_DROPOUT / 2
    length = words.shape[1]
    bias = np.full((len(group), HEADS, length, length), -60, np.float32)
    for target, one in zip(bias, group, strict=True):
        target[:, : len(one.targets), : len(one.targets)] = attention_bias(one.window)
    progress = stacked([one.window.progress for one in group], -1)
    context = stacked([row_of_feature[one.context] for one in group], -1)
    context[noise.random(context.shape) < _WORD_DROPOUT] = -1
    present, row_ends = (progress >= 0).astype(np.float32), (progress == 1).astype(np.float32)
    rewritten = np.array([one.rewritten for one in group], np.float32)
    inputs = (features, vectors(words), bias, present, row_ends, context, rewritten)
    targets = (
        *stacked([one.targets for one in group], IGNORED).transpose(2, 0, 1),
        stacked([np.array(one.columns, np.int64) for one in group], IGNORED),
        np.array([one.kind for one in group]),
    )
    return Inputs(*map(torch.from_numpy, inputs)), Targets(*map(torch.from_numpy, targets))
