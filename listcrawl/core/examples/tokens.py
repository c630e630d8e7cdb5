"""The network's tokens, cut finer where the examples cut inside one, as in `1991–1995` or `12kg`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from listcrawl.core.model import Row, Span, Spans
from listcrawl.core.models.vectors import Floats
from listcrawl.core.segment.auto.reading import ListReading
from listcrawl.core.segment.auto.spans import DASHES

_Joint = tuple[bool, str, bool]
"""What stands between two parts of a token, and whether each part is a number."""

_PART = re.compile(r"\d+|[^\W\d_]+")
_BEGINS, _CONTINUES = np.log(np.array([[0.98, 0.01, 0.01], [0.01, 0.98, 0.01]], np.float32))


class Tokens(NamedTuple):
    """A row with the network's reading of each of its tokens."""

    row: Row
    spans: list[Span]
    tags: Floats
    signatures: Floats

    def covered(self, cells: Spans) -> list[Span | None]:
        """For each cell, its first token and the one after its last."""
        starts, ends = zip(*self.spans, strict=True)
        ranges: list[Span | None] = []
        taken = 0
        for cell in cells:
            first, after = (max(bisect_right(ends, cell[0]), taken), bisect_left(starts, cell[1])) if cell else (0, 0)
            ranges.append((first, after) if first < after else None)
            taken = after if first < after else taken
        return ranges


def tokens_of(rows: Sequence[Row], reading: ListReading) -> list[Tokens]:
    """A dash between words is left to the gap that it stands in."""
    found = []
    for row, spans, first in zip(rows, reading.tokens, reading.firsts.tolist(), strict=True):
        kept = [k for k, (start, _) in enumerate(spans) if row.text[start] not in DASHES] or [0]
        lines = [first + k for k in kept]
        tokens = Tokens(row, [spans[k] for k in kept], reading.tags[lines], reading.signatures[lines])
        found.append(
            _with_added(tokens, [(m.start, m.end) for m in row.marks if m.kind == "image" and m.start < m.end])
        )
    return found


class Grain:
    """How finely the examples cut: the joints that they part, and the signs that they take for whole cells."""

    def __init__(self, examples: Sequence[tuple[Tokens, Spans]]) -> None:
        self._joints = {joint for tokens, cells in examples for joint in _parted_joints(tokens, cells)}
        loose = {
            tokens.row.text[slice(*cell)]
            for tokens, cells in examples
            for cell in cells
            if cell and not tokens.covered((cell,))[0]
        }
        patterns = [re.escape(text) if _PART.search(text) else f"[{re.escape(text)}]+" for text in sorted(loose)]
        self._loose = re.compile("|".join(patterns)) if patterns else None

    def refined(self, tokens: Tokens) -> Tokens:
        if self._loose:
            tokens = _with_added(tokens, [found.span() for found in self._loose.finditer(tokens.row.text)])
        if not self._joints:
            return tokens
        parts = [(k, part) for k, span in enumerate(tokens.spans) for part in self._parts(tokens.row.text, span)]
        sources = [k for k, _ in parts]
        tags = tokens.tags[sources]
        tags[1:][np.diff(sources) == 0] = _CONTINUES
        return Tokens(tokens.row, [part for _, part in parts], tags, tokens.signatures[sources])

    def _parts(self, text: str, span: Span) -> Iterator[Span]:
        start = span[0]
        for joint, (left, right) in _joints(text, span):
            if joint in self._joints:
                yield start, left
                start = right
        yield start, span[1]


def _joints(text: str, span: Span) -> Iterator[tuple[_Joint, Span]]:
    for left, right in pairwise(_PART.finditer(text, *span)):
        between = text[left.end() : right.start()].replace("–", "-")
        yield (left[0].isdecimal(), between, right[0].isdecimal()), (left.end(), right.start())


def _parted_joints(tokens: Tokens, cells: Spans) -> Iterator[_Joint]:
    edges = [edge for cell in cells if cell for edge in cell]
    for span in tokens.spans:
        if any(span[0] < edge < span[1] for edge in edges):
            for joint, (left, right) in _joints(tokens.row.text, span):
                if any(left <= edge <= right for edge in edges):
                    yield joint


def _with_added(tokens: Tokens, spans: list[Span]) -> Tokens:
    """The row with those of the spans that touch no token as tokens too."""
    if not (new := [span for span in spans if not tokens.covered((span,))[0]]):
        return tokens
    every = tokens.spans + new
    order = sorted(range(len(every)), key=every.__getitem__)
    tags = np.concatenate([tokens.tags, np.tile(_BEGINS, (len(new), 1))])
    signatures = np.pad(tokens.signatures, ((0, len(new)), (0, 0)))
    return Tokens(tokens.row, sorted(every), tags[order], signatures[order])
