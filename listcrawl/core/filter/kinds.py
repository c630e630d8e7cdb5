"""A quick guess, from words, punctuation and surroundings, at whether a list holds records, a menu or citations.

It is a linear model. Where it is sure, the list is never segmented; elsewhere its odds are one input of the verdict.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from zlib import crc32

import numpy as np

from listcrawl.core.model import KINDS, CandidateList, Kind, Row
from listcrawl.core.models import load_arrays
from listcrawl.core.models.vectors import Floats, Ints

BUCKETS = 1 << 16
SAMPLED_ROWS = 5
OBVIOUS = 0.1

_WORD = re.compile(r"[^\W\d_]+")
_LOWER, _UPPER = "a-zß-ÿа-яё", "A-ZÀ-ÞА-ЯЁ"
_PIECE = re.compile(
    rf"([{_UPPER}]\.)|((?:1\d|20)\d\d\b)|(\d+)|([{_LOWER}]\w*(?: [{_LOWER}]\w*)*)|(\w+(?: [{_UPPER}]\w+)*)|( [-–—] )|\S"
)
_PIECE_NAMES = ("", "I", "Y", "9", "x", "X", "—")


def obvious_kind(candidate: CandidateList, weights: Floats | None = None) -> Kind | None:
    """The list's kind, if it is very unlikely to be records."""
    odds = guess_kind(candidate, weights)
    return KINDS[odds.argmax()] if odds[KINDS.index("record")] < np.log(OBVIOUS) else None


def guess_kind(candidate: CandidateList, weights: Floats | None = None) -> Floats:
    """The log probability of each of `model.KINDS`, by the released weights unless others are given."""
    buckets, values = kind_features(candidate)
    logits: Floats = values @ (_weights() if weights is None else weights).take(buckets, axis=0)
    logits -= np.logaddexp.reduce(logits)
    return logits


# The filter asks first, and the segmenter soon after.
@lru_cache(maxsize=256)
def kind_features(candidate: CandidateList) -> tuple[Ints, Floats]:
    """Hashed features and their values. Those of the rows count by the share of rows that have them."""
    rows = candidate.rows[:: max(len(candidate.rows) // SAMPLED_ROWS, 1)][:SAMPLED_ROWS]
    of_list = list(_list_features(candidate))
    features = of_list + [feature for row in rows for feature in _row_features(row)]
    values = np.full(len(features), 1 / len(rows), np.float32)
    values[: len(of_list)] = 0.5
    return np.fromiter(map(crc32, map(str.encode, features)), np.int64) % BUCKETS, values


def _list_features(candidate: CandidateList) -> Iterator[str]:
    yield from ("", f"rows {len(candidate.rows).bit_length()}", f"ordered {candidate.positions is not None}")
    yield f"around {bool(candidate.parent)} {bool(candidate.header)} {(candidate.lead_in or ' ').endswith(':')}"
    yield from (f"in {word}" for word in set(candidate.ancestry))
    yield from (f"near {word}" for word in set(candidate.ancestry[:6]))
    for heading in candidate.section[-2:]:
        yield from (f"under {word[:7]}" for word in _WORD.findall(heading.lower())[:4])
    yield f"heading {candidate.section[-1].lower() if candidate.section else ''}"


def _row_features(row: Row) -> set[str]:
    text = row.text[:200]
    shape = "".join([_PIECE_NAMES[piece.lastindex or 0] or piece[0] for piece in _PIECE.finditer(text)][:24])
    shape = f"^{shape}$"
    words = _WORD.findall(text.lower())
    linked = sum(mark.end - mark.start for mark in row.marks if mark.kind == "link")
    length = len(row.text)
    return {
        *[f"s {shape[k : k + 3]}" for k in range(len(shape) - 2)],
        *[f"w {word[:6]}" for word in words[:8] + words[8:][-8:]],
        *[f"m {mark.kind} {mark.start == 0} {mark.end >= length - 1}" for mark in row.marks[:6]],
        *(f"shape {shape[:6]}", f"start {shape[:4]}", f"end {row.text[-1]}", f"first {words[0] if words else ''}"),
        *(f"length {(length * length).bit_length()}", f"linked {8 * linked // length}"),
    }


@cache
def _weights() -> Floats:
    return load_arrays("kinds.npz")["weights"].astype(np.float32)
