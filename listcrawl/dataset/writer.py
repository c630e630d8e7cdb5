"""The one way into a dataset: lock, recover, upgrade, and commit batches."""

from collections.abc import Iterator
from contextlib import suppress

from listcrawl.core.errors import ListcrawlError
from listcrawl.dataset.folder import NOTES
from listcrawl.dataset.format1 import is_format1, upgrade
from listcrawl.dataset.history import Settled, settle
from listcrawl.dataset.parts import Batch, OpenPart, Part
from listcrawl.dataset.recovery import find_orphans, remove_orphans
from listcrawl.dataset.schema import PAGES, TABLES
from listcrawl.dataset.storage import Storage


class Writer:
    """Holds the dataset's lock until `close`.

    Once it is made, the dataset is in this release's format and settled. `found` is the dataset at that moment.
    """

    def __init__(self, storage: Storage, run_id: str) -> None:
        self.storage = storage
        self.warnings: list[str] = []
        self.batches: list[Batch] = []
        self.has_upgraded = False
        self._run_id = run_id
        self._commits = 0
        self._refuse_early()
        try:
            storage.folder.acquire()
            self._recover()
            self.found = self.settle()
        except BaseException:
            self.close()
            raise

    @property
    def next_batch(self) -> str:
        return f"{self._run_id}-{self._commits:06d}"

    def commit(self, tables: OpenPart, pages: OpenPart, history: OpenPart | None = None) -> None:
        """Store a batch, its `pages` part last. If this raises, the batch is dropped and the dataset is whole."""
        contents = {"history": history, "tables": tables, "pages": pages}
        parts = {kind: Part.of(self.storage.folder, kind, self.next_batch) for kind in contents if contents[kind]}
        self._commits += 1
        try:
            for kind, content in contents.items():
                if content:
                    parts[kind].put(content)
        except ListcrawlError:
            self._take_back(parts)
            raise
        self.batches.append(Batch(parts["pages"], parts["tables"], parts.get("history")))

    def settle(self) -> Settled:
        """Move the tables that committed records have replaced to `history`."""
        settled = settle(self.batches, self.storage.folder)
        self.batches = list(settled.batches)
        return settled

    def notes(self) -> Iterator[bytes]:
        return map(self.storage.folder.read, note_names(self.storage))

    def put_notes(self, lines: list[bytes], replacing: bool = False) -> None:
        older = note_names(self.storage) if replacing else []
        self.storage.folder.put(f"{NOTES}/{self.next_batch}.jsonl", b"".join(lines))
        self._commits += 1
        for name in older:
            self.storage.folder.remove(name)

    def close(self) -> None:
        self.storage.folder.release()

    def _refuse_early(self) -> None:
        """A folder that has no lock file is looked over first, so that refusing it does not leave one."""
        if self.storage.folder.lacks_lock_file():
            find_orphans(self.storage, self.storage.batches())

    def _recover(self) -> None:
        storage = self.storage
        self.batches = storage.batches()
        orphans, foreign = find_orphans(storage, self.batches)
        storage.folder.tidy()
        if not self.batches:
            # A reader of `tables/*.parquet` needs a part to take the schema from.
            self.commit(OpenPart(TABLES), OpenPart(PAGES), OpenPart(TABLES))
        self.warnings = remove_orphans(storage, self.batches, orphans)
        self.warnings += [f"{part.name} was not written by listcrawl, and was left alone" for part in foreign]
        self.has_upgraded = is_format1(self.batches)
        self.batches = upgrade(storage, self.batches, storage.folder)

    def _take_back(self, parts: dict[str, Part]) -> None:
        # A request that failed may still arrive in an object store, so there the next writer decides.
        if self.storage.folder.is_local:
            with suppress(ListcrawlError):
                for part in reversed(parts.values()):
                    part.remove()


def note_names(storage: Storage) -> list[str]:
    return [f"{NOTES}/{name}" for name in storage.folder.names(NOTES) if name.endswith(".jsonl")]
