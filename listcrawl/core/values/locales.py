"""What CLDR knows of a language's numbers, dates and units. Babel is imported, and a locale read, on first use."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

_KEPT = 32
_PLURALS = ("zero", "one", "two", "few", "many", "other")


@lru_cache(maxsize=_KEPT)
def _locale(language: str | None) -> Locale | None:
    """The language's locale, with its region where CLDR has that."""
    tag = re.match(r"([a-z]{2,3})(?![a-z])(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}|\d{3})\b)?", (language or "").lower())
    if not tag:
        return None
    from babel import Locale, UnknownLocaleError

    for name in (f"{tag[1]}_{tag[2]}", tag[1])[tag[2] is None :]:
        try:
            return Locale.parse(name)
        except (ValueError, UnknownLocaleError):
            continue
    return None


@lru_cache(maxsize=_KEPT)
def decimal_mark(language: str | None) -> str | None:
    # Pages in English use the point, also where the region's standard is the comma.
    if re.match(r"en\b", (language or "").lower().replace("_", "-")):
        return "."
    locale = _locale(language)
    return locale.number_symbols["latn"]["decimal"] if locale else None


@lru_cache(maxsize=_KEPT)
def is_day_first(language: str | None) -> bool | None:
    """None where the language does not tell, as plain `en` does not."""
    locale = _locale(language)
    if not locale or (locale.language == "en" and locale.territory in (None, "CA")):
        return None
    order = re.sub(r"[^dMy]", "", locale.date_formats["short"].pattern)[0]
    return {"d": True, "M": False}.get(order)


@lru_cache(maxsize=_KEPT)
def months(language: str | None) -> dict[str, int]:
    locale = _locale(language)
    contexts = locale.months.values() if locale else ()
    names = (context[width] for context in contexts for width in ("abbreviated", "wide"))
    return {name.lower().rstrip("."): number for year in names for number, name in year.items()}


@lru_cache(maxsize=_KEPT)
def scales(language: str | None) -> dict[str, int]:
    """Words such as `billion` and `万`, each with its power of ten, which differs between languages."""
    locale = _locale(language)
    found = {}
    for patterns in locale.compact_decimal_formats["long"].values() if locale else ():
        for size, pattern in patterns.items():
            if word := re.fullmatch(r"(0+)\s?([^0]+)", pattern.pattern):
                found[_plain(word[2].replace("'", "")).rstrip(".")] = len(size) - len(word[1])
    return found


@lru_cache(maxsize=_KEPT)
def unit_names(language: str | None, units: tuple[str, ...]) -> dict[str, str]:
    """The language's names for the units, each with its CLDR id."""
    locale = _locale(language)
    if not locale:
        return {}
    # Babel can write a unit but not list its names.
    patterns = locale._data["unit_patterns"]
    forms = ((unit, patterns.get(unit, {}).get(width, {})) for unit in units for width in ("short", "long"))
    return {
        _plain(form[plural].removeprefix("{0}")).rstrip("."): unit
        for unit, form in forms
        for plural in _PLURALS
        if form.get(plural, "").startswith("{0}")
    }


@lru_cache(maxsize=_KEPT)
def currencies(language: str | None) -> dict[str, str]:
    """ISO codes, and the language's symbols and names of currencies, each with its code."""
    locale = _locale(language) or _locale("en")
    if not locale:
        return {}
    names = {_plain(name): code for code, name in locale.currencies.items()}
    symbols = {symbol.rstrip("."): code for code, symbol in locale.currency_symbols.items() if not symbol.isalpha()}
    return {**names, **symbols}


@lru_cache(maxsize=_KEPT)
def currency_codes() -> frozenset[str]:
    from babel.core import get_global

    return frozenset(get_global("all_currencies"))


def _plain(text: str) -> str:
    return " ".join(text.lower().split())
