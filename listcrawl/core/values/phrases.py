"""Finds the values in a line, each with all that it needs to mean what it means: sign, qualifier, unit and era."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from listcrawl.core.values.amounts import FRACTIONS, MINUS
from listcrawl.core.values.qualifiers import qualified_start
from listcrawl.core.values.stretches import CURRENCY_SIGNS, date_with_weekday, range_before_sign, range_end_after_sign
from listcrawl.core.values.times import MONTHS
from listcrawl.core.values.units import Unit, common_unit

_DASH = f"[{re.escape(MINUS)}]"
_CJK_DATE = r"\d{1,4} ?[年년](?: ?\d{1,2} ?[月월])?(?: ?\d{1,2} ?[日일])?|\d{1,2} ?[月월] ?\d{1,2} ?[日일]"
_DATE = (
    rf"(?:{_CJK_DATE}|\d{{4}}\. \d\d?\. \d\d?\.?"
    rf"|\d\d?\. \d\d?\. \d{{4}})(?: ?[(（][月火水木金土日월화수목금토일][)）])?"
)
_NUMBER = (
    rf"(?:\d+ ?)?[{FRACTIONS}]|\d{{1,3}}[ -]\d\d?[/⁄]\d\d?(?![\d/])|\d{{1,3}}(?: \d{{3}})+(?![\d/:])(?:[.,]\d+)?"
    r"|\d+(?:[.,:/⁄'’٫٬]\d+)*"
)
_CORE_START = re.compile(rf"[\d{FRACTIONS}](?<![\d_a-zà-ÿа-я].)")
_CORE = re.compile(
    # Digits that nothing can continue come first, since most cores are so.
    rf"\d+(?=$|[);]| [A-Za-wyz(]|[,:] )|(?P<date>{_DATE})"
    rf"|(?:{_NUMBER})(?:(?:[-–—−]| ?[~～〜] ?)(?:{_NUMBER}))*(?:(?: ?[×x·] ?10)?⁻?[⁰¹²³⁴-⁹]+)?"
)
_DAY_MONTH = re.compile(r"(?:st|nd|rd|th|er|[º.])? (?:de )?([^\W\d]{3,10})\.?,? (?:de )?\d{4}\b(?![-–/]\d)")
_MONTH_BEFORE = re.compile(r"\b([^\W\d]{3,10})\.? $")
_OPENING_MONTH = re.compile(r"(?:^|(?<=\()|(?<=[-–—:|] ))([^\W\d]{3,10})\.? (?:de )?$")
_LAST_DATE = re.compile(rf" ?[~～〜] ?(?:{_DATE})")
_YEAR_AFTER = re.compile(r"(?:st|nd|rd|th)?, \d{4}\b")
_LAST_YEAR = re.compile(r" ?[-–—] ?((?:1[5-9]|20)\d\d)(?=\)| ?[-–—:] | [^\W\d]|, )")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d(?:[-–—−/]\d+)?")

_ERAS = (
    r"B\.? ?C\.?(?: ?E\.?)?|A\.?D\.?|C\.?E\.?|A\.?H\.?|BP|[Mm]ya|(?:av|apr?)\.? ?J\.?-? ?C\.?|(?:avant|de) notre ère"
    r"|(?:avant|après) (?:J\.-C\.|Jésus-Christ)|(?:antes|depois|después) de Cristo"
    r"|[ad]\. ?(?:de )?(?:[eE]\. ?)?[Cc]\.?|[ad]C"
    r"|[vn]\. ?(?:Chr|u\. ?Z)\.?|(?:до )?н\. ?[эе]\.?|(?:p\. ?)?n\. ?e\."
    r"|(?:př\. ?)?n\. ?l\.|[fe]\.? ?Kr\.?|[πμ]\.Χ\.|[îd]\.Hr\."
    r"|ق\. ?م\.?|هـ|TCN|SM"
)
_CENTURY = re.compile(
    rf"[IVX](?<!\w.)[IVX]{{0,4}}(?:er?)?(?: (?:siècle|secolo|век[ае]?|в\.|w\.))?(?= (?:{_ERAS})(?!\w))"
)
_LIMITS_AFTER = (
    r"(?:or|and) (?:more|less|fewer|over|under|above|below|up|so|later|earlier|older)"
    r"|onwards?|ou (?:mais|menos|plus|moins)"
    r"|o (?:más|menos|più)|oder (?:mehr|weniger)|и (?:более|менее)|или (?:больше|меньше)|approx\.?|aprox\.?|ca\.|max\.?"
    r"|이상|이하|미만|까지|부터"
)
_SCALES = (
    r"[mb]illions?|trillion|thousand|lakhs?|crores?|bn|mil"
    r"|[mb]ilh(?:ão|ões)|mill[oó]n(?:es)?|milliards?|milion[ei]|Mio\.?"
    r"|Mrd\.?|Million(?:en)?|тыс\.?|млн\.?|млрд\.?"
)
_AFTER = re.compile(
    rf" ?(?:{_ERAS}|{_LIMITS_AFTER}|{_SCALES}|[ap]\.?m\b\.?|[AP]M|гг?\.|год[ау]?|[Cc]entury)(?!\w)"
    r"|(?:st|nd|rd|th|[kKMB])\b| ?(?:h|hrs?|ч|min|мин|ft|lb)\.? ?\d+ ?(?:min|мин|s|sec|сек|in|oz)\b"
    r"|[万萬億亿千]|以[上下前降内]|未満|ごろ|頃|まで|左右"
    r"|[人名円元个個件回位歳岁点票冊](?![\u3040-\u9fff])|[人名円元](?=以|未)"
    rf"|[명원개권세위점경](?!\w)|[+°](?!\w)|[,./][-–—](?!\w)|(?<=[.,]\d\d)-(?![\w$€£]| \w)| ?± ?\d+(?:[.,]\d+)?"
)
_WORDS_AFTER = re.compile(r" ?([^\s,;:()（）、，]+(?: [^\s,;:()]+){0,2})")
_CURRENCY_BEFORE = re.compile(rf"(?:[A-Z]{{0,3}}[{CURRENCY_SIGNS}]|\b(?:USD|EUR|GBP|CHF|BRL|INR|Rs\.?|Rp|kr\.?)) ?$")
_SIGN = re.compile(
    rf"(?:(?<![^\s(\[:：、，（=$€£¥₹])(?:{_DASH}|\+)|(?:(?<=[-–—:|] )|(?<=\())(?:{_DASH}|\+) |\? ?{_DASH} ?)$"
)
_CLOSED = frozenset({"", ".", ")", ") ", "),", ").", ", ", ": ", "; ", " ("})
"""After these, nothing more of a value can come."""
_MEASURES_IN_TITLES = ("cup", "tsp", "tbsp", "pinch")


_Kind = Literal["number", "year", "date", "measure", "money"]
_Unqualified = tuple[int, int, _Kind, str | None]


class Phrase(NamedTuple):
    start: int
    end: int
    kind: _Kind
    unit: str | None = None


def find_phrases(text: str) -> Iterator[Phrase]:
    """The line's values, left to right and apart."""
    low, has_century = 0, _CENTURY.search(text)
    while core := _next_core_or_century(text, low) if has_century else _next_core(text, low):
        start, end, kind, unit = _date(text, core, low) or _amount(text, core, low)
        is_in_word = text[end : end + 1].isalpha() and text[end] < "\u2e80"
        if not is_in_word:
            yield Phrase(qualified_start(text, start, low) if start > low else start, end, kind, unit)
        low = end


def _next_core(text: str, start: int) -> re.Match[str] | None:
    first = _CORE_START.search(text, start)
    return first and _CORE.match(text, first.start())


def _next_core_or_century(text: str, start: int) -> re.Match[str] | None:
    found = filter(None, (_next_core(text, start), _CENTURY.search(text, start)))
    return min(found, key=re.Match.start, default=None)


def _date(text: str, core: re.Match[str], low: int) -> _Unqualified | None:
    start, end = core.span()
    if core.lastgroup == "date":
        last = _LAST_DATE.match(text, end)
        return start, _extended(text, last.end() if last else end), "date", None
    if start > low + 3 and (dated := date_with_weekday(text, start, end, low)):
        return *dated, "date", None
    opening = _OPENING_MONTH.search(text, max(low, start - 16), start) if end - start == 4 else None
    if opening and opening[1].lower() in MONTHS:
        return opening.start(), end, "date", None
    if end - start > 2:
        return None
    if (rest := _DAY_MONTH.match(text, end)) and rest[1].lower() in MONTHS:
        return start, _extended(text, rest.end()), "date", None
    year = _YEAR_AFTER.match(text, end)
    month = _MONTH_BEFORE.search(text, max(low, start - 12), start) if year else None
    return (month.start(), year.end(), "date", None) if year and month and month[1].lower() in MONTHS else None


def _amount(text: str, core: re.Match[str], low: int) -> _Unqualified:
    (start, end), unit = core.span(), None
    is_year = end - start > 3 and bool(_YEAR.fullmatch(core[0]))
    if is_year and end - start == 4 and (last_year := _LAST_YEAR.match(text, end)) and core[0] < last_year[1]:
        end = last_year.end()
    if text[end : end + 2] not in _CLOSED:
        unit, end = _with_unit(text, _extended(text, end), is_year=is_year)
    if start > low and text[start - 1] != "(":
        start = _signed(text, start, low, is_year=is_year and not unit)
        if currency := _CURRENCY_BEFORE.search(text, max(low, start - 5), start):
            end = _extended(text, range_end_after_sign(text, currency[0], core[0], end)) if end == core.end() else end
            return _signed(text, currency.start(), low, is_year=False), end, "money", None
    if not is_year and (last := range_before_sign(text, *core.span())):
        return start, last, "money", None
    if unit:
        return start, end, "money" if unit.is_money else "measure", unit.name
    return start, end, "year" if is_year else "number", None


def _extended(text: str, end: int) -> int:
    while more := _AFTER.match(text, end):
        end = more.end()
    return end


def _with_unit(text: str, end: int, *, is_year: bool) -> tuple[Unit | None, int]:
    """A capitalised word after a number is more often a title's first than a unit: `1991 Point Break`."""
    following = _WORDS_AFTER.match(text, end)
    words = following[1].split(" ") if following else []
    for count in range(len(words), 0, -1):
        spelling = " ".join(words[:count])
        if following and (unit := common_unit(spelling)):
            after = following.start(1) + len(spelling)
            is_title = spelling[0].isupper() and spelling.rstrip(".")[:2].isalpha() and not unit.is_money
            goes_on = text[after + 1 : after + 2].isalpha() and unit.name not in _MEASURES_IN_TITLES
            if not (is_title and (is_year or (goes_on and len(spelling) > 3))):
                is_full_stop = after == len(text) and spelling.endswith(".") and not re.search("[а-я]", spelling)
                return unit, _extended(text, after - is_full_stop)
    return None, end


def _signed(text: str, start: int, low: int, *, is_year: bool) -> int:
    """A dash that touches a number is its sign, but in `Title -1994` and `10 -20` it only parts two things."""
    sign = _SIGN.search(text, max(low, start - 4), start)
    if not sign:
        return start
    before = text[max(sign.start() - 2, 0) : sign.start()]
    if is_year and not (before.endswith("(") or sign[0][0] in "?+−"):
        return start
    is_range = sign[0] in "-–" and before[:1].isdecimal() and before.endswith(" ") and low == sign.start() - 1
    return start if is_range and text[start:].partition(" ")[0].isdecimal() and text[start + 3 :] else sign.start()
