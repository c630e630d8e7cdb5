"""Runs the network over a list of any length, a window of rows at a time, so that the cost is linear in the rows."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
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
    ends: Ints
    """The line after each row's last token."""
    tags: Floats
    signatures: Floats
    kinds: Floats

    def of_rows(self, rows: Sequence[int]) -> "ListReading":
        tokens = [self.tokens[row] for row in rows]
        firsts, ends = _lines(tokens)
        lines = (self.firsts.take(rows) - firsts).repeat(ends - firsts + 1) + np.arange(ends[-1] + 1)
        return ListReading(tokens, firsts, ends, self.tags[lines], self.signatures[lines], self.kinds)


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
    if len(readings) == 1:
        return ListReading(tokens, *_lines(tokens), *readings[0])
    tags, signatures, kinds = zip(*readings, strict=True)
    mean = np.add.reduce(kinds) / len(kinds)
    return ListReading(tokens, *_lines(tokens), np.concatenate(tags), np.concatenate(signatures), mean)


def _lines(tokens: list[list[Span]]) -> tuple[Ints, Ints]:
    """Where each row starts and ends."""
    starts = np.array([0, *accumulate([len(spans) + 1 for spans in tokens])])
    return starts[:-1], starts[1:] - 1


def _windows(tokens: list[list[Span]]) -> Iterator[slice]:
    """Runs of rows of about equal length, so that no row is left with too few others to agree with."""
    rows, size = len(tokens), sum(map(len, tokens)) + len(tokens)
    count = max(-(-rows // WINDOW_ROWS), min(-(-size // WINDOW_TOKENS), rows // 3))
    return (slice(rows * k // count, rows * (k + 1) // count) for k in range(count))
