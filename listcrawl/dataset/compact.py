"""Copies of a dataset: with few large parts, with only the current tables, or with changed tables."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.hashing import digest
from listcrawl.dataset.history import Settled, Standing, current_pages
from listcrawl.dataset.known import Key, KeySet
from listcrawl.dataset.parts import Batch, OpenPart, Part, rows_of
from listcrawl.dataset.paths import without_local_paths
from listcrawl.dataset.records import Record, encode
from listcrawl.dataset.run import earlier_reports, outcome_of
from listcrawl.dataset.runlog import RunLog, Stored
from listcrawl.dataset.schema import PAGES, TABLES, from_json
from listcrawl.dataset.snapshot import again_if_replaced, snapshot
from listcrawl.dataset.storage import Storage
from listcrawl.dataset.writer import Writer, note_names

Rewrite = Callable[[list[Record]], list[Record]]
"""Takes the records of one page's tables, and returns one for each."""

# A run that replaces a page rewrites the page's part, so larger ones would make every later run dearer.
PART_BYTES = 4 * 1024 * 1024
_RECORD = ["page_id", "revision", "run_id", "sequence", "status", "list_count", "table_count"]


@again_if_replaced
def copy_dataset(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    command: str = "compact",
    arguments: Mapping[str, Any] | None = None,
    latest: bool = False,
    rewrite: Rewrite | None = None,
    part_bytes: int = PART_BYTES,
) -> RunLog:
    """Write the source's committed pages, tables and run reports as a new dataset. The source is only read.

    The same call finishes a copy that was cut short. Any other dataset at `output` is refused.
    """
    origin, target = Storage(source), Storage(output)
    if _resolved(origin) == _resolved(target):
        raise UsageError(f"{command} writes a new dataset, so the output must not be {origin.location} itself")
    with snapshot(origin) as settled:
        if not settled.batches:
            origin.existing_batches()
        # The hash tells two sources of one name apart, and gives away neither's path.
        named = {"dataset": origin.location, "dataset_hash": digest(_resolved(origin))}
        log = RunLog(command, {**named, "latest": latest, **(arguments or {})})
        writer = Writer(target, log.run_id)
        try:
            _check_unused(writer, log)
            _Copy(origin, writer, log, latest, rewrite).run(settled, part_bytes)
        finally:
            writer.close()
    return log


class _Copy:
    def __init__(self, origin: Storage, writer: Writer, log: RunLog, latest: bool, rewrite: Rewrite | None) -> None:
        self._origin, self._writer, self._log, self._latest, self._rewrite = origin, writer, log, latest, rewrite
        self._copied = KeySet(chain.from_iterable(map(_records_of, writer.batches)))
        self._begin_batch()

    def run(self, settled: Settled, part_bytes: int) -> None:
        target = self._writer.storage
        target.put_report(self._log.report())
        try:
            self._copy_all(settled, part_bytes)
        except BaseException as error:
            self._log.end(*outcome_of(error))
            target.folder.make_room()
            with suppress(ListcrawlError):
                target.put_report(self._log.report())
            raise
        self._log.end("finished")
        target.put_report(self._log.report())

    def _copy_all(self, settled: Settled, part_bytes: int) -> None:
        for batch, standing in zip(*settled, strict=True):
            # A batch is copied whole or not at all.
            if not (self._copied and any(record in self._copied for record in _records_of(batch))):
                self._copy(batch, standing)
            if self._tables.size + self._history.size + self._pages.size >= part_bytes:
                self._commit()
        self._commit()
        self._writer.settle()
        for name in note_names(self._origin):
            self._writer.storage.folder.put(name, self._origin.folder.read(name))
        for report in self._origin.reports():
            self._writer.storage.put_report(report)

    def _copy(self, batch: Batch, standing: Standing) -> None:
        self._copy_tables(batch.tables, self._tables)
        if batch.history and not self._latest:
            self._copy_tables(batch.history, self._history)
        for pages in current_pages(batch, standing) if self._latest else batch.pages.read():
            self._pages.add(pages)
            self._uncommitted.count_all(pages)

    def _copy_tables(self, part: Part, copy: OpenPart) -> None:
        for tables in _rewritten(part, self._rewrite) if self._rewrite else part.read():
            copy.add(tables)

    def _begin_batch(self) -> None:
        self._tables, self._pages, self._history = OpenPart(TABLES), OpenPart(PAGES), OpenPart(TABLES)
        self._uncommitted = Stored()

    def _commit(self) -> None:
        if self._pages.records:
            self._writer.commit(self._tables, self._pages, self._history if self._history.records else None)
            self._log.stored += self._uncommitted
            self._begin_batch()


def _records_of(batch: Batch) -> Iterator[Key]:
    return (record for records in batch.pages.read(_RECORD) for record in rows_of(records, *_RECORD))


def _rewritten(part: Part, rewrite: Rewrite) -> Iterator[pa.RecordBatch]:
    records = chain.from_iterable(tables.to_pylist() for tables in part.read())
    lines: list[bytes] = []
    for _, of_one_page in groupby(records, itemgetter("page_id", "revision", "run_id")):
        lines += map(encode, rewrite(list(of_one_page)))
        if len(lines) >= 256:
            yield from from_json(lines, TABLES).to_batches()
            lines = []
    if lines:
        yield from from_json(lines, TABLES).to_batches()


def _check_unused(writer: Writer, log: RunLog) -> None:
    def asked(report: dict[str, Any]) -> object:
        return report.get("command"), {**(report.get("arguments") or {}), "dataset": None}

    ours = asked(without_local_paths(log.report()))
    outcomes = [report.get("outcome") for report in earlier_reports(writer) if asked(report) == ours]
    if any(batch.pages.footer.records for batch in writer.batches) and (not outcomes or "finished" in outcomes):
        raise ListcrawlError(f"{writer.storage.location} holds a dataset already; {log.command} writes a new one")


def _resolved(storage: Storage) -> str:
    folder = storage.folder
    return str(Path(folder.root).resolve()) if folder.is_local else f"s3://{folder.root}"
