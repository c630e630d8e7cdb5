"""Reads what `listcrawl label` is given: a CSV, TSV or Parquet file with no header, and form queries."""

import json
import re
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.model import FormQuery
from listcrawl.core.values.types import ColumnType
from listcrawl.sources.delimited import Cells, cell_of, parse_rows, text_of_file

_TOTAL = re.compile(r"(?:grand )?(?:totals?|totais|sum|soma|suma|summe|gesamt|итого|合計|合计):?", re.IGNORECASE)
_POINTED = re.compile(r"-?\d+\.\d{1,2}")
_GROUPED = re.compile(r"-?\d{1,3}(?:,\d{3})*")
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?[eE][+-]\d{1,2}")
_WHOLE = re.compile(r"-?\d+\.0")


class AnonymousData(NamedTuple):
    """Columns of equal length, with None for an empty cell, and the types that the file itself gives them."""

    columns: list[list[str | None]]
    types: list[ColumnType | None]


def read_data(path: str, delimiter: str | None = None) -> AnonymousData:
    """The file's columns. Its format is told from its content."""
    content = Path(path).read_bytes()
    if content.startswith(b"PAR1") and (content.endswith(b"PAR1") or b"\0" in content):
        data = _read_parquet(path, content)
    else:
        columns = _columns(parse_rows(path, content, delimiter))
        data = AnonymousData(columns, [None] * len(columns))
    if not any(map(any, data.columns)):
        raise ListcrawlError(f"{path} holds no data")
    return data


def read_queries(path: str) -> tuple[FormQuery, ...]:
    """A JSON object from each form field's label to the term, or the list of terms, submitted to it."""
    try:
        fields = json.loads(text_of_file(path, Path(path).read_bytes()))
    except (ValueError, RecursionError) as error:
        raise ListcrawlError(f"{path} is not JSON: {error}") from None
    if isinstance(fields, dict):
        listed = {label: terms if isinstance(terms, list) else [terms] for label, terms in fields.items()}
        if all(type(term) in (str, int, float) for terms in listed.values() for term in terms):
            return tuple(FormQuery(label, tuple(map(str, terms))) for label, terms in listed.items())
    raise ListcrawlError(f'{path} must map each form field to its terms, as in {{"Author": ["Machado", "Austen"]}}')


def _columns(rows: list[Cells]) -> list[Cells]:
    """Without a last row of totals, which is no record."""
    if len(rows) > 2 and _TOTAL.fullmatch(next(filter(None, rows[-1]))):
        rows = rows[:-1]
    columns = [list(column) for column in zip(*rows, strict=True)]
    has_points = any(_all_match(_POINTED, column) for column in columns)
    return [_plain_numbers(column, has_points) for column in columns]


def _plain_numbers(column: Cells, has_points: bool) -> Cells:
    """Undoes what exports do to numbers. A comma groups thousands where the file's decimals have a point."""
    if _all_match(_EXPONENT, column):
        return [cell and f"{Decimal(cell).normalize():f}" for cell in column]
    if _all_match(_WHOLE, column):
        return [cell and cell.removesuffix(".0") for cell in column]
    if has_points and _all_match(_GROUPED, column):
        return [cell and cell.replace(",", "") for cell in column]
    return column


def _all_match(pattern: re.Pattern[str], column: Cells) -> bool:
    return any(column) and all(pattern.fullmatch(cell) for cell in column if cell)


def _read_parquet(path: str, content: bytes) -> AnonymousData:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(pa.BufferReader(content)).read()
    except (pa.ArrowException, OSError):
        raise ListcrawlError(f"{path} is a damaged Parquet file") from None
    arrays = [
        array
        for name, array in zip(table.column_names, table.columns, strict=True)
        if not name.startswith("__index_level_")
    ]
    columns = [[None if value != value else cell_of(value) for value in array.to_pylist()] for array in arrays]
    return AnonymousData(columns, [_stored_type(array.type) for array in arrays])


def _stored_type(stored: Any) -> ColumnType | None:
    from pyarrow import types

    if types.is_floating(stored) or types.is_decimal(stored):
        return "decimal"
    if types.is_duration(stored):
        return "duration"
    return "integer" if types.is_integer(stored) else "date" if types.is_date(stored) else None
