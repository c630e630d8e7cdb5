"""Whether two pieces of text with only tags between them are two values, which the page's style sheet sets apart."""

import re
import unicodedata

from selectolax.lexbor import LexborNode

_FIELD_TAGS = frozenset({"span", "time", "data", "small", "label", "a", "del", "s", "strike", "ins"})
_PRICE_TAGS = frozenset({"del", "s", "strike", "ins"})
_WITHIN_WORDS = frozenset({"ruby", "rb", "sup", "sub", "wbr", "code", "var"})
# Editors cut words at will with these.
_EDITOR_CLASS = re.compile(r"\b(?:c\d+|s\d|[A-Z]\d+|SpellE|GramE|\w*TextRun|nowrap|\w*caps?|highlight|hl|search\w+)\b")
_AMOUNT_END = re.compile(r"\d ?[%‰°$€£¥₹₽₩]$|[^\W\d][.!?)]$|\d\)$|[¹²³⁰⁴-⁹½¼¾]$")
_SIGNED = re.compile(r"[-+−–<>≤≥~#]? ?[$€£¥₹₽₩]? ?\d")
_IDEOGRAPHS_FROM = "\u2e80"


def are_two_values(before: str, after: str, closed: LexborNode | None, opened: LexborNode | None) -> bool:
    """`closed` is the element that ends after the text `before`, and `opened` the one that starts with `after`."""
    elements = [element for element in (closed, opened) if element is not None]
    last, first = before[-1], after[0]
    if any(element.tag in _WITHIN_WORDS for element in elements):
        return last.isdecimal() and first.isdecimal()
    fields = [element for element in elements if _is_field(element)]
    if len(elements) < 2 and not any(map(_is_named, fields)):
        return last.isdecimal() and first.isdecimal() and bool(closed and not closed.text())
    if not (last.isalnum() or _AMOUNT_END.search(before[-3:])):
        return False
    if not first.isalnum():
        is_currency = unicodedata.category(first) == "Sc"
        is_price = is_currency and (last.islower() or any(element.tag in _PRICE_TAGS for element in elements))
        return is_price or (bool(_SIGNED.match(after)) and (is_currency or len(fields) == 2))
    if max(last, first) >= _IDEOGRAPHS_FROM:
        return len(after) > 1 and len(fields) == 2 and any(field.tag != "a" for field in fields)
    if not last.isalpha():
        return not first.isalpha() or len(after) > 2 or len(fields) == 2
    is_word = before[-2:].isalpha() and len(before) > 1
    if first.isdecimal() or (last.islower() and first.isupper()):
        return is_word or len(fields) == 2
    return len(fields) == 2 and is_word and len(after) > 1


def _is_field(element: LexborNode) -> bool:
    """Whether the element marks what its text is, and not only how it looks."""
    attributes = element.attributes
    if classes := attributes.get("class"):
        return not _EDITOR_CLASS.search(classes)
    return element.tag in _FIELD_TAGS and "style" not in attributes and "lang" not in attributes


def _is_named(field: LexborNode) -> bool:
    return field.tag != "a" and (field.tag != "span" or "class" in field.attributes)
