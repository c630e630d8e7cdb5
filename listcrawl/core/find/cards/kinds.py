"""What a short text looks like: a price, a date, a number, or the words on a button."""

import re
from functools import lru_cache
from typing import Literal

from listcrawl.core.values.times import MONTHS

Kind = Literal["price", "date", "time", "number", "address", "counted", "words", "prose"]
VALUES = ("price", "date", "time", "number")

CURRENCY = r"(?:[A-Z]{0,2}[$£€¥₹₩₽₺₪₫₴₦฿]|USD|EUR|GBP|CAD|AUD|CHF|INR|SEK|NOK|DKK|PLN|Rs\.?|kr\.?|zł|Kč|руб\.?|円|元)"
_AMOUNT = r"\d+(?:[., ]\d{3})*(?:[.,]\d\d?)?[kKM]?"
MONEY = rf"(?:{CURRENCY} ?{_AMOUNT}(?: ?[A-Z]{{3}}\b)?|{_AMOUNT} ?{CURRENCY})"
QUALIFIER = (
    r"(?i:from|starting (?:at|from)|as low as|up to|until|since|about|over|under|ab|desde|dès|[aà] partir de|от)"
)
MONTH = rf"(?i:{'|'.join(sorted(MONTHS, key=len, reverse=True))})\b\.?"

PRICE = re.compile(rf"{CURRENCY} ?\d|\d ?{CURRENCY}(?!\w)")
_DIGIT = re.compile(r"\d")
# A pattern that opens with a digit is searched for several times faster than one that opens with alternatives.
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


def has_date(text: str) -> bool:
    if not _DIGIT.search(text):
        return False
    if _NUMERIC_DATE.search(text):
        return True
    return any((after or before).lower() in MONTHS for after, before in _BESIDE_NUMBER.findall(text))


def has_price(text: str) -> bool:
    return bool(_DIGIT.search(text) and PRICE.search(text))


@lru_cache(maxsize=4096)
def kind_of(text: str) -> Kind:
    if len(text) > LONG:
        return "prose"
    if _ADDRESS.fullmatch(text):
        return "address"
    if not any(map(str.isdigit, text)):
        return "words"
    if PRICE.search(text):
        return "price"
    if has_date(text):
        return "date"
    return "time" if _TIME.search(text) else "number" if _NUMBER.fullmatch(text) else "counted"
