"""Gold files: JSON Lines that say what each list of a page should become."""

import json
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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


class _MalformedError(ListcrawlError):
    """What is wrong with one label, before the file and line are added."""


def read_gold(path: Path) -> dict[str, list[GoldList]]:
    """The lists of a file, or of a folder's `.jsonl` files. Each file is a collection, and gives it its name."""
    files = sorted(file for file in path.glob("*.jsonl") if not file.name.startswith(".")) if path.is_dir() else [path]
    collections = {file.stem: list(_read_file(file)) for file in files}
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


def _read_file(file: Path) -> Iterator[GoldList]:
    # Not `splitlines`, which also cuts at characters that JSON allows inside a string.
    lines = decode_text(file.read_bytes()).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, 1):
        origin = f"{file}, line {number}"
        try:
            if line.strip():
                yield gold_list(_parse(line), origin)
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
