"""The labellers proper: from what is known about a table's columns to their names, concepts and types."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from listcrawl.core.label.choosing import Choice, Clues, decide, pick_names
from listcrawl.core.label.formats import common_format
from listcrawl.core.label.headings import Mentions
from listcrawl.core.label.heuristics import Proposal, as_label, pattern_labels
from listcrawl.core.label.language import OTHER, UNKNOWN
from listcrawl.core.label.names import CONCEPTS, Name, names_for
from listcrawl.core.label.network import Prediction
from listcrawl.core.label.samples import ColumnSample
from listcrawl.core.label.searching import header_labels, search_label
from listcrawl.core.label.values import infer_type
from listcrawl.core.lookups import Search
from listcrawl.core.model import Column, ColumnType, Evidence

PAPER_HEURISTICS: dict[str, tuple[Evidence, ...]] = {
    "c1": ("form", "table_header", "prefix", "pattern"),
    "c2": ("table_header", "prefix", "pattern"),
}
"""Each of Costa's combinations, in the order in which its heuristics count when there is nothing to search."""
_SURE_ENOUGH = 0.8
_IDENTIFIERS = frozenset({"isbn", "phone", "postal code", "version", "course code", "coordinates"})
_CLOCK_NAMES = frozenset({"time", "date", "day", "period"})


class Case(NamedTuple):
    """One table to be named, whether it comes from a list or from a file. Each sequence has an item a column."""

    samples: Sequence[ColumnSample]
    prediction: Prediction
    proposals: Sequence[Sequence[Proposal]]
    """What forms, table headers and prefixes say, as the paper's heuristics find it."""
    clues: Sequence[Clues]
    """The part of that which the default trusts, and more."""
    mentions: Mentions
    language: str
    declared: str | None
    """The language tag that is stored with the table, by which its cells will be converted."""


Labeller = Callable[[Case], list[Column]]


def labeller_named(name: str, search: Search | None) -> Labeller:
    """`auto`, `c1` or `c2`, with the global phase if there is something to search."""
    if name in PAPER_HEURISTICS:
        return partial(paper_columns, heuristics=PAPER_HEURISTICS[name], search=search)
    return partial(default_columns, search=search)


def default_columns(case: Case, search: Search | None) -> list[Column]:
    """Our own method. It asks the search only about columns that the page and the model leave in doubt."""
    clues = [
        clue._replace(format=common_format(sample.values))
        for clue, sample in zip(case.clues, case.samples, strict=True)
    ]
    decisions = decide(case.prediction, clues, case.mentions, case.language)
    if search:
        clues = [
            clue._replace(searched=_searched(sample.values, decision.choices, search, case.language))
            for clue, sample, decision in zip(clues, case.samples, decisions, strict=True)
        ]
        decisions = decide(case.prediction, clues, case.mentions, case.language)
    choices = pick_names(decisions, case.language)
    return _columns(case, choices, [decision.concept for decision in decisions])


def _searched(values: list[str], choices: list[Choice], search: Search, language: str) -> list[Proposal]:
    # Small numbers are found in every table, whatever they count.
    if (
        choices[0].evidence != "model"
        or choices[0].confidence >= _SURE_ENOUGH
        or not any(map(str.isalpha, values[0] if values else ""))
    ):
        return []
    return [Proposal(label, "search", score) for label, score in header_labels(values, search)[:3]]


def paper_columns(case: Case, heuristics: Sequence[Evidence], search: Search | None) -> list[Column]:
    """Costa's procedure: the local heuristics' only candidate, or else the global phase's choice.

    The paper has no concepts, so those are the model's.
    """
    choices = []
    for number, (sample, proposals) in enumerate(zip(case.samples, case.proposals, strict=True), 1):
        found = [*proposals, *pattern_labels(sample.values, case.language)]
        candidates = _candidates(
            [each for kind in heuristics for each in found if each.evidence == kind], case.language
        )
        choice = next(iter(candidates.values()), None)
        if search and len(candidates) != 1:
            choice = _global_choice(candidates, sample.values, search, case.language) or choice
        choices.append(choice or Choice(0.0, f"column_{number}", "none", 0.0))
    return _columns(case, choices, [CONCEPTS[k] for k in case.prediction.concepts.argmax(axis=1)])


def _candidates(proposals: list[Proposal], language: str) -> dict[str, Choice]:
    candidates: dict[str, Choice] = {}
    for label, evidence, support in proposals:
        if name := as_label(label, language):
            candidates.setdefault(name, Choice(support, name, evidence, support, next(iter(names_for(name)), None)))
    return candidates


def _global_choice(candidates: dict[str, Choice], values: list[str], search: Search, language: str) -> Choice | None:
    found = search_label(list(candidates), values, search, language)
    if not found or (candidates and not found.score):
        return None
    choice = candidates.get(found.label) or Choice(found.score, found.label, "search", 0.0)
    return choice._replace(confidence=found.score)


def _columns(case: Case, choices: list[Choice], concepts: list[str]) -> list[Column]:
    names = _unique([choice.name for choice in choices])
    return [
        Column(name, concept, _type(case, sample, choice.known), choice.evidence, round(choice.confidence, 3))
        for name, concept, sample, choice in zip(names, concepts, case.samples, choices, strict=True)
    ]


def _type(case: Case, sample: ColumnSample, name: Name | None) -> ColumnType:
    """The type of the values, unless the name says that they only look like it: a telephone, or a time of day."""
    key = name.key if name else None
    guessed = None if case.language in (OTHER, UNKNOWN) else case.language
    found = "string" if key in _IDENTIFIERS else infer_type(sample.values, case.declared, guessed)
    if (
        found == "duration"
        and (key in _CLOCK_NAMES or key in ("score", "result", "section"))
        and all(map(_is_time_of_day, sample.values))
    ):
        return "string"
    return found


def _is_time_of_day(value: str) -> bool:
    hours = value.replace("h", ":").partition(":")[0].strip()
    return hours.isdecimal() and int(hours) <= 24 and "." not in value and "," not in value


def _unique(names: list[str]) -> list[str]:
    """The names, with `_2`, `_3` and so on after repeats. Case does not tell names apart, as it does not in SQL."""
    wanted = {name.casefold() for name in names}
    repeats: dict[str, int] = {}
    unique = []
    for name in names:
        key = name.casefold()
        number = repeats[key] = repeats.get(key, 0) + 1
        while number > 1 and f"{key}_{number}" in wanted:
            number = repeats[key] = number + 1
        unique.append(name if number == 1 else f"{name}_{number}")
    return unique
