"""Currencies and units: their spellings, and the one name under which each is stored."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from listcrawl.core.values import locales

_CASELESS_FROM = 4
# Codes that are more often a word, a sport's or a league's name than money.
_NO_CODES = frozenset(
    {"ALL", "TOP", "CUP", "MAD", "GEL", "PEN", "BOB", "SOS", "AMD", "MOP", "BAM", "XXX", "ESP", "FIM"}
)


class Unit(NamedTuple):
    name: str
    is_money: bool = False


class _Table(NamedTuple):
    by_spelling: dict[str, Unit]
    by_cldr_id: dict[str, Unit]


def unit_spelled(text: str, language: str | None) -> Unit | None:
    """The unit that the whole text names on any page, or in this page's language."""
    text = text.rstrip(".")
    table, lower = _table(), text.lower()
    if unit := common_unit(text):
        return unit
    if len(text) == 3 and text.isascii() and text.isupper():
        return Unit(text, is_money=True) if text in locales.currency_codes() - _NO_CODES else None
    # A letter or two of the Latin alphabet is too often something else: `1990s`, `4K`, `3 pm`.
    if len(text) < 3 and text.isascii():
        return None
    if cldr_id := locales.unit_names(language, tuple(table.by_cldr_id)).get(lower):
        return table.by_cldr_id[cldr_id]
    code = locales.currencies(language).get(text) or locales.currencies(language).get(lower)
    return Unit(code, is_money=True) if code else None


def common_unit(text: str) -> Unit | None:
    """The unit that the whole text names on any page."""
    text, spellings = text.rstrip("."), _table().by_spelling
    return spellings.get(text) or (spellings.get(text.lower()) if len(text) >= _CASELESS_FROM else None)


@cache
def _table() -> _Table:
    table = _Table({}, {})
    for line in files(__package__).joinpath("units.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            name, cldr_id, written = (field.strip() for field in line.split("|"))
            unit = Unit(name, cldr_id == "money")
            table.by_spelling.update(dict.fromkeys(written.split(", "), unit))
            if "-" in cldr_id:
                table.by_cldr_id[cldr_id] = unit
    return table
