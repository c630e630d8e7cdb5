"""What the text above a list says that it holds: its heading, its lead-in, and the header of its table cell."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from listcrawl.core.label.gazetteer import classes_of
from listcrawl.core.label.names import Name, names_for, subjects_of
from listcrawl.core.label.stop_words import STOP_WORDS
from listcrawl.core.label.words import WORD, stem
from listcrawl.core.model import Table

# Plural endings and their singulars, tried in order. German and Russian plurals cannot be undone without a dictionary.
_SINGULARS = {
    "en": (("(?<=..)ies", "y"), ("(?<=ch|sh|ss)es", ""), ("(?<=x)es", ""), ("(?<![siuc])s", "")),
    "pt": (("[õã]es", "ão"), ("ns", "m"), ("(?<=[aou])is", "l"), ("(?<=[aeou][rz])es", ""), ("(?<=[aeo])s", "")),
    "es": (("iones", "ión"), ("(?<=[aeiou][rldn])es", ""), ("ces", "z"), ("(?<=[aeo])s", "")),
    "fr": (("eaux", "eau"), ("aux", "al"), ("(?<![siu])s", "")),
}
_LIST_OF = re.compile(r"(?:list of|lista de|liste des?|liste der|список)\s+(.+)", re.IGNORECASE)
_ANNOUNCED = re.compile(
    r"\b(?:following|these|seguintes|estes|estas|siguientes|estos|folgenden?|следующие|list of|lista de|lista d[oa]s"
    r"|liste des?)\s+((?:[^\W\d_]+ ?){1,3})|([^\W\d_]+) suivante?s",
    re.IGNORECASE,
)


class Mentions(NamedTuple):
    """The names that the text uses, each with how near it stands (1 is nearest), and a noun of its own if it has one."""

    names: dict[str, float]
    noun: str | None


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
    return Mentions(names, _plural_noun(subject, language) or _plural_noun(heading, language))


@lru_cache(maxsize=5_000)
def _names_in(text: str) -> tuple[str, ...]:
    words = WORD.findall(text)
    found: list[Name] = names_for(text) if 1 < len(words) <= 3 else []
    for word in words[-20:]:
        if len(word) > 3:
            found = [*found, *_named_by(word)]
    return tuple(name.key for name in found)


@lru_cache(maxsize=20_000)
def _named_by(word: str) -> list[Name]:
    return names_for(word) or subjects_of(word)


@lru_cache(maxsize=5_000)
def _plural_noun(text: str, language: str) -> str | None:
    """The singular of the plural noun that heads a short phrase: `lighthouse` for `Notable lighthouses of Maine`."""
    words = _first_phrase(WORD.findall(text.lower()), language)
    if language not in _SINGULARS or not 0 < len(words) <= 3:
        return None
    if language != "en" and len(words) > 1 and words[0] in ("principais", "principales", "principaux", "grandes"):
        words = words[1:]
    head = words[-1] if language == "en" else words[0]
    if len(head) < 5 or not {"links", "people", "works", "steps", "honours", "credits", "country"}.isdisjoint(
        classes_of(stem(head))
    ):
        return None
    singulars = (re.subn(f"{plural}$", singular, head) for plural, singular in _SINGULARS[language])
    return next((singular for singular, changed in singulars if changed), None)


def _first_phrase(words: Sequence[str], language: str) -> list[str]:
    phrase: list[str] = []
    for word in words:
        if word not in STOP_WORDS.get(language, ()):
            phrase.append(word)
        elif phrase:
            break
    return phrase
