"""The pages that a run need not read, at eight bytes each, so that every worker can have them."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from hashlib import blake2b

from listcrawl.core.hashing import digest
from listcrawl.core.model import PageInfo

Key = tuple[object, ...]

_MERGE_AT = 50_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class KeySet:
    """Keys as sorted 64-bit hashes. Among ten million, the chance that any two share one is three in a million."""

    def __init__(self, keys: Iterable[Key] = ()) -> None:
        self._sorted = _sort(array("Q", map(_hash, keys)))
        self._recent: set[int] = set()

    def __contains__(self, key: Key) -> bool:
        number, numbers = _hash(key), self._sorted
        at = bisect_left(numbers, number)
        return number in self._recent or (at < len(numbers) and numbers[at] == number)

    def __len__(self) -> int:
        return len(self._sorted) + len(self._recent)

    def add(self, key: Key) -> None:
        self._recent.add(_hash(key))
        if len(self._recent) >= _MERGE_AT:
            self._merge()

    def __getstate__(self) -> tuple[bytes]:
        self._merge()
        return (self._sorted.tobytes(),)

    def __setstate__(self, state: tuple[bytes]) -> None:
        self._sorted, self._recent = memoryview(state[0]).cast("Q"), set()

    def _merge(self) -> None:
        if self._recent:
            numbers = array("Q")
            numbers.frombytes(self._sorted.cast("B"))
            numbers.extend(sorted(self._recent))
            self._sorted = _sort(numbers, nearly_sorted=True)
            self._recent = set()


class KnownPages:
    """Ask with a parsed page's `PageInfo`, or before fetching or parsing with an article's id and revision.

    A page is known if this very capture of it is stored whole, and was read with what this run reads with. Any other
    goes to `Run.add`, which may still find nothing new in it.
    """

    def __init__(self, keys: Iterable[Key] = (), read_with: str = "") -> None:
        self.keys = KeySet(keys)
        self.read_with = read_with

    def __contains__(self, page: PageInfo | tuple[str, str]) -> bool:
        if isinstance(page, tuple):
            return (*page, self.read_with) in self.keys
        reading = self.read_with + extra_hash(page)
        keys = capture_keys(page.page_id, page.alias, page.revision, reading, microseconds(page.fetched_at))
        return next(keys) in self.keys

    def __len__(self) -> int:
        return len(self.keys)


def capture_keys(key: str, alias: str | None, revision: str, read_with: str, time: int | None) -> Iterator[Key]:
    """A wiki's revision is the same whenever it was fetched, and whether it is asked for by id or by title."""
    if wiki_revision(revision):
        return ((name, revision, read_with) for name in dict.fromkeys((key, alias)) if name)
    return iter([(key, alias, revision, read_with, time)])


def wiki_revision(revision: str) -> int | None:
    """The number of a wiki's revision. Any other is a hash, which is longer."""
    return int(revision) if len(revision) <= 18 and revision.isascii() and revision.isdigit() else None


def extra_hash(page: PageInfo) -> str:
    """What the user's own fields add to `read_with`, so that new ones replace the stored."""
    return f"+{digest(*(text for pair in sorted(page.extra) for text in pair))}" if page.extra else ""


def microseconds(moment: datetime | None) -> int | None:
    if moment is None:
        return None
    return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // timedelta(microseconds=1)


def _hash(key: Key) -> int:
    return int.from_bytes(blake2b("\x1f".join(map(str, key)).encode("utf-8", "replace"), digest_size=8).digest())


def _sort(numbers: "array[int]", nearly_sorted: bool = False) -> memoryview:
    if numbers:
        import numpy as np

        np.frombuffer(numbers, np.uint64).sort(kind="stable" if nearly_sorted else None)
    return memoryview(numbers)
