"""A Parquet part that is built in memory, compressed as it grows, so that it can be stored in one step."""

import pyarrow as pa
import pyarrow.parquet as pq

from listcrawl.dataset.schema import from_json

ROW_GROUP_BYTES = 1024 * 1024


class OpenPart:
    """Takes records as lines of JSON or as Arrow batches. At most one row group is held uncompressed."""

    def __init__(self, schema: pa.Schema, row_group_bytes: int = ROW_GROUP_BYTES) -> None:
        self._schema = schema
        self._row_group_bytes = row_group_bytes
        self._sink = pa.BufferOutputStream()
        self._parquet = pq.ParquetWriter(self._sink, schema, compression="zstd")
        self._lines: list[bytes] = []
        self._batches: list[pa.RecordBatch] = []
        self._waiting_bytes = 0

    @property
    def size(self) -> int:
        """The bytes of the finished row groups."""
        return int(self._sink.tell())

    def add(self, records: bytes | pa.RecordBatch) -> None:
        if not len(records):
            return
        if isinstance(records, bytes):
            self._lines.append(records)
            self._waiting_bytes += len(records)
        else:
            self._batches.append(records.cast(self._schema))
            self._waiting_bytes += records.nbytes
        if self._waiting_bytes >= self._row_group_bytes:
            self._write_row_group()

    def finish(self) -> pa.Buffer:
        """The whole file."""
        self._write_row_group()
        self._parquet.close()
        return self._sink.getvalue()

    def _write_row_group(self) -> None:
        if self._lines:
            self._parquet.write_table(from_json(b"".join(self._lines), self._schema))
        if self._batches:
            self._parquet.write_table(pa.Table.from_batches(self._batches, self._schema))
        self._lines, self._batches, self._waiting_bytes = [], [], 0
