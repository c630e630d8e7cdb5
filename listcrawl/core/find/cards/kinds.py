"""What a short text looks like: a price, a date, a number, or the words on a button."""

import re
from functools import lru_cache
from typing import Literal

from listcrawl.core.values.times import MONTHS

Kind = Literal["price", "date", "time", "number", "address", "counted", "words", "prose"]
VALUES = ("price", "date", "time", "number")

_SYMBOLS = "$£€¥₹₩₽₺₪₫₴₦฿"
_CODES = r"USD|EUR|GBP|CAD|AUD|CHF|INR|SEK|NOK|DKK|PLN|Rs\.?|kr\.?|zł|Kč|руб\.?|円|元"
CURRENCY = rf"(?:[A-Z]{{0,2}}[{_SYMBOLS}]|{_CODES})"
_AMOUNT = r"\d+(?:[., ]\d{3})*(?:[.,]\d\d?)?[kKM]?"
MONEY = rf"(?:{CURRENCY} ?{_AMOUNT}(?: ?[A-Z]{{3}}\b)?|{_AMOUNT} ?{CURRENCY})"
QUALIFIER = (
    r"(?i:from|starting (?:at|from)|as low as|up to|until|since|about|over|under|ab|desde|dès|[aà] partir de|от)"
)
MONTH = rf"(?i:{'|'.join(sorted(MONTHS, key=len, reverse=True))})\b\.?"

# A pattern that opens with a digit, or only with plain letters, is searched for several times faster than others.
_CURRENCY_FIRST = re.compile(rf"(?:{'|'.join(map(re.escape, _SYMBOLS))}|{_CODES}) ?\d")
_CURRENCY_LAST = re.compile(rf"\d ?{CURRENCY}(?!\w)")
DIGIT = re.compile(r"[\d²³¹⁰⁴-⁹₀-₉①-⑨]")
_NUMERIC_DATE = re.compile(
    r"\d(?:[-/.年]\d\d?[-/.月]\d|(?<!\w\d)\d* ?\w+ ago\b|(?<=\bhá \d)|(?<=\bhace \d)|(?<=\bvor \d)|(?<=il y a \d))"
)
_BESIDE_NUMBER = re.compile(r"\d(?:\w\w|\.)?(?: de)? ([^\W\d_]{3,9})\b|\b([^\W\d_]{3,9})\.? (?=\d)")
_TIME = re.compile(r"\d:\d\d|\d ?[ap]m\b")
_NUMBER = re.compile(r"[\W\d]+[kKM]?")
_ADDRESS = re.compile(r"\S+@\S+|(?:https?://|www\.)\S+")
ACTION = re.compile(
    r"(?:(?:read|learn|see|view|show|find out|discover|explore|load) (?:more|less|all|now|(?:the )?(?:full )?"
    r"(?:details?|story|article|post|profile|product|bio|job|event|recipe|course))\b.*"
    r"|continue reading\b.*|add to (?:cart|bag|basket|wish ?list|favou?rites|compare|calendar)\b.*|quick ?\w+"
    r"|click to \w+"
    r"|(?:buy|shop|apply|book|order|register|enrol+|watch|listen|download|donate|subscribe)(?: now| here)?"
    r"|(?:select|choose) options?|more(?: info\w*| details)?|(?:view|details|compare|share|save|reply|close|read)"
    r"|le(?:ia|er) m[aá]i?s|sa(?:iba|ber) m[aá]i?s|ver m[aá]i?s|comprar|weiterlesen|mehr erfahren|in den warenkorb"
    r"|lire la suite|en savoir plus|ajouter au panier|подробнее|в корзину)\W*",
    re.IGNORECASE,
)
LONG = 70


def _has_date(text: str) -> bool:
    if _NUMERIC_DATE.search(text):
        return True
    return any((after or before).lower() in MONTHS for after, before in _BESIDE_NUMBER.findall(text))


def has_price(text: str) -> bool:
    return bool(_CURRENCY_FIRST.search(text) or _CURRENCY_LAST.search(text))


@lru_cache(maxsize=4096)
def kind_of(text: str) -> Kind:
    if len(text) > LONG:
        return "prose"
    if " " not in text and _ADDRESS.fullmatch(text):
        return "address"
    if not DIGIT.search(text):
        return "words"
    if has_price(text):
        return "price"
    if _has_date(text):
        return "date"
    return "time" if _TIME.search(text) else "number" if _NUMBER.fullmatch(text) else "counted"
