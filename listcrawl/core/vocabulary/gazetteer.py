"""The classes that a word or a phrase belongs to: `given` name, `country`, `instrument`, and some 300 more."""

from bisect import bisect_left
from functools import cache, lru_cache
from zlib import crc32

import numpy as np

from listcrawl.core.models import load_arrays
from listcrawl.core.text.stems import stem

_BUCKET_SHIFT = 19


def classes_of(key: str) -> tuple[str, ...]:
    """The classes of a stem or a phrase key."""
    hashes, starts, groups, classes = _load()
    wanted = crc32(key.encode("utf-8", "replace"))
    bucket = wanted >> _BUCKET_SHIFT
    position = bisect_left(hashes, wanted, starts[bucket], starts[bucket + 1])
    return classes[groups[position]] if position < len(hashes) and hashes[position] == wanted else ()


@lru_cache(maxsize=50_000)
def look_up(word: str) -> tuple[str, tuple[str, ...]]:
    """A word's stem and classes."""
    key = stem(word)
    return key, classes_of(key)


@cache
def meanings_in(classes: tuple[str, ...]) -> tuple[str, ...]:
    """The keys of the names that a word of these classes stands for, or whose subject it is."""
    return tuple(name.removeprefix("means ") for name in classes if name.startswith("means "))


@cache
def _load() -> tuple[memoryview, list[int], memoryview, list[tuple[str, ...]]]:
    """Sorted hashes, where each bucket of them starts, each one's group of classes, and the groups.

    Searching them in place keeps the start short.
    """
    stored = load_arrays("gazetteer.npz")
    classes = [tuple(line.split(",")) for line in stored["classes"].tobytes().decode().split("\n")]
    hashes = stored["hashes"].astype("=u4")
    starts = hashes.searchsorted(np.arange(0, 2**32 + 1, 2**_BUCKET_SHIFT)).tolist()
    return hashes.data, starts, stored["groups"].astype("=u2").data, classes
