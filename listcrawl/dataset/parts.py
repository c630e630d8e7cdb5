"""The dataset's Parquet files: one that is stored, one that is being built, and the batch that they belong to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from listcrawl.core.errors import ListcrawlError
from listcrawl.dataset.folder import Folder
from listcrawl.dataset.schema import FORMAT_KEY, FORMAT_VERSION

_ROW_GROUP_BYTES = 4 * 1024 * 1024
_FILE_NAME = re.compile(r"(.+?)(?:\.([1-9][0-9]{0,8}))?\.parquet", re.DOTALL)


class Footer(NamedTuple):
    """`version` is 0 for a file that is damaged, or that listcrawl did not write."""

    version: int
    records: int = 0


@dataclass(frozen=True)
class Part:
    """A stored file, such as `tables/BATCH.parquet`, or `tables/BATCH.2.parquet` once it has been rewritten twice."""

    folder: Folder
    kind: str
    file_name: str

    @classmethod
    def of(cls, folder: Folder, kind: str, batch: str, generation: int = 0) -> "Part":
        return cls(folder, kind, f"{batch}.{generation}.parquet" if generation else f"{batch}.parquet")

    @property
    def name(self) -> str:
        return f"{self.kind}/{self.file_name}"

    @property
    def path(self) -> str:
        """The part as its folder's `filesystem` knows it."""
        return self.folder.path(self.name)

    @cached_property
    def place(self) -> tuple[str, int]:
        """The part's batch and generation."""
        match = _FILE_NAME.fullmatch(self.file_name)
        assert match
        return match[1], int(match[2] or 0)

    @cached_property
    def footer(self) -> Footer:
        """Raises if a release with a newer format wrote the part."""
        with self.folder.open(self.name) as file:
            try:
                metadata = pq.read_metadata(file)
            except (pa.ArrowException, OSError):
                return Footer(0)
        version = (metadata.metadata or {}).get(FORMAT_KEY, b"0").decode(errors="replace")
        if not (version.isdecimal() and int(version) <= FORMAT_VERSION):
            raise ListcrawlError(
                f"{self.folder.location} has a newer format (version {version}) than this release "
                f"knows ({FORMAT_VERSION}); upgrade listcrawl"
            )
        return Footer(int(version), metadata.num_rows)

    def read(self, columns: list[str] | None = None) -> Iterator[pa.RecordBatch]:
        """The records, some at a time."""
        at_once = 8192 if self.kind == "pages" else 256
        with self.folder.open(self.name) as file:
            try:
                part = pq.ParquetFile(file, pre_buffer=not self.folder.is_local)
                yield from part.iter_batches(at_once, columns=columns, use_threads=False)
            except (pa.ArrowException, OSError) as error:
                cause = " ".join(str(error).split())
                raise ListcrawlError(f"cannot read {self.folder.show(self.name)}: {cause}") from error

    def put(self, content: "OpenPart") -> "Part":
        self.folder.put(self.name, content.finish())
        return self

    def remove(self) -> None:
        self.folder.remove(self.name)


class Batch(NamedTuple):
    """What one commit stored. `tables` has those of its tables that are current, and `history` the others."""

    pages: Part
    tables: Part
    history: Part | None = None

    @property
    def name(self) -> str:
        return self.pages.place[0]


class OpenPart:
    """Built in memory, so that it can be stored in one step. At most one row group is held uncompressed."""

    def __init__(self, schema: pa.Schema, records: pa.Table | None = None) -> None:
        self.records = 0
        self._schema = schema
        self._sink = pa.BufferOutputStream()
        # Most values are unique, and zstd packs the others, so dictionaries would only add time and bytes.
        self._parquet = pq.ParquetWriter(self._sink, schema, compression="zstd", use_dictionary=False)
        self._waiting: list[pa.RecordBatch] = []
        self._waiting_bytes = 0
        for some in records.to_batches() if records is not None else ():
            self.add(some)

    @property
    def size(self) -> int:
        """The bytes of the finished row groups."""
        return int(self._sink.tell())

    def add(self, records: pa.RecordBatch) -> None:
        if len(records):
            self._waiting.append(records)
            self._waiting_bytes += records.nbytes
            self.records += len(records)
        if self._waiting_bytes >= _ROW_GROUP_BYTES:
            self._write_row_group()

    def finish(self) -> pa.Buffer:
        """The whole file."""
        self._write_row_group()
        self._parquet.close()
        return self._sink.getvalue()

    def _write_row_group(self) -> None:
        if self._waiting:
            self._parquet.write_table(pa.Table.from_batches(self._waiting, self._schema))
        self._waiting, self._waiting_bytes = [], 0


def rows_of(records: pa.RecordBatch, *columns: str) -> Iterator[tuple[str, ...]]:
    """The values of some text columns, record by record."""
    return zip(*(records[name].to_pylist() for name in columns), strict=True)


def where(records: pa.RecordBatch, wanted: list[bool]) -> pa.RecordBatch:
    """The mask is made from its bytes, since `pa.array` would load pandas."""
    mask = pa.Array.from_buffers(pa.uint8(), len(wanted), [None, pa.py_buffer(bytes(wanted))])
    return records.filter(mask.cast(pa.bool_()))
