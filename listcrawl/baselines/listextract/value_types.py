"""The kinds of value that ListExtract knows by their form."""

import re

_LONGEST = 200
_NUMBER = r"[-+−]?(?:\d+(?:[.,]\d+)*|\.\d+)"
_MONTH = (
    r"(?:jan(?:uary|eiro)?|feb(?:ruary)?|fev(?:ereiro)?|mar(?:ch|ço)?|apr(?:il)?|abr(?:il)?|may|maio?|jun(?:e|ho)?"
    r"|jul(?:y|ho)?|aug(?:ust)?|ago(?:sto)?|sep(?:t|tember)?|set(?:embro)?|oct(?:ober)?|out(?:ubro)?"
    r"|nov(?:ember|embro)?|dec(?:ember)?|dez(?:embro)?)\.?"
)
_DAY, _YEAR = r"(?:[0-2]?\d|3[01])(?:st|nd|rd|th|º)?", r"(?:1\d|20)\d\d"
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₽])"
_PATTERNS = {
    "date": rf"(?:{_DAY} (?:de )?{_MONTH}|{_MONTH} {_DAY})(?:,? (?:de )?{_YEAR})?|{_MONTH},? (?:de )?{_YEAR}"
    rf"|{_YEAR}(?:[-–/](?:{_YEAR}|\d\d?|present)| [-–] {_YEAR})?"
    rf"|{_YEAR}-\d\d-\d\d|\d\d?[./-]\d\d?[./-](?:\d\d){{1,2}}",
    "money": rf"{_CURRENCY} ?{_NUMBER}(?: (?:[mb]illion|mil|[mb]ilh(?:ão|ões)))?|{_NUMBER} ?{_CURRENCY}",
    "phone": r"(?:(?:\+\d{1,3} )?(?:\(?\d{2,3}\) ?|\d{3}[-.])|\+\d{1,3} \d{1,3} )\d{3,5}[-.]\d{4}",
    "number": rf"{_NUMBER}(?:[-–:/]{_NUMBER})*(?: ?%|st|nd|rd|th|[ºª])?",
    "url": r"(?:https?://|ftp://|www\.)\S+",
    "email": r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
}
_TYPES = re.compile("(?:{})\\.?".format("|".join(f"(?P<{name}>{form})" for name, form in _PATTERNS.items())), re.I)


def type_of(text: str) -> str | None:
    match = _TYPES.fullmatch(text) if len(text) <= _LONGEST else None
    return match.lastgroup if match else None
