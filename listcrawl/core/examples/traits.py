"""What can be seen of each token and of the gaps on its two sides.

A trait is only ever compared with an example's, so it is kept as a hash. A signal means the same in every list.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from listcrawl.core.examples.tokens import Tokens
from listcrawl.core.models.vectors import Floats, Ints
from listcrawl.core.segment.auto.spans import BRACKETS, QUOTES
from listcrawl.core.segment.meaning.gaps import JOINING_WORDS
from listcrawl.core.values.times import MONTHS

LEFT, RIGHT = slice(0, 14), slice(9, 23)
"""The traits of a token with what stands before it, and with what stands after it."""

SHAPE, SYMBOL = 10, -1
"""Which trait is the token's own shape, and the shape of one that has no letter or digit."""

_OPENERS, _CLOSERS = "".join(BRACKETS), "".join(BRACKETS.values())
_QUOTES = "".join({*QUOTES, *"".join(QUOTES.values())})
_ALIKE = str.maketrans({**dict.fromkeys("–—−―‐‑", "-"), **dict.fromkeys(_QUOTES, '"'), "：": ":", "，": ",", "、": ","})
_UNPAIRED = str.maketrans("", "", f'{_OPENERS}{_CLOSERS}" ')
_PROSE = re.compile(r"\w.*\w")
_GAP_KINDS = tuple(
    map(re.compile, (r"^ $", ",", " -|- ", ":", r"[;|/•·=]", r"\.", r"[(\[（]", r"[)\]）]", '"', "^-?$"))
)
_AT_EDGE, _MARK_OPENS, _MARK_CLOSES, _BREAK = (1 << len(_GAP_KINDS) + k for k in range(4))
_GAP_BITS = np.arange(len(_GAP_KINDS) + 4)
_YEAR, _NUMBER, _MONTH, _CAPITALS, _CAPITAL, _LOWER, _JOINING, _OTHER = (1 << k for k in range(8))
_BRACKETED, _MARKED = 1 << 8, 1 << 9
_TOKEN_BITS = np.arange(10)
_DIGITS = re.compile(r"\d+")
_MARK_BITS = {"link": 1, "italic": 2, "bold": 4, "small": 8, "code": 16, "struck": 32, "span": 64, "image": 128}
_LEAST_LIKELY = -9.0


class Described(NamedTuple):
    """Row × token. Short rows are padded."""

    counts: Ints
    traits: Ints
    signals: Floats
    signatures: Floats
    starts: Ints
    ends: Ints
    depths: Ints
    """How many brackets are open at the token."""
    floors: Ints
    """The fewest that are open in the gap before it. It has one more place, for the row's end."""


class _Gap(NamedTuple):
    whole: int
    separator: int
    openers: int
    closers: int
    bits: int
    rise: int
    dip: int
    divides: bool


def describe(rows: Sequence[Tokens]) -> Described:
    counts = np.array([len(row.spans) for row in rows])
    width = int(counts.max())
    gaps, words = np.zeros((len(rows), width + 1, 10), np.int64), np.zeros((len(rows), width + 2, 8), np.int64)
    tags = np.full((len(rows), width + 1, 3), _LEAST_LIKELY, np.float32)
    signatures = np.zeros((len(rows), width, rows[0].signatures.shape[1]), np.float32)
    for k, row in enumerate(rows):
        count = len(row.spans)
        gaps[k, : count + 1], words[k, 1 : count + 1] = _read(row)
        tags[k, :count], signatures[k, :count] = row.tags, row.signatures
    before, own, after = words[:, :-2], words[:, 1:-1], words[:, 2:]
    left, right = gaps[:, :-1], gaps[:, 1:]
    traits = [left[..., :7], before[..., :2], own[..., :5], right[..., :6], right[..., 7:8], after[..., :2]]
    tags = np.concatenate([np.exp(tags), np.maximum(tags, _LEAST_LIKELY) / -_LEAST_LIKELY], axis=2)
    bits = [(left[..., 8], _GAP_BITS), (right[..., 8], _GAP_BITS), (own[..., 5], _TOKEN_BITS)]
    signals = [tags[:, :-1], tags[:, 1:], *(values[..., None] >> places & 1 for values, places in bits)]
    return Described(
        counts,
        np.concatenate(traits, axis=2),
        np.concatenate(signals, axis=2, dtype=np.float32),
        signatures,
        starts=own[..., 6],
        ends=own[..., 7],
        depths=own[..., 3],
        floors=gaps[..., 9],
    )


def _read(tokens: Tokens) -> tuple[list[tuple[int, ...]], list[tuple[int, ...]]]:
    text, spans = tokens.row.text, tokens.spans
    starts, ends = [*(start for start, _ in spans), len(text)], [0, *(end for _, end in spans)]
    opening, closing, covering, breaks = _marks(tokens, starts[:-1], ends[1:])
    found = [_gap(text[end:start]) for end, start in zip(ends, starts, strict=True)]
    gaps: list[tuple[int, ...]] = []
    words: list[tuple[int, ...]] = []
    depth, passed, left = 0, 0, sum(gap.divides for gap in found[1:-1])
    for k, gap in enumerate(found):
        at_edge = k in (0, len(spans))
        floor, depth = max(depth + gap.dip, 0), max(depth + gap.rise, 0)
        passed += gap.divides and not at_edge
        bits = gap.bits | _AT_EDGE * at_edge | _MARK_OPENS * (opening[k] > 0) | _MARK_CLOSES * (closing[k] > 0)
        edges = (gap.whole + at_edge, 1 if at_edge else gap.separator + breaks[k], gap.openers, gap.closers)
        ordinals = passed, left - passed + (gap.divides and not at_edge)
        gaps.append((*edges, opening[k], closing[k], *ordinals, bits | _BREAK * breaks[k], floor))
        if k < len(spans):
            word, shape, kind = _word(text[starts[k] : ends[k + 1]])
            flags = kind | _BRACKETED * (depth > 0) | _MARKED * (covering[k] > 0)
            words.append((word, shape, covering[k], depth, kind & (_YEAR | _NUMBER) > 0, flags, *spans[k]))
    return gaps, words


def _marks(tokens: Tokens, starts: list[int], ends: list[int]) -> list[list[int]]:
    """For each gap, the marks that open in it, that close in it, that cover the token after it, and that break it."""
    opening, closing, covering, breaks = found = [[0] * (len(starts) + 1) for _ in range(4)]
    for kind, start, end, _ in tokens.row.marks:
        first, after = bisect_right(ends, start), bisect_left(starts, end)
        if kind == "break":
            breaks[first] = 1
        elif first < after and start < end and (bit := _MARK_BITS.get(kind)):
            opening[first] |= bit
            closing[after] |= bit
            for k in range(first, after):
                covering[k] |= bit
    return found


@lru_cache(maxsize=4096)
def _gap(text: str) -> _Gap:
    plain = _PROSE.sub("", text).replace("  ", " ").translate(_ALIKE)
    separator = plain.translate(_UNPAIRED)
    spaced = f" {separator}" if separator and " " in plain else separator
    openers = "".join(sign for sign in plain if sign in _OPENERS) + '"' * plain.endswith('"')
    closers = "".join(sign for sign in plain if sign in _CLOSERS) + '"' * plain.startswith('"')
    bits = sum(1 << k for k, kind in enumerate(_GAP_KINDS) if kind.search(plain))
    depth = dip = 0
    for sign in plain:
        depth += (sign in _OPENERS) - (sign in _CLOSERS)
        dip = min(dip, depth)
    hashes = (hash(part) >> 2 for part in (plain, spaced, openers, closers))
    return _Gap(*hashes, bits, depth, dip, len(plain) > 1 and plain != ". ")  # type: ignore[call-arg,arg-type]


@lru_cache(maxsize=8192)
def _word(text: str) -> tuple[int, int, int]:
    lower = text.lower()
    if text[0].isdecimal():
        shape = _DIGITS.sub(lambda digits: "Y" if len(digits[0]) == 4 else "9", lower).translate(_ALIKE)
        return hash(lower), hash(shape), _YEAR if shape.startswith("Y") else _NUMBER
    if lower in JOINING_WORDS and text.islower():
        kind = _JOINING
    elif len(text) > 2 and lower in MONTHS:
        kind = _MONTH
    else:
        kind = (
            _CAPITALS if text.isupper() else _CAPITAL if text[0].isupper() else _LOWER if text[0].islower() else _OTHER
        )
    return hash(lower), kind if any(map(str.isalnum, text)) else SYMBOL, kind
