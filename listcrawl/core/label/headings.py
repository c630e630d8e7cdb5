"""What the text above a list says that it holds: its heading, its lead-in, and the header of its table cell."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from listcrawl.core.label.wording import as_label, bare_label
from listcrawl.core.model import Table
from listcrawl.core.text.stems import phrase_key, stem, words_in
from listcrawl.core.vocabulary.gazetteer import classes_of, look_up, meanings_in
from listcrawl.core.vocabulary.names import vocabulary
from listcrawl.core.vocabulary.stop_words import STOP_WORDS

# Plural endings and their singulars, tried in order. German and Russian plurals cannot be undone without a dictionary.
_SINGULARS = {
    "en": (("(?<=..)ies", "y"), ("(?<=ch|sh|ss)es", ""), ("(?<=x)es", ""), ("(?<![siuc])s", "")),
    "pt": (("[õã]es", "ão"), ("ns", "m"), ("(?<=[aou])is", "l"), ("(?<=[aeou][rz])es", ""), ("(?<=[aeo])s", "")),
    "es": (("iones", "ión"), ("(?<=[aeiou][rldn])es", ""), ("ces", "z"), ("(?<=[aeo])s", "")),
    "fr": (("eaux", "eau"), ("aux", "al"), ("(?<![siu])s", "")),
}
_IRREGULAR = {
    "series": "series",
    "species": "species",
    "movies": "movie",
    "wives": "wife",
    "quizzes": "quiz",
    "países": "país",
    "singles": "single",
}
_QUALIFIERS = frozenset({"principais", "principales", "principaux", "grandes", "antigos", "anciens", "maiores", "ex"})
_NO_SUBJECTS = frozenset({"links", "people", "works", "steps", "honours", "credits"})
_LONGEST_MEASURE, _LEAD_IN_READ = 30, 120
_PROPER = frozenset({"country", "city", "given", "surname"})
_MAY_BE_PLURAL = re.compile(r"[sxSX]\b")
_FILMOGRAPHY = re.compile("filmogra|фильмогра", re.IGNORECASE)
_LIST_OF = re.compile(r"(?:list of|lista de|liste des?|liste der|список)\s+(.+)", re.IGNORECASE)
_ANNOUNCED = re.compile(
    r"\b(?:following|these|seguintes|estes|estas|siguientes|estos|folgenden?|следующие|list of|lista de|lista d[oa]s"
    r"|liste des?)\s+((?:[^\W\d_]+ ?){1,3})|\b([^\W\d_]+) suivante?s",
    re.IGNORECASE,
)


MENTION_PLACES, PAGE_WORDS = 8, 4


class Surroundings(NamedTuple):
    """The text around a list. `heading` is the nearest: in a table's cell, that cell's header."""

    heading: str = ""
    outer: str = ""
    title: str = ""
    lead_in: str = ""
    in_cell: bool = False
    is_numbered: bool = False
    mentions: tuple[tuple[str, ...], ...] = ()
    """For each of MENTION_PLACES places, the keys of the names that are used there."""
    words: tuple[str | None, ...] = (None,) * PAGE_WORDS
    """Words that could be names, and that the vocabulary lacks: of a heading, a title, a cell's header, a caption."""
    noun: str | None = None
    """The singular of the plural that heads the list."""
    meanings: tuple[str, ...] = ()
    """The keys of the names that the noun is another word for."""
    measure: str | None = None
    """The key of the measure that the heading names and nothing else: `area` under `Área (km²)`."""


NO_SURROUNDINGS = Surroundings()


def read_surroundings(table: Table, language: str) -> Surroundings:
    candidate, title = table.candidate, table.page.title or ""
    outer, heading = ("", "", *candidate.section)[-2:]
    header, lead_in = candidate.header or "", candidate.lead_in or ""
    listed = match[1] if (match := _LIST_OF.match(title)) else ""
    subject = _subject(lead_in)
    noun = _plural_noun(subject, language) or _plural_noun(heading, language)
    meanings = _meanings(noun) if noun else ()
    measure = _measure(header or subject) or _measure(heading)
    prose = "" if subject == lead_in else lead_in[-_LEAD_IN_READ:]
    texts = (listed, outer, prose or candidate.parent or "", heading, subject, header)
    mentions = (*map(_names_in, texts), meanings, (measure,) if measure else ())
    if _FILMOGRAPHY.search(" ".join(candidate.section)):
        # A filmography also holds series and plays, and is customarily headed `year, title, role`.
        mentions = tuple(tuple(key for key in keys if key not in ("film", "series")) for keys in mentions)
        noun, meanings = None, ()
    # A caption as it stands is better than nothing only where its singular cannot be found.
    caption = "" if header or language in (*_SINGULARS, "unknown") else heading
    words = (noun or "", _plural_noun(listed, language) or "", header, caption)
    return Surroundings(
        *((header, heading) if header else (heading, outer)),
        title,
        lead_in or candidate.parent or "",
        bool(header),
        bool(candidate.positions),
        mentions,
        tuple([_new_name(text, language) if text else None for text in words]),
        noun,
        meanings,
        measure,
    )


def _subject(lead_in: str) -> str:
    """A lead-in that is only a caption, or else what it announces: `albums` in `She made the following albums:`."""
    if lead_in.count(" ") < 4:
        return lead_in
    announced = _ANNOUNCED.search(lead_in[-_LEAD_IN_READ:])
    return (announced[1] or announced[2]) if announced else ""


@lru_cache(maxsize=5_000)
def _new_name(text: str, language: str) -> str | None:
    if text.count(" ") > 1 or any(map(str.isdigit, text)) or _meanings(bare_label(text)):
        return None
    is_sentence = text[0] >= "\u2e80" and len(text) > 6
    return None if is_sentence else as_label(text, language)


@lru_cache(maxsize=5_000)
def _measure(text: str) -> str | None:
    keys = _meanings(bare_label(text)) if 0 < len(text) <= _LONGEST_MEASURE and text.count(" ") < 3 else ()
    return next((key for key in keys if vocabulary()[key].concepts[0] == "number" and key != "number"), None)


@lru_cache(maxsize=5_000)
def _names_in(text: str) -> tuple[str, ...]:
    words = words_in(text)
    whole = meanings_in(classes_of(" ".join([look_up(word)[0] for word in words]))) if 1 < len(words) <= 3 else ()
    each = [key for word in words[-8:] if len(word) > 3 for key in meanings_in(look_up(word)[1])]
    return tuple(dict.fromkeys((*whole, *each)))


@lru_cache(maxsize=20_000)
def _meanings(phrase: str) -> tuple[str, ...]:
    """The keys of the names that the phrase stands for, or whose subject it is."""
    return meanings_in(classes_of(phrase_key(phrase)))


@lru_cache(maxsize=5_000)
def _plural_noun(text: str, language: str) -> str | None:
    """The singular of the plural noun that heads a short phrase: `lighthouse` for `Notable lighthouses of Maine`."""
    if language not in _SINGULARS or not _MAY_BE_PLURAL.search(text):
        return None
    words = [word for word in _first_phrase(words_in(text.lower()), language) if word not in _QUALIFIERS]
    if not 0 < len(words) <= 3 or not (head := words[-1 if language == "en" else 0]).endswith(("s", "x")):
        return None
    classes = classes_of(stem(head))
    is_proper = not _PROPER.isdisjoint(classes) and not _meanings(head)
    if len(head) < 5 or is_proper or not _NO_SUBJECTS.isdisjoint(classes):
        return None
    singulars = (re.subn(f"{plural}$", singular, head) for plural, singular in _SINGULARS[language])
    return _IRREGULAR.get(head) or next((singular for singular, changed in singulars if changed), None)


def _first_phrase(words: Sequence[str], language: str) -> list[str]:
    phrase: list[str] = []
    for word in words:
        if word not in STOP_WORDS.get(language, ()):
            phrase.append(word)
        elif phrase:
            break
    return phrase
