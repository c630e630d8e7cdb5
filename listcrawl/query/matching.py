"""Which column of a table a query's word means: by name, by that name in another language, or by concept."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from listcrawl.core.text.stems import phrase_key, unaccented
from listcrawl.core.vocabulary.names import CONCEPTS, GENERIC_NAMES, Name, names_for, names_in_any_language

MAX_STAR_COLUMNS = 12
# `name` is the plain word for people and terms, but towns and clubs have names too.
_ALSO_NAMED = ("organization", "place")
LIFE_EVENTS = ("born", "died")
# The year of someone's death is not the year of the row, except in a list of deaths. Nor is a result a category.
_OTHER_THINGS = frozenset(
    {*LIFE_EVENTS, "lifespan", "married", "divorced", "end", "due date", "result", "status", "language", "nationality"}
)
_THINGS = ("person", "organization", "place", "work", "event", "term")
# Each page of a shop is named by itself, so one column may have any of these names.
_GOODS = frozenset({"name", "title", "product", "item"})


class Fit(IntEnum):
    """How well a column answers to a word. Each table gives its best column, and of equals the leftmost."""

    NONE = 0
    IMPLIED = 1
    LIFESPAN = 2
    HEADING = 3
    CONCEPT = 4
    SYNONYM = 5
    TRANSLATION = 6
    NAME = 7


class Header(NamedTuple):
    """A stored column, or NUMBERING, or YEAR_OF_PAGE."""

    name: str
    concept: str
    is_subject: bool = False
    """Whether it is what the rows are about: the first of their own columns that names things."""
    of_person: bool = False
    """Whether the rows are about people."""
    is_priced: bool = False
    """Whether the rows have a price."""


NUMBERING = Header("the numbering", "")
"""The numbers that an `ol` draws."""
YEAR_OF_PAGE = Header("the page's title", "")
"""On the page "1980", that is the year of each row of a list by days."""
_IMPLIED = {NUMBERING: {"position", "rank", "number"}, YEAR_OF_PAGE: {"year"}}


@lru_cache(maxsize=100_000)
def meanings(word: str) -> tuple[Name, ...]:
    """The vocabulary's names for a query's word. English counts first: `course` is not the French for `race`."""
    names, folded = names_in_any_language(word), unaccented(word)
    english = [name for name in names if unaccented(name.spellings[0]) == folded]
    return tuple(english or [name for name in names if folded in map(unaccented, name.spellings)] or names)


def headers_of(columns: Sequence[tuple[str, str]], context_width: int) -> tuple[Header, ...]:
    """The headers of a table with these names and concepts."""
    subject = next((k for k, (_, concept) in enumerate(columns) if k >= context_width and concept in _THINGS), None)
    of_person = subject is not None and columns[subject][1] == "person"
    is_priced = any(known.key == "price" for name, _ in columns for known in names_in_any_language(name))
    return tuple(Header(name, concept, k == subject, of_person, is_priced) for k, (name, concept) in enumerate(columns))


def choose_columns(
    headers: Sequence[Header], words: Sequence[str], headed: frozenset[str], selected: int
) -> list[int | None]:
    """For each word, the position of its column. The first `selected` words share one only where both name it.

    `headed` has those of `subjects(words)` that the table is a list of.
    """
    fits = [
        (-fit, place, position)
        for place, word in enumerate(words)
        for position, header in enumerate(headers)
        if (fit := _fit(word, header, headed))
    ]
    chosen: list[int | None] = [None] * len(words)
    for negated_fit, place, position in sorted(fits):
        is_shared = -negated_fit >= Fit.TRANSLATION or -negated_fit == Fit.LIFESPAN
        taken = place < selected and position in chosen[:selected] and not is_shared
        if chosen[place] is None and not taken:
            chosen[place] = position
    return chosen


@lru_cache(maxsize=200_000)
def _fit(word: str, header: Header, headed: frozenset[str]) -> Fit:
    wanted = meanings(word)
    if header in _IMPLIED:
        return Fit.IMPLIED if any(name.key in _IMPLIED[header] for name in wanted) else Fit.NONE
    if unaccented(header.name).replace("_", " ") == unaccented(word).replace("_", " "):
        return Fit.NAME
    key, own = _key(header.name), _names_of(header)
    if shared := [name for name in wanted if name in own]:
        is_synonym = any(key in map(_key, name.synonyms) and key not in map(_key, name.spellings) for name in shared)
        return Fit.SYNONYM if is_synonym else Fit.TRANSLATION
    if key and key == _key(word):
        return Fit.SYNONYM
    if life_event(word, header):
        return Fit.LIFESPAN
    if header.is_priced and header.is_subject and all(_GOODS & {n.key for n in names} for names in (wanted, own)):
        return Fit.SYNONYM
    if header.concept in _concepts_of(word):
        return Fit.NONE if _is_something_else(word, header, headed) else Fit.CONCEPT
    # What follows a person's name is most often what they do.
    if header.of_person and any(n.key == "occupation" for n in wanted) and any(n.key == "description" for n in own):
        return Fit.IMPLIED
    # Under "Films", the column `title` holds films.
    is_generic = any(name.key in (GENERIC_NAMES.get(header.concept), "name", "person") for name in own)
    fits = is_generic and (header.is_subject or header.concept not in _THINGS)
    return Fit.HEADING if fits and any(n.key in headed and header.concept in n.concepts for n in wanted) else Fit.NONE


def _is_something_else(word: str, header: Header, headed: frozenset[str]) -> bool:
    """Whether the column's own name says that it is not what a plain word such as `year` or `name` asks for."""
    if any(name.key == "name" for name in meanings(word)):
        return not header.is_subject
    return any(name.key in _OTHER_THINGS and name.key not in headed for name in _names_of(header))


def life_event(word: str, header: Header) -> str | None:
    """`born` or `died`, if the word asks for that end of the column's lifespans."""
    return life_event_of(word) if any(name.key == "lifespan" for name in _names_of(header)[:1]) else None


def life_event_of(word: str) -> str | None:
    return next((name.key for name in meanings(word) if name.key in LIFE_EVENTS), None)


def subjects(words: Sequence[str]) -> list[str]:
    """The keys of the names for which it matters whether a table's headings hold them."""
    specific = [name.key for word in words if not _concepts_of(word) for name in meanings(word)]
    is_timed = any(_concepts_of(word) & {"year", "date"} for word in words)
    return list(dict.fromkeys([*specific, *(LIFE_EVENTS if is_timed else ())]))


_key = lru_cache(maxsize=100_000)(phrase_key)


@lru_cache(maxsize=100_000)
def _names_of(header: Header) -> list[Name]:
    """Of a name's several senses, those that the column's concept allows."""
    names = names_in_any_language(re.sub(r"_\d+$", "", header.name))
    # `past members` are members, and so are `membros antigos`.
    senses = names or [name for word in header.name.split()[:2] if len(word) > 3 for name in names_for(word)]
    return [name for name in senses if header.concept in name.concepts] or names


@lru_cache(maxsize=1000)
def _concepts_of(word: str) -> frozenset[str]:
    """The concepts for which the word is the plain name. `title` finds albums, but `director` finds no actors."""
    keys = {name.key for name in meanings(word)}
    concepts = {
        concept for concept in CONCEPTS if GENERIC_NAMES[concept] in keys or _key(concept) in map(_key, (word, *keys))
    }
    return frozenset(concepts.union(_ALSO_NAMED if "name" in keys else ()))


def commonest_columns(shapes: Mapping[tuple[Header, ...], int]) -> dict[str, str]:
    """What `*` stands for, given how many tables have each set of columns: each `meaning_of` and its usual spelling.

    The commonest come first, and the first few of them are put in reading order.
    """
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    places: Counter[str] = Counter()
    for headers, count in shapes.items():
        for position, header in enumerate(header for header in headers if header not in _IMPLIED):
            meaning = meaning_of(header)
            spellings[meaning][header.name] += count
            places[meaning] += position * count
    ranked = sorted(spellings, key=lambda meaning: (-spellings[meaning].total(), meaning))
    shown = sorted(ranked[:MAX_STAR_COLUMNS], key=lambda meaning: places[meaning] / spellings[meaning].total())
    return {key: min(spellings[key].items(), key=_commonest_first)[0] for key in shown + ranked[len(shown) :]}


@lru_cache(maxsize=100_000)
def meaning_of(header: Header) -> str:
    """The same for one name in any of the six languages."""
    folded = unaccented(header.name)
    return next((name.key for name in _names_of(header) if folded in map(unaccented, name.spellings)), folded)


def _commonest_first(spelling: tuple[str, int]) -> tuple[int, str]:
    return -spelling[1], spelling[0]
