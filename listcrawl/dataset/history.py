"""Which tables are current, and the moving of the others from `tables` to `history`.

A page's current record is the one with its highest `sequence`. Only a batch whose `tables` part holds another number
of tables than its current records count is rewritten, so the work is in proportion to what has changed.
"""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from listcrawl.dataset.folder import Folder
from listcrawl.dataset.parts import Batch, OpenPart, Part, rows_of, where
from listcrawl.dataset.schema import PAGES, TABLES

_READING = ["page_id", "revision", "run_id"]


class Standing(NamedTuple):
    """Whether each of a batch's page records is current, and how many tables those that are count."""

    is_current: NDArray[np.bool_]
    tables: int


class Settled(NamedTuple):
    """Batches with only current tables in `tables`, and the standing of each."""

    batches: list[Batch]
    standings: list[Standing]


def _standings(batches: Sequence[Batch]) -> list[Standing]:
    pages, ends = read_pages(batches, ["page_id", "sequence", "table_count"])
    if not len(pages):
        return [Standing(np.zeros(0, np.bool_), 0) for _ in batches]
    page = np.from_dlpack(pages["page_id"].combine_chunks().dictionary_encode().indices).astype(np.intp)
    sequence, tables = (np.from_dlpack(pages[name].combine_chunks()) for name in ("sequence", "table_count"))
    # Datasets that were merged by copying their parts have equal numbers. The later batch then counts.
    rank = sequence.astype(np.int64) * len(page) + np.arange(len(page))
    highest = np.zeros(len(page), np.int64)
    np.maximum.at(highest, page, rank)
    is_current = (rank == highest[page]) & (sequence > 0)
    pairs = zip(np.split(is_current, ends[:-1]), np.split(tables, ends[:-1]), strict=True)
    return [Standing(mask, int(counts[mask].sum())) for mask, counts in pairs]


def read_pages(batches: Sequence[Batch], columns: list[str]) -> tuple[pa.Table, list[int]]:
    """Some columns of all page records, and where each batch's end."""
    folder = min((batch.pages.folder for batch in batches), key=lambda folder: folder.is_local, default=None)
    parts = folder.map(lambda batch: list(batch.pages.read(columns)), batches) if folder else []
    schema = pa.schema([PAGES.field(name) for name in columns])
    pages = pa.Table.from_batches([some for part in parts for some in part], schema)
    return pages, np.cumsum([sum(map(len, part)) for part in parts], dtype=np.int64).tolist()


def current_pages(batch: Batch, standing: Standing) -> Iterator[pa.RecordBatch]:
    start = 0
    for records in batch.pages.read():
        yield where(records, standing.is_current[start : start + len(records)].tolist())
        start += len(records)


def settle(batches: Sequence[Batch], into: Folder) -> Settled:
    """Rewritten parts go `into` the dataset, or a reader's folder."""
    standings = _standings(batches)
    settled = [
        batch if batch.tables.footer.records == standing.tables else _settle(batch, standing, into)
        for batch, standing in zip(batches, standings, strict=True)
    ]
    return Settled(settled, standings)


def rewrite(batch: Batch, into: Folder, tables: OpenPart, history: OpenPart | None) -> Batch:
    """Store the batch's next generation. It counts from the moment that its `tables` part exists."""
    name, generation = batch.name, batch.tables.place[1] + 1
    new_history = Part.of(into, "history", name, generation).put(history) if history else None
    new_tables = Part.of(into, "tables", name, generation).put(tables)
    for old in (batch.tables, batch.history):
        if old and old.folder is into:
            old.remove()
    return Batch(batch.pages, new_tables, new_history)


def _settle(batch: Batch, standing: Standing, into: Folder) -> Batch:
    readings = (reading for records in batch.pages.read(_READING) for reading in rows_of(records, *_READING))
    current = set(compress(readings, standing.is_current))
    tables, history = OpenPart(TABLES), OpenPart(TABLES)
    for records in batch.history.read() if batch.history else ():
        history.add(records)
    for records in batch.tables.read():
        stays = [reading in current for reading in rows_of(records, *_READING)]
        tables.add(where(records, stays))
        history.add(where(records, [not stay for stay in stays]))
    return batch if tables.records == batch.tables.footer.records else rewrite(batch, into, tables, history)
