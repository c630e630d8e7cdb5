"""Word knowledge in about a hundred languages: a small vector for each common word, found by the word's hash."""

from functools import cache, lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from listcrawl.core.models import load_arrays

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

DIMENSIONS = 48
SCALE = 4.0
"""A stored component is the true one, which has unit variance, times this."""
_SHORTEST_STEM = 3
_LONGEST_STEM = 14


def word_hash(word: str) -> int:
    return crc32(word.encode("utf-8", "replace"))


@lru_cache(maxsize=1 << 15)
def word_row(word: str) -> tuple[int, bool]:
    """The row of the word's vector, and whether it is the whole word's. A stem stands in for a rare word; 0 is none."""
    rows = _rows()
    for spelling in (word, word.capitalize(), word.lower()):
        if row := rows.get(word_hash(spelling)):
            return row, True
    if word[:1] >= "\u2e80":
        # In Chinese, Japanese and Korean the last character says most about a name.
        return rows.get(word_hash(word[-1]), 0), False
    stems = (word[:length] for length in range(min(len(word) - 1, _LONGEST_STEM), _SHORTEST_STEM - 1, -1))
    return next(filter(None, (rows.get(word_hash(stem)) for stem in stems)), 0), False


def vectors(rows: Ints) -> Floats:
    """The vectors of the given rows."""
    return _stored()["vectors"][rows].astype(np.float32) / np.float32(SCALE)


@cache
def _stored() -> dict[str, NDArray[np.generic]]:
    return load_arrays("words.npz")


@cache
def _rows() -> dict[int, int]:
    hashes = _stored()["hashes"].tolist()
    return dict(zip(hashes, range(1, len(hashes) + 1), strict=True))
