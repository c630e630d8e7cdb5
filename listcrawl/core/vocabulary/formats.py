"""Known formats and closed sets, each under the key of the name that it suggests."""

import re
from collections.abc import Sequence
from functools import lru_cache

from listcrawl.core.text.stems import phrase_key, words_in
from listcrawl.core.values.times import MONTHS
from listcrawl.core.vocabulary.gazetteer import classes_of

_YEAR = r"(?:1[0-9]|20)[0-9]{2}"
_AMOUNT = r"[0-9][0-9.,' ]*(?:\s?[^\W\d]{1,9}\.?)?"
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₽₹₩]|USD|EUR|GBP|BRL|CHF|RUB|руб\.?|euros?|reais|dollars|dólares)"
_NUMERIC = {
    "year": rf"{_YEAR}(?:年| ?г\.?)?",
    "date": rf"{_YEAR}[-/.][01]?[0-9][-/.][0-3]?[0-9]|[0-3]?[0-9][-/.][0-3]?[0-9][-/.](?:{_YEAR}|[0-9]{{2}})",
    "period": rf"{_YEAR} ?(?:[-–—−/]|to|a|até|à|bis) ?(?:{_YEAR}|[0-9]{{2}}|[^\W\d]{{3,12}}|\?)?",
    "decade": r"(?:(?:[Dd]écada de|[Aa]ños|[Aa]nos|[Aa]nnées|[Aa]nni|[Tt]he) (?:1[0-9]|20)?[0-9]0s?"
    r"|(?:1[0-9]|20)[0-9]0(?:['’]?s|er(?: Jahre)?|-е(?: годы)?|年代))",
    "price": rf"{_CURRENCY} ?{_AMOUNT}|[0-9][0-9.,' ]*{_CURRENCY}",
    "percentage": r"[-+−]?[0-9][0-9.,]* ?%",
    "time": r"[0-9]{1,2}(?::[0-5][0-9]){1,2}(?: ?[AaPp]\.?[Mm]\.?)?|[0-9]{1,2} ?[AaPp][Mm]|[0-2]?[0-9]h(?:[0-5][0-9])?",
    "isbn": r"(?:ISBN )?(?:97[89][- ]?(?:[0-9][- ]?){9}[0-9]|[0-9]-(?=.{11}$)[0-9]+-[0-9]+-[0-9X]|[0-9]{9}X)",
    "phone": r"(?:\+[0-9]{1,3}[-. ]?|1[- ])?(?:\([0-9]{2,5}\) ?[0-9]{3,5}|[0-9]{3}[-./][0-9]{3})[-. ]?[0-9]{4}"
    r"|\+[0-9]{1,3} (?:[0-9()][-. ]?){7,14}|0[0-9](?: [0-9]{2}){4}",
    "postal_code": r"[0-9]{5}-[0-9]{3,4}|[A-Z]{1,2}[0-9][0-9A-Z]? [0-9][A-Z]{2}",
    "coordinates": r"-?[0-9]{1,3}[.°][0-9.°′″'\" ]{3,}[NS][,; ]+[0-9][0-9.°′″'\" ]{3,}[EWOL]"
    r"|-?[0-9]{1,2}\.[0-9]{3,}[,;] ?-?[0-9]{1,3}\.[0-9]{3,}",
    "rank": r"#[0-9]{1,3}|[0-9]{1,3}(?:st|nd|rd|th|\.?[ºª°])",
    "number": r"[-+−]?[0-9]+(?:[.,' ][0-9]+)*",
}
_ADDRESSES = {
    "email": r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    "url": r"(?:https?://|ftp://|www\.)\S+|[\w.-]+\.(?:com|org|net|edu|gov)(?:\.[a-z]{2})?(?:/\S*)?",
}
_FORMAT = re.compile("|".join(f"(?P<{key}>{pattern})" for key, pattern in _NUMERIC.items()))
_ADDRESS = re.compile("|".join(f"(?P<{key}>{pattern})" for key, pattern in _ADDRESSES.items()))
_DIGIT = re.compile("[0-9]")
_CLOSED_SETS = ("country", "month", "day", "language", "state")
_LONGEST_FORMAT, _LONGEST_ADDRESS = 45, 300


@lru_cache(maxsize=1_000)
def format_of(cell: str) -> str | None:
    """The format that the whole cell has, if any."""
    if "." in cell and " " not in cell and len(cell) <= _LONGEST_ADDRESS and (match := _ADDRESS.fullmatch(cell)):
        return match.lastgroup
    if len(cell) > _LONGEST_FORMAT or not _DIGIT.search(cell):
        return None
    if match := _FORMAT.fullmatch(cell):
        return (match.lastgroup or "").replace("_", " ")
    words = [word for word in words_in(cell.lower()) if len(word) > 2]
    return "date" if len(words) == 1 and words[0] in MONTHS else None


def common_format(cells: Sequence[str]) -> str | None:
    """The key of the name of a format or a closed set that every cell fits."""
    shared: list[str] | None = None
    for cell in cells:
        fitting = _fitting(cell)
        shared = fitting if shared is None else [key for key in shared if key in fitting]
        if not shared:
            return None
    return shared[0] if shared else None


def are_durations(times: Sequence[str]) -> bool:
    """Whether times such as `3:55` are unlike times of day: those are seldom early, and mostly round."""
    parts = [time.split(":") for time in times]
    if not all(len(each) > 1 and each[0].isdecimal() and each[-1].isdecimal() for each in parts):
        return False
    starts = [int(each[0]) for each in parts]
    return max(starts) > 24 or (min(starts) < 7 and any(int(each[-1]) % 5 for each in parts))


def _fitting(cell: str) -> list[str]:
    if key := format_of(cell):
        return [key, "period", "number"] if key == "year" else [key]
    if len(cell) > _LONGEST_FORMAT or cell.count(" ") > 3:
        return []
    classes = classes_of(phrase_key(cell))
    return [key for key in _CLOSED_SETS if key in classes] if classes else []
