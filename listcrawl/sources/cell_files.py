"""Reads what `listcrawl label` is given: a CSV, TSV or Parquet file with no header, and form queries."""

import csv
import io
import json
import re
import unicodedata
from collections import Counter
from itertools import dropwhile, islice, pairwise, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from listcrawl.core.errors import ListcrawlError, PageRefusedError
from listcrawl.core.find.decode import decode_text
from listcrawl.core.model import FormQuery
from listcrawl.core.values.types import ColumnType

_DELIMITERS = "\t;,|"
_ROWS_SNIFFED = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n')
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class AnonymousData(NamedTuple):
    """Columns of equal length, with None for an empty cell, and the types that the file itself gives them."""

    columns: list[list[str | None]]
    types: list[ColumnType | None]


def read_data(path: str) -> AnonymousData:
    """The file's columns. Its format, charset and delimiter are told from its content."""
    content = Path(path).read_bytes()
    if content.startswith(_SPREADSHEETS):
        raise ListcrawlError(f"{path} is a spreadsheet or an archive; save it as CSV")
    is_parquet = content.startswith(b"PAR1") and (content.endswith(b"PAR1") or b"\0" in content)
    data = _read_parquet(path, content) if is_parquet else _read_delimited(path, _text(path, content))
    if not any(map(any, data.columns)):
        raise ListcrawlError(f"{path} holds no data")
    return data


def read_queries(path: str) -> tuple[FormQuery, ...]:
    """A JSON object from each form field's label to the term, or the list of terms, submitted to it."""
    try:
        fields = json.loads(_text(path, Path(path).read_bytes()))
    except (ValueError, RecursionError) as error:
        raise ListcrawlError(f"{path} is not JSON: {error}") from None
    if isinstance(fields, dict):
        listed = {label: terms if isinstance(terms, list) else [terms] for label, terms in fields.items()}
        if all(type(term) in (str, int, float) for terms in listed.values() for term in terms):
            return tuple(FormQuery(label, tuple(map(str, terms))) for label, terms in listed.items())
    raise ListcrawlError(f'{path} must map each form field to its terms, as in {{"Author": ["Machado", "Austen"]}}')


def _text(path: str, content: bytes) -> str:
    try:
        return decode_text(content).lstrip("\ufeff") if content else ""
    except PageRefusedError:
        raise ListcrawlError(f"{path} is not a text file") from None


def _cell(value: Any) -> str | None:
    return None if value is None else unicodedata.normalize("NFC", " ".join(str(value).split())) or None


def _read_delimited(path: str, text: str) -> AnonymousData:
    if re.match(r"\s*(?:<!doctype|<html|<\?xml)", text, re.IGNORECASE):
        raise ListcrawlError(f"{path} is a web page, not data; pages go after --pages")
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda each: _plausibility(text[:500_000], each))
    rows = _rows(path, text.rstrip("\x1a\0"), delimiter)
    usual = Counter(sum(map(bool, row)) for row in rows).most_common(1)[0][0] if rows else 0
    if usual > 1:
        # A title above the data, or a comment below it. A spreadsheet pads both with empty cells.
        def is_caption(row: list[str | None]) -> bool:
            return not any(row[1:]) and (len(row) == 1 or usual > 2)

        rows = list(dropwhile(is_caption, list(dropwhile(is_caption, rows))[::-1]))[::-1]
    columns = [list(column) for column in zip_longest(*rows)]
    while columns and not any(columns[-1]):
        columns.pop()
    return AnonymousData(columns, [None] * len(columns))


def _rows(path: str, text: str, delimiter: str) -> list[list[str | None]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    # Tab-separated files often leave quotes as they are, so that a cell may open with one and never close it.
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE) if delimiter == "\t" else (csv.QUOTE_MINIMAL,):
        lines = io.StringIO(re.sub(rf'(?<=") +(?=[{re.escape(delimiter)}\r\n])', "", text), newline="")
        reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)
        try:
            return [cells for row in reader if any(cells := list(map(_cell, row)))]
        except csv.Error as error:
            problem = f"{path}, line {reader.line_num}: a quoted cell is not closed properly ({error})"
    raise ListcrawlError(problem)


def _plausibility(text: str, delimiter: str) -> tuple[bool, float, int, int]:
    """A delimiter cuts the rows alike, strands no quote, and is not punctuation as in `Lima, Ana` or `1,5`."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    rows = list(islice((row for row in reader if "".join(row).strip(" ,;\t")), _ROWS_SNIFFED))
    widths = Counter(map(len, rows))
    cut = {width: count for width, count in widths.items() if width > 1}
    if 2 * sum(cut.values()) < len(rows) or not cut:
        return False, 0.0, 0, delimiter == ","
    stranded = sum(bool(re.search(r'[,;\t|]"|"[,;\t|]', cell)) for row in rows for cell in row)
    cuts = [pair for row in rows for pair in pairwise(row)]
    punctuation = sum(
        after.startswith(" ") or (delimiter == "," and before[-1:].isdigit() and after[:1].isdigit())
        for before, after in cuts
    )
    clean = len(cuts) if delimiter == "\t" else len(cuts) - punctuation
    return True, round(max(cut.values()) / len(rows), 1), -stranded, clean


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
    columns = [[None if value != value else _cell(value) for value in array.to_pylist()] for array in arrays]
    return AnonymousData(columns, [_stored_type(array.type) for array in arrays])


def _stored_type(stored: Any) -> ColumnType | None:
    from pyarrow import types

    if types.is_floating(stored) or types.is_decimal(stored):
        return "decimal"
    if types.is_duration(stored):
        return "duration"
    return "integer" if types.is_integer(stored) else "date" if types.is_date(stored) else None
