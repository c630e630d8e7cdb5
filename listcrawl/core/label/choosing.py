"""The default labeller's decision: what the page says outright, weighed with what the model expects."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from listcrawl.core.label.headings import Mentions
from listcrawl.core.label.heuristics import Proposal, as_label
from listcrawl.core.label.names import CONCEPTS, GENERIC_NAMES, Name, names_for, vocabulary
from listcrawl.core.label.network import Prediction
from listcrawl.core.model import Evidence
from listcrawl.core.vectors import Floats

import os

P = lambda k, d: type(d)(os.environ.get(k, d))
# A name's worth is the chance that it is accepted, plus these. They were chosen on the lists outside the gold set.
_FOR_BEST_FIT = P("BF", 0.3)
_FOR_MENTION = P("FM", 0.5)
_FOR_JOINER = P("FJ", 0.4)
_FOR_PATTERN = P("FP", 0.7)
_FOR_NOUN = P("FN", 0.0)
_FOR_MARKUP, _FOR_TITLE = 0.6, 1.4
_LEAST_WORTH = 0.08
_STATED: dict[Evidence, float] = {"form": 4.0, "prefix": 3.0, "table_header": 2.0}
# Formats that say more than the model's concept does. A `time` may be a duration, and a `number` anything.
_TELLING_FORMATS = frozenset(
    {"email", "url", "phone", "isbn", "postal code", "coordinates", "country", "language", "month"}
)
_VAGUE = frozenset(
    {"name", "title", "item", "type", "value", "field", "description", "note", "details", "link", "site"}
)
_NAMED_THINGS = ("person", "organization", "place", "work", "event", "term")


class Clues(NamedTuple):
    """What is known about one column besides the model's prediction."""

    stated: Sequence[Proposal] = ()
    """Labels that a form, a header or a prefix gives it."""
    joined: Sequence[Name] = ()
    """The names that its joining words allow."""
    format: str | None = None
    searched: Sequence[Proposal] = ()
    hinted: Mapping[str, float] = {}
    """The keys of names that the markup around its values uses, as in `class="price"`, with their support."""
    as_title: float = 0.0
    """The share of its values that are the title of a page."""


class Choice(NamedTuple):
    worth: float
    name: str
    evidence: Evidence
    confidence: float
    known: Name | None = None


class Decision(NamedTuple):
    concept: str
    choices: list[Choice]
    """The best first."""


def decide(prediction: Prediction, clues: Sequence[Clues], mentions: Mentions, language: str) -> list[Decision]:
    """Each column's concept, and the names that it could take."""
    fits = prediction.concepts @ _fit_matrix()
    worth = (prediction.accepted + _FOR_BEST_FIT * prediction.best) * fits ** P("FE", 0.2)
    mentioned = _assign(mentions, fits, prediction.accepted)
    decisions = []
    for k, clue in enumerate(clues):
        column = _Column(prediction.concepts[k], prediction.accepted[k], fits[k], worth[k], language)
        choices = [*column.stated(clue.stated), *column.searched(clue.searched), *column.known(clue, mentioned[k])]
        choices.sort(key=lambda choice: -choice.worth)
        decisions.append(Decision(column.concept(choices[0]), choices))
    return _with_noun(decisions, mentions.noun) if mentions.noun else decisions


class _Column(NamedTuple):
    concepts: Floats
    accepted: Floats
    fits: Floats
    """For each name, the chance that the column has one of its concepts."""
    worth: Floats
    language: str

    def known(self, clues: Clues, mentioned: dict[str, float]) -> list[Choice]:
        """The likeliest names of the vocabulary, and those that some evidence speaks for."""
        positions, names = _positions(), _names()
        gains: dict[int, tuple[float, Evidence]] = dict.fromkeys((-self.worth).argsort()[:4].tolist(), (0.0, "model"))
        for key, support in clues.hinted.items():
            gains[positions[key]] = (_FOR_MARKUP * support * float(self.fits[positions[key]]) ** 0.5, "model")
        if clues.as_title:
            concept = max(_NAMED_THINGS + ("role",), key=lambda each: float(self.concepts[CONCEPTS.index(each)]))
            key = "title" if concept in ("work", "role") else "name"
            gains[positions[key]] = (_FOR_TITLE * clues.as_title, "heading")
        for key, nearness in mentioned.items():
            gains[positions[key]] = (_FOR_MENTION * nearness, "heading")
        if clues.format:
            gains[positions[clues.format]] = self._format_gain(clues.format), "pattern"
        for name in clues.joined:
            settled = len(clues.joined) == 1 and name.key not in ("with", "since")
            gain = 3.0 if settled else _FOR_JOINER * (1 + (name is clues.joined[0]) / 2)
            gains[positions[name.key]] = (gain * float(self.fits[positions[name.key]]) ** 0.5, "prefix")
        return [self._choice(names[position], position, *gain) for position, gain in gains.items()]

    def _format_gain(self, key: str) -> float:
        if key in ("country", "language", "month"):
            return _FOR_PATTERN * float(self.fits[_positions()[key]]) ** 0.5
        return 1.5 if key in _TELLING_FORMATS else 0.0

    def _choice(self, name: Name, position: int, gain: float, evidence: Evidence) -> Choice:
        accepted = float(self.accepted[position])
        confidence = 1 - (1 - accepted) * max(1 - gain, 0.1)
        spelled = name.spelled(self.language, CONCEPTS[self.concepts.argmax()] if name.key == "name" else None)
        return Choice(float(self.worth[position]) + gain, spelled, evidence, _calibrated(confidence), name)

    def stated(self, proposals: Sequence[Proposal]) -> list[Choice]:
        choices = []
        for label, evidence, support in proposals:
            known = self._meant(label)
            if name := as_label(label, self.language):
                choices.append(Choice(_STATED[evidence] + support, name, evidence, 0.6 + 0.35 * support, known))
        return choices

    def searched(self, proposals: Sequence[Proposal]) -> list[Choice]:
        """A header that other tables give these values adds to the worth of the name that it stands for."""
        choices = []
        for label, evidence, support in proposals:
            if (known := self._meant(label)) and known.key not in _VAGUE:
                position = _positions()[known.key]
                choices.append(
                    self._choice(known, position, P("FS", 1.0) * support * float(self.fits[position]), evidence)
                )
            elif not known and support >= 0.5 and (name := as_label(label, self.language)):
                choices.append(Choice(P("FU", 1.0) * support, name, evidence, 0.7 * support))
        return choices

    def _meant(self, label: str) -> Name | None:
        return max(names_for(label), key=lambda name: float(self.fits[_positions()[name.key]]), default=None)

    def concept(self, choice: Choice) -> str:
        """The model's concept, unless a name that the page supplies makes another likelier."""
        chances = self.concepts
        if choice.known and choice.worth > 1.5:
            chances = (chances + 0.01) * (1 + 30 * _fit_matrix()[:, _positions()[choice.known.key]])
        return CONCEPTS[chances.argmax()]


def concept_fit(names: Iterable[Name], concepts: Floats) -> float:
    """The chance that a column with these chances of each concept holds what one of the names names."""
    named = {concept for name in names for concept in name.concepts}
    return sum(float(concepts[CONCEPTS.index(concept)]) for concept in CONCEPTS if concept in named)


def _calibrated(confidence: float) -> float:
    """The network is surer of itself than it should be; this line fits its record on lists that it had not seen."""
    return 0.2 + 0.72 * confidence


def _assign(mentions: Mentions, fits: Floats, accepted: Floats) -> list[dict[str, float]]:
    """Give each name that the text mentions to the one column that it fits best."""
    assigned: list[dict[str, float]] = [{} for _ in fits]
    for key, nearness in mentions.names.items():
        if key not in _VAGUE:
            position = _positions()[key]
            likeness = (
                fits[:, position] * np.minimum(accepted[:, position] * P("MA", 10.0), 1) ** P("ME", 0.5)
            ).tolist()
            best = max(range(len(likeness)), key=lambda k: likeness[k] - 0.05 * k)
            assigned[best][key] = nearness * likeness[best]
    return assigned


def _with_noun(decisions: list[Decision], noun: str) -> list[Decision]:
    """Under the heading `Lighthouses`, the first column of named things is better called `lighthouse` than `name`."""
    first = next((decision for decision in decisions if decision.concept in _NAMED_THINGS), None)
    if first and not names_for(noun):
        best = first.choices[0]
        if (
            best.evidence == "model"
            and best.known
            and best.known.key in ("name", "item", "term", "topic", "organization", "place")
            and best.worth < _FOR_NOUN
        ):
            first.choices.insert(0, Choice(best.worth, noun, "heading", 0.6))
    return decisions


def pick_names(decisions: Sequence[Decision], language: str) -> list[Choice]:
    """One name a column. A name that two columns want goes to the surer, and the other takes its next good one."""
    picked: dict[int, Choice] = {}
    taken: set[str] = set()
    offers = [(choice, k) for k, decision in enumerate(decisions) for choice in decision.choices]
    for choice, k in sorted(offers, key=lambda offer: -offer[0].worth):
        floor = max(_LEAST_WORTH, 0.1 * decisions[k].choices[0].worth)
        if k not in picked and choice.worth >= floor and choice.name.casefold() not in taken:
            picked[k] = choice
            taken.add(choice.name.casefold())
    return [picked.get(k) or _fallback(decision, language) for k, decision in enumerate(decisions)]


def _fallback(decision: Decision, language: str) -> Choice:
    if (best := decision.choices[0]).worth >= _LEAST_WORTH:
        return best._replace(confidence=best.confidence / 2)
    name = vocabulary()[GENERIC_NAMES[decision.concept]]
    return Choice(0.0, name.spelled(language, decision.concept), "model", _calibrated(0), name)


@cache
def _names() -> list[Name]:
    return list(vocabulary().values())


@cache
def _positions() -> dict[str, int]:
    return {key: position for position, key in enumerate(vocabulary())}


@cache
def _fit_matrix() -> Floats:
    """1 where a name (column) can be that of a concept (row)."""
    return np.array([[concept in name.concepts for name in _names()] for concept in CONCEPTS], np.float32)
