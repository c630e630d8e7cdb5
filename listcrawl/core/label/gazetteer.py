"""The classes that a word or a phrase belongs to: `given` name, `country`, `instrument`, and some 300 more."""

from bisect import bisect_left
from functools import cache
from zlib import crc32

import numpy as np

from listcrawl.core.label.names import DATA

GAZETTEER_FILE = DATA / "gazetteer.npz"


def feature_hash(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def classes_of(key: str) -> tuple[str, ...]:
    """The classes of a stem or a phrase key."""
    hashes, groups, classes = _load()
    wanted = feature_hash(key)
    position = bisect_left(hashes, wanted)
    return classes[groups[position]] if position < len(hashes) and hashes[position] == wanted else ()


@cache
def _load() -> tuple[memoryview, memoryview, list[tuple[str, ...]]]:
    """Sorted hashes, each with the number of its group of classes. Searching them in place keeps the start short."""
    with np.load(GAZETTEER_FILE) as stored:
        classes = [tuple(line.split(",")) for line in stored["classes"].tobytes().decode().split("\n")]
        return stored["hashes"].astype("=u4").data, stored["groups"].astype("=u2").data, classes
