"""Runs the network over a list of any length, a window of rows at a time, so that the cost is linear in the rows."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from listcrawl.core.model import CandidateList, Span
from listcrawl.core.models.vectors import Floats, Ints
from listcrawl.core.segment.auto.features import Part, context_features, describe_all
from listcrawl.core.segment.auto.network import Network, Reading
from listcrawl.core.text.tokens import tokenize

WINDOW_ROWS = 12
WINDOW_TOKENS = 150
_BATCH_TOKENS = 400


class ListReading(NamedTuple):
    """The network's view of a whole list. The arrays have a line for each token, and one more after each row."""

    tokens: list[list[Span]]
    firsts: Ints
    """The line of each row's first token."""
    counts: Ints
    """Each row's number of tokens."""
    tags: Floats
    signatures: Floats
    kinds: Floats


def read_list(network: Network, candidate: CandidateList) -> ListReading:
    return read_together(network, [candidate])[0]


def read_together(network: Network, candidates: Sequence[CandidateList]) -> list[ListReading]:
    """Rounding may depend on what is read together, so give the lists of one page and no other's."""
    tokens = [[tokenize(row) for row in candidate.rows] for candidate in candidates]
    windows = [list(_windows(each)) for each in tokens]
    inputs = (
        ((candidate.rows[rows], spans[rows]), context)
        for candidate, spans, own, context in zip(
            candidates, tokens, windows, map(context_features, candidates), strict=True
        )
        for rows in own
    )
    readings = _in_batches(network, inputs)
    return [_joined(spans, list(islice(readings, len(own)))) for spans, own in zip(tokens, windows, strict=True)]


def _in_batches(network: Network, inputs: Iterator[tuple[Part, list[int]]]) -> Iterator[Reading]:
    """A batch is small enough to stay in the processor's cache."""
    parts, contexts, size = [], [], 0
    for part, context in inputs:
        parts.append(part)
        contexts.append(context)
        size += sum(map(len, part[1]))
        if size >= _BATCH_TOKENS:
            yield from network.read_all(describe_all(parts), contexts)
            parts, contexts, size = [], [], 0
    if parts:
        yield from network.read_all(describe_all(parts), contexts)


def _joined(tokens: list[list[Span]], readings: list[Reading]) -> ListReading:
    counts = np.array([len(spans) for spans in tokens])
    firsts = (counts + 1).cumsum() - counts - 1
    if len(readings) == 1:
        return ListReading(tokens, firsts, counts, *readings[0])
    tags, signatures, kinds = zip(*readings, strict=True)
    return ListReading(tokens, firsts, counts, np.concatenate(tags), np.concatenate(signatures), np.mean(kinds, axis=0))


def _windows(tokens: list[list[Span]]) -> Iterator[slice]:
    """Runs of rows of about equal length, so that no row is left with too few others to agree with."""
    rows, size = len(tokens), sum(map(len, tokens)) + len(tokens)
    count = max(-(-rows // WINDOW_ROWS), min(-(-size // WINDOW_TOKENS), rows // 3))
    return (slice(rows * k // count, rows * (k + 1) // count) for k in range(count))
