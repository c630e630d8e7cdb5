"""The pages that a dataset holds, at eight bytes each."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable
from hashlib import blake2b

_MERGE_AT = 50_000


class KnownPages:
    """A set of (page_id, revision), kept as sorted 64-bit hashes.

    Among ten million pages, the chance that any two share a hash is three in a million.
    """

    def __init__(self, pages: Iterable[tuple[str, str]] = ()) -> None:
        self._sorted = _sort(array("Q", (_key(*page) for page in pages)))
        self._recent: set[int] = set()

    def __contains__(self, page: tuple[str, str]) -> bool:
        key = _key(*page)
        if key in self._recent:
            return True
        keys = self._sorted
        at = bisect_left(keys, key)
        return at < len(keys) and keys[at] == key

    def __len__(self) -> int:
        return len(self._sorted) + len(self._recent)

    def add(self, page: tuple[str, str]) -> None:
        self._recent.add(_key(*page))
        if len(self._recent) >= _MERGE_AT:
            self._merge()

    def __getstate__(self) -> tuple[bytes]:
        self._merge()
        return (self._sorted.tobytes(),)

    def __setstate__(self, state: tuple[bytes]) -> None:
        self._sorted, self._recent = memoryview(state[0]).cast("Q"), set()

    def _merge(self) -> None:
        if self._recent:
            keys = array("Q")
            keys.frombytes(self._sorted.cast("B"))
            keys.extend(sorted(self._recent))
            self._sorted = _sort(keys, nearly_sorted=True)
            self._recent = set()


def _key(page_id: str, revision: str) -> int:
    text = f"{page_id}\x1f{revision}".encode("utf-8", "replace")
    return int.from_bytes(blake2b(text, digest_size=8).digest())


def _sort(keys: "array[int]", nearly_sorted: bool = False) -> memoryview:
    if keys:
        import numpy as np

        np.frombuffer(keys, np.uint64).sort(kind="stable" if nearly_sorted else None)
    return memoryview(keys)
