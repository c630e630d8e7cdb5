"""One run that adds pages to a dataset. `collect` and the Scrapy write pipeline both work through it."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from types import TracebackType
from typing import Any, Self

import pyarrow as pa

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.hashing import digest
from listcrawl.core.identity import FileMarks, FolderMarks
from listcrawl.core.model import Extraction
from listcrawl.core.options import Options
from listcrawl.dataset import MAX_LOST
from listcrawl.dataset.catalog import Catalog
from listcrawl.dataset.known import wiki_revision
from listcrawl.dataset.pending import Pending
from listcrawl.dataset.records import LOST, PageEntry
from listcrawl.dataset.runlog import Outcome, RunLog, Stored, close_killed_run
from listcrawl.dataset.runsummary import differences, summary
from listcrawl.dataset.storage import Storage
from listcrawl.dataset.writer import Writer, note_names

# A page is on disk within 30 seconds, even where the commit itself takes a few.
PART_SECONDS = 25.0
# Of records as JSON, which come to a quarter of that as Parquet. A run that replaces a page rewrites the page's part.
PART_BYTES = 4 * 1024 * 1024
_MOST_NOTES_HELD = 50_000
_MOST_NOTE_FILES = 8


class Run:
    """Locks and recovers the dataset when made, and commits by itself, on time and on size, until `close`.

    As a context manager it closes with the outcome that the exception, if any, stands for. Any thread may call it.
    `before_commit` is given each batch's name, in the thread that commits, to store what must not lag behind the batch.
    `read_with` is a fingerprint of what the pages are read with: one that was stored with another is read again.
    """

    def __init__(
        self,
        output: str | os.PathLike[str],
        command: str,
        arguments: Mapping[str, Any],
        options: Options,
        *,
        max_lost: float = MAX_LOST,
        read_with: str = "",
        before_commit: Callable[[str], None] | None = None,
        part_seconds: float = PART_SECONDS,
        part_bytes: int = PART_BYTES,
    ) -> None:
        if not 0 <= max_lost <= 1:
            raise UsageError(f"max_lost must be a share between 0 and 1, not {max_lost}")
        self.log = RunLog(command, {**arguments, "max_lost": max_lost}, options)
        self.id = self.log.run_id
        self.storage = Storage(output)
        self._max_lost, self._part_seconds, self._part_bytes = max_lost, part_seconds, part_bytes
        self._before_commit = before_commit
        self._committed = Stored()
        self._skipped_unread = 0
        self._write_error: Exception | None = None
        self._mutex = threading.RLock()
        self._closing = threading.Event()
        self._writer = Writer(self.storage, self.id)
        self._pending = Pending()
        self._has_replaced = False
        read_with += options.recipe.fingerprint if options.recipe else ""
        self._begin(options, digest(read_with) if read_with else "")

    def has(self, page_id: str, revision: str | None) -> bool:
        """Whether the dataset, or this run, has that revision whole: as the page's current one, or as a wiki's."""
        with self._mutex:
            if revision is None or wiki_revision(revision):
                return revision is not None and (page_id, revision) in self.known
            return self._catalog.has(page_id, revision)

    def follow_moves(self, folders: Iterable[tuple[FolderMarks, Iterable[FileMarks]]]) -> None:
        """Call it before any page is added, with each input folder and a sample of its files."""
        with self._mutex, _indexing():
            for folder, sample in folders:
                self._catalog.follow_move(folder, sample)

    def add(self, page: Extraction | PageEntry) -> bool:
        """Store a page with its tables, or count it as skipped. True if it was new. Raises once writing has failed."""
        entry = page if isinstance(page, PageEntry) else PageEntry.of(page, self.id)
        status = entry.page["status"]
        with self._mutex:
            self.check()
            if self._is_known(page, entry):
                self.skip()
                return False
            is_new = self._store(entry)
            if is_new or status in LOST:
                self._note_trouble(entry)
            if status in LOST and not is_new:
                self.log.unrecorded[status] += 1
            elif not is_new:
                self.skip()
            if (is_new and self._pending.size >= self._part_bytes) or len(self._catalog.notes) >= _MOST_NOTES_HELD:
                self.commit()
            return is_new

    def skip(self, *, read: bool = True) -> None:
        """Count a page that is stored already. One that was not even fetched does not dilute the share of lost ones."""
        with self._mutex:
            self.log.skipped += 1
            self._skipped_unread += not read

    def lose(self, page: str, cause: str) -> None:
        """Count a page that could not be fetched. It gets no record, so the next run tries it again."""
        with self._mutex:
            self.log.unrecorded["unfetched"] += 1
            self.log.note_error(page, "unfetched", cause)

    def warn(self, message: str) -> None:
        """Add a line to the report and to the summary."""
        with self._mutex:
            self.log.warnings.append(message)

    def check(self) -> None:
        """Raise the error that stopped the writing, if any. A timed commit has no caller to raise it to."""
        if self._write_error:
            raise self._write_error
        if self.log.outcome != "running":
            raise RuntimeError("the run is closed")

    def commit(self) -> None:
        """Close the open part now, if it has a page, and bring the report up to date."""
        with self._mutex:
            self.check()
            try:
                self._commit_batch()
                self.storage.put_report(self.log.report())
            except Exception as error:
                self._write_error = error
                raise

    def close(self, outcome: Outcome = "finished", failure: str | None = None) -> Outcome:
        """Commit, move what was replaced to `history`, write the report and free the lock. It does not raise.

        The outcome becomes `failed` if writing failed or too many pages were lost, and `log.failure` says why.
        """
        self._closing.set()
        with self._mutex:
            if self.log.outcome == "running":
                try:
                    self._end(outcome, failure)
                finally:
                    self._writer.close()
                    self._catalog.close()
            return self.log.outcome

    def summary(self) -> str:
        """A few lines for the user, safe for a terminal. They leave out `log.failure`, which is the caller's to say."""
        return summary(self.log, self.storage.location, self._differences)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close(*outcome_of(error))

    def _begin(self, options: Options, read_with: str) -> None:
        try:
            self.log.has_upgraded = self._writer.has_upgraded
            self.log.warnings += self._writer.warnings
            self._differences = differences(earlier_reports(self._writer), options)
            self.storage.put_report(self.log.report())
            self._open_catalog(read_with)
        except BaseException:
            self._writer.close()
            raise
        threading.Thread(target=self._commit_on_time, name="listcrawl-commit", daemon=True).start()

    def _open_catalog(self, read_with: str) -> None:
        with _indexing():
            self._catalog = Catalog(self._writer.found, self._writer.notes(), read_with)
        self.known = self._catalog.known
        if len(note_names(self.storage)) > _MOST_NOTE_FILES:
            self._writer.put_notes(self._catalog.all_notes(), replacing=True)

    def _is_known(self, page: Extraction | PageEntry, entry: PageEntry) -> bool:
        """A page that a worker found `known` comes as its identity alone, and must not pass for an empty one."""
        if entry.page["status"] in LOST:
            return (entry.page["key"], entry.revision) in self.known
        return isinstance(page, Extraction) and page.status == "ok" and not page.list_count and page.page in self.known

    def _store(self, entry: PageEntry) -> bool:
        try:
            with _indexing():
                fate, record = self._catalog.enter(entry)
            if fate in ("unchanged", "known"):
                return False
            self._pending.add(record, entry.tables_of(record["page_id"]))
        except BaseException as error:
            # The open batch may now hold a page without its tables, so it must never be committed.
            self._write_error = ListcrawlError(f"cannot write {self.storage.location}: {error!r}")
            raise
        self._has_replaced |= record["sequence"] > 1
        self.log.stored.count(record)
        return True

    def _note_trouble(self, entry: PageEntry) -> None:
        record = entry.page
        name = record["url"] or record["doc_id"] or record["source"]
        if record["status"] not in ("ok", "not_html"):
            self.log.note_error(name, record["status"], entry.detail or "")
        for misfit in entry.misfits:
            self.log.note_misfit(name, misfit)

    def _commit_batch(self) -> None:
        if self.log.stored.pages > self._committed.pages:
            if self._before_commit:
                with self.storage.folder.failures("write"):
                    self._before_commit(self._writer.next_batch)
            pending, self._pending = self._pending, Pending()
            self._writer.commit(*pending.parts())
            # Arrow's allocator would keep a batch's memory for each thread that has ever committed one.
            pa.default_memory_pool().release_unused()
            self._committed = deepcopy(self.log.stored)
        if notes := self._catalog.notes:
            self._catalog.notes = []
            self._writer.put_notes(notes)

    def _commit_on_time(self) -> None:
        with suppress(Exception):  # `check` raises it in the caller's thread.
            while not self._closing.wait(self._part_seconds):
                self.commit()

    def _end(self, outcome: Outcome, failure: str | None) -> None:
        self.storage.folder.make_room()
        error = self._write_error
        try:
            if not error:
                self._commit_batch()
        except ListcrawlError as commit_error:
            error = commit_error
        try:
            if self._has_replaced:
                self._writer.settle()
        except ListcrawlError as settle_error:
            error = error or settle_error
        self.log.stored = self._committed
        cause = str(error) if error else self._too_many_lost() if outcome == "finished" else None
        self.log.end("failed" if cause else outcome, cause or failure)
        try:
            self.storage.put_report(self.log.report())
        except ListcrawlError as report_error:
            self.log.end("failed", self.log.failure or str(report_error))

    def _too_many_lost(self) -> str | None:
        log = self.log
        tried = log.pages_seen - self._skipped_unread
        if not tried or log.lost / tried <= self._max_lost:
            return None
        return f"lost {log.lost:,} of {tried:,} pages, more than the {self._max_lost * 100:g}% allowed"


@contextmanager
def _indexing() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise ListcrawlError(f"cannot keep the index of pages in the temporary folder: {error}") from error


def earlier_reports(writer: Writer) -> Iterator[dict[str, Any]]:
    """The reports of earlier runs. One that still says `running` was killed, as we hold the lock, and is mended."""
    for report in writer.storage.reports():
        running = report.get("outcome") == "running"
        yield close_killed_run(writer.storage, report, writer.batches) if running else report


def outcome_of(error: BaseException | None) -> tuple[Outcome, str | None]:
    """How a run ended, and why, given what it raised."""
    if error is None:
        return "finished", None
    if isinstance(error, KeyboardInterrupt | SystemExit):
        return "interrupted", None
    return "failed", str(error) if isinstance(error, ListcrawlError | OSError) else repr(error)
