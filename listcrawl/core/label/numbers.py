"""Numbers as each language writes them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

_MAX_INTEGER = 2**63 - 1
_MAX_DIGITS = 38
_COMMA_LANGUAGES = frozenset(
    "af az be bg bs ca cs da de el eo es et eu fi fr gl hr hu hy id is it ka kk lt lv mk nb nl nn no pl pt ro ru "  # noqa: SIM905
    "sk sl sq sr sv tr uk uz vi".split()
)
_POINT_LANGUAGES = frozenset("bn cy en ga he hi ja ko ms sw ta te th tl ur zh".split())  # noqa: SIM905
_POINT_REGIONS = frozenset(
    "de-ch de-li it-ch es-419 es-do es-gt es-hn es-mx es-ni es-pa es-pe es-pr es-sv es-us".split()
)  # noqa: SIM905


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


def number_type(cells: Sequence[str], language: str | None) -> str | None:
    """`integer` or `decimal` if the cells have just one reading as numbers. `1.234` has two in an unknown language."""
    readings = _readings(cells, language)
    if not readings or (_own_spelling(language) is None and readings[0] != readings[-1]):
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
    """The language's own reading first. A Portuguese page that writes `7.5` can only mean one thing, too."""
    spellings = (_COMMA, _POINT) if _own_spelling(language) is _COMMA else (_POINT, _COMMA)
    return [reading for spelling in spellings if (reading := spelling.read(cells))]


def _own_spelling(language: str | None) -> _Spelling | None:
    tag = (language or "").lower().replace("_", "-")
    primary = tag.partition("-")[0]
    if tag in _POINT_REGIONS or primary in _POINT_LANGUAGES:
        return _POINT
    return _COMMA if primary in _COMMA_LANGUAGES else None
