"""The language in which a page's columns are named."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from listcrawl.core.model import PageEvidence, PageInfo, Table
from listcrawl.core.text.stems import WORD
from listcrawl.core.values.times import MONTH_SPELLINGS
from listcrawl.core.vocabulary.names import LANGUAGES, vocabulary
from listcrawl.core.vocabulary.stop_words import STOP_WORDS

OTHER, UNKNOWN = "other", "unknown"
_THREE_LETTERS = {
    "eng": "en",
    "por": "pt",
    "spa": "es",
    "fra": "fr",
    "fre": "fr",
    "deu": "de",
    "ger": "de",
    "rus": "ru",
}
_HEADINGS = {
    "pt": "filmografia discografia bibliografia biografia elenco prémios ligações álbuns obras dirigido membros "
    "canções músicas jogadores atores autores brasil",
    "es": "filmografía discografía bibliografía biografía reparto álbumes canciones obras dirigido dirigida "
    "ciudades países jugadores actores autores brasil",
    "fr": "filmographie discographie bibliographie biographie œuvres réalisé jumelages distinctions",
    "de": "filmografie diskografie filmographie diskographie biografie auswahl werke weblinks besetzung auszeichnungen "
    "alben filme regie mitglieder städte länder bücher lieder titelliste personen persönlichkeiten preise gesang",
    "en": "filmography discography bibliography biography cast directed distinctions",
}
# Frequent words of languages that would pass for one of the six: Italian, Dutch, Romanian, Catalan, Polish, Swedish.
_NEIGHBOURS = (
    "di il che della delle degli dei nel nella gli con per sono anche è una del la le un in da al si non alla regia "
    "het een van en zijn niet voor met op werd ook de te in is și în este cu pentru din care amb els és "
    "się jest oraz przez na do och att är som för på av ikke og"
)
_LETTERS = {"pt": "[ãõ]", "es": "[ñ¿¡]|ción", "fr": "[œûëî]|\\b[ld]['’]", "de": "[ßä]", "ru": "[ыэё]"}
_CYRILLIC_OF_OTHERS = re.compile("[іїєґўјљњћђџ]|ъ[бвгдзклмнпрстцчшщ]")
_ASCII_LETTERS = "".join(char if char.isalpha() else " " for char in map(chr, range(128)))
_SAMPLE_LENGTH = 600
_WHOLE_VOTE = 12
"""A word's vote, which the languages that have the word share."""


def page_language(page: PageInfo, evidence: PageEvidence, tables: Sequence[Table]) -> str:
    """The language that the page declares, or else the one that it seems to be in, or else UNKNOWN."""
    if declared := declared_language(page.language):
        return declared
    lists = [table.candidate for table in tables[:5]]
    around = [text for each in lists for text in (*each.section[-2:], each.lead_in, each.header) if text]
    rows = (row.text for each in lists for row in each.rows[:4])
    return guess_language([page.title or "", *dict.fromkeys(around), evidence.prose], rows) or UNKNOWN


def declared_language(tag: str | None) -> str | None:
    """One of the six languages, OTHER for any further one, or None where the tag says nothing."""
    primary = (tag or "").lower().replace("_", "-").partition("-")[0]
    if primary in ("", "und", "mul", "zxx"):
        return None
    return primary if primary in LANGUAGES else _THREE_LETTERS.get(primary, OTHER)


def guess_language(prose: Iterable[str], cells: Iterable[str]) -> str | None:
    """The language that the words point to, if any. Cells count for less, since titles and names are often foreign."""
    votes = dict.fromkeys((*LANGUAGES, OTHER), 0)
    for texts, weight in ((prose, 10), (cells, 4)):
        for languages in _voters(" ".join(texts)[:_SAMPLE_LENGTH].lower()):
            share = weight * (_WHOLE_VOTE // len(languages))
            for language in languages:
                votes[language] += share
    best = max(votes, key=votes.__getitem__)
    # English is what names fall back on, so a stray `von` or `de` must not outvote it.
    return best if votes[best] >= 8 * _WHOLE_VOTE else None


def _voters(text: str) -> list[Collection[str]]:
    """For each telling word or letter of the text, the languages that have it."""
    markers, is_ascii = _markers(), text.isascii()
    words = set(text.translate(_ASCII_LETTERS).split() if is_ascii else WORD.findall(text))
    voters: list[Collection[str]] = [markers[word] for word in words if word in markers]
    if not is_ascii:
        cyrillic = OTHER if _CYRILLIC_OF_OTHERS.search(text) else "ru"
        voters += [[code] for code, letters in _LETTERS.items() if re.search(letters, text)]
        voters += [[cyrillic if "\u0400" <= word[0] <= "\u04ff" else OTHER] for word in words if word[0] >= "\u0370"]
    return voters


@cache
def _markers() -> dict[str, set[str]]:
    """Each telling word, and the languages that have it."""
    markers: dict[str, set[str]] = {word: {OTHER} for word in _NEIGHBOURS.split()}
    for position, language in enumerate(LANGUAGES[:-1]):
        nouns = [name.spellings[position].lower() for name in vocabulary().values()]
        own = (*STOP_WORDS[language], *_HEADINGS[language].split(), *MONTH_SPELLINGS[language].split())
        for word in (*own, *nouns, *(f"{noun}s" for noun in nouns)):
            markers.setdefault(word, set()).add(language)
    return markers
