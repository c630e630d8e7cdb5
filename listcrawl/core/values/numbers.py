"""A column's numbers, as its language writes them."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Context, Decimal, Inexact
from typing import NamedTuple

from listcrawl.core.values import locales
from listcrawl.core.values.amounts import Amount, read_amount

_MAX_INTEGER = 2**63 - 1
_MAX_DIGITS = 38
_EXACT = Context(prec=200, traps=[Inexact])
_YEAR = re.compile(r"(?:1[0-9]|20)[0-9]{2}")
# Where every cell is so, the dash may be a separator, and `CAD 101` a course.
_NO_AMOUNT = re.compile(r"[-–] .*|[A-Z]{3} ?[0-9]{3}")
_FRACTION = re.compile(r"(?:([1-9][0-9]*) )?([1-9][0-9]?)[/⁄]([1-9][0-9]{0,2})")


class _Spelling(NamedTuple):
    pattern: re.Pattern[str]
    to_plain: dict[int, int | None]

    def read(self, amounts: Sequence[Amount]) -> list[Decimal] | None:
        values = []
        for amount in amounts:
            is_plain = self.pattern.fullmatch(amount.number)
            value = Decimal(amount.number.translate(self.to_plain)) if is_plain else _fraction(amount)
            if value is None:
                return None
            value = _scaled(value, amount.scale) if amount.scale else value
            values.append(value.copy_negate() if amount.sign == "-" else value)
        return values


def _spelling(decimal_mark: str, group_mark: str) -> _Spelling:
    groups = f"{group_mark} '’"
    whole = rf"0|[1-9][0-9]*|[1-9][0-9]{{0,2}}([{groups}])[0-9]{{3}}(?:\1[0-9]{{3}})*"
    indian = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if group_mark == "," else ""
    pattern = re.compile(rf"(?:{whole}{indian})(?:[{decimal_mark}][0-9]+)?")
    return _Spelling(pattern, str.maketrans(decimal_mark, ".", groups))


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def read_amounts(cells: Sequence[str], language: str | None) -> list[Amount] | None:
    """None unless every cell is a number, and all have the same unit or none."""
    amounts: list[Amount] = []
    for cell in cells:
        amount = read_amount(cell, language)
        if amount is None or (amounts and amount.unit != amounts[0].unit):
            return None
        amounts.append(amount)
    return amounts


def number_type(cells: Sequence[str], language: str | None, guessed: str | None) -> str | None:
    """`integer` or `decimal` if the cells have just one reading as numbers. `1.234` has two in an unknown language."""
    amounts = read_amounts(cells, language)
    if not amounts or _only_look_like_numbers(amounts) or all(map(_NO_AMOUNT.fullmatch, cells)):
        return None
    readings = _readings(amounts, language)
    if readings and readings[0] != readings[-1]:
        readings = _readings(amounts, guessed)
    if not readings or readings[0] != readings[-1]:
        return None
    # A guessed language is not stored, so the type alone must lead back to this reading.
    if all(map(_is_whole, readings[0])):
        return "integer" if _integers(amounts, language) == list(map(int, readings[0])) else None
    fits = decimal_digits(readings[0])[0] <= _MAX_DIGITS
    return "decimal" if fits and _decimals(amounts, language) == readings[0] else None


def read_integers(cells: Sequence[str], language: str | None) -> list[int] | None:
    amounts = read_amounts(cells, language)
    return _integers(amounts, language) or _integers(amounts, None) if amounts else None


def read_decimals(cells: Sequence[str], language: str | None) -> list[Decimal] | None:
    amounts = read_amounts(cells, language)
    return _decimals(amounts, language) or _decimals(amounts, None) if amounts else None


def decimal_digits(values: Sequence[Decimal]) -> tuple[int, int]:
    """The precision and the scale that hold every value exactly."""
    scale = max((-int(value.as_tuple().exponent) for value in values), default=0)
    return max([1, *(value.adjusted() + 1 for value in values)]) + scale, scale


def _only_look_like_numbers(amounts: Sequence[Amount]) -> bool:
    """`+351` is a dialling code, `–1920` a period with no start, and a lone `10²` may be 10 with a footnote."""
    signs = {amount.sign for amount in amounts}
    if amounts[0].unit:
        # Weight classes: `–78 kg` is up to 78 kg.
        return amounts[0].unit.name == "kg" and "" not in signs
    is_period = "-" in signs and all(_YEAR.fullmatch(amount.number) for amount in amounts if amount.sign)
    return ("+" in signs and "-" not in signs) or is_period or 0 < 2 * sum(a.is_power for a in amounts) < len(amounts)


def _integers(amounts: Sequence[Amount], language: str | None) -> list[int] | None:
    for reading in _readings(amounts, language):
        if all(_is_whole(value) and -_MAX_INTEGER <= value <= _MAX_INTEGER for value in reading):
            return [int(value) for value in reading]
    return None


def _decimals(amounts: Sequence[Amount], language: str | None) -> list[Decimal] | None:
    """Of two readings of `1,234`, the one with a fraction: the other would have been typed `integer`."""
    return min(_readings(amounts, language), key=lambda reading: all(map(_is_whole, reading)), default=None)


def _readings(amounts: Sequence[Amount], language: str | None) -> list[list[Decimal]]:
    """The amounts as the language spells numbers, or in each of the two spellings that fits if that is unknown."""
    has_marks = any("." in amount.number or "," in amount.number for amount in amounts)
    mark = locales.decimal_mark(language) if has_marks else "."
    spellings = [_SPELLINGS[mark]] if mark in _SPELLINGS else _SPELLINGS.values()
    return [reading for spelling in spellings if (reading := spelling.read(amounts))]


def _fraction(amount: Amount) -> Decimal | None:
    """None for a third, which no decimal holds, and for a bare `3/4`, which may be a date or a score."""
    number = amount.number
    parts = _FRACTION.fullmatch(" ".join(f"{number[:-1]} {unicodedata.normalize('NFKC', number[-1])}".split()))
    parts = parts if not number[-1].isdecimal() else _FRACTION.fullmatch(number)
    if not parts or int(parts[2]) >= int(parts[3]):
        return None
    is_measure = amount.unit and int(parts[3]) in (2, 4, 8, 16, 32) and amount.unit.name not in ("point", "goal")
    if "/" in number and not (parts[1] or is_measure):
        return None
    try:
        return _EXACT.add(Decimal(parts[1] or 0), _EXACT.divide(Decimal(parts[2]), Decimal(parts[3])))
    except Inexact:
        return None


def _scaled(value: Decimal, scale: int) -> Decimal:
    value = value.scaleb(scale, _EXACT)
    return Decimal(int(value)) if value == int(value) else value


def _is_whole(value: Decimal) -> bool:
    return value.as_tuple().exponent == 0
