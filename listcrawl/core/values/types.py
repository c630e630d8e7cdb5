"""A column's type, and its cells as values of that type."""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from listcrawl.core.values.amounts import FRACTIONS
from listcrawl.core.values.numbers import number_type, read_amounts, read_decimals, read_integers
from listcrawl.core.values.times import read_dates, read_durations

ColumnType = Literal["string", "integer", "decimal", "date", "duration"]
Value = str | int | Decimal | date | timedelta

_LONGEST_VALUE = 60
_HAS_NUMBER = re.compile(rf"[\d{FRACTIONS}]")
_PLAIN_INTEGER = re.compile("0|[1-9][0-9]{0,17}")
_READERS: dict[str, Callable[[Sequence[str], str | None], Sequence[Value] | None]] = {
    "integer": read_integers,
    "decimal": read_decimals,
    "date": read_dates,
    "duration": read_durations,
}


def convert_cells(cells: Sequence[str | None], column_type: str, language: str | None) -> list[Value | None]:
    """A whole column as int, Decimal, date or timedelta, given its stored type and its page's stored language.

    Pass all of the column, since one cell (`25/04/1974`) can settle how the others are read. Null stays null.
    A number is given without its unit, which `unit_of` names.
    The cells come back as they are if the type is `string`, is unknown to this release, or does not fit them.
    """
    reader = _READERS.get(column_type)
    values = reader([cell for cell in cells if cell], language) if reader else None
    if values is None:
        return list(cells)
    converted = iter(values)
    return [next(converted) if cell else None for cell in cells]


def infer_type(cells: Sequence[str], language: str | None, guessed: str | None = None) -> ColumnType:
    """The type to which every cell converts without loss.

    A `guessed` language is not stored, so it may only settle what the type then records: `1.234` as integer or decimal.
    """
    if not cells or not _HAS_NUMBER.search(cells[0]) or max(map(len, cells)) > _LONGEST_VALUE:
        return "string"
    if all(map(_PLAIN_INTEGER.fullmatch, cells)):
        return "integer"
    if kind := number_type(cells, language, guessed):
        return "integer" if kind == "integer" else "decimal"
    if read_dates(cells, language):
        return "date"
    return "duration" if read_durations(cells) else "string"


def unit_of(cells: Sequence[str | None], column_type: str, language: str | None) -> str | None:
    """The currency or unit that all cells of a numeric column share."""
    first = next(filter(None, cells), None) if column_type in ("integer", "decimal") else None
    amounts = read_amounts([first], language) if first else None
    return amounts[0].unit.name if amounts and amounts[0].unit else None
