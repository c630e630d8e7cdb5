"""Datasets of format 1, which kept every revision in `tables`, and absolute paths in `source`."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from listcrawl.core.identity import key_id, title_id
from listcrawl.core.licenses import spdx
from listcrawl.dataset.folder import Folder
from listcrawl.dataset.history import read_pages, rewrite
from listcrawl.dataset.known import wiki_revision
from listcrawl.dataset.parts import Batch, OpenPart, Part, rows_of
from listcrawl.dataset.paths import from_named_input, input_names
from listcrawl.dataset.records import LOST, former_alias
from listcrawl.dataset.schema import PAGES, TABLES
from listcrawl.dataset.storage import Storage

# The order in which the readers of format 1 put a page's records, which so keeps its current one.
_SEQUENCES = f"""
    SELECT row_number() OVER (PARTITION BY page_id ORDER BY
        status NOT IN {LOST},
        CASE WHEN regexp_full_match(revision, '[0-9]{{1,18}}') THEN CAST(revision AS BIGINT) END NULLS FIRST,
        fetched_at NULLS FIRST, run_id, revision, place
    )::INTEGER AS sequence FROM pages ORDER BY place
"""


def is_format1(batches: Sequence[Batch]) -> bool:
    return any(batch.pages.footer.version == 1 for batch in batches)


def upgrade(storage: Storage, batches: list[Batch], into: Folder) -> list[Batch]:
    """The batches in format 2, yet to be settled. Their parts go `into` the dataset, or a reader's own folder.

    A batch's `pages` part is replaced last, and nothing that decides the result changes on the way. So an upgrade that
    is killed at any point leaves a dataset that reads the same, and the next one finishes it.
    """
    if not is_format1(batches):
        return batches
    reports = list(storage.reports())
    if into is storage.folder:
        for report in reports:
            storage.put_report(report)
    upgrading = _Upgrade({report["run_id"]: input_names(report) for report in reports}, into)
    return list(map(upgrading.batch, batches, _sequences(batches)))


class _Upgrade:
    def __init__(self, inputs: dict[str, set[str]], into: Folder) -> None:
        self._inputs, self._into = inputs, into
        self._spdx = cache(spdx)

    def batch(self, batch: Batch, sequences: Any) -> Batch:
        if batch.tables.footer.version == 1:
            tables = OpenPart(TABLES)
            for records in batch.tables.read():
                tables.add(self._tables(records))
            # The empty first batch gives `history` its schema too.
            batch = rewrite(batch, self._into, tables, None if batch.pages.footer.records else OpenPart(TABLES))
        if batch.pages.footer.version == 1:
            pages, longest = OpenPart(PAGES), _longest_tables(batch.tables)
            for records in batch.pages.read():
                pages.add(self._pages(records, sequences[pages.records :][: len(records)], longest))
            batch = batch._replace(pages=Part(self._into, "pages", batch.pages.file_name).put(pages))
        return batch

    def _tables(self, records: pa.RecordBatch) -> pa.RecordBatch:
        licenses = [text and self._spdx(text) for text in records["license"].to_pylist()]
        new: dict[str, Any] = {
            "form": ["list"] * len(records),
            "context_columns": [0] * len(records),
            "license": licenses,
        }
        new |= {"columns": _with_units(records["columns"]), "links": _without_files(records["links"])}
        return _with(records, TABLES, source=self._sources(records), **new)

    def _pages(self, records: pa.RecordBatch, sequences: Any, longest: dict[tuple[str, ...], str]) -> pa.RecordBatch:
        sources = self._sources(records)
        pages = zip(rows_of(records, "page_id", "revision", "url", "source"), sources, strict=True)
        aliases = [_alias(page, source, longest.get(page[:2])) for page, source in pages]
        new = {"sequence": sequences, "read_with": [""] * len(records), "key": records["page_id"], "alias": aliases}
        return _with(records, PAGES, source=sources, **new)

    def _sources(self, records: pa.RecordBatch) -> list[str]:
        sources = rows_of(records, "source", "run_id")
        return [from_named_input(source, self._inputs.get(run_id, ())) for source, run_id in sources]


def _alias(page: tuple[str, ...], source: str, table: str | None) -> str | None:
    page_id, revision, url, path = page
    if url and wiki_revision(revision):
        return title_id(url)
    return former_alias(source, table) if table and page_id == key_id(path) else None


def _longest_tables(tables: Part) -> dict[tuple[str, ...], str]:
    """For each page and revision, the `content_hash` of the table with the most rows."""
    found = [
        pair
        for records in tables.read(["page_id", "revision", "content_hash", "lines"])
        for pair in zip(
            records["lines"].value_lengths().to_pylist(),
            rows_of(records, "page_id", "revision", "content_hash"),
            strict=True,
        )
    ]
    return {(page_id, revision): content_hash for _, (page_id, revision, content_hash) in sorted(found)}


def _sequences(batches: Sequence[Batch]) -> list[Any]:
    from listcrawl.dataset.connection import connect

    pages, ends = read_pages(batches, ["page_id", "revision", "fetched_at", "run_id", "status"])
    with connect() as connection:
        connection.register("pages", pages.append_column("place", pa.array(np.arange(len(pages)))))
        return np.split(connection.execute(_SEQUENCES).fetchnumpy()["sequence"], ends[:-1])


def _with(records: pa.RecordBatch, schema: pa.Schema, **changed: Any) -> pa.RecordBatch:
    """The records in the schema. A field that is neither theirs nor given is null."""
    columns = {**dict(zip(records.schema.names, records.columns, strict=True)), **changed}
    return pa.RecordBatch.from_pydict({name: columns.get(name, [None] * len(records)) for name in schema.names}, schema)


def _with_units(columns: pa.ListArray) -> pa.ListArray:
    fields = [*columns.values.flatten(), pa.nulls(len(columns.values), pa.string())]
    header = pa.StructArray.from_arrays(fields, fields=list(TABLES.field("columns").type.value_type))
    return pa.ListArray.from_arrays(columns.offsets, header)


def _without_files(links: pa.ListArray) -> pa.ListArray:
    import pyarrow.compute as pc

    targets = links.values.values
    targets = pc.if_else(pc.match_substring_regex(targets, r"(?i)^(?:file:|[a-z]:[\\/])"), None, targets)
    return pa.ListArray.from_arrays(links.offsets, pa.ListArray.from_arrays(links.values.offsets, targets))
