"""What a word is, for the search index and for those who query it. Stored indexes depend on it, so it never changes."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

# Thai, Lao, Myanmar, Khmer, kana and Han put no space between words. Each of their letters counts as a word, so
# that a phrase of any length is found inside a sentence.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\U00020000-\U000323af"
_INVISIBLE = re.compile("[\x00\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe00-\ufe0f\ufeff\ud800-\udfff]")
# Splitting into words and joining them again would take ten times the memory of a long text.
_ODD_SPACING = re.compile(r"\s{2,}|[^\S ]")


def normalise(text: str) -> str:
    """One spelling for text that looks the same, on one line, with single spaces."""
    composed = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text.replace("™", " ")))
    return _ODD_SPACING.sub(" ", composed).strip()


def fold(normalised: str) -> str:
    """Lower case, character for character, so that offsets hold. Accents stay: Portuguese `é` is not `e`."""
    return normalised.replace("İ", "i").lower().replace("ς", "σ")


def words_of(text: str) -> list[str]:
    """The text's words in lower case. Punctuation is no part of them."""
    return word_pattern().findall(fold(normalise(text)))


def find_words(folded: str, words: list[str]) -> Iterator[tuple[int, int]]:
    """The spans at which a folded text has the words in a row, within one of its lines."""
    start = folded.find(words[0])
    while start >= 0:
        if end := _end_of_words(folded, start, words):
            yield start, end
        start = folded.find(words[0], start + 1)


def _end_of_words(folded: str, start: int, words: list[str]) -> int | None:
    pattern = word_pattern()
    if start and (before := pattern.match(folded, start - 1, start + 1)) and before.end() > start:
        return None
    end = start
    for word in words:
        found = pattern.search(folded, end)
        if not found or found[0] != word or "\n" in folded[end : found.start()]:
            return None
        end = found.end()
    return end


@cache
def word_pattern() -> re.Pattern[str]:
    """Matches one word. Python's `\\w` leaves out combining marks, and would cut a Hindi word at each vowel."""
    marks = "".join(c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c).startswith("M"))
    letter = rf"[^\W_{_UNSPACED}]"
    return re.compile(rf"{letter}+(?:[{marks}]+{letter}*)*|[^\W_][{marks}]*")
