"""Gold files: JSON Lines that say what each list of a page should become."""

import json
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.find.decode import decode_text
from listcrawl.core.model import Cells, Span
from listcrawl.core.vocabulary.names import CONCEPTS

KINDS = ("record", "plain", "citation", "menu")
TOTAL = "all"
"""The name under which the collections are scored together."""


@dataclass(frozen=True, slots=True)
class GoldColumn:
    concept: str | None = None
    names: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class GoldList:
    """A labelled list. `lines` are its first rows, of `length` in all. Only a record list has columns and spans."""

    page: str
    kind: str
    length: int
    lines: tuple[str, ...]
    columns: tuple[GoldColumn, ...] = ()
    spans: Cells = ()
    fold: int | None = None
    origin: str = ""
    """Where it was read, for messages."""


@dataclass(frozen=True, slots=True)
class GoldRow:
    """A row's own text or a card's first field, the values that it stands under, and the cells that it must have."""

    text: str
    context: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class GoldTable:
    rows: tuple[GoldRow, ...]
    form: str = "li"
    blocks: int = 1
    optional: bool = False


@dataclass(frozen=True, slots=True)
class GoldPage:
    """A page with every table that a reader would want from it."""

    page: str
    tables: tuple[GoldTable, ...]
    fold: int | None = None
    origin: str = ""


_Label = TypeVar("_Label")


class _MalformedError(ListcrawlError):
    """What is wrong with one label, before the file and line are added."""


def read_gold(path: Path) -> dict[str, list[GoldList]]:
    """The lists of a file, or of a folder's `.jsonl` files. Each file is a collection, and gives it its name."""
    return _read_collections(path, gold_list)


def read_gold_pages(path: Path) -> dict[str, list[GoldPage]]:
    """The same for labels of whole pages."""
    return _read_collections(path, gold_page)


def labels_whole_pages(path: Path) -> bool:
    """Whether the first label is one of a whole page."""
    firsts = (is_page for file in _files(path) for is_page in _read_file(file, _is_page))
    return next(firsts, False)


def _is_page(label: Any, origin: str) -> bool:
    return isinstance(label, dict) and "tables" in label


def _files(path: Path) -> list[Path]:
    return sorted(file for file in path.glob("*.jsonl") if not file.name.startswith(".")) if path.is_dir() else [path]


def _read_collections(path: Path, read: Callable[[Any, str], _Label]) -> dict[str, list[_Label]]:
    collections = {file.stem: list(_read_file(file, read)) for file in _files(path)}
    if not any(collections.values()):
        raise ListcrawlError(f"no gold lists in {path}: expected a .jsonl file, or a folder of them")
    if TOTAL in collections and len(collections) > 1:
        raise ListcrawlError(f"rename {path / TOTAL}.jsonl: `{TOTAL}` is the name of the collections' total")
    return collections


def gold_list(label: Any, origin: str = "") -> GoldList:
    """One parsed line of a gold file, checked."""
    _require(isinstance(label, dict), "expected one JSON object on each line")
    page, kind, lines = label.get("page"), label.get("kind", "record"), label.get("lines")
    _require(isinstance(page, str) and page, "`page` must be the path of the list's page")
    _require(kind in KINDS, f"`kind` must be one of {', '.join(KINDS)}, not {kind!r}")
    _require(_are_texts(lines) and lines and all(lines), "`lines` must be a list of the rows' texts, none empty")
    length, fold = label.get("length", len(lines)), label.get("fold")
    _require(type(length) is int and length >= len(lines), "`length` must be a whole number, no less than the lines")
    if "spans" not in label:
        lines = [_as_a_row_reads(line) for line in lines]
    spans = _spans(label, lines) if kind == "record" else ()
    columns = _columns(label.get("columns"), len(spans[0])) if spans else ()
    return GoldList(page, kind, length, tuple(lines), columns, spans, fold if type(fold) is int else None, origin)


def gold_page(label: Any, origin: str = "") -> GoldPage:
    _require(isinstance(label, dict), "expected one JSON object on each line")
    page, tables, fold = label.get("page"), label.get("tables"), label.get("fold")
    _require(isinstance(page, str) and page, "`page` must be the path of the page")
    _require(isinstance(tables, list), "`tables` must list the page's tables, on every line if on the first")
    return GoldPage(page, tuple(map(_table, tables)), fold if type(fold) is int else None, origin)


def _table(table: Any) -> GoldTable:
    rows = table.get("rows") if isinstance(table, dict) else None
    _require(isinstance(rows, list) and rows, "each of `tables` must be an object with `rows`")
    form, blocks, optional = table.get("form", "li"), table.get("blocks", 1), table.get("optional", False)
    _require(isinstance(form, str), "a table's `form` must be text, such as li, dl, br or cards")
    _require(type(blocks) is int and type(optional) is bool, "`blocks` must be a number, and `optional` true or false")
    return GoldTable(tuple(map(_row, table["rows"])), form, blocks, optional)


def _row(row: Any) -> GoldRow:
    row = {"text": row} if isinstance(row, str) else row
    _require(isinstance(row, dict) and isinstance(row.get("text"), str), "a row must be text, or an object with `text`")
    context, cells = row.get("context", []), row.get("cells", [])
    _require(_are_texts(context) and _are_texts(cells), "a row's `context` and `cells` must be lists of strings")
    return GoldRow(row["text"], tuple(context), tuple(cells))


def _read_file(file: Path, read: Callable[[Any, str], _Label]) -> Iterator[_Label]:
    # Not `splitlines`, which also cuts at characters that JSON allows inside a string.
    lines = decode_text(file.read_bytes()).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, 1):
        origin = f"{file}, line {number}"
        try:
            if line.strip():
                yield read(_parse(line), origin)
        except _MalformedError as error:
            raise ListcrawlError(f"{origin}: {error}") from None


def _parse(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
        raise _MalformedError(f"expected one JSON object on each line ({cause})") from None


def _spans(label: dict[str, Any], lines: list[str]) -> Cells:
    name = "spans" if "spans" in label else "rows"
    rows: Any = label.get(name)
    _require(rows is not None, "a record list needs `rows` or `spans`")
    _require(isinstance(rows, list) and len(rows) == len(lines), f"`{name}` must have one entry for each of `lines`")
    same_width = all(isinstance(row, list) and row and len(row) == len(rows[0]) for row in rows)
    _require(same_width, f"each entry of `{name}` must be a list of the same length, with null for a missing cell")
    read = _check_spans if name == "spans" else _find_cells
    return tuple(tuple(read(line, row)) for line, row in zip(lines, rows, strict=True))


def _check_spans(line: str, spans: list[Any]) -> Iterator[Span | None]:
    end = 0
    for span in spans:
        if span is not None:
            is_pair = isinstance(span, list) and len(span) == 2 and all(type(offset) is int for offset in span)
            fits = is_pair and end <= span[0] < span[1] <= len(line)
            _require(fits, f"the span {json.dumps(span)} is not a [start, end] in {line!r} after the one before it")
            end = span[1]
        yield span and (span[0], span[1])


def _find_cells(line: str, cells: list[Any]) -> Iterator[Span | None]:
    end = 0
    for cell in cells:
        _require(cell is None or isinstance(cell, str), f"the cell {json.dumps(cell)} must be a string or null")
        if text := _as_a_row_reads(cell or ""):
            start = line.find(text, end)
            _require(start >= 0, f"the cell {text!r} is not in {line!r} after the one before it")
            end = start + len(text)
        yield (end - len(text), end) if text else None


def _as_a_row_reads(text: str) -> str:
    """Text copied from a browser has no-break spaces, and from some editors separate accents."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _columns(columns: Any, width: int) -> tuple[GoldColumn, ...]:
    if columns is None:
        return (GoldColumn(),) * width
    _require(isinstance(columns, list) and len(columns) == width, f"`columns` must list {width}, as the rows have")
    return tuple(map(_column, columns))


def _column(column: Any) -> GoldColumn:
    _require(isinstance(column, dict), "each of `columns` must be an object, with `names` and `concept` if known")
    concept, names = column.get("concept"), column.get("names", [])
    _require(concept in (None, *CONCEPTS), f"a column's `concept` must be one of {', '.join(CONCEPTS)}")
    _require(_are_texts(names), "a column's `names` must be a list of strings")
    return GoldColumn(concept, tuple(names))


def _are_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise _MalformedError(fault)
