"""Which column of a table a query's word means: by name, by that name in another language, or by concept."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from listcrawl.core.text.stems import phrase_key, unaccented
from listcrawl.core.vocabulary.names import CONCEPTS, GENERIC_NAMES, Name, names_for

MAX_STAR_COLUMNS = 12
_POSITION_NAMES = {"position", "rank", "number"}
# `name` is the plain word for people and terms, but towns and clubs have names too.
_ALSO_NAMED = ("organization", "place")


class Fit(IntEnum):
    """How well a column answers to a word. Each table gives its best column, and of equals the leftmost."""

    NONE = 0
    POSITION = 1
    HEADING = 2
    CONCEPT = 3
    SYNONYM = 4
    TRANSLATION = 5
    NAME = 6


class Header(NamedTuple):
    """A stored column. The numbers that an `ol` draws count as a last column with no name."""

    name: str
    concept: str


@lru_cache(maxsize=100_000)
def meanings(word: str) -> tuple[Name, ...]:
    """The vocabulary's names for a query's word. English counts first: `course` is not the French for `race`."""
    names, folded = names_for(word), unaccented(word)
    english = [name for name in names if unaccented(name.spellings[0]) == folded]
    return tuple(english or [name for name in names if folded in map(unaccented, name.spellings)] or names)


def choose_columns(
    headers: Sequence[Header], words: Sequence[str], headed: Sequence[bool], selected: int
) -> list[int | None]:
    """For each word, the position of its column. The first `selected` words share one only where both name it.

    `headed` says for each word whether the table's headings hold it.
    """
    fits = [
        (-fit, place, position)
        for place, word in enumerate(words)
        for position, header in enumerate(headers)
        if (fit := _fit(word, header, headed[place]))
    ]
    chosen: list[int | None] = [None] * len(words)
    for negated_fit, place, position in sorted(fits):
        taken = place < selected and position in chosen[:selected] and -negated_fit < Fit.TRANSLATION
        if chosen[place] is None and not taken:
            chosen[place] = position
    return chosen


@lru_cache(maxsize=200_000)
def _fit(word: str, header: Header, headed: bool) -> Fit:
    wanted = meanings(word)
    if not header.name:
        return Fit.POSITION if any(name.key in _POSITION_NAMES for name in wanted) else Fit.NONE
    if unaccented(header.name).replace("_", " ") == unaccented(word).replace("_", " "):
        return Fit.NAME
    key, own = _key(header.name), _names_of(header)
    if shared := [name for name in wanted if name in own]:
        return Fit.TRANSLATION if any(key in map(_key, name.spellings) for name in shared) else Fit.SYNONYM
    if key and key == _key(word):
        return Fit.SYNONYM
    if header.concept in _concepts_of(word):
        return Fit.CONCEPT
    # Under "Films", the column `title` holds films.
    is_generic = any(name.key == GENERIC_NAMES.get(header.concept) for name in own)
    return Fit.HEADING if headed and is_generic and any(header.concept in n.concepts for n in wanted) else Fit.NONE


_key = lru_cache(maxsize=100_000)(phrase_key)


@lru_cache(maxsize=100_000)
def _names_of(header: Header) -> list[Name]:
    """Of a name's several senses, those that the column's concept allows."""
    names = names_for(header.name)
    return [name for name in names if header.concept in name.concepts] or names


@lru_cache(maxsize=1000)
def _concepts_of(word: str) -> frozenset[str]:
    """The concepts for which the word is the plain name. `title` finds albums, but `director` finds no actors."""
    keys = {name.key for name in meanings(word)}
    concepts = {concept for concept in CONCEPTS if GENERIC_NAMES[concept] in keys or _key(concept) == _key(word)}
    return frozenset(concepts.union(_ALSO_NAMED if "name" in keys else ()))


def commonest_columns(shapes: Mapping[tuple[Header, ...], int]) -> dict[str, str]:
    """What `*` stands for, given how many tables have each set of columns: each `meaning_of` and its usual spelling.

    The commonest come first, and the first few of them are put in reading order.
    """
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    places: Counter[str] = Counter()
    for headers, count in shapes.items():
        for position, header in enumerate(header for header in headers if header.name):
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


def is_specific(word: str) -> bool:
    """Whether the word names one kind of a concept's things, as `film` does for `work`."""
    return bool(meanings(word)) and not _concepts_of(word)
