"""A dataset as readers see it: the parts committed when it was opened, and each page's latest tables."""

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
from listcrawl.dataset.latest import newest_records
from listcrawl.dataset.records import Record
from listcrawl.dataset.schema import PAGES, TABLES
from listcrawl.dataset.storage import Kind, Storage

Location = str | os.PathLike[str]

HOW_TO_FILL = "`listcrawl crawl` and `listcrawl collect` add tables, and `listcrawl demo` makes a sample dataset"
_KINDS: tuple[Kind, ...] = ("tables", "pages")
_SHORTEST_ID = 4
_NOT_FOR_DUCKDB = re.compile(r"[*?\[\\]")
"""DuckDB takes a path with one of these for a pattern."""


class Dataset:
    """Has the views `tables` and `pages`, and `stored_tables` and `stored_pages` with earlier revisions too."""

    def __init__(self, storage: Storage, connection: Connection, all_revisions: bool) -> None:
        self.storage = storage
        self.location = storage.location
        self.connection = connection
        self.batches = storage.batches()
        if not self.batches:
            _check_is_dataset(storage)
        for kind in _KINDS:
            self._attach(kind)
        self._find_superseded()
        self._hides_some = not all_revisions and bool(self.count("superseded"))
        for kind in _KINDS:
            connection.execute(f"CREATE TEMP VIEW {kind} AS {self.shown(kind)}")

    def shown(self, kind: str) -> str:
        """The SQL behind the view `tables` or `pages`."""
        return f"FROM stored_{kind}" + (" ANTI JOIN superseded USING (page_id, revision)" if self._hides_some else "")

    def fetch(self, sql: str) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql).fetchall()

    def count(self, rows: str) -> int:
        """The number of rows in a `FROM` clause, which may go on with `WHERE`."""
        return int(self.fetch(f"SELECT count(*) FROM {rows}")[0][0])

    def records(self, select: str) -> Iterator[Record]:
        """What a `SELECT` finds, with times as text."""
        found = self.connection.execute(f"SELECT to_json(found) FROM ({select}) AS found").fetchall()
        return (json.loads(record) for (record,) in found)

    def table(self, table_id: str) -> Record:
        """The table of any revision with this id, or with the only id that starts so."""
        start = table_id.strip().lower()
        found = self.fetch(f"SELECT table_id FROM stored_tables WHERE starts_with(table_id, {literal(start)}) LIMIT 3")
        if not found or len(start) < _SHORTEST_ID:
            raise ListcrawlError(
                f"{self.location} has no table with the id {table_id!r}; "
                f'`listcrawl query {self.location} "select table_id, page_title, section"` lists the ids'
            )
        if len(found) > 1:
            raise ListcrawlError(f"several ids start with {start}, such as {found[0][0]} and {found[1][0]}")
        record = next(self.records(f"FROM stored_tables WHERE table_id = {literal(found[0][0])}"))
        return record | {"fetched_at": record["fetched_at"] and datetime.fromisoformat(record["fetched_at"])}

    def is_latest(self, record: Record) -> bool:
        page_id, revision = literal(record["page_id"]), literal(record["revision"])
        return not self.count(f"superseded WHERE page_id = {page_id} AND revision = {revision}")

    def has_tables(self) -> bool:
        return bool(self.fetch("SELECT 1 FROM tables LIMIT 1"))

    def explain_emptiness(self) -> str:
        """Why there are no tables, and what to do about it."""
        if self.count("stored_tables"):
            return f"{self.location} has tables only in earlier revisions of its pages; --all-revisions shows them"
        if pages := self.count("pages"):
            return (
                f"{self.location} has no tables: no list was kept from its pages ({pages:,}). "
                "`listcrawl show` counts the reasons, and extracting with --keep-all keeps every list"
            )
        return f"{self.location} is empty, with no tables yet; {HOW_TO_FILL}"

    def forbid_files(self) -> None:
        """Take all access to files from DuckDB, for good. Leave to read a part would also be leave to overwrite it."""
        for kind in _KINDS:
            self._attach_through_arrow(kind)
        self.connection.execute("SET disabled_optimizers = 'build_side_probe_side'")
        self.connection.execute("SET enable_external_access = false; SET lock_configuration = true")

    def _attach(self, kind: Kind) -> None:
        paths = [self.storage.path(kind, batch) for batch in self.batches]
        if not paths or not self.storage.folder.is_local or any(map(_NOT_FOR_DUCKDB.search, paths)):
            self._attach_through_arrow(kind)
            return
        files = ", ".join(map(literal, paths))
        self.connection.execute(f"CREATE VIEW stored_{kind} AS FROM read_parquet([{files}], hive_partitioning = false)")

    def _attach_through_arrow(self, kind: Kind) -> None:
        """Arrow is slower to start, but reads any path, and S3, for which DuckDB would download an extension."""
        from pyarrow.dataset import dataset

        paths = [self.storage.path(kind, batch) for batch in self.batches]
        parts = dataset(paths, TABLES if kind == "tables" else PAGES, "parquet", self.storage.filesystem)
        self.connection.register(f"arrow_{kind}", parts)
        self.connection.execute(f"CREATE OR REPLACE VIEW stored_{kind} AS FROM arrow_{kind}")

    def _find_superseded(self) -> None:
        self.connection.execute(f"""
            CREATE TEMP TABLE superseded AS
            WITH revised AS MATERIALIZED (
                SELECT page_id, revision, status, fetched_at, run_id FROM stored_pages
                WHERE page_id IN (SELECT page_id FROM stored_pages GROUP BY 1 HAVING count(*) > 1)
            )
            SELECT page_id, revision FROM revised EXCEPT SELECT page_id, revision FROM ({newest_records("revised")})
        """)


@contextmanager
def open_dataset(location: Location, all_revisions: bool = False) -> Iterator[Dataset]:
    """Takes no lock and writes nothing there. Raises ListcrawlError if it is no dataset, damaged, or too new."""
    storage = Storage(location)
    with connect() as connection:
        try:
            yield Dataset(storage, connection, all_revisions)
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
