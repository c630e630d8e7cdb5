"""Costa's (2009) labellers: the local heuristics' only candidate, or else the choice of the global phase."""

from collections.abc import Sequence
from functools import partial

from listcrawl.baselines.costa.global_phase import search_label
from listcrawl.core.label.decision.choices import Choice
from listcrawl.core.label.decision.columns import typed_columns
from listcrawl.core.label.evidence.proposals import Proposal
from listcrawl.core.label.evidence.table import TableEvidence
from listcrawl.core.label.wording import as_label
from listcrawl.core.lookups import Search
from listcrawl.core.model import Column, Evidence
from listcrawl.core.vocabulary.formats import common_format
from listcrawl.core.vocabulary.names import CONCEPTS, names_for, vocabulary


def name_columns(table: TableEvidence, search: Search | None, heuristics: Sequence[Evidence]) -> list[Column]:
    """With nothing to search, the heuristics count in the order given. The paper has no concepts: they are ours."""
    choices = []
    for number, (sample, column) in enumerate(zip(table.samples, table.columns, strict=True), 1):
        found = [*column.proposals, *_pattern_labels(sample.values, table.language)]
        ordered = [each for kind in heuristics for each in found if each.evidence == kind]
        candidates = _candidates(ordered, table.language)
        choice = next(iter(candidates.values()), None)
        if search and len(candidates) != 1:
            choice = _global_choice(candidates, sample.values, search, table.language) or choice
        choices.append(choice or Choice(0.0, f"column_{number}", "none", 0.0))
    return typed_columns(table, choices, [CONCEPTS[k] for k in table.prediction.concepts.argmax(axis=1)])


c1 = partial(name_columns, heuristics=("form", "table_header", "prefix", "pattern"))
c2 = partial(name_columns, heuristics=("table_header", "prefix", "pattern"))


def _pattern_labels(values: Sequence[str], language: str) -> list[Proposal]:
    """h3: the name of a format or a closed set that all values fit."""
    key = common_format(values)
    return [Proposal(vocabulary()[key].spelled(language), "pattern", 1.0)] if key else []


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
