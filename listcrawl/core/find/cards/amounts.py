"""Values that the markup breaks up. A cell keeps its sign, its currency, its unit, and the words that limit it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from listcrawl.core.find.cards.boxes import Box
from listcrawl.core.find.cards.kinds import CURRENCY, MONEY, MONTH, QUALIFIER
from listcrawl.core.find.cards.traits import STRUCK_TAGS
from listcrawl.core.values.phrases import find_phrases

_RAISED = re.compile(r"cents?\b|decimal|fraction|\bsup|align-(?:top|super)", re.IGNORECASE)
_SPLIT_PRICE = re.compile(rf"({CURRENCY}?) ?(\d+(?:[.,]\d{{3}})*) ?([.,]?) ?(\d\d)? ?({CURRENCY}?)")
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_ONE_VALUE = re.compile(
    rf"(?:{QUALIFIER}:? )?{MONEY}(?: ?(?:[-–—]|to) ?{MONEY})?(?: ?(?:/|per |a |each) ?[a-z]*)?"
    rf"|(?:\w{{3,9}},? )?(?:{MONTH} {_DAY}|{_DAY} {MONTH})(?:,? \d{{4}})?(?: [A-Z][a-z]{{2}})?"
    r"|\(? ?\d[\d.,]*[kKM+]? ?(?:(?:(?<= )[a-z]+|[a-z%/][a-z²]{0,2})(?: [a-z]+| ?\d+)?\.?)? ?\)?(?<!\d \d)"
    r"|\d\d?:\d\d ?(?i:[ap]m)? ?(?:[-–—]|to) ?\d\d?:\d\d ?(?i:[ap]m)?"
    rf"|[-+−–] ?(?:{MONEY}|\d[\d.,]* ?%?)"
)


def is_one_value(box: Box, text: str) -> bool:
    """Whether the box, which has this text, is a price, a date or a count in several elements."""
    if any(kid.icon for kid in box.kids[1:]) or any(kid.tag in STRUCK_TAGS for kid in box.kids):
        return False
    return bool(_ONE_VALUE.fullmatch(text))


def spelled_price(box: Box, text: str) -> str | None:
    """The price that the box spells in parts: a currency, an amount, and cents that may only be raised."""
    price = _SPLIT_PRICE.fullmatch(text)
    if price is None or not (price[1] or price[5]):
        return None
    before, units, point, cents, after = price.groups("")
    if cents and not point:
        if not any(_RAISED.search(f"{part.tag} {part.classes}") for part in _parts(box)):
            return None
        point = "," if after or "." in units else "."
    return f"{before}{' ' * before.isalpha()}{units}{point * bool(cents)}{cents} {after}".strip()


def _parts(box: Box) -> Iterator[Box]:
    for kid in box.kids:
        yield kid
        yield from _parts(kid)


@lru_cache(maxsize=4096)
def opens_value(words: str) -> bool:
    """Whether the words belong to a number after them, as `$`, `<` and `c.` do."""
    return not any(map(str.isdigit, words)) and words not in "*#†" and _is_phrase(f"{words} 100")


@lru_cache(maxsize=4096)
def closes_value(words: str) -> bool:
    """Whether the words belong to a number before them, as `°C` and `BC` do. One capital is more often a size."""
    is_size = len(words) == 1 and words.isupper()
    return not any(map(str.isdigit, words)) and not is_size and _is_phrase(f"100 {words}")


def _is_phrase(text: str) -> bool:
    return any((phrase.start, phrase.end) == (0, len(text)) for phrase in find_phrases(text))
