"""Copies of a dataset: with few large parts, with only the latest revisions, or with changed tables."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.dataset.known import KnownPages
from listcrawl.dataset.latest import newest_records
from listcrawl.dataset.records import Record, encode
from listcrawl.dataset.run import earlier_reports, outcome_of
from listcrawl.dataset.runlog import RunLog, Stored
from listcrawl.dataset.schema import PAGES
from listcrawl.dataset.storage import Kind, Storage
from listcrawl.dataset.writer import Writer, pages_in

Rewrite = Callable[[list[Record]], list[Record]]
"""Takes the records of one page's tables, and returns one for each."""

PART_BYTES = 56 * 1024 * 1024
_ROW_GROUP_BYTES = 16 * 1024 * 1024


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
    batches = origin.existing_batches()
    chosen = _newest_pages(origin, batches) if latest else None
    log = RunLog(command, {"dataset": _resolved(origin), "latest": latest, **(arguments or {})})
    writer = Writer(target, log.run_id, _ROW_GROUP_BYTES)
    try:
        _check_unused(writer, log)
        _Copy(origin, writer, log, chosen, rewrite).run(batches, part_bytes)
    finally:
        writer.close()
    return log


class _Copy:
    def __init__(
        self, origin: Storage, writer: Writer, log: RunLog, chosen: KnownPages | None, rewrite: Rewrite | None
    ) -> None:
        self._origin, self._writer, self._log, self._chosen, self._rewrite = origin, writer, log, chosen, rewrite
        self._uncommitted = Stored()

    def run(self, batches: list[str], part_bytes: int) -> None:
        target = self._writer.storage
        target.put_report(self._log.report())
        try:
            self._copy_all(batches, part_bytes)
        except BaseException as error:
            self._log.end(*outcome_of(error))
            target.folder.make_room()
            with suppress(ListcrawlError):
                target.put_report(self._log.report())
            raise
        self._log.end("finished")
        target.put_report(self._log.report())

    def _copy_all(self, batches: list[str], part_bytes: int) -> None:
        for batch in batches:
            self._copy_tables(batch)
            for pages in self._wanted("pages", batch):
                self._writer.add(pages=pages)
                self._uncommitted.count_all(pages)
            if self._writer.size >= part_bytes:
                self._commit()
        self._commit()
        for report in self._origin.reports():
            self._writer.storage.put_report(report)

    def _copy_tables(self, batch: str) -> None:
        if self._rewrite is None:
            for tables in self._wanted("tables", batch):
                self._writer.add(tables=tables)
            return
        records = chain.from_iterable(tables.to_pylist() for tables in self._wanted("tables", batch))
        for _, of_one_page in groupby(records, itemgetter("page_id", "revision")):
            self._writer.add(tables=b"".join(map(encode, self._rewrite(list(of_one_page)))))

    def _wanted(self, kind: Kind, batch: str) -> Iterator[pa.RecordBatch]:
        chosen, copied = self._chosen, self._writer.known
        for records in self._origin.read(kind, batch):
            if chosen is None and not copied:
                yield records
            else:
                wanted = [(chosen is None or page in chosen) and page not in copied for page in pages_in(records)]
                yield records.filter(pa.array(wanted, pa.bool_()))

    def _commit(self) -> None:
        if self._uncommitted.pages:
            self._writer.commit()
            self._log.stored += self._uncommitted
            self._uncommitted = Stored()


def _newest_pages(origin: Storage, batches: list[str]) -> KnownPages:
    import duckdb

    columns = ["page_id", "revision", "fetched_at", "run_id", "status"]
    schema = pa.schema([PAGES.field(name) for name in columns])
    # Read beforehand, so that a damaged part is named by our own error and not by DuckDB's.
    pages = pa.Table.from_batches((part for batch in batches for part in origin.read("pages", batch, columns)), schema)
    with duckdb.connect() as connection:
        connection.register("pages", pages)
        found = connection.execute(f"SELECT page_id, revision FROM ({newest_records('pages')})")
        return KnownPages(chain.from_iterable(iter(lambda: found.fetchmany(10_000), [])))


def _check_unused(writer: Writer, log: RunLog) -> None:
    ours = log.report()
    outcomes = [
        report.get("outcome")
        for report in earlier_reports(writer)
        if all(report.get(name) == ours[name] for name in ("command", "arguments"))
    ]
    if writer.known and (not outcomes or "finished" in outcomes):
        raise ListcrawlError(f"{writer.storage.location} holds a dataset already; {log.command} writes a new one")


def _resolved(storage: Storage) -> str:
    folder = storage.folder
    return str(Path(folder.root).resolve()) if folder.is_local else f"s3://{folder.root}"
