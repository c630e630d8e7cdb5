"""One name for each column of a table, from the names that each could take."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from listcrawl.core.label.decision.choices import Choice, Decision
from listcrawl.core.label.decision.plausibility import are_dearer, range_names
from listcrawl.core.label.evidence.table import TableEvidence
from listcrawl.core.vocabulary.names import GENERIC_NAMES, Name, vocabulary

_LEAST_WORTH = 0.02
_GUESS, _LIKELY = 0.1, 0.6
_SECOND_NAMES = {
    "person": ("person",),
    "term": ("item", "term"),
    "category": ("category",),
    "description": ("details", "note"),
    "number": ("value",),
    "rank": ("number",),
}
_VAGUE = frozenset({*GENERIC_NAMES.values(), "item", "value", "note", "details"})
_GUESSED = ("model", "pattern")
_MOMENTS = ("year", "date")
_UNTIL = re.compile(r"\s*(?:[-–—−]|to|until|a|até|al|hasta|à|au|bis|по|до)\s*")


def pick_names(decisions: Sequence[Decision], table: TableEvidence) -> list[Choice]:
    """A name that two columns want goes to the surer, and the other takes its next good one.

    The rows' own columns choose first, so that a list has the same names whether or not it is grouped.
    """
    picked = _range(decisions, table)
    firsts = [decision.choices[0] for decision in decisions]
    if not picked and len({choice.name.casefold() for choice in firsts if choice.worth >= _LEAST_WORTH}) == len(firsts):
        return _prices_in_order(firsts, table)
    taken = {choice.name.casefold() for choice in picked.values()}
    offers = [(choice, k) for k, decision in enumerate(decisions) for choice in decision.choices]
    for choice, k in sorted(offers, key=lambda offer: (offer[1] < table.context_width, -offer[0].worth)):
        if k not in picked and choice.worth >= _LEAST_WORTH and choice.name.casefold() not in taken:
            picked[k] = choice
            taken.add(choice.name.casefold())
    for k, decision in enumerate(decisions):
        if k not in picked:
            picked[k] = _fallback(decision, table.language, taken)
            taken.add(picked[k].name.casefold())
    return _prices_in_order([picked[k] for k in range(len(decisions))], table)


def _prices_in_order(choices: list[Choice], table: TableEvidence) -> list[Choice]:
    """The network cannot compare two amounts, so it may take the reduced price for the original one."""
    guessed = [choice.known and choice.evidence in _GUESSED and choice.known.key for choice in choices]
    if "original price" in guessed and "price" in guessed:
        now, before = guessed.index("price"), guessed.index("original price")
        if are_dearer(table.samples[now].values, table.samples[before].values, table.declared):
            choices[now], choices[before] = choices[before], choices[now]
    return choices


def _range(decisions: Sequence[Decision], table: TableEvidence) -> dict[int, Choice]:
    """The names of the first two neighbours that hold the ends of a range, and have nothing better to go by."""
    for k, (first, second) in enumerate(pairwise(decisions)):
        if k >= table.context_width and _is_guessed_moment(first) and _is_guessed_moment(second):
            left, right = table.samples[k : k + 2]
            if (_is_plain(first) and _is_plain(second)) or all(_UNTIL.fullmatch(cell.before) for cell in right.cells):
                of_people = any(decision.concept == "person" for decision in decisions)
                if names := range_names(left.values, right.values, table.declared, of_people):
                    return {
                        position: Choice(_LIKELY, name.spelled(table.language), "pattern", _LIKELY, name)
                        for position, name in enumerate(names, k)
                    }
    return {}


def _is_guessed_moment(decision: Decision) -> bool:
    is_moment = decision.concept in _MOMENTS or _is_plain(decision)
    return is_moment and decision.choices[0].evidence in _GUESSED


def _is_plain(decision: Decision) -> bool:
    best = decision.choices[0].known
    return best is not None and best.key in _MOMENTS


def _fallback(decision: Decision, language: str, taken: set[str]) -> Choice:
    """A telling name again, to be numbered as in `speed_2`. In place of a vague one, a free name of the concept."""
    best, concept = decision.choices[0], decision.concept
    repeated = best._replace(confidence=best.confidence / 2) if best.worth >= _LEAST_WORTH else None
    is_vague = best.known is not None and best.known.key in _VAGUE
    if repeated and not (is_vague and best.evidence in _GUESSED):
        return repeated
    plain = [Choice(0.0, name.spelled(language, concept), "model", _GUESS, name) for name in _plain_names(concept)]
    return next((choice for choice in plain if choice.name.casefold() not in taken), repeated or plain[0])


def _plain_names(concept: str) -> Iterator[Name]:
    """Names that are true of any column of the concept, the most usual first."""
    for key in (GENERIC_NAMES[concept], *_SECOND_NAMES.get(concept, ())):
        yield vocabulary()[key]
