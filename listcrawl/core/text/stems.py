"""Words reduced to the form under which they are looked up, the same way in every language."""

import re
import unicodedata
from functools import lru_cache

WORD = re.compile(r"[^\W\d_]+")
_TOKEN = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_RUSSIAN_ENDING = re.compile(r"(?<=...)(?:ов|ом|ого|ых|[аяыиеоуюь]{1,2})$")
_PLURALS = (("ies", "y"), ("ie", "y"), ("oes", "ao"), ("ens", "em"), ("uns", "um"), ("ais", "al"))
_ONLY_LETTERS = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256))


def words_in(text: str) -> list[str]:
    """`WORD.findall`, in a third of the time for ASCII."""
    return text.encode().translate(_ONLY_LETTERS).decode().split() if text.isascii() else WORD.findall(text)


def unaccented(text: str) -> str:
    """The text in lower case and without accents."""
    text = text.casefold()
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """A form that singular and plural mostly share: `Álbuns` and `album`, `Фильмы` and `фильм`."""
    word = unaccented(word)
    if len(word) < 4:
        return word
    if not word.isascii():
        return _RUSSIAN_ENDING.sub("", word)
    if word[-1] not in "se":
        return word
    for plural, singular in _PLURALS:
        if word.endswith(plural) and len(word) > len(plural) + 1:
            return word[: -len(plural)] + singular
    word = word.removesuffix("s")
    return word.removesuffix("e") if len(word) > 4 else word


@lru_cache(maxsize=5_000)
def phrase_key(text: str) -> str:
    """The stems of the text's words and numbers."""
    return " ".join(map(stem, _TOKEN.findall(text.replace("(s)", "").replace("(es)", ""))))
