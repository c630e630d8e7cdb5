"""Values that reach across a sign which elsewhere parts two fields: `$150 - $300`, and `Fri, 6 March`."""

import re

from listcrawl.core.values.times import MONTHS, WEEKDAY

CURRENCY_SIGNS = "$€£¥￥₹₽₩₺₪₫₱₦฿"
SPACED_DASHES = (" - ", " – ", " — ")
_FIELD_START = r"(?:^|(?<=\()|(?<=[-–—:|,] ))"
_AMOUNT = r"\d{1,9}(?:[.,]\d{1,3}){0,3}"
_UPPER_PRICE = re.compile(rf" ?(?:[-–—]|to) ?([A-Z]{{0,3}}[{CURRENCY_SIGNS}] ?)?({_AMOUNT})(?![\w%/:])")
_UPPER_PRICE_AND_SIGN = re.compile(rf"( ?[{CURRENCY_SIGNS}])? ?(?:[-–—]|to) ?({_AMOUNT}) ?([{CURRENCY_SIGNS}])(?! ?\d)")
_FIELD_END = re.compile(r"$|[),;]|\.$| [-–—|(/]| per | a ")
_OPENS_FIELD = re.compile(_FIELD_START)
_ODD_YEAR = re.compile(r"(?:1[89]|20)(?![05]0)\d\d")
_CENTS = re.compile(r"[.,](\d\d?)$")
_WIDEST_RANGE = 10

_WEEKDAY_BEFORE = re.compile(rf"{_FIELD_START}{WEEKDAY}(?:([^\W\d]{{3,10}})\.? )?$", re.IGNORECASE)
_YEAR = r"(?:\.?,? (?:de )?(?:1[5-9]|20)\d\d\b(?![-–/:]\d))?"
_AFTER_DAY = re.compile(rf"(?:st|nd|rd|th)?\b{_YEAR}")
_MONTH_AFTER_DAY = re.compile(rf"(?:st|nd|rd|th|er|[º.])? (?:de |of )?([^\W\d]{{3,10}})\b{_YEAR}")
_NUMERIC_DATE = re.compile(r"\d{1,4}([./-])\d\d?\1\d{2,4}")
_REACH = 32


def range_end_after_sign(text: str, currency: str, lower: str, end: int) -> int:
    """Where a price that ends at `end` ends with its upper bound. In `$5 - 10 pencils` it has none."""
    upper = _UPPER_PRICE.match(text, end)
    if not upper or _size(upper[2]) <= _size(lower):
        return end
    if upper[1]:
        return upper.end() if upper[1].strip() == currency.strip() else end
    is_bound = _FIELD_END.match(text, upper.end()) and _size(upper[2]) <= _WIDEST_RANGE * _size(lower)
    is_field = _ODD_YEAR.fullmatch(upper[2]) or _parts_fields(text, end - len(lower) - len(currency), end)
    return upper.end() if is_bound and not is_field else end


def range_before_sign(text: str, start: int, end: int) -> int | None:
    """The end of `10 € - 20 €` or `10 - 20 €`, given its first number. `Room 12 - 20 €` is no range."""
    upper = _UPPER_PRICE_AND_SIGN.match(text, end)
    if not upper or _size(upper[2]) <= (lower := _size(text[start:end])):
        return None
    if upper[1]:
        return upper.end() if upper[1].strip() == upper[3] else None
    is_bound = _OPENS_FIELD.match(text, start) and _size(upper[2]) <= _WIDEST_RANGE * lower
    return upper.end() if is_bound and not _parts_fields(text, start, end) else None


def date_with_weekday(text: str, start: int, end: int, low: int) -> tuple[int, int] | None:
    """The date around a number, if a weekday opens its field. `The Sun, 6 March` has none."""
    is_day = end - start < 3
    if not (is_day or _NUMERIC_DATE.fullmatch(text, start, end)):
        return None
    if not (before := _WEEKDAY_BEFORE.search(text, max(low, start - _REACH), start)):
        return None
    if not is_day:
        return None if before[1] else (before.start(), end)
    rest = (_AFTER_DAY if before[1] else _MONTH_AFTER_DAY).match(text, end)
    return (before.start(), rest.end()) if rest and (before[1] or rest[1]).lower() in MONTHS else None


def _parts_fields(text: str, start: int, end: int) -> bool:
    """Whether the dash after an amount stands before it too, as in `Apples - 3 - 4 €`."""
    return text[end : end + 3] in SPACED_DASHES and text.endswith(text[end : end + 3], 0, start)


def _size(amount: str) -> float:
    whole, *cents = _CENTS.split(amount)
    return float(f"0{''.join(filter(str.isdecimal, whole[:20]))}.{''.join(cents)}")
