"""A cell's value, read as its page's language spells it, and spelled one way for all languages.

A letter says what a value is: `n1234.5` is a number, `d1994-03-12` a date, and `t235` a duration in seconds.
Part of a date has zeros for what it lacks: `p1994-03-00`, `p0000-03-12`. A unit follows a bar: `n4.2|EUR`.
"""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from math import prod

from listcrawl.core.text.stems import WORD, unaccented
from listcrawl.core.values.times import MONTHS
from listcrawl.core.values.types import Value, convert_cells, infer_type, unit_of
from listcrawl.core.values.units import unit_spelled

YEARLY_CONCEPTS = ("year", "date", "period")
QUANTITY_CONCEPTS = ("number", "money", "percent")
MEASURED_CONCEPTS = (*YEARLY_CONCEPTS, "time", "rank", *QUANTITY_CONCEPTS)
BEFORE_UNIT = "|"

_YEAR = re.compile(r"(?<![0-9])[0-9]{4}(?![0-9])")
_EARLY_YEAR = re.compile(r"(?<![0-9])[1-9][0-9]{2}(?![0-9])")
_DAY = re.compile(r"(?<![0-9])[0-9]{1,2}(?![0-9])")
_BEFORE_CHRIST = re.compile(r"([0-9]{1,4})[-–—0-9 ]*?(?:bce?\b|a\. ?c\.|av\. ?j|v\. ?chr|до н)", re.IGNORECASE)
_ONE_NUMBER = re.compile(r"([^0-9]*?)((?:(?<!\w)[-−])?)0*([0-9](?:[0-9.,'’ ]*[0-9])?)([^0-9]*)")
_CURRENCY = re.compile("[$€£¥₽₹]")
_SCALES = {
    re.compile(r"thousands?|mil|mille|tausend|тыс\w*"): 10**3,
    re.compile(r"millions?|millionen|milhao|milhoes|millon|millones|mi|mio|млн|миллион\w*"): 10**6,
    re.compile(r"billions?|bn|bilhao|bilhoes|bi|milliards?|milliarden?|mrd|млрд|миллиард\w*"): 10**9,
    re.compile(r"trillions?|trilhao|trilhoes|billon|billones|billionen|трлн"): 10**12,
}
_MONEY_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}


def read_column(cells: Sequence[str | None], column_type: str, language: str | None) -> list[str | None]:
    unit = unit_of(cells, column_type, language)
    return [_tagged(value, unit) for value in convert_cells(cells, column_type, language)]


def read_whole(text: str, language: str | None) -> str | None:
    """The value of a text that is one value and nothing else."""
    return read_column([text], infer_type([text], language), language)[0] if text else None


def read_loosely(text: str, language: str | None, yearly: bool | None) -> str | None:
    """The value in a cell of a text column: the first year of `1991–95`, or the amount of `US$ 2,7 milhões`."""
    return read_whole(text, language) or (
        _part_of_date(text) or _first_year(text) if yearly else _only_number(text, language)
    )


def _part_of_date(text: str) -> str | None:
    month = next((MONTHS[word] for word in WORD.findall(text.lower()) if word in MONTHS), None)
    if not month or _BEFORE_CHRIST.search(text):
        return None
    year, day = _YEAR.search(text) or _EARLY_YEAR.search(text), _DAY.search(text)
    return f"p{year[0] if year else '':0>4}-{month:02d}-{day[0] if day else '':0>2}"


def _first_year(text: str) -> str | None:
    if before_christ := _BEFORE_CHRIST.search(text):
        return f"n-{before_christ[1]}"
    year = _YEAR.search(text) or _EARLY_YEAR.search(text)
    return f"n{year[0]}" if year else None


def _only_number(text: str, language: str | None) -> str | None:
    match = _ONE_NUMBER.fullmatch(text)
    whole = match and read_whole(match[2] + match[3], language)
    if not match or not whole or whole[0] != "n":
        return None
    is_money = bool(_CURRENCY.search(text))
    words = re.findall(r"\w+", unaccented(match[4]))[:2]
    beside = [*match[1].split()[-1:], *match[4].split()[:4]]
    units = [unit for word in beside if (unit := unit_spelled(word.strip("~≈<>(),;"), language))]
    unit = next((unit for unit in units if unit.is_money or not is_money), None)
    return _tagged(Decimal(whole[1:]) * prod(_scale(word, is_money) for word in words), unit and unit.name)


def _scale(word: str, is_money: bool) -> int:
    if word in ("mi", "bi", *_MONEY_SCALES) and not is_money:
        return 1  # Miles and metres.
    return next((scale for pattern, scale in _SCALES.items() if pattern.fullmatch(word)), _MONEY_SCALES.get(word, 1))


def _tagged(value: Value | None, unit: str | None) -> str | None:
    if value is None or isinstance(value, str):
        return None
    if isinstance(value, date):
        return f"d{value}"
    digits = f"t{value.total_seconds():.3f}" if isinstance(value, timedelta) else f"n{Decimal(value):f}"
    return (digits.rstrip("0").rstrip(".") if "." in digits else digits) + (BEFORE_UNIT + unit if unit else "")
