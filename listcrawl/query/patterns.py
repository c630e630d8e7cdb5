"""Words as regular expressions that DuckDB runs over stored text, whatever its case, accents and plurals.

Folding the words into the pattern is far faster than folding a million lines to meet the words.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from listcrawl.core.text.stems import stem, unaccented
from listcrawl.core.vocabulary.names import Name, headings_of, subjects_of
from listcrawl.core.vocabulary.stop_words import STOP_WORDS
from listcrawl.dataset.connection import literal
from listcrawl.query.matching import meanings

_GAP = r"[^\pL\pN]"
_ENDINGS = ("", "s", "e", "es", "ies", "ie", "oes", "ns", "is", "y", "o", "m", "l")
_RUSSIAN_WORD = re.compile("[а-я]{4,}")
_RUSSIAN_ENDING = "(?:ов|ом|ого|ых|[аяыийеёоуюь]{1,2})?"
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u11ff\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff]")
_ACCENTED = (range(0xC0, 0x530), range(0x1E00, 0x2000))


def keyword_test(text: str, keyword: str) -> str:
    """The SQL for whether a text holds the word or phrase."""
    return _holds(text, [keyword])


def topic_test(topic: str) -> str:
    """The SQL for whether a table's page title and headings hold all the words, in any of the six languages."""
    words = [word for word in topic.split() if any(map(str.isalnum, word))]
    telling = [word for word in words if not any(word.lower() in stop for stop in STOP_WORDS.values())] or words
    each_word = " AND ".join(map(_heading_test, telling))
    return f"({each_word} OR {_heading_test(topic)})" if len(words) > 1 and _senses(topic) else f"({each_word})"


def subject_test(word: str) -> str:
    """The SQL for whether a table is a list of such things. The title "Heat (film)" says nothing of its sections."""
    headings = [heading for name in meanings(word) for heading in headings_of(name)]
    text = "if(len(section) = 0, page_title, array_to_string(section, ' > '))"
    return _holds(text, [*headings, *_words_for(meanings(word))])


def _heading_test(phrase: str) -> str:
    section = "array_to_string(section, ' > ')"
    headings = [heading for name in _senses(phrase) for heading in headings_of(name)]
    test = _holds(f"concat(page_title, ' > ', {section})", [phrase, *headings, *_words_for(meanings(phrase))])
    # A section "Films" is a filmography, but the page "Heat (film)" is not.
    subjects = _words_for(subjects_of(phrase))
    return f"({test} OR {_holds(section, subjects)})" if subjects else test


def _senses(phrase: str) -> list[Name]:
    return [*meanings(phrase), *subjects_of(phrase)]


def _words_for(names: Iterable[Name]) -> list[str]:
    return [word for name in names for word in (*name.spellings, *name.synonyms)]


def _holds(text: str, phrases: list[str]) -> str:
    spaced = {_phrase(phrase): None for phrase in phrases if not _UNSPACED.search(phrase)}
    choices = [_phrase(phrase) for phrase in phrases if _UNSPACED.search(phrase)]
    if spaced:
        choices.append(f"(?:^|{_GAP})(?:{'|'.join(spaced)})(?:$|{_GAP})")
    return f"regexp_matches({text}, {literal('(?i)' + '|'.join(choices))})"


def _phrase(phrase: str) -> str:
    pieces = re.findall(r"[^\W_]+|(?<=\S)[-\s_]+(?=\S)|\S", unicodedata.normalize("NFC", phrase.strip()))
    return "".join(map(_piece, pieces))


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
