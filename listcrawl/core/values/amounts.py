"""A cell taken apart into its sign, its number, its scale (`million`) and its unit."""

import re
import unicodedata
from typing import NamedTuple

from listcrawl.core.values import locales
from listcrawl.core.values.units import Unit, unit_spelled

MINUS = "-−–‒－"
FRACTIONS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_AMOUNT = re.compile(
    rf"(?P<sign>[+{re.escape(MINUS)}] ?)?(?P<before>[^\d\s.,+{re.escape(MINUS + FRACTIONS)}]{{1,4}}\.?(?: \$)? ?)?"
    rf"(?P<inner>[+{re.escape(MINUS)}])?"
    rf"(?P<number>(?:[0-9]+ ?)?[{FRACTIONS}]|(?:[0-9]+ )?[0-9]+[/⁄][0-9]+|[0-9](?:[0-9.,'’ ]*[0-9])?)"
    r"(?P<power>(?: ?[×x·] ?10)?⁻?[⁰¹²³⁴-⁹]{1,2})?(?P<even>[,./][-–—])?(?P<after> ?\D.*)?"
)
_SAME_SIGNS = str.maketrans("\u00a0\u202f\u2009٬，．", "   ',.")
# These are the same wherever they are used. `billion` is not, so the page's language is asked.
_SCALES = {
    **dict.fromkeys(("thousand", "тыс", "千", "천"), 3),
    **dict.fromkeys(("万", "萬", "만"), 4),
    **dict.fromkeys(("lakh", "lakhs"), 5),
    **dict.fromkeys(("million", "millions", "milhão", "milhões", "millones", "mio", "млн"), 6),
    **dict.fromkeys(("crore", "crores"), 7),
    **dict.fromkeys(("億", "亿", "억"), 8),
    **dict.fromkeys(("bilhão", "bilhões", "milliard", "milliards", "mrd", "млрд"), 9),
}
_MONEY_SCALES = {"k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9}
_CALENDAR_YEAR = re.compile(r"年|년|г\.|года?|р\.|рік|року")
_SCALED = re.compile(r"([千万萬億亿천만억]|[^\W\d]+)\.? ?(?:de |d['’]|di |of )?(.*)")


class Amount(NamedTuple):
    """`number` has ASCII digits, and is still spelled in the page's way. It is multiplied by ten to the `scale`."""

    number: str
    sign: str = ""
    scale: int = 0
    unit: Unit | None = None
    is_power: bool = False
    """Whether it is a bare power of ten, which a footnote mark on a 10 would look like."""


def ascii_digits(text: str) -> str:
    if text.isascii():
        return text
    return "".join(str(unicodedata.decimal(sign)) if sign.isdecimal() else sign for sign in text).translate(_SAME_SIGNS)


def read_amount(cell: str, language: str | None) -> Amount | None:
    """None if the cell holds anything else, such as `c.`, an era or a second number."""
    if cell.isascii() and cell.isdigit():
        return Amount(cell)
    if cell.startswith("(") and cell.endswith(")"):
        owed = read_amount(cell[1:-1], language)
        return owed._replace(sign="-") if owed and owed.unit and owed.unit.is_money and not owed.sign else None
    if "٫" in cell:
        cell = cell.replace("٫", locales.decimal_mark(language) or ".")
    parts = _AMOUNT.fullmatch(ascii_digits(cell))
    if not parts or (parts["sign"] and parts["inner"]):
        return None
    sign = (parts["sign"] or parts["inner"] or "")[:1]
    amount: Amount | None = Amount(parts["number"], sign if sign in "+" else "-")
    if amount and parts["before"]:
        unit = unit_spelled(parts["before"].strip(), language)
        amount = amount._replace(unit=unit) if unit and (unit.is_money or unit.name == "%") else None
    if amount and parts["power"]:
        amount = _with_power(amount, parts["power"])
    if amount and parts["after"]:
        amount = _with_words(amount, parts["after"], language)
    if amount and parts["even"] and not (amount.unit and amount.unit.is_money):
        return None
    return amount


def _with_power(amount: Amount, power: str) -> Amount | None:
    """Only ten is raised: `38²` may as well be 38 with a footnote."""
    factor, _, exponent = power.rpartition("10")
    scale = int(unicodedata.normalize("NFKC", exponent).replace("−", "-"))
    if factor:
        return amount._replace(scale=scale)
    return amount._replace(number="1", scale=scale, is_power=True) if amount.number == "10" else None


def _with_words(amount: Amount, after: str, language: str | None) -> Amount | None:
    words = after.strip()
    if not amount.unit and not amount.sign and re.fullmatch(r"1\d{3}|2[01]\d\d", amount.number):
        if _CALENDAR_YEAR.fullmatch(words):
            return amount
        # `1994 г` may be a year or grams.
        if words in ("г", "р"):
            return None
    # `5m` may be metres, minutes or millions.
    if not amount.unit and after not in ("m", "t", "l", "L", "V") and (unit := unit_spelled(words, language)):
        return amount._replace(unit=unit)
    scaled = _SCALED.fullmatch(words)
    scale = _scale(scaled[1].lower(), amount, language) if scaled else None
    if not scaled or not scale:
        return _with_code(amount, words, language)
    amount = amount._replace(scale=amount.scale + scale)
    if not scaled[2]:
        return amount
    unit = unit_spelled(scaled[2], language)
    return amount._replace(unit=unit) if unit and not amount.unit else _with_code(amount, scaled[2], language)


def _scale(word: str, amount: Amount, language: str | None) -> int | None:
    if amount.unit and word in _MONEY_SCALES:
        return _MONEY_SCALES[word]
    return _SCALES.get(word) or locales.scales(language).get(word)


def _with_code(amount: Amount, words: str, language: str | None) -> Amount | None:
    """`$20 CAD` says which dollar it is."""
    unit = unit_spelled(words, language) if amount.unit and amount.unit.name == "$" and words.isupper() else None
    return amount._replace(unit=unit) if unit and unit.is_money else None
