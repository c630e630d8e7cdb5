"""Raised and lowered text: powers and indices keep their height, and footnote marks go."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISE = str.maketrans("0123456789+-−–=()nxik", f"{RAISED_DIGITS}⁺⁻⁻⁻⁼⁽⁾ⁿˣⁱᵏ", " ")
_LOWER = str.maketrans("0123456789+-−–=()nxik", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₙₓᵢₖ", " ")
_LEVEL = str.maketrans(RAISED_DIGITS, "0123456789")
_SHIFTABLE = re.compile(r"[-+−–=()\d ]+|[-+−–=()\d ]*[nxik][-+−–=()\d ]*", re.ASCII)
_SURE_MARK = re.compile(
    r"\[.*|.*\]|[*†‡§¶#]+\)?|[※注*＊] ?\d{0,2}|\(\*+\)|(?:\d{1,2}|[a-z])\)|(?i:note?a?|fn) ?\d+", re.DOTALL
)
_MARKS = re.compile(r"\(?(?:\d{1,3}|[a-z])(?:, ?(?:\d{1,3}|[a-z]))*\)?")
# What a power stands on: a variable, a bracket, a factor of ten, or (for a square or a cube) a unit.
_BASE = re.compile(r"(?:(?<![^\W\d])[^\W\d]|[×x·*] ?10|[-+−/^]\w+\))$")
_LARGE = re.compile(r"(?!1000?$)\d[.,]?\d\d$|\d\s?[€£$₽]$")
_SMALL = re.compile(r"(?<!\d)(?!(?:2|10|16)$)\d+$")
_TEN = re.compile(r"(?<![\d.,])10$")
_UNIT = re.compile(
    r"(?:(?<![^\W\d])(?:[^\W\dA-ZА-Я]{2,3}|Km)|feet|foot|inch(?:es)?|miles?|yards?|met(?:er|re|ro)s?|метр\w*)$"
)
_PROSE = re.compile(r"(?:[a-zà-ÿа-я]{4}|[^\W\d][.,;:!?]|[”»%])$")
_NOTE_OPENING = re.compile(rf"\s*(?:([{RAISED_DIGITS}]+)|\(?(\d{{1,2}}|[a-z](?=[.)]))[.):]?\s)")
_NOTE_TEXT = re.compile(r"[.):]?\s+(?:[-–—] )?\w|[^\W\d]{3}")
_NOTES = "[class*=note], [id*=note]"


def shifted(node: LexborNode, before: str, *, up: bool) -> str | None:
    """The element's text at its height, after the text `before`. None where the height says nothing, as in `1st`."""
    text = " ".join(node.text().split())
    if text.isdecimal() and _is_in_fraction(node, before, up=up):
        return f" {text}" if up and before[-1:].isdecimal() else text
    if _SHIFTABLE.fullmatch(text) and not re.search(r"\d[.,]$", before[-2:]):
        return text.translate(_RAISE if up else _LOWER)
    if before[-1:].isdecimal() and re.match(r"[-+−–]?\d", text):
        return f"{'^' if up else '_'}({text})"
    return None


def is_footnote_mark(sup: LexborNode) -> bool:
    """A raised number after a number may be a power, so it is a mark only if it links to a note or the page has one."""
    text = sup.text().strip()
    if _SURE_MARK.fullmatch(text) or ((last := sup.prev) is not None and last.tag == "sup" and last.text() == "["):
        return True
    if len(text) > 12 or not _MARKS.fullmatch(text):
        return False
    parent = sup.parent or sup
    if sup.css_first('a[href*="#"]') or (parent.tag == "a" and parent.text().strip() == text):
        return True
    if re.search(r"not[ea]|fn|ref|cit", sup.attributes.get("class") or ""):
        return True
    before = _text_before(sup)
    if not before.strip() or _is_in_fraction(sup, before, up=True) or _is_power(before, text):
        return False
    if text[0] == "(" or (len(text) == 1 and text.isdecimal() and _LARGE.search(before)):
        return True
    if _PROSE.search(before) and parent.tag not in ("a", "i", "em", "cite"):
        return True
    if _TEN.search(before) and _raises_ten(sup.parser):
        return False
    return re.findall(r"\w+", text)[0] in _note_marks(sup.parser)


def _is_power(before: str, text: str) -> bool:
    return bool(_BASE.search(before) or (text in ("2", "3") and _UNIT.search(before)))


def _is_in_fraction(node: LexborNode, before: str, *, up: bool) -> bool:
    if not up:
        return before.endswith(("/", "⁄", "∕"))
    slash = node.next
    return slash is not None and slash.text().strip() in ("/", "⁄", "∕") and slash.next is not None


def _text_before(node: LexborNode) -> str:
    """The end of the text that the element follows in its line."""
    while node.prev is None and node.parent is not None and node.parent.tag in ("span", "small", "font", "b", "i"):
        node = node.parent
    return "" if node.prev is None else node.prev.text()[-12:]


@lru_cache(maxsize=1)
def _raises_ten(page: LexborHTMLParser) -> bool:
    """Whether the page has a power of ten that no note explains, so that its others are powers too."""
    raised = (sup.text().strip() for sup in page.css("sup") if _TEN.search(_text_before(sup)))
    return any(text.lstrip("-−–").isdecimal() and text not in _note_marks(page) for text in raised)


@lru_cache(maxsize=1)
def _note_marks(page: LexborHTMLParser) -> frozenset[str]:
    """The marks with which the page's notes open. It is cached, or each mark would cost a search of the page."""
    marks = {
        sup.text().strip("(). ")
        for sup in page.css("sup")
        if not _text_before(sup)[-1:].strip() and sup.next is not None and _NOTE_TEXT.match(sup.next.text())
    }
    for holder in page.css(f"p, small, {_NOTES}, :is({_NOTES}) > *"):
        is_note = holder.tag != "p" or "note" in str((holder.attributes, (holder.parent or holder).attributes))
        for line in holder.iter(include_text=True):
            opening = _NOTE_OPENING.match(line.text_content or "") if line.tag == "-text" else None
            if opening and (opening[1] or is_note):
                marks.add((opening[1] or opening[2]).translate(_LEVEL))
    count = len(page.css(f"ol:is({_NOTES}) > li, :is({_NOTES}) > ol > li"))
    # Nobody raises a count to the first power, so that mark has a note somewhere, and so have the next.
    if any(sup.text().strip() == "1" and _SMALL.search(_text_before(sup)) for sup in page.css("sup")):
        count = max(count, 9)
    return frozenset(marks.union(map(str, range(1, count + 1))))
