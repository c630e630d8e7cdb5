"""Ordinary wide tables for other tools, written as the dataset is read."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.dataset.connection import load
from listcrawl.dataset.destination import local_target, staged_file, staged_folder
from listcrawl.dataset.parts import Part, rows_of, where
from listcrawl.dataset.reader import Dataset
from listcrawl.dataset.records import Record
from listcrawl.export.layout import EXPORTED_NAME, Exported, write_file, write_folder
from listcrawl.export.reshaping import as_record, join_siblings
from listcrawl.export.wide import FIELDS, WideTable, widen
from listcrawl.query.answering import choose_tables
from listcrawl.query.filters import Filters
from listcrawl.query.parsing import Statement

FORMATS = ("parquet", "csv", "xlsx", "jsonl")
_ONE_FILE_FORMATS = ("xlsx", "jsonl")
_KEY = ["table_id", "run_id"]

Progress = Callable[[int, int], None]
"""Told how many of the chosen lists have been read, and how many there are."""


@dataclass(frozen=True, slots=True)
class Export:
    """What to export, and how. With no `format`, the output's ending gives it, or else it is CSV."""

    output: str
    format: str | None = None
    statement: Statement | None = None
    filters: Filters = Filters()  # noqa: RUF009
    join_siblings: bool = False
    records: bool = False
    overwrite: bool = False


def export(dataset: Dataset, request: Export, on_progress: Progress = lambda done, total: None) -> Exported:
    """Write the chosen tables. If this raises, the output is as it was before."""
    target, ending = local_target(request.output, dataset.storage), Path(request.output).suffix[1:].lower()
    file_format = request.format or (ending if ending in FORMATS else "csv")
    if ending in FORMATS and ending != file_format:
        raise UsageError(f"{request.output} ends in .{ending}, but the format is {file_format}")
    one_file = ending in _ONE_FILE_FORMATS and not target.is_dir()
    _check_is_free(target, request, one_file)
    exported = Exported()
    tables = exported.counting(_tables(dataset, request, on_progress))
    with staged_file(target) if one_file else staged_folder(target, EXPORTED_NAME.fullmatch) as staging:
        (write_file if one_file else write_folder)(tables, file_format, staging, exported)
        _check_is_free(target, request, one_file)
    return exported


def _check_is_free(target: Path, request: Export, one_file: bool) -> None:
    if target.is_file() and not one_file:
        raise ListcrawlError(f"{request.output} is a file, and this export is a folder with a file for each table")
    names = os.listdir(target) if target.is_dir() else []  # noqa: PTH208
    if not all(name.startswith(".") or EXPORTED_NAME.fullmatch(name) for name in names):
        raise ListcrawlError(f"{request.output} exists and holds other files than an export; choose a new folder")
    if not request.overwrite and (target.is_file() or any(map(EXPORTED_NAME.fullmatch, names))):
        raise ListcrawlError(f"{request.output} exists already; --overwrite replaces it")


def _tables(dataset: Dataset, request: Export, on_progress: Progress) -> Iterator[WideTable]:
    total = choose_tables(dataset, request.statement, request.filters)
    tables = (
        (as_record(record, kept) if request.records else None) or widen(record, kept)
        for record, kept in _chosen_records(dataset, total, on_progress)
    )
    return join_siblings(tables) if request.join_siblings else tables


def _chosen_records(dataset: Dataset, total: int, on_progress: Progress) -> Iterator[tuple[Record, list[int] | None]]:
    """Each chosen table once, part by part, so that a page's tables come together."""
    dataset.connection.execute(
        "CREATE TEMP TABLE unread AS SELECT table_id, run_id, kept FROM tables JOIN chosen USING (table_id)"
    )
    done = 0
    for part in dataset.parts:
        chosen = _take_chosen(dataset, part)
        for records in part.read([*FIELDS, "run_id"]) if chosen else ():
            for record in where(records, [key in chosen for key in rows_of(records, *_KEY)]).to_pylist():
                if (key := (record["table_id"], record["run_id"])) in chosen:
                    yield record, chosen.pop(key)
                    done += 1
            on_progress(done, total)


def _take_chosen(dataset: Dataset, part: Part) -> dict[tuple[str, ...], list[int] | None]:
    keys = [record for records in part.read(_KEY) for record in records.to_pylist()]
    load(dataset.connection, "in_part", dict.fromkeys(_KEY, "VARCHAR"), keys)
    taken = dataset.fetch("""
        DELETE FROM unread USING in_part WHERE unread.table_id = in_part.table_id AND unread.run_id = in_part.run_id
        RETURNING table_id, run_id, kept
    """)
    return {(table_id, run_id): kept for table_id, run_id, kept in taken}
