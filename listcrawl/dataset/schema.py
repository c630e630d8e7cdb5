"""The declared schemas of `tables` (which `history` shares) and `pages`, and the version of the format."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain, groupby

import orjson
import pyarrow as pa
import pyarrow.json

FORMAT_VERSION = 2
FORMAT_KEY = b"listcrawl.format_version"

_METADATA = {FORMAT_KEY: str(FORMAT_VERSION).encode()}
# Small blocks stay in the processor's cache, but none may be shorter than a line.
_BLOCK_BYTES = 256 * 1024
_LONGEST_LINE = 900_000
"""Arrow's reader of JSON refuses a line of over a megabyte, whatever its block size."""
_TEXT = pa.string()
_TIME = pa.timestamp("us", "UTC")
_COLUMN = pa.struct(
    [
        ("name", _TEXT),
        ("concept", _TEXT),
        ("type", _TEXT),
        ("evidence", _TEXT),
        ("confidence", pa.float32()),
        ("unit", _TEXT),
    ]
)
PAIRS = pa.list_(pa.struct([("key", _TEXT), ("value", _TEXT)]))
"""A map, for readers that know none."""

TABLES = pa.schema(
    [
        ("table_id", _TEXT),
        ("page_id", _TEXT),
        ("revision", _TEXT),
        ("content_hash", _TEXT),
        ("url", _TEXT),
        ("page_title", _TEXT),
        ("language", _TEXT),
        ("license", _TEXT),
        ("source", _TEXT),
        ("doc_id", _TEXT),
        ("fetched_at", _TIME),
        ("run_id", _TEXT),
        ("extractor_version", _TEXT),
        ("list_index", pa.int32()),
        ("section", pa.list_(_TEXT)),
        ("parent", _TEXT),
        ("lead_in", _TEXT),
        ("positions", pa.list_(pa.int32())),
        ("lines", pa.list_(_TEXT)),
        ("rows", pa.list_(pa.list_(_TEXT))),
        ("offsets", pa.list_(pa.list_(pa.int32()))),
        ("links", pa.list_(pa.list_(_TEXT))),
        ("columns", pa.list_(_COLUMN)),
        ("segmenter", _TEXT),
        ("confidence", pa.float32()),
        ("form", _TEXT),
        ("selector", _TEXT),
        ("context_columns", pa.int32()),
        ("extra", pa.map_(_TEXT, _TEXT)),
    ],
    metadata=_METADATA,
)

PAGES = pa.schema(
    [
        ("page_id", _TEXT),
        ("revision", _TEXT),
        ("url", _TEXT),
        ("source", _TEXT),
        ("doc_id", _TEXT),
        ("fetched_at", _TIME),
        ("run_id", _TEXT),
        ("status", _TEXT),
        ("list_count", pa.int32()),
        ("table_count", pa.int32()),
        ("rejections", pa.list_(pa.struct([("reason", _TEXT), ("count", pa.int32())]))),
        ("sequence", pa.int32()),
        ("read_with", _TEXT),
        ("key", _TEXT),
        ("alias", _TEXT),
    ],
    metadata=_METADATA,
)


def from_json(lines: Sequence[bytes], schema: pa.Schema) -> pa.Table:
    """Whole lines of JSON as a table. Unlike Arrow's reader of objects, this frees the GIL and loads no pandas."""
    if (at := schema.get_field_index("extra")) < 0:
        return _parse(lines, schema)
    table = _parse(lines, schema.set(at, pa.field("extra", PAIRS)))
    pairs = table["extra"].combine_chunks()
    extra = pa.MapArray.from_arrays(pairs.offsets, *pairs.values.flatten(), mask=pairs.is_null())
    return table.set_column(at, schema.field(at), extra)


def _parse(texts: Sequence[bytes], schema: pa.Schema) -> pa.Table:
    lines = chain.from_iterable(text.splitlines(keepends=True) if _is_long(text) else [text] for text in texts if text)
    return pa.concat_tables(
        _through_objects(run, schema) if are_long else _directly(list(run), schema)
        for are_long, run in groupby(lines, _is_long)
    )


def _is_long(text: bytes) -> bool:
    return len(text) > _LONGEST_LINE


def _directly(lines: list[bytes], schema: pa.Schema) -> pa.Table:
    return pyarrow.json.read_json(
        pa.BufferReader(b"".join(lines)),
        read_options=pyarrow.json.ReadOptions(use_threads=False, block_size=max(_BLOCK_BYTES, *map(len, lines)) + 1),
        parse_options=pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error"),
    )


def _through_objects(lines: Iterable[bytes], schema: pa.Schema) -> pa.Table:
    records = list(map(orjson.loads, lines))
    for record in records:
        if record.get("fetched_at"):
            record["fetched_at"] = datetime.fromisoformat(record["fetched_at"])
    return pa.Table.from_pylist(records, schema)
