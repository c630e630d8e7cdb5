"""A corpus to publish: a folder that `datasets.load_dataset` opens, with splits, no table twice, and a card."""

from pathlib import Path

import pyarrow as pa

from listcrawl.core.hashing import digest
from listcrawl.dataset.parts import OpenPart, where
from listcrawl.dataset.reader import Dataset
from listcrawl.dataset.schema import PAIRS, TABLES
from listcrawl.export.chosen import Kept, Progress, read_chosen
from listcrawl.export.huggingface.card import FIELDS, write_card
from listcrawl.export.huggingface.census import Census
from listcrawl.export.huggingface.splits import SPLITS, split_of
from listcrawl.export.layout import Exported

# `datasets` has no type for a map.
SCHEMA = pa.schema([pa.field(name, PAIRS) if name == "extra" else TABLES.field(name) for name in FIELDS])
SHARD_BYTES = 32 * 1024 * 1024
_BY_ROW = ("lines", "rows", "offsets", "links", "positions")

# The copy that stays is that of the page which was stored first, so no later run takes it to another split.
_DROP_REPEATS = """
    CREATE TEMP TABLE copies AS
    SELECT table_id, page_id, list_index, since,
        if(kept IS NULL, content_hash, md5(to_json(list_transform(kept, lambda at_: lines[at_ + 1])))) AS text,
        md5(to_json(if(kept IS NULL, rows, list_transform(kept, lambda at_: rows[at_ + 1])))) AS cells
    FROM tables JOIN chosen USING (table_id)
    JOIN (SELECT page_id, min(run_id) AS since FROM stored_pages GROUP BY 1) USING (page_id);
    DELETE FROM chosen WHERE table_id IN (
        SELECT table_id FROM copies QUALIFY
            row_number() OVER (PARTITION BY text ORDER BY since, page_id, list_index, table_id) > 1
            OR row_number() OVER (PARTITION BY cells ORDER BY since, page_id, list_index, table_id) > 1
    )
"""


def write_corpus(
    dataset: Dataset, folder: Path, title: str, choice: list[str], exported: Exported, on_progress: Progress
) -> None:
    """Write the tables of `chosen`. `choice` says in words how they were chosen."""
    [(exported.repeats,)] = dataset.fetch(_DROP_REPEATS)
    census, shards = Census(), {split: _Shards(folder, split) for split in SPLITS}
    for stored, kept in read_chosen(dataset, list(FIELDS), on_progress):
        records = _published(stored, kept)
        splits = list(map(split_of, *(records[name].to_pylist() for name in ("page_id", "revision", "url"))))
        census.count(records, splits)
        for split, files in shards.items():
            files.add(where(records, [each == split for each in splits]))
    for files in shards.values():
        files.close()
    exported.tables, exported.rows, exported.splits = census.tables.total(), census.rows.total(), census.tables
    write_card(folder, title, choice, census, exported)


class _Shards:
    """A split's files. One with no table has none, since `datasets` refuses an empty split."""

    def __init__(self, folder: Path, split: str) -> None:
        self._folder, self._split = folder, split
        self._written = 0
        self._open = OpenPart(SCHEMA)

    def add(self, records: pa.RecordBatch) -> None:
        self._open.add(records)
        if self._open.size >= SHARD_BYTES:
            self.close()
            self._open = OpenPart(SCHEMA)

    def close(self) -> None:
        if self._open.records:
            (self._folder / f"{self._split}-{self._written:05d}.parquet").write_bytes(self._open.finish())
            self._written += 1


def _published(stored: pa.RecordBatch, kept: list[Kept]) -> pa.RecordBatch:
    records = pa.RecordBatch.from_arrays([stored[field.name].cast(field.type) for field in SCHEMA], schema=SCHEMA)
    if not any(kept):
        return records
    tables = records.to_pylist()
    for table, rows in zip(tables, kept, strict=True):
        table |= {name: [table[name][row] for row in rows] for name in _BY_ROW if rows and table[name] is not None}
        table["content_hash"] = digest(*table["lines"])
    return pa.RecordBatch.from_pylist(tables, SCHEMA)
