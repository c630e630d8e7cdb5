"""One run that adds pages to a dataset. `collect` and the Scrapy write pipeline both work through it."""

import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from types import TracebackType
from typing import Any, Self

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.model import Extraction
from listcrawl.core.options import Options
from listcrawl.dataset import MAX_LOST
from listcrawl.dataset.records import LOST, PageEntry, encode
from listcrawl.dataset.runlog import Outcome, RunLog, Stored, close_killed_run
from listcrawl.dataset.runsummary import differences, summary
from listcrawl.dataset.storage import Storage
from listcrawl.dataset.writer import Writer

# A page is on disk within 30 seconds, even where the commit itself takes a few.
PART_SECONDS = 25.0
# The open part is in memory, in a buffer that would double at 8 MB.
PART_BYTES = 7 * 1024 * 1024


class Run:
    """Locks and recovers the dataset when made, and commits by itself, on time and on size, until `close`.

    As a context manager it closes with the outcome that the exception, if any, stands for. Any thread may call it.
    `before_commit` is given each batch's name, in the thread that commits, to store what must not lag behind the batch.
    """

    def __init__(
        self,
        output: str | os.PathLike[str],
        command: str,
        arguments: Mapping[str, Any],
        options: Options,
        *,
        max_lost: float = MAX_LOST,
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
        self.known = self._writer.known
        self._begin(options)

    def has(self, page_id: str, revision: str | None) -> bool:
        """Whether the dataset, or this run, has the page at that revision."""
        with self._mutex:
            return revision is not None and (page_id, revision) in self.known

    def add(self, page: Extraction | PageEntry) -> bool:
        """Store a page with its tables, or count it as skipped. True if it was new. Raises once writing has failed."""
        entry = page if isinstance(page, PageEntry) else PageEntry.of(page, self.id)
        record = entry.page
        with self._mutex:
            self.check()
            if self.has(record["page_id"], entry.revision):
                self.skip()
                return False
            self._note_trouble(entry)
            if record["status"] in LOST and self.has(record["page_id"], record["revision"]):
                self.log.unrecorded[record["status"]] += 1
                return False
            self._store(entry)
            if self._writer.size >= self._part_bytes:
                self.commit()
            return True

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
        """Commit, write the report and free the lock. It does not raise, and a second call changes nothing.

        The outcome becomes `failed` if writing failed or too many pages were lost, and `log.failure` says why.
        """
        self._closing.set()
        with self._mutex:
            if self.log.outcome == "running":
                try:
                    self._end(outcome, failure)
                finally:
                    self._writer.close()
            return self.log.outcome

    def summary(self) -> str:
        """A few lines for the user, safe for a terminal. They leave out `log.failure`, which is the caller's to say."""
        return summary(self.log, self.storage.location, self._differences)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close(*outcome_of(error))

    def _begin(self, options: Options) -> None:
        try:
            self.log.warnings += self._writer.warnings
            self._differences = differences(earlier_reports(self._writer), options)
            self.storage.put_report(self.log.report())
        except BaseException:
            self._writer.close()
            raise
        threading.Thread(target=self._commit_on_time, name="listcrawl-commit", daemon=True).start()

    def _store(self, entry: PageEntry) -> None:
        record = entry.page
        try:
            self._writer.add(tables=entry.tables, pages=encode(record))
        except BaseException as error:
            # The open batch may now hold tables without their page, so it must never be committed.
            self._write_error = ListcrawlError(f"cannot write {self.storage.location}: {error!r}")
            raise
        self.known.add((record["page_id"], record["revision"]))
        self.log.stored.count(record)

    def _note_trouble(self, entry: PageEntry) -> None:
        record = entry.page
        if record["status"] not in ("ok", "not_html"):
            self.log.note_error(
                record["url"] or record["doc_id"] or record["source"], record["status"], entry.detail or ""
            )

    def _commit_batch(self) -> None:
        if self.log.stored.pages > self._committed.pages:
            if self._before_commit:
                with self.storage.folder.failures("write"):
                    self._before_commit(self._writer.batch.removesuffix(".parquet"))
            self._writer.commit()
            self._committed = deepcopy(self.log.stored)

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
