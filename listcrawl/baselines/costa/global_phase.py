"""Costa's (2009) global phase: a column's labels, found and chosen by searching for its values."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from listcrawl.core.label.evidence.indexed import ScoredLabel, ranked, sample_values
from listcrawl.core.lookups import Search
from listcrawl.core.text.words import words_of
from listcrawl.core.vocabulary.stop_words import STOP_WORDS

BEST_TERMS = 10
SNIPPETS_PER_QUERY = 10

Region = Literal["before", "after", "around"]

# For each language, the words that come before an example of a class, and those that go on to define a thing.
_INTRODUCING = {"en": ("such as",), "pt": ("tais como",)}
_DEFINING = {"en": ("is",), "pt": ("é um", "é uma")}


class _Query(NamedTuple):
    phrase: str
    region: Region
    lead: int = 0
    """The number of the phrase's words before the value."""
    tail: int = 0


def select_labels(values: Sequence[str | None], search: Search, language: str | None = None) -> list[ScoredLabel]:
    """Global selection: the ten nouns that stand nearest the values in snippets, best first and in lower case.

    A term scores W / d² in each snippet: the snippet's length over the square of its distance from the value.
    """
    code = (language or "").lower().replace("_", "-").partition("-")[0]
    languages = [code] if code in STOP_WORDS else list(_DEFINING)
    excluded = {word for value in set(values) if value for word in words_of(value)}
    # A name is found in pages of other languages too, and their commonest words would win.
    excluded.update(*(STOP_WORDS[each] for each in (*languages, *_DEFINING)))
    scores: dict[str, float] = defaultdict(float)
    for query in _queries([value for value in sample_values(values) if search.count([value])], languages):
        for words in map(words_of, search.snippets(query.phrase, SNIPPETS_PER_QUERY)):
            for term, distance in _distances(words, query).items():
                if term not in excluded and len(term) > 1 and not any(map(str.isdigit, term)):
                    scores[term] += len(words) / distance**2
    return ranked(scores)[:BEST_TERMS]


def associate_labels(labels: Sequence[str], values: Sequence[str | None], search: Search) -> list[ScoredLabel]:
    """Global association: every label with its affinity from 0 to 1, best first. Ties keep the order given.

    The affinity is the label's mean share, over the sampled values, of the pages that hold the value and a label.
    """
    sample = sample_values(values)
    affinities = dict.fromkeys(labels, 0.0)
    for value in sample:
        counts = {label: search.count([label, value]) for label in affinities} if search.count([value]) else {}
        total = sum(counts.values())
        for label, count in counts.items():
            affinities[label] += count / total / len(sample) if count else 0.0
    return ranked(affinities)


def search_label(
    candidates: Sequence[str], values: Sequence[str | None], search: Search, language: str | None = None
) -> ScoredLabel | None:
    """The whole global phase: association among the candidates, which selection finds first if there are none."""
    labels = candidates or [term.label for term in select_labels(values, search, language)]
    return associate_labels(labels, values, search)[0] if labels else None


def _queries(sample: Sequence[str], languages: Sequence[str]) -> Iterator[_Query]:
    for value in sample:
        for language in languages:
            for words in _INTRODUCING.get(language, ()):
                yield _Query(f"{words} {value}", "before", lead=len(words.split()))
            for words in _DEFINING.get(language, ()):
                yield _Query(f"{value} {words}", "after", tail=len(words.split()))
        yield _Query(value, "around")
    for first, second in pairwise(sample):
        yield _Query(f"{first}, {second}", "before")


def _distances(snippet: list[str], query: _Query) -> dict[str, int]:
    """Each word of the query's region with its least distance from the value; none if the phrase is not there."""
    phrase = words_of(query.phrase)
    start = next((k for k in range(len(snippet)) if snippet[k : k + len(phrase)] == phrase), None)
    if start is None:
        return {}
    before = enumerate(reversed(snippet[:start]), query.lead + 1) if query.region != "after" else ()
    after = enumerate(snippet[start + len(phrase) :], query.tail + 1) if query.region != "before" else ()
    distances: dict[str, int] = {}
    for distance, word in sorted([*before, *after]):
        distances.setdefault(word, distance)
    return distances
