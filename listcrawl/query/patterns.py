"""Words as regular expressions that DuckDB runs over stored text, whatever its case, accents and plurals.

Folding the words into the pattern is far faster than folding a million lines to meet the words.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from listcrawl.core.text.stems import stem, unaccented
from listcrawl.dataset.connection import literal

_GAP = r"[\x00-/:-@\[-`{-¿×÷،؛؟।\x{2000}-\x{2bff}\x{3000}-\x{303f}\x{ff01}-\x{ff0f}：；\x{1f000}-\x{1faff}]"
"""Spaces, punctuation and symbols. The exact class, `[^\\pL\\pN]`, takes DuckDB far longer to compile."""
_ENDINGS = ("", "s", "e", "es", "ies", "ie", "oes", "ns", "is", "y", "o", "m", "l")
_RUSSIAN_WORD = re.compile("[а-я]{4,}")
_RUSSIAN_ENDING = "(?:ов|ом|ого|ых|[аяыийеёоуюь]{1,2})?"
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u11ff\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff]")
_PLURAL = re.compile(r"^[^A-Z].*[^su]s$|^[A-Z].*(?:[^su]s|en)$|aux$|(?:[ыи]|ись)$")
_ACCENTED = (range(0xC0, 0x530), range(0x1E00, 0x2000))


def keyword_test(text: str, keyword: str) -> str:
    """The SQL for whether a text holds the word or phrase."""
    return holds(text, [keyword])


def holds_exactly(text: str, phrases: list[str], at_an_end: bool = False) -> str:
    """The SQL for whether a text holds one of the phrases, but for case and accents. A plural is not its singular."""
    if not phrases:
        return "false"
    choices = "|".join(dict.fromkeys(_phrase(phrase, exact=True) for phrase in phrases))
    if not at_an_end:
        return holds(text, phrases, exact=True)
    return f"regexp_matches({text}, {literal(f'(?i)^(?:{choices})(?:$|{_GAP})|{_GAP}(?:{choices})$')})"


def is_plural(word: str) -> bool:
    return bool(_PLURAL.search(word))


def plurals(word: str) -> list[str]:
    """The spellings that the word's plural may have. German's cannot be guessed, and are in the vocabulary."""
    if is_plural(word) or _UNSPACED.search(word):
        return [word]
    if _RUSSIAN_WORD.fullmatch(unaccented(word)):
        return [stem(word) + ending for ending in ("ы", "и", "ия", "ов")]
    return [form for form in _forms(word) if form.endswith("s")] if word.isalpha() else [f"{word}s"]


def holds(text: str, phrases: list[str], exact: bool = False) -> str:
    """The SQL for whether a text holds one of the words or phrases, in singular or plural."""
    spaced = {_phrase(phrase, exact): None for phrase in phrases if not _UNSPACED.search(phrase)}
    choices = [_phrase(phrase, exact) for phrase in phrases if _UNSPACED.search(phrase)]
    if spaced:
        choices.append(f"(?:^|{_GAP})(?:{'|'.join(spaced)})(?:$|{_GAP})")
    return f"regexp_matches({text}, {literal('(?i)' + '|'.join(choices))})"


def _phrase(phrase: str, exact: bool) -> str:
    pieces = re.findall(r"[^\W_]+|(?<=\S)[-\s_]+(?=\S)|\S", unicodedata.normalize("NFC", phrase.strip()))
    return "".join(
        _any_accents(unaccented(piece)) if exact and _is_spaced_word(piece) else _piece(piece) for piece in pieces
    )


def _is_spaced_word(piece: str) -> bool:
    return piece.isalnum() and not _UNSPACED.search(piece)


def _piece(piece: str) -> str:
    if _RUSSIAN_WORD.fullmatch(unaccented(piece)):
        return _any_accents(stem(piece)) + _RUSSIAN_ENDING
    if piece.isalnum():
        return "(?:" + "|".join(map(_any_accents, _forms(piece))) + ")"
    return f"{_GAP}+" if not piece.strip("-_").strip() else "['’]" if piece in "'’" else rf"\x{{{ord(piece):x}}}"


def _forms(word: str) -> list[str]:
    """The word's singular and plural: the spellings that have its stem."""
    base = stem(word)
    if not word.isalpha() or _UNSPACED.search(word):
        return [word]
    guesses = [start + ending for start in (base, base[:-1]) for ending in _ENDINGS]
    forms = [unaccented(word), *(guess for guess in guesses if stem(guess) == base)]
    return list(dict.fromkeys(unicodedata.normalize("NFC", form) for form in forms))


def _any_accents(word: str) -> str:
    variants = _variants()
    letters = ("(?:ss|ß)" if part == "ss" else variants.get(part, part) for part in re.findall("ss|.", word))
    return "".join(letters)


@cache
def _variants() -> dict[str, str]:
    accented: dict[str, str] = defaultdict(str)
    for letter in (chr(code) for block in _ACCENTED for code in block):
        if letter.isalpha() and (letter.islower() or letter == "İ") and unaccented(letter) != letter:
            accented[unaccented(letter)] += letter
    return {plain: f"[{plain}{letters}]" for plain, letters in accented.items() if len(plain) == 1}
