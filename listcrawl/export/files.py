"""One table as Parquet, CSV or JSON Lines."""

import csv
import json
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

from listcrawl.core.text.escape import for_spreadsheet
from listcrawl.core.values.types import Value
from listcrawl.export.wide import ATTRIBUTION, WideTable

METADATA_KEY = "listcrawl.table"


def write_parquet(table: WideTable, path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    arrays = [
        pa.array(column.values, pa.string() if all(value is None for value in column.values) else None)
        for column in table.columns
    ]
    arrays += [pa.array(texts, pa.string()) for texts in table.attribution.values()]
    metadata = {METADATA_KEY: json.dumps(table.description(), ensure_ascii=False)}
    with path.open("xb") as file:
        pq.write_table(pa.table(arrays, names=[*table.names(), *ATTRIBUTION], metadata=metadata), file)


def write_csv(table: WideTable, path: Path) -> None:
    with path.open("x", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(for_spreadsheet, [*table.names(), *ATTRIBUTION]))
        writer.writerows(map(_field, row) for row in table.rows())


def write_jsonl(table: WideTable, path: Path) -> None:
    with path.open("x", encoding="utf-8", newline="") as file:
        file.writelines(json_lines(table, {}))


def json_lines(table: WideTable, extra: dict[str, str | None]) -> Iterator[str]:
    """One object a row. Decimals keep every digit, which `json` cannot do."""
    keys = [f"{_json(name)}: " for name in (*table.names(list(extra)), *ATTRIBUTION)]
    end = "".join(f", {_json(name)}: {_json(text)}" for name, text in extra.items()) + "}\n"
    for row in table.rows():
        yield "{" + ", ".join(f"{key}{_json(value)}" for key, value in zip(keys, row, strict=True)) + end


def plain(value: Value) -> str:
    """`1234.5`, `1994-03-12`, `00:03:55`."""
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value // timedelta(seconds=1), 60)
        fraction = f".{value.microseconds:06d}".rstrip("0").rstrip(".")
        return f"{minutes // 60:02d}:{minutes % 60:02d}:{seconds:02d}{fraction}"
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def _field(value: Value | None) -> str:
    return "" if value is None else for_spreadsheet(value) if isinstance(value, str) else plain(value)


_encode = json.JSONEncoder(ensure_ascii=False).encode


def _json(value: Value | None) -> str:
    if value is None:
        return "null"
    return plain(value) if isinstance(value, int | Decimal) else _encode(plain(value))
