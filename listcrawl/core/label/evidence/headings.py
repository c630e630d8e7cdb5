"""What the text above a list says that it holds: its heading, its lead-in, and the header of its table cell."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from listcrawl.core.label.evidence.proposals import bare_label
from listcrawl.core.model import Table
from listcrawl.core.text.stems import WORD, phrase_key, stem
from listcrawl.core.vocabulary.gazetteer import classes_of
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
_LONGEST_MEASURE = 30
_PROPER = frozenset({"country", "city", "given", "surname"})
_FILMOGRAPHY = re.compile("filmogra|фильмогра", re.IGNORECASE)
_LIST_OF = re.compile(r"(?:list of|lista de|liste des?|liste der|список)\s+(.+)", re.IGNORECASE)
_ANNOUNCED = re.compile(
    r"\b(?:following|these|seguintes|estes|estas|siguientes|estos|folgenden?|следующие|list of|lista de|lista d[oa]s"
    r"|liste des?)\s+((?:[^\W\d_]+ ?){1,3})|([^\W\d_]+) suivante?s",
    re.IGNORECASE,
)


class Mentions(NamedTuple):
    """The names that the text uses, each with how near it stands (1 is nearest), and the noun that heads it."""

    names: dict[str, float]
    noun: str | None = None
    meanings: tuple[str, ...] = ()
    """The keys of the names that the noun is another word for."""
    measure: str | None = None
    """The key of the measure that the heading names and nothing else: `area` under `Área (km²)`."""


def find_mentions(table: Table, language: str) -> Mentions:
    candidate = table.candidate
    *outer, heading = candidate.section or ("",)
    listed = _LIST_OF.match(table.page.title or "")
    lead_in = candidate.lead_in or ""
    is_caption = lead_in.count(" ") < 4
    announced = None if is_caption else _ANNOUNCED.search(lead_in)
    subject = lead_in if is_caption else (announced[1] or announced[2]) if announced else ""
    texts = (
        (listed[1] if listed else "", 0.7),
        (outer[-1] if outer else "", 0.6),
        ("" if is_caption else lead_in, 0.5),
        (candidate.parent or "", 0.5),
        (heading, 1.0),
        (subject, 1.0),
        (candidate.header or "", 1.0),
    )
    names = {key: nearness for text, nearness in texts if text for key in _names_in(text)}
    if _FILMOGRAPHY.search(" ".join(candidate.section)):
        # A filmography also holds series and plays, and is customarily headed `year, title, role`.
        return Mentions({key: nearness for key, nearness in names.items() if key not in ("film", "series")})
    noun = _plural_noun(subject, language) or _plural_noun(heading, language)
    measure = _measure(candidate.header or subject) or _measure(heading)
    return Mentions(names, noun, _meanings(noun) if noun else (), measure)


@lru_cache(maxsize=5_000)
def _measure(text: str) -> str | None:
    keys = _meanings(bare_label(text)) if 0 < len(text) <= _LONGEST_MEASURE else ()
    return next((key for key in keys if vocabulary()[key].concepts[0] == "number" and key != "number"), None)


@lru_cache(maxsize=5_000)
def _names_in(text: str) -> tuple[str, ...]:
    words = WORD.findall(text)
    phrases = [" ".join(words)] if 1 < len(words) <= 3 else []
    return tuple(key for phrase in [*phrases, *words[-20:]] if len(phrase) > 3 for key in _meanings(phrase))


@lru_cache(maxsize=20_000)
def _meanings(phrase: str) -> tuple[str, ...]:
    """The keys of the names that the phrase stands for, or whose subject it is."""
    return tuple(name.removeprefix("means ") for name in classes_of(phrase_key(phrase)) if name.startswith("means "))


@lru_cache(maxsize=5_000)
def _plural_noun(text: str, language: str) -> str | None:
    """The singular of the plural noun that heads a short phrase: `lighthouse` for `Notable lighthouses of Maine`."""
    if language not in _SINGULARS:
        return None
    words = [word for word in _first_phrase(WORD.findall(text.lower()), language) if word not in _QUALIFIERS]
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
