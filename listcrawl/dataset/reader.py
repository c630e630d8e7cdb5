"""A dataset as readers see it: the parts committed when it was opened, and each page's current tables."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

import duckdb

from listcrawl.core.errors import ListcrawlError
from listcrawl.dataset.connection import Connection, connect, literal
from listcrawl.dataset.parts import Batch, Part
from listcrawl.dataset.records import Record
from listcrawl.dataset.schema import PAGES, TABLES
from listcrawl.dataset.snapshot import snapshot
from listcrawl.dataset.storage import Storage

Location = str | os.PathLike[str]

HOW_TO_FILL = "`listcrawl crawl` and `listcrawl collect` add tables, and `listcrawl demo` makes a sample dataset"
_SHORTEST_ID = 4
_NOT_FOR_DUCKDB = re.compile(r"[*?\[\\]")
"""DuckDB takes a path with one of these for a pattern."""
_CURRENT_PAGES = """
    SELECT record.* FROM stored_pages AS record
    ANTI JOIN (FROM stored_pages WHERE sequence > 1) AS later
        ON record.page_id = later.page_id AND record.sequence < later.sequence
    WHERE record.sequence > 0
"""
# A revision that came back, or was read again, is in `history` under the same ids. Its last reading stands for it.
_EARLIER_TABLES = f"""
    FROM (FROM stored_history ANTI JOIN ({_CURRENT_PAGES}) USING (page_id, revision))
    QUALIFY run_id = max(run_id) OVER (PARTITION BY page_id, revision)
        AND row_number() OVER (PARTITION BY table_id, run_id ORDER BY len(lines) DESC) = 1
"""


class Dataset:
    """Has the views `tables` and `pages`, which hold earlier revisions too if `all_revisions` is set."""

    def __init__(self, storage: Storage, batches: list[Batch], connection: Connection, all_revisions: bool) -> None:
        self.storage = storage
        self.location = storage.location
        self.connection = connection
        self._all_revisions = all_revisions
        self._parts = {
            "tables": [batch.tables for batch in batches],
            "history": [batch.history for batch in batches if batch.history],
            "pages": [batch.pages for batch in batches],
        }
        self._attached: set[str] = set()
        for kind in ("tables", "pages", *(["history"] if all_revisions else [])):
            self._attach(kind)
        for kind in ("tables", "pages"):
            connection.execute(f"CREATE TEMP VIEW {kind} AS {self.shown(kind)}")

    @property
    def parts(self) -> list[Part]:
        """The parts behind the view `tables`. Those of `history` come last, and may hold an id again."""
        return self._parts["tables"] + (self._parts["history"] if self._all_revisions else [])

    def parts_with(self, keys: str) -> list[Part]:
        """Those of `parts` that may hold a `table_id` and `run_id` of the SQL table `keys`."""
        if not (files := _read_by_duckdb(self.parts)):
            return self.parts
        others = self.fetch(f"""
            SELECT filename FROM {files} LEFT JOIN {keys} AS keys USING (table_id, run_id)
            GROUP BY filename HAVING count(keys.table_id) = 0
        """)
        passed_over = {path for (path,) in others}
        return [part for part in self.parts if part.footer.records and part.path not in passed_over]

    def shown(self, kind: str) -> str:
        """The SQL behind the view `tables` or `pages`."""
        if not self._all_revisions:
            return "FROM stored_tables" if kind == "tables" else f"FROM ({_CURRENT_PAGES})"
        return f"FROM (FROM stored_tables UNION ALL {_EARLIER_TABLES})" if kind == "tables" else "FROM stored_pages"

    def count_earlier_tables(self) -> int:
        """The tables that `all_revisions` would add."""
        if self._all_revisions or not self._parts["history"]:
            return 0
        self._attach("history")
        return self.count(f"({_EARLIER_TABLES})")

    def fetch(self, sql: str) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql).fetchall()

    def count(self, rows: str) -> int:
        """The number of rows in a `FROM` clause, which may go on with `WHERE`."""
        return int(self.fetch(f"SELECT count(*) FROM {rows}")[0][0])

    def records(self, select: str) -> Iterator[Record]:
        """What a `SELECT` finds, with times as text."""
        found = self.connection.execute(f"SELECT to_json(found) FROM ({select}) AS found").fetchall()
        return (json.loads(record) for (record,) in found)

    def table(self, table_id: str) -> tuple[Record, bool]:
        """The table of any revision with this id, or with the only id that starts so, and whether it is current."""
        start = table_id.strip().lower()
        self._attach("history")
        both = "SELECT table_id FROM stored_tables UNION ALL SELECT table_id FROM stored_history"
        found = self.fetch(
            f"SELECT DISTINCT table_id FROM ({both}) WHERE starts_with(table_id, {literal(start)}) LIMIT 3"
        )
        if not found or len(start) < _SHORTEST_ID:
            raise ListcrawlError(
                f"{self.location} has no table with the id {table_id!r}; "
                f'`listcrawl query {self.location} "select table_id, page_title, section"` lists the ids'
            )
        if len(found) > 1:
            raise ListcrawlError(f"several ids start with {start}, such as {found[0][0]} and {found[1][0]}")
        wanted = f"WHERE table_id = {literal(found[0][0])} ORDER BY run_id DESC LIMIT 1"
        current = next(self.records(f"FROM stored_tables {wanted}"), None)
        record = current or next(self.records(f"FROM stored_history {wanted}"))
        fetched_at = record["fetched_at"] and datetime.fromisoformat(record["fetched_at"])
        return record | {"fetched_at": fetched_at}, current is not None

    def has_tables(self) -> bool:
        return bool(self.fetch("SELECT 1 FROM tables LIMIT 1"))

    def explain_emptiness(self) -> str:
        """Why there are no tables, and what to do about it."""
        if self.count_earlier_tables():
            return f"{self.location} has tables only in earlier revisions of its pages; --all-revisions shows them"
        if pages := self.count("pages"):
            return (
                f"{self.location} has no tables: no list was kept from its pages ({pages:,}). "
                "`listcrawl show` counts the reasons, and extracting with --keep-all keeps every list"
            )
        return f"{self.location} is empty, with no tables yet; {HOW_TO_FILL}"

    def forbid_files(self) -> None:
        """Take all access to files from DuckDB, for good. Leave to read a part would also be leave to overwrite it."""
        self._attached = set(self._parts)
        for kind in self._attached:
            self._attach_through_arrow(kind)
        self.connection.execute("SET disabled_optimizers = 'build_side_probe_side'")
        self.connection.execute("SET enable_external_access = false; SET lock_configuration = true")

    def _attach(self, kind: str) -> None:
        if kind in self._attached:
            return
        self._attached.add(kind)
        if files := _read_by_duckdb(self._parts[kind]):
            self.connection.execute(f"CREATE VIEW stored_{kind} AS FROM {files}")
        else:
            self._attach_through_arrow(kind)

    def _attach_through_arrow(self, kind: str) -> None:
        """Arrow is slower to start, but reads any path, and S3, for which DuckDB would download an extension."""
        from pyarrow.dataset import FileSystemDataset, ParquetFileFormat

        parquet = ParquetFileFormat()
        files = [parquet.make_fragment(part.path, part.folder.filesystem) for part in self._parts[kind]]
        self.connection.register(
            f"arrow_{kind}", FileSystemDataset(files, PAGES if kind == "pages" else TABLES, parquet)
        )
        self.connection.execute(f"CREATE OR REPLACE VIEW stored_{kind} AS FROM arrow_{kind}")


def _read_by_duckdb(parts: list[Part]) -> str | None:
    """The SQL that reads the parts; None if only Arrow can."""
    if not parts or any(not part.folder.is_local or _NOT_FOR_DUCKDB.search(part.path) for part in parts):
        return None
    return f"read_parquet([{', '.join(literal(part.path) for part in parts)}], hive_partitioning = false)"


@contextmanager
def open_dataset(location: Location, all_revisions: bool = False) -> Iterator[Dataset]:
    """Takes no lock and writes nothing there. Raises ListcrawlError if it is no dataset, damaged, or too new."""
    storage = Storage(location)
    with snapshot(storage) as (batches, _), connect() as connection:
        if not batches:
            _check_is_dataset(storage)
        try:
            yield Dataset(storage, batches, connection, all_revisions)
        except duckdb.Error as error:
            if isinstance(error, duckdb.BinderException | duckdb.ParserException | duckdb.CatalogException):
                raise
            raise ListcrawlError(f"cannot read {storage.location}: {str(error).partition(chr(10))[0]}") from error


def _check_is_dataset(storage: Storage) -> None:
    """A run that has stored nothing yet leaves an empty dataset. So does `mkdir`."""
    folder = storage.folder
    if any(map(folder.has_subfolder, ("runs", "tables", "pages"))):
        return
    if any(name.endswith(".parquet") for name in folder.names("")):
        raise ListcrawlError(f"{storage.location} is not a dataset; give the folder that holds tables/ and pages/")
    if not folder.has_subfolder("") or any(not name.startswith(".") for name in folder.names("")):
        raise ListcrawlError(f"there is no listcrawl dataset at {storage.location}; {HOW_TO_FILL}")
