"""Numbers as each language writes them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

_MAX_INTEGER = 2**63 - 1
_MAX_DIGITS = 38
_POINT_TAGS = re.compile(
    r"(?:bn|cy|en|ga|he|hi|ja|ko|ms|sw|ta|te|th|tl|ur|zh"
    r"|(?:de|it)-(?:ch|li)|es-(?:419|do|gt|hn|mx|ni|pa|pe|pr|sv|us))\b"
)
_COMMA_TAGS = re.compile(
    r"(?:af|az|be|bg|bs|ca|cs|da|de|el|eo|es|et|eu|fi|fr|gl|hr|hu|hy|id|is|it|ka|kk|lt|lv|mk|nb|nl|nn|no|pl|pt|ro|ru"
    r"|sk|sl|sq|sr|sv|tr|uk|uz|vi)\b"
)


class _Spelling(NamedTuple):
    pattern: re.Pattern[str]
    to_plain: dict[int, int | None]

    def read(self, cells: Sequence[str]) -> list[Decimal] | None:
        if all(map(self.pattern.fullmatch, cells)):
            return [Decimal(cell.translate(self.to_plain)) for cell in cells]
        return None


def _spelling(decimal_mark: str, group_mark: str) -> _Spelling:
    groups = f"{group_mark} \u00a0\u202f\u2009'’"
    whole = rf"0|[1-9][0-9]*|[1-9][0-9]{{0,2}}([{groups}])[0-9]{{3}}(?:\1[0-9]{{3}})*"
    pattern = re.compile(rf"[-+−]?(?:{whole})(?:[{decimal_mark}][0-9]+)?")
    return _Spelling(pattern, str.maketrans(f"{decimal_mark}−", ".-", groups))


_POINT, _COMMA = _spelling(".", ","), _spelling(",", ".")


def number_type(cells: Sequence[str], language: str | None, guessed: str | None) -> str | None:
    """`integer` or `decimal` if the cells have just one reading as numbers. `1.234` has two in an unknown language."""
    readings = _readings(cells, language)
    if readings and readings[0] != readings[-1]:
        readings = _readings(cells, guessed)
    if not readings or readings[0] != readings[-1]:
        return None
    if all(map(_is_whole, readings[0])):
        return "integer" if read_integers(cells, language) else None
    return "decimal" if decimal_digits(readings[0])[0] <= _MAX_DIGITS else None


def read_integers(cells: Sequence[str], language: str | None) -> list[int] | None:
    for reading in _readings(cells, language):
        if all(_is_whole(value) and -_MAX_INTEGER <= value <= _MAX_INTEGER for value in reading):
            return [int(value) for value in reading]
    return None


def read_decimals(cells: Sequence[str], language: str | None) -> list[Decimal] | None:
    """Of two readings of `1,234`, the one with a fraction: the other would have been typed `integer`."""
    return min(_readings(cells, language), key=lambda reading: all(map(_is_whole, reading)), default=None)


def decimal_digits(values: Sequence[Decimal]) -> tuple[int, int]:
    """The precision and the scale that hold every value exactly."""
    scale = max((-int(value.as_tuple().exponent) for value in values), default=0)
    return max([1, *(value.adjusted() + 1 for value in values)]) + scale, scale


def _is_whole(value: Decimal) -> bool:
    return value.as_tuple().exponent == 0


def _readings(cells: Sequence[str], language: str | None) -> list[list[Decimal]]:
    """The cells as the language spells numbers, or in each of the two spellings that fits if that is unknown."""
    tag = (language or "").lower().replace("_", "-")
    spellings = (_POINT,) if _POINT_TAGS.match(tag) else (_COMMA,) if _COMMA_TAGS.match(tag) else (_POINT, _COMMA)
    return [reading for spelling in spellings if (reading := spelling.read(cells))]
