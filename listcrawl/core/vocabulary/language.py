"""The language in which a page's columns are named."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from listcrawl.core.model import PageEvidence, PageInfo, Table
from listcrawl.core.text.stems import words_in
from listcrawl.core.values.times import MONTH_SPELLINGS
from listcrawl.core.vocabulary.names import LANGUAGES, translations, vocabulary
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
_LETTERS = {"pt": "[ãõ]", "es": "[ñ¿¡]|ción", "fr": "[œûëî]|\\b[ld]['’]", "de": "[ßä]"}
_CYRILLIC_OF_OTHERS = re.compile("[іїєґўјљњћђџ]|ъ[бвгдзклмнпрстцчшщ]")
_TRADITIONAL = re.compile("[國學會電為與個這時體開關東發對長動業華書獎機場歷電視樂結連員區]")
_SIMPLIFIED = re.compile("[国学会电为与个这时体开关东发对长动业华书奖机场历电视乐结连员区]")
_SAMPLE_LENGTH, _ROW_LENGTH = 600, 100
_WHOLE_VOTE = 12
"""A word's vote, which the languages that have the word share."""
_ENOUGH = 8 * _WHOLE_VOTE
"""English is what names fall back on, so a stray `von` or `de` must not outvote it."""


def page_language(page: PageInfo, evidence: PageEvidence, tables: Sequence[Table]) -> str:
    """The language that the page declares, or else the one that it seems to be in, or else UNKNOWN."""
    declared = declared_language(page.language)
    if declared and declared != "zh":
        return declared
    lists = [table.candidate for table in tables[:5]]
    around = [text for each in lists for text in (*each.section[-2:], each.lead_in, each.header) if text]
    rows = (row.text for each in lists[:3] for row in each.rows[:4])
    if declared:
        text = "".join([*around, *rows])
        return "zh-hant" if len(_TRADITIONAL.findall(text)) > len(_SIMPLIFIED.findall(text)) else "zh"
    return guess_language([page.title or "", *dict.fromkeys(around), evidence.prose], rows) or UNKNOWN


def declared_language(tag: str | None) -> str | None:
    """A language that names are known in, OTHER for any further one, or None where the tag says nothing."""
    primary = (tag or "").lower().replace("_", "-").partition("-")[0]
    if primary in ("", "und", "mul", "zxx"):
        return None
    return primary if primary in LANGUAGES or primary in translations() else _THREE_LETTERS.get(primary, OTHER)


def guess_language(prose: Iterable[str], rows: Iterable[str]) -> str | None:
    """The language that the words point to, if any.

    Titles and names are often foreign, so rows count for less, and only for a language that a third of them show.
    """
    votes = _votes(" ".join(prose)[:_SAMPLE_LENGTH], 10)
    if max(votes.values(), default=0) < 4 * _ENOUGH:
        by_row = [_votes(row[:_ROW_LENGTH], 4) for row in rows]
        for language in {language for row in by_row for language in row}:
            shown = [row[language] for row in by_row if language in row]
            if 3 * len(shown) >= len(by_row) and len(shown) >= min(2, len(by_row)):
                votes[language] = votes.get(language, 0) + sum(shown)
    best = max((*LANGUAGES, OTHER), key=lambda language: votes.get(language, 0))
    return best if votes.get(best, 0) >= _ENOUGH else None


def _votes(text: str, weight: int) -> dict[str, int]:
    votes: dict[str, int] = {}
    for languages in _voters(text.lower()):
        for language in languages:
            votes[language] = votes.get(language, 0) + weight * (_WHOLE_VOTE // len(languages))
    return votes


def _voters(text: str) -> list[Collection[str]]:
    """For each telling word or letter of the text, the languages that have it."""
    markers = _markers()
    if text.isascii():
        return [markers[word] for word in markers.keys() & words_in(text)]
    words = set(words_in(text))
    voters: list[Collection[str]] = [markers[word] for word in markers.keys() & words]
    voters += [[code] for code, letters in _LETTERS.items() if re.search(letters, text)]
    unlike_latin = [word for word in words if word[0] >= "\u0370"]
    if 3 * sum(map(len, unlike_latin)) >= sum(map(len, words)):
        cyrillic = OTHER if _CYRILLIC_OF_OTHERS.search(text) else "ru"
        voters += [[cyrillic if "\u0400" <= word[0] <= "\u04ff" else OTHER] for word in unlike_latin]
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
