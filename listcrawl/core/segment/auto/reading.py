"""Runs the network over a list of any length, a window of rows at a time, so that the cost is linear in the rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise, repeat
from typing import NamedTuple

import numpy as np

from listcrawl.core.lockstep import Share, Work, alone
from listcrawl.core.model import CandidateList, Span
from listcrawl.core.models.vectors import Floats, Ints
from listcrawl.core.segment.auto.features import Part, Window, context_features, describe_all
from listcrawl.core.segment.auto.network import Network, Reading
from listcrawl.core.text.tokens import tokenize

WINDOW_ROWS = 12
WINDOW_TOKENS = 150
_READ_AT_ONCE, _DESCRIBED_AT_ONCE = 400, 1500
"""In tokens. Such batches stay in the processor's cache."""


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
    return alone(read_together(network, [candidate]))[0]


def read_together(network: Network, candidates: Sequence[CandidateList]) -> Work[list[ListReading]]:
    """Rounding may depend on what is read together, so give the lists of one page and no other's.

    Features are exact, so the last batch, which on most pages is the only one, is described with other pages'.
    """
    tokens = [list(map(tokenize, candidate.rows)) for candidate in candidates]
    parts = list(map(_parts, candidates, tokens))
    contexts = chain.from_iterable(map(repeat, map(context_features, candidates), map(len, parts)))
    *batches, last = _batches(chain.from_iterable(parts), _READ_AT_ONCE)
    share = Share(_described, last)
    yield share
    described = chain(map(describe_all, batches), [share.results()])
    readings = chain.from_iterable(network.read_all(each, list(islice(contexts, len(each)))) for each in described)
    return [_joined(spans, list(islice(readings, len(own)))) for spans, own in zip(tokens, parts, strict=True)]


def _described(parts: Sequence[Part]) -> list[Window]:
    return [window for batch in _batches(parts, _DESCRIBED_AT_ONCE) for window in describe_all(batch)]


def _batches(parts: Iterable[Part], tokens: int) -> Iterator[list[Part]]:
    batch, size = [], 0
    for part in parts:
        batch.append(part)
        size += sum(map(len, part[1]))
        if size >= tokens:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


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


def _parts(candidate: CandidateList, tokens: list[list[Span]]) -> list[Part]:
    """The windows' rows. They are of about equal length, so that no row is left with too few others to agree with."""
    rows, size = len(tokens), sum(map(len, tokens)) + len(tokens)
    count = max(-(-rows // WINDOW_ROWS), min(-(-size // WINDOW_TOKENS), rows // 3))
    edges = pairwise(rows * k // count for k in range(count + 1))
    return [(candidate.rows[start:end], tokens[start:end]) for start, end in edges]
