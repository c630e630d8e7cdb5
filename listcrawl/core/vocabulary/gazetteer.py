"""The classes that a word or a phrase belongs to: `given` name, `country`, `instrument`, and some 300 more."""

from bisect import bisect_left
from functools import cache
from zlib import crc32

import numpy as np

from listcrawl.core.vocabulary.names import MODELS

GAZETTEER_FILE = MODELS / "gazetteer.npz"
_BUCKET_SHIFT = 19


def feature_hash(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def classes_of(key: str) -> tuple[str, ...]:
    """The classes of a stem or a phrase key."""
    hashes, starts, groups, classes = _load()
    wanted = feature_hash(key)
    bucket = wanted >> _BUCKET_SHIFT
    position = bisect_left(hashes, wanted, starts[bucket], starts[bucket + 1])
    return classes[groups[position]] if position < len(hashes) and hashes[position] == wanted else ()


@cache
def _load() -> tuple[memoryview, list[int], memoryview, list[tuple[str, ...]]]:
    """Sorted hashes, where each bucket of them starts, each one's group of classes, and the groups.

    Searching them in place keeps the start short.
    """
    with np.load(GAZETTEER_FILE) as stored:
        classes = [tuple(line.split(",")) for line in stored["classes"].tobytes().decode().split("\n")]
        hashes = stored["hashes"].astype("=u4")
        starts = hashes.searchsorted(np.arange(0, 2**32 + 1, 2**_BUCKET_SHIFT)).tolist()
        return hashes.data, starts, stored["groups"].astype("=u2").data, classes
