"""Describes each token of a few neighbouring rows: its word, the gap before it, its markup, its place in its row, and
how often the other rows show the same."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from listcrawl.core.model import CandidateList, Row, Span
from listcrawl.core.models.vectors import Floats, Ints
from listcrawl.core.segment.auto.lexical import GAP_FIELDS, WORD_FIELDS, describe_gap, describe_word, feature
from listcrawl.core.text.tokens import PLACEHOLDERS

_MARK_BITS = {"link": 1, "italic": 2, "bold": 4, "small": 8, "code": 16, "span": 32, "struck": 32}
_BREAK, _IMAGE = 1, 2
_WORDS = re.compile(r"[^\W\d_]+")
_KEY_SPACE = 2039
# The largest value of each count that `describe` lists. Each count has a range of 64 features to itself.
_LIMITS = np.array([30, 30, 63, 5, 5, 4, 8, 8, 24, 10, 10, 5, 63, 63, 63, 3, 9, 12, *[8] * 9])[:, None]
_OFFSETS = 64 * np.arange(1, len(_LIMITS) + 1)[:, None]


class Window(NamedTuple):
    """The network's input for some rows of one list. Each row ends with an extra token for its last gap."""

    features: Ints
    """Feature × token."""
    words: Ints
    """Each token's row in the word vectors."""
    rows: Ints
    """The row that each token is in."""
    keys: Ints
    """Key × token. Tokens of different rows with equal keys are likely to play the same part."""
    progress: Floats
    """How far into its row each token is, from 0 to 1."""


def describe(rows: Sequence[Row], tokens: Sequence[list[Span]]) -> Window:
    """The window over at most 16 rows."""
    words, gaps = _words_and_gaps(rows, tokens)
    markup = _markup(rows, tokens)
    sizes = [len(spans) + 1 for spans in tokens]
    lengths = np.array(sizes)
    row_of = np.arange(len(rows)).repeat(lengths)
    index = np.arange(len(row_of))
    last = (lengths.cumsum() - 1)[row_of]
    first = last + 1 - lengths[row_of]
    position, left = index - first, last - index

    running = gaps[7:].cumsum(axis=1)
    depth, quotes, strong, signs = running - (running - gaps[7:])[:, first]
    # A run is the words from one sign to the next.
    (run_starts,), run = gaps[10].nonzero(), running[3] - 1
    behind, ahead = run_starts[run], run_starts[np.minimum(run + 1, len(run_starts) - 1)]
    lower = words[6].cumsum() - words[6]

    kind = gaps[6] * 256 + (markup[1] & 7) * 8 + (markup[2] & 7) + markup[3] * 64
    nth, later = _occurrences(kind * 16 + row_of)
    keys = _keys(words[0], words[1], kind, nth, position, left)
    counts = [
        *(position, left, words[5], np.minimum(np.maximum(depth, 0), 2) * 2 + quotes % 2, nth, later),
        *(signs - 1, signs[last] - signs, np.minimum(strong, 4) * 5 + np.minimum(strong[last] - strong, 4)),
        *(index - behind, ahead - index, lower[ahead] - lower[index], *markup),
        *(row_of * 0 + len(rows), np.maximum(lengths - (sorted(sizes)[len(rows) // 2] - 6), 0)[row_of]),
        *_agreement(keys, row_of, len(rows)),
    ]
    around = [gaps[4, behind], gaps[5, ahead]]
    features = np.concatenate(
        [words[:4], gaps[:4], around, np.minimum(np.concatenate(counts).reshape(len(counts), -1), _LIMITS) + _OFFSETS]
    )
    return Window(features, words[4], row_of, keys[:4], (position / (last - first)).astype(np.float32))


def context_features(candidate: CandidateList) -> list[int]:
    """What surrounds the list: its heading, the end of its lead-in, and the elements that it is in."""
    heading = candidate.header or (candidate.section[-1] if candidate.section else "")
    return [
        feature("size", str(len(candidate.rows).bit_length())),
        feature("nested", str(candidate.parent is not None)),
        feature("lead-in", (candidate.lead_in or " ")[-1]),
        *(feature("heading", word) for word in _WORDS.findall(heading.lower())[:4]),
        *(feature("ancestor", word) for word in dict.fromkeys(candidate.ancestry[:12])),
    ]


def _words_and_gaps(rows: Sequence[Row], tokens: Sequence[list[Span]]) -> tuple[Ints, Ints]:
    """Field × token. A lone dash is a token, and also a part of the gap before the next word."""
    described = []
    for row, spans in zip(rows, tokens, strict=True):
        text, after = _without_images(row), 0
        for start, end in spans:
            described.append(describe_word(text[start:end]))
            described.append(describe_gap(text[after:start]) if after else describe_gap(text[:start], "^"))
            if text[start] not in PLACEHOLDERS:
                after = end
        described += describe_word(""), describe_gap(text[after:], "$")
    fields = np.frombuffer(b"".join(described), np.int64).reshape(-1, WORD_FIELDS + GAP_FIELDS).T
    return fields[:WORD_FIELDS], fields[WORD_FIELDS:]


def _without_images(row: Row) -> str:
    """An image's text is no token, and must not hide the signs of the gap that it is in."""
    text = row.text
    for kind, start, end, _ in row.marks:
        if kind == "image" and start < end:
            text = text[:start] + " " * (end - start) + text[end:]
    return text


def _markup(rows: Sequence[Row], tokens: Sequence[list[Span]]) -> Ints:
    """Four bit sets for each token: the marks over it, those that open before it, those that close before it, and
    whether a break or an image precedes it."""
    inside, opens, closes, edges = sets = [bytearray(sum(map(len, tokens)) + len(tokens)) for _ in range(4)]
    offset = 0
    for row, spans in zip(rows, tokens, strict=True):
        starts, ends = zip(*spans, strict=True) if row.marks else ((), ())
        for kind, start, end, _ in row.marks:
            first, after = offset + bisect_right(ends, start), offset + bisect_left(starts, end)
            if kind not in _MARK_BITS:
                edges[first] |= _BREAK if kind == "break" else _IMAGE
            elif first < after:
                bit = _MARK_BITS[kind]
                opens[first] |= bit
                closes[after] |= bit
                for k in range(first, after):
                    inside[k] |= bit
        offset += len(spans) + 1
    return np.frombuffer(b"".join(sets), np.uint8).reshape(4, -1).astype(np.int64)


def _occurrences(keys: Ints) -> tuple[Ints, Ints]:
    """How many equal keys come before each key, and how many after it."""
    order = keys.argsort(kind="stable")
    ordered, rank = keys[order], order.argsort()
    return rank - ordered.searchsorted(keys), ordered.searchsorted(keys, "right") - rank - 1


def _keys(word: Ints, shape: Ints, gap: Ints, nth: Ints, position: Ints, left: Ints) -> Ints:
    before = np.arange(-1, len(word) - 1)
    gap_and_shape, shape_before = gap * 31 + shape, shape[before]
    return np.array(
        [
            *(gap, gap * 31 + nth, gap_and_shape * 37 + shape_before, word, gap_and_shape, gap * 43 + shape_before),
            *(word * 47 + word[before], shape * 53 + position, shape * 59 + left),
        ]
    )


def _agreement(keys: Ints, row_of: Ints, row_count: int) -> Ints:
    """For each key and token, the share of the other rows that have that key: 0 for none, up to 8 for all."""
    slots = keys % _KEY_SPACE + _KEY_SPACE * np.arange(len(keys))[:, None]
    seen = np.zeros(_KEY_SPACE * len(keys), np.int32)
    np.bitwise_or.at(seen, slots.ravel(), (1 << row_of.astype(np.int32))[None].repeat(len(keys), axis=0).ravel())
    others = row_count - 1
    shares = [0, 0, *(8 if k == others else -(-k * 7 // others) for k in range(1, row_count))]
    agreement: Ints = np.array(shares, np.int64).take(np.bitwise_count(seen[slots]))
    return agreement
