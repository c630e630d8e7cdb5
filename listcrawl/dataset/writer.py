"""The one way into a dataset: lock, recover, and commit batches of two parts."""

from collections.abc import Iterator
from contextlib import suppress

import pyarrow as pa

from listcrawl.core.errors import ListcrawlError
from listcrawl.dataset.known import KnownPages
from listcrawl.dataset.parts import ROW_GROUP_BYTES, OpenPart
from listcrawl.dataset.recovery import find_orphans, remove_orphans
from listcrawl.dataset.schema import PAGES, TABLES
from listcrawl.dataset.storage import Storage


class Writer:
    """Holds the dataset's lock until `close`. What is added becomes part of the dataset at `commit`, or never."""

    def __init__(self, storage: Storage, run_id: str, row_group_bytes: int = ROW_GROUP_BYTES) -> None:
        self.storage = storage
        self.warnings: list[str] = []
        self._run_id = run_id
        self._row_group_bytes = row_group_bytes
        self._commits = 0
        self._begin_batch()
        self._refuse_early()
        try:
            storage.folder.acquire()
            self.batches = self._recover()
            self.known = KnownPages(self._stored_pages())
        except BaseException:
            self.close()
            raise

    @property
    def size(self) -> int:
        """About how many bytes the open batch will take."""
        return self._tables.size + self._pages.size

    @property
    def batch(self) -> str:
        """The name that the open batch's parts will have."""
        return f"{self._run_id}-{self._commits:06d}.parquet"

    def add(self, *, tables: bytes | pa.RecordBatch = b"", pages: bytes | pa.RecordBatch = b"") -> None:
        """Add records, as lines of JSON or as Arrow. A page and its tables must be added before the same commit."""
        self._tables.add(tables)
        self._pages.add(pages)

    def commit(self) -> None:
        """Store the open batch. If this raises, the batch is dropped and the dataset is whole."""
        name, tables, pages = self.batch, self._tables, self._pages
        self._commits += 1
        self._begin_batch()
        try:
            self.storage.folder.put(f"tables/{name}", tables.finish())
            self.storage.folder.put(f"pages/{name}", pages.finish())
        except ListcrawlError:
            self._take_back(name)
            raise

    def close(self) -> None:
        """Free the lock. What was not committed is dropped."""
        self.storage.folder.release()

    def _begin_batch(self) -> None:
        self._tables = OpenPart(TABLES, self._row_group_bytes)
        self._pages = OpenPart(PAGES, self._row_group_bytes)

    def _refuse_early(self) -> None:
        """A folder that has no lock file is looked over first, so that refusing it does not leave one."""
        if self.storage.folder.lacks_lock_file():
            find_orphans(self.storage, self.storage.batches())

    def _recover(self) -> list[str]:
        batches = self.storage.batches()
        orphans, foreign = find_orphans(self.storage, batches)
        self.storage.folder.tidy()
        if not batches:
            # A reader of `tables/*.parquet` needs a part to take the schema from.
            self.commit()
        self.warnings = remove_orphans(self.storage, orphans)
        self.warnings += [f"tables/{name} was not written by listcrawl, and was left alone" for name in foreign]
        return batches

    def _stored_pages(self) -> Iterator[tuple[str, str]]:
        for batch in self.batches:
            for records in self.storage.read("pages", batch, ["page_id", "revision"]):
                yield from pages_in(records)

    def _take_back(self, name: str) -> None:
        # A request that failed may still arrive in an object store, so there the next writer decides.
        if self.storage.folder.is_local:
            with suppress(ListcrawlError):
                self.storage.folder.remove(f"pages/{name}")
                self.storage.folder.remove(f"tables/{name}")


def pages_in(records: pa.RecordBatch) -> Iterator[tuple[str, str]]:
    """The `page_id` and `revision` of each record."""
    return zip(records["page_id"].to_pylist(), records["revision"].to_pylist(), strict=True)
