"""A recipe: all that is needed to read one table from like pages, and its JSON file. `recipes/` learns and uses it."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, get_args

from listcrawl.core.errors import UsageError
from listcrawl.core.hashing import digest
from listcrawl.core.model import FORMS, Column, Form, Mark, MarkKind, Row, Span, Spans
from listcrawl.core.values.types import ColumnType

VERSION = 1
MAX_BYTES = 1024 * 1024
MOST_EXAMPLES, MOST_COLUMNS = 100, 50
_MOST_PARTS = 100
_SHORT_LIST = re.compile(r"\[\n\s+([^\[\]{}]{1,400}?)\n\s*\]")
_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}
_REQUIRED: Any = object()


class Part(NamedTuple):
    """A stretch of a row that the page itself sets apart: a cell of context, a row's own text, a field of a card."""

    place: str
    row: Row
    cells: Spans = ()
    """In an example, what each column takes of it."""
    joiner: str | None = None
    """In an example, what stands between the values, if it is several of one place."""


class Where(NamedTuple):
    """How the table is told from others on its page."""

    headings: tuple[str, ...] = ()
    """It stands under one of these. Empty if its heading differs from page to page."""
    not_under: tuple[str, ...] = ()
    """The headings of other tables."""
    own_words: tuple[str, ...] = ()
    """Words of its classes and ids that no other table had."""
    inside: tuple[str, ...] = ()
    """The tags, classes and ids around it, the nearest first."""
    label: str | None = None
    """The words right above it, below its heading: a bold line, a parent row, the header of a table's cell."""
    any_heading: bool = False
    """Whether its rows stand under several headings, or under one that is not theirs."""
    aside: bool = False
    nth: int | None = None
    """Which it is, counted from 1, if nothing else tells it from another."""


class Rows(NamedTuple):
    """How the rows are found."""

    form: Form = "list"
    css: str | None = None
    """For cards, their elements. For lines, the elements that hold them."""
    siblings: int = 0
    """How many of the following siblings a card may take in."""
    numbered: bool = False
    group: bool = True
    select: str | None = None
    match: str | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Recipe:
    """Made by `learn` or `Recipe.load`."""

    fields: tuple[Column, ...]
    rows: Rows
    where: Where
    examples: tuple[tuple[Part, ...], ...]

    @property
    def columns(self) -> list[str]:
        return [column.name for column in self.fields]

    @property
    def fingerprint(self) -> str:
        return digest(self.to_json())

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.to_json(), "utf-8")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Recipe:
        """Raises ListcrawlError if the file cannot be read or is no recipe."""
        try:
            with Path(path).open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot read the recipe {path}: {getattr(error, 'strerror', error)}") from None
        return cls.from_json(content, os.fspath(path))

    @classmethod
    def from_json(cls, text: str | bytes, name: str = "the text") -> Recipe:
        try:
            if len(text) > MAX_BYTES:
                raise ValueError(f"it is over {MAX_BYTES:,} bytes")
            return _recipe(json.loads(text))
        except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
            raise UsageError(f"{name} is not a recipe, which is JSON that `listcrawl learn` writes: {error}") from None
        except ValueError as error:
            raise UsageError(f"{name} is not a usable recipe: {error}") from None

    def to_json(self) -> str:
        record = {
            "version": VERSION,
            "columns": [{"name": c.name, "concept": c.concept, "type": c.type} for c in self.fields],
            "rows": {"form": self.rows.form, **_set_fields(self.rows)},
            "where": _set_fields(self.where),
            "examples": [list(map(_part_record, parts)) for parts in self.examples],
        }
        text = json.dumps(record, ensure_ascii=False, indent=2)
        return _SHORT_LIST.sub(lambda found: "[" + re.sub(r"\n\s+", " ", found[1]) + "]", text) + "\n"

    def __repr__(self) -> str:
        return f"<Recipe {self.columns}, form {self.rows.form}>"


def _set_fields(values: Rows | Where) -> dict[str, Any]:
    return {name: value for name, value in values._asdict().items() if value != values._field_defaults[name]}


def _part_record(part: Part) -> dict[str, Any]:
    text = part.row.text
    record: dict[str, Any] = {"place": part.place, "text": text}
    if any(part.cells):
        record["cells"] = [span and text[slice(*span)] for span in part.cells]
        record["offsets"] = [span and span[0] for span in part.cells]
    optional = {"marks": [list(mark[:3]) for mark in part.row.marks], "joiner": part.joiner}
    return record | {name: value for name, value in optional.items() if value}


def _recipe(record: Any) -> Recipe:
    if not isinstance(record, dict) or "version" not in record:
        raise ValueError("it has no version")
    if (version := _get(record, "version", int)) != VERSION:
        raise ValueError(f"its version is {version}, and this release of listcrawl reads version {VERSION}")
    _only(record, "version", "columns", "rows", "where", "examples")
    columns = tuple(map(_column, _items(record, "columns", dict, MOST_COLUMNS)))
    if len({column.name.casefold() for column in columns}) < len(columns):
        raise ValueError("two columns have one name")
    examples = tuple(
        tuple(_part(part, len(columns)) for part in _items({"an example": parts}, "an example", dict, _MOST_PARTS))
        for parts in _items(record, "examples", list, MOST_EXAMPLES)
    )
    if not all(any(span for part in parts for span in part.cells) for parts in examples):
        raise ValueError("an example has no cells")
    return Recipe(columns, _rows(_get(record, "rows", dict)), _where(_get(record, "where", dict, {})), examples)


def _column(record: dict[str, Any]) -> Column:
    _only(record, "name", "concept", "type")
    if not (name := _get(record, "name", str)).strip():
        raise ValueError("a column has no name")
    kind = _one_of("type", _get(record, "type", str, "string"), get_args(ColumnType))
    return Column(name, _get(record, "concept", str, None), kind, "user", 1.0)


def _rows(record: dict[str, Any]) -> Rows:
    _only(record, *Rows._fields)
    kinds = {"css": str, "siblings": int, "numbered": bool, "group": bool, "select": str, "match": str}
    given = {name: _get(record, name, kind, Rows._field_defaults[name]) for name, kind in kinds.items()}
    rows = Rows(_one_of("form", _get(record, "form", str), FORMS), **given)
    if rows.form == "cards" and not rows.css:
        raise ValueError("cards need their css")
    return rows


def _where(record: dict[str, Any]) -> Where:
    _only(record, *Where._fields)
    lists = [tuple(_items(record, name, str, 1000)) if record.get(name) else () for name in Where._fields[:4]]
    kinds = {"label": str, "any_heading": bool, "aside": bool, "nth": int}
    return Where._make([*lists, *(_get(record, n, kind, Where._field_defaults[n]) for n, kind in kinds.items())])


def _part(record: dict[str, Any], width: int) -> Part:
    _only(record, "place", "text", "cells", "offsets", "marks", "joiner")
    if not (text := _get(record, "text", str)).strip():
        raise ValueError("a text is empty")
    cells, offsets = (_get(record, name, list, [None] * width) for name in ("cells", "offsets"))
    if not len(cells) == len(offsets) == width:
        raise ValueError(f"the cells and offsets of {text[:60]!r} must be {width} each, one for each column")
    spans = [None if cell is None else _span(text, cell, offset) for cell, offset in zip(cells, offsets, strict=True)]
    if any(left[1] > right[0] for left, right in pairwise(sorted(filter(None, spans)))):
        raise ValueError(f"two cells overlap in {text[:60]!r}")
    marks = tuple(_mark(mark, len(text)) for mark in _get(record, "marks", list, []))
    return Part(_get(record, "place", str), Row(text, marks), tuple(spans), _get(record, "joiner", str, None))


def _span(text: str, cell: Any, offset: Any) -> Span:
    """The offset only chooses among several places, so that a cell can be edited without it."""
    if not isinstance(cell, str) or not cell.strip() or (first := text.find(cell)) < 0:
        raise ValueError(f"the cell {cell!r} is not in {text[:60]!r}")
    start = offset if isinstance(offset, int) and offset > first and text.startswith(cell, offset) else first
    return start, start + len(cell)


def _mark(mark: Any, length: int) -> Mark:
    match mark:
        case [kind, int(start), int(end)] if kind in get_args(MarkKind) and 0 <= start <= end <= length:
            return Mark(kind, start, end)
    raise ValueError(f"a mark must be a kind, a start and an end within its text, not {str(mark)[:60]}")


def _get(record: dict[str, Any], name: str, kind: type, default: Any = _REQUIRED) -> Any:
    if (value := record.get(name)) is None:
        if default is _REQUIRED:
            raise ValueError(f"{name} is missing")
        return default
    if type(value) is not kind or (isinstance(value, int) and value < 0):
        raise ValueError(f"{name} must be {_KINDS[kind]}, not {json.dumps(value)[:60]}")
    if isinstance(value, str):
        value.encode()  # JSON can spell half of a surrogate pair, which no dataset can store.
    return value


def _items(record: dict[str, Any], name: str, kind: type, most: int) -> list[Any]:
    if not 0 < len(items := _get(record, name, list)) <= most:
        raise ValueError(f"{name} must have 1 to {most} entries")
    return [_get({f"each entry of {name}": item}, f"each entry of {name}", kind) for item in items]


def _one_of(name: str, value: Any, choices: tuple[str, ...]) -> Any:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def _only(record: dict[str, Any], *names: str) -> None:
    if unknown := [name for name in record if name not in names]:
        raise ValueError(f"there is no field {unknown[0][:60]!r} beside {', '.join(names)}")
