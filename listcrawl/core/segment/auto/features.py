"""Describes each token of a few neighbouring rows: its word, the gap before it, its markup, its place in its row, and
how often the other rows show the same."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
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
_MOST_ROWS = 16
# By a window's number of rows, and the number of them that have a key.
_SHARES = np.array(
    [
        [
            0 if having < 2 else 8 if having >= rows else -(-(having - 1) * 7 // (rows - 1))
            for having in range(_MOST_ROWS + 1)
        ]
        for rows in range(_MOST_ROWS + 1)
    ]
)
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


Part = tuple[Sequence[Row], Sequence[list[Span]]]
"""At most 16 neighbouring rows, and the tokens of each."""


def describe(rows: Sequence[Row], tokens: Sequence[list[Span]]) -> Window:
    """The window over at most 16 rows."""
    return describe_all([(rows, tokens)])[0]


def describe_all(parts: Sequence[Part]) -> list[Window]:
    """The window over each part. They are worked out end to end, as a NumPy call costs more than its arithmetic."""
    rows, tokens = (list(chain.from_iterable(each)) for each in zip(*parts, strict=True))
    words, gaps = _words_and_gaps(rows, tokens)
    markup = _markup(rows, tokens)
    place = _places([[len(spans) + 1 for spans in part[1]] for part in parts])
    first, last, index = place.first, place.last, np.arange(len(place.row))
    position, left = index - first, last - index

    running = gaps[7:].cumsum(axis=1)
    depth, quotes, strong, signs = running - (running - gaps[7:])[:, first]
    # A run is the words from one sign to the next.
    (run_starts,), run = gaps[10].nonzero(), running[3] - 1
    behind, ahead = run_starts[run], np.minimum(run_starts.take(run + 1, mode="clip"), place.end - 1)
    lower = words[6].cumsum() - words[6]

    kind = gaps[6] * 256 + (markup[1] & 7) * 8 + (markup[2] & 7) + markup[3] * 64
    nth, later = _occurrences(kind * len(index) + first)
    keys = _keys(words[0], words[1], kind, nth, position, left)
    counts = [
        *(position, left, words[5], np.minimum(np.maximum(depth, 0), 2) * 2 + quotes % 2, nth, later),
        *(signs - 1, signs[last] - signs, np.minimum(strong, 4) * 5 + np.minimum(strong[last] - strong, 4)),
        *(index - behind, ahead - index, lower[ahead] - lower[index], *markup, place.rows, place.length),
        *_agreement(keys, place),
    ]
    around = [gaps[4, behind], gaps[5, ahead]]
    features = np.concatenate(
        [words[:4], gaps[:4], around, np.minimum(np.concatenate(counts).reshape(len(counts), -1), _LIMITS) + _OFFSETS]
    )
    progress = (position / (last - first)).astype(np.float32)
    edges = pairwise(accumulate((sum(map(len, spans)) + len(spans) for _, spans in parts), initial=0))
    return [Window(features[:, a:b], words[4, a:b], place.row[a:b], keys[:4, a:b], progress[a:b]) for a, b in edges]


class _Places(NamedTuple):
    """For each token: its window, that window's number of rows and its end; then its row there, the row's first and
    last token, and its length against the window's usual."""

    window: Ints
    rows: Ints
    end: Ints
    row: Ints
    first: Ints
    last: Ints
    length: Ints


def _places(windows: list[list[int]]) -> _Places:
    """From the lengths of each window's rows."""
    of_rows, first = [], 0
    for window, lengths in enumerate(windows):
        end, short = first + sum(lengths), sorted(lengths)[len(lengths) // 2] - 6
        for row, length in enumerate(lengths):
            of_rows.append((window, len(lengths), end, row, first, first + length - 1, max(length - short, 0)))
            first += length
    return _Places(*np.array(of_rows).T.repeat(list(chain.from_iterable(windows)), axis=1))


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


def _agreement(keys: Ints, place: _Places) -> Ints:
    """For each key and token, the share of the other rows that have that key: 0 for none, up to 8 for all."""
    slots = keys % _KEY_SPACE + _KEY_SPACE * (np.arange(len(keys))[:, None] + len(keys) * place.window)
    seen = np.zeros(_KEY_SPACE * len(keys) * (place.window[-1] + 1), np.uint16)
    np.bitwise_or.at(seen, slots.ravel(), (1 << place.row).astype(np.uint16)[None].repeat(len(keys), axis=0).ravel())
    agreement: Ints = _SHARES.take(np.bitwise_count(seen.take(slots)) + place.rows * _SHARES.shape[1])
    return agreement
