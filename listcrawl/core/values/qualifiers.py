"""The words and signs before a number that limit it or give its era: `c. 1500`, `< 100`, `AD 43`."""

import re

_LIMITS = """
    c., ca, ca., circa, approx, approx., approximately, about, around, roughly, nearly, almost, over, under, above,
    below, up to, fl., at least, at most, more than, less than, fewer than, before, after, since, until, till, from,
    max, max., min, min., est., early, late, minus,
    cerca de, aprox, aprox., aproximadamente, mais de, menos de, más de, plus de, moins de, près de, antes de,
    depois de, después de, acima de, abaixo de, quase, casi, unos, unas, até, hasta, desde, após, a partir de,
    à partir de, dès, hacia, vers, v., environ, env., avant, après, depuis, jusqu'à, jusqu’à, jusqu'en, jusqu’en,
    etwa, rund, um, über, unter, mehr als, weniger als, bis, bis zu, seit, ab, vor, nach,
    oltre, fino a, fino al, dal, più di, meno di, ongeveer, tot, sinds, vanaf, ok., około, ponad, do, od,
    ок., около, примерно, более, менее, свыше, до, после, с, от, 약, 기원전
"""
_ERAS = "AD, AD., A.D, A.D., BC, MÖ, MÖ., M.Ö, M.Ö., M.S., Kr.e., Kr. e., Kr.u., Kr. u., i.e., i. e."
_SIGNS = "<, >, <=, >=, ≤, ≥, ≦, ≧, ＜, ＞, ≈, ~, ∼, ±, †, *, #, №"
_UNSPACED = "紀元前, 纪元前, 公元, 公元前, 約, 约, およそ, 昭和, 平成, 令和, 大正, 明治"
_REACH = 18


def _listed(*lists: str) -> list[str]:
    return [item.strip() for items in lists for item in items.split(",")]


def _any_of(*lists: str) -> str:
    return f"(?:{'|'.join(map(re.escape, _listed(*lists)))})"


_QUALIFIER = re.compile(
    rf"(?:(?<![\w'’-]){_any_of(_LIMITS, _ERAS)}|(?<![^\s(:：、]){_any_of(_SIGNS)}|{_any_of(_UNSPACED)}|(?<!\w)前) ?$"
)
_CAPITAL_QUALIFIER = re.compile(rf"(?:^|(?<=[-–—:(|] )|(?<=\()){_any_of(_LIMITS)} $", re.IGNORECASE)
_ENDINGS = frozenset(item[-3:].lower() for item in _listed(_LIMITS, _ERAS, _SIGNS, _UNSPACED, "前"))
"""Most words before a number end otherwise, and need no search."""


def qualified_start(text: str, start: int, low: int) -> int:
    """Where the value at `start` begins with its qualifiers, which lie after `low`."""
    for _ in range(3):
        reach = max(low, start - _REACH)
        before = text[reach:start].rstrip().lower()
        if _ENDINGS.isdisjoint((before[-1:], before[-2:], before[-3:])):
            break
        found = _QUALIFIER.search(text, reach, start) or _CAPITAL_QUALIFIER.search(text, reach, start)
        if not found:
            break
        start = found.start()
    return start
