"""Runs the network over a list of any length, a window of rows at a time, so that the cost is linear in the rows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from listcrawl.core.model import CandidateList, Span
from listcrawl.core.models.vectors import Floats, Ints
from listcrawl.core.segment.auto.features import context_features, describe
from listcrawl.core.segment.auto.network import Network
from listcrawl.core.text.tokens import tokenize

WINDOW_ROWS = 12
WINDOW_TOKENS = 150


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
    tokens = [tokenize(row) for row in candidate.rows]
    context = context_features(candidate)
    readings = [network.read(describe(candidate.rows[rows], tokens[rows]), context) for rows in _windows(tokens)]
    counts = np.array([len(spans) for spans in tokens])
    firsts = np.cumsum(counts + 1) - counts - 1
    if len(readings) == 1:
        return ListReading(tokens, firsts, counts, *readings[0])
    tags, signatures, kinds = zip(*readings, strict=True)
    return ListReading(tokens, firsts, counts, np.concatenate(tags), np.concatenate(signatures), np.mean(kinds, axis=0))


def _windows(tokens: list[list[Span]]) -> Iterator[slice]:
    """Runs of rows of about equal length, so that no row is left with too few others to agree with."""
    rows, size = len(tokens), sum(map(len, tokens)) + len(tokens)
    count = max(-(-rows // WINDOW_ROWS), min(-(-size // WINDOW_TOKENS), rows // 3))
    return (slice(rows * k // count, rows * (k + 1) // count) for k in range(count))
