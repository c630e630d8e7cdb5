"""The labellers proper: from what is known about a table's columns to their names, concepts and types."""

from collections.abc import Callable, Sequence
from functools import partial

from listcrawl.core.label.decision.assignment import pick_names
from listcrawl.core.label.decision.inputs import Choice, TableEvidence
from listcrawl.core.label.decision.scores import decide
from listcrawl.core.label.evidence.heuristics import Proposal, as_label, pattern_labels
from listcrawl.core.label.evidence.searching import search_label
from listcrawl.core.label.vocabulary.formats import are_durations
from listcrawl.core.label.vocabulary.names import CONCEPTS, LANGUAGES, names_for
from listcrawl.core.lookups import Search
from listcrawl.core.model import Column, Evidence
from listcrawl.core.text.headers import unique_names
from listcrawl.core.values.types import ColumnType, infer_type

Labeller = Callable[[TableEvidence], list[Column]]

PAPER_HEURISTICS: dict[str, tuple[Evidence, ...]] = {
    "c1": ("form", "table_header", "prefix", "pattern"),
    "c2": ("table_header", "prefix", "pattern"),
}
"""Each of Costa's combinations, in the order in which its heuristics count when there is nothing to search."""
_IDENTIFIERS = frozenset({"isbn", "phone", "fax", "postal code", "version", "course code", "section"})
_NOT_LENGTHS = frozenset({"time", "hours", "date", "day", "period", "score"})


def labeller_named(name: str, search: Search | None) -> Labeller:
    """`auto`, `c1`, `c2` or `none`, with the global phase if there is something to search."""
    if name == "none":
        return lambda case: numbered_columns(len(case.samples))
    if name in PAPER_HEURISTICS:
        return partial(paper_columns, heuristics=PAPER_HEURISTICS[name], search=search)
    return partial(default_columns, search=search)


def numbered_columns(count: int) -> list[Column]:
    return [Column(f"column_{number}") for number in range(1, count + 1)]


def default_columns(case: TableEvidence, search: Search | None) -> list[Column]:
    decisions = decide(case, search)
    return _columns(case, pick_names(decisions, case), [decision.concept for decision in decisions])


def paper_columns(case: TableEvidence, heuristics: Sequence[Evidence], search: Search | None) -> list[Column]:
    """Costa's procedure: the local heuristics' only candidate, or else the global phase's choice.

    The paper has no concepts, so those are the model's.
    """
    choices = []
    for number, (sample, proposals) in enumerate(zip(case.samples, case.proposals, strict=True), 1):
        found = [*proposals, *pattern_labels(sample.values, case.language)]
        candidates = _candidates([each for kind in heuristics for each in found if each.evidence == kind], case)
        choice = next(iter(candidates.values()), None)
        if search and len(candidates) != 1:
            choice = _global_choice(candidates, sample.values, search, case.language) or choice
        choices.append(choice or Choice(0.0, f"column_{number}", "none", 0.0))
    return _columns(case, choices, [CONCEPTS[k] for k in case.prediction.concepts.argmax(axis=1)])


def _candidates(proposals: list[Proposal], case: TableEvidence) -> dict[str, Choice]:
    candidates: dict[str, Choice] = {}
    for label, evidence, support in proposals:
        if name := as_label(label, case.language):
            candidates.setdefault(name, Choice(support, name, evidence, support, next(iter(names_for(name)), None)))
    return candidates


def _global_choice(candidates: dict[str, Choice], values: list[str], search: Search, language: str) -> Choice | None:
    found = search_label(list(candidates), values, search, language)
    if not found or (candidates and not found.score):
        return None
    choice = candidates.get(found.label) or Choice(found.score, found.label, "search", 0.0)
    return choice._replace(confidence=found.score)


def _columns(case: TableEvidence, choices: list[Choice], concepts: list[str]) -> list[Column]:
    names = unique_names([choice.name for choice in choices])
    return [
        Column(name, concept, _type(case, sample.values, choice), choice.evidence, round(choice.confidence, 3))
        for name, concept, sample, choice in zip(names, concepts, case.samples, choices, strict=True)
    ]


def _type(case: TableEvidence, values: list[str], choice: Choice) -> ColumnType:
    """The type of the values, unless the name says that they only look like it: a telephone, or a time of day."""
    key = choice.known.key if choice.known else None
    found = infer_type(values, case.declared, case.language if case.language in LANGUAGES else None)
    # The model's word is enough only where a mistake would cost something: `1.10` is not the version `1.1`.
    is_at_risk = found == "decimal" and any(value.endswith("0") and "," not in value for value in values)
    if key in _IDENTIFIERS and found in ("integer", "decimal") and (choice.evidence != "model" or is_at_risk):
        return "string"
    if found == "duration" and key in _NOT_LENGTHS and not _may_be_lengths(values, key):
        return "string"
    return found


def _may_be_lengths(values: list[str], key: str | None) -> bool:
    """Whether a column named `time` holds lengths of it: `2 h 30 min` and `1:23.45` can be nothing else."""
    return key == "time" and (are_durations(values) or any(mark in value for value in values for mark in "., "))
