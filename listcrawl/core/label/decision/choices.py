"""The names that each column could take: what the page says outright, weighed with what the network expects."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from listcrawl.core.label.decision.gains import CERTAIN, fit_of, gains_of
from listcrawl.core.label.decision.plausibility import is_belied
from listcrawl.core.label.evidence.indexed import header_labels
from listcrawl.core.label.evidence.proposals import Proposal
from listcrawl.core.label.evidence.table import TableEvidence
from listcrawl.core.label.headings import PAGE_WORDS
from listcrawl.core.label.wording import as_label, bare_label
from listcrawl.core.lookups import Search
from listcrawl.core.model import Evidence
from listcrawl.core.vocabulary.names import (
    CONCEPTS,
    Name,
    introduced_by,
    name_positions,
    names_for,
    translations,
    vocabulary,
)

_STATED: dict[Evidence, float] = {"form": 4.0, "prefix": 3.0, "table_header": 2.0}
_FOR_HEADER, _FOR_NEW_HEADER = 0.6, 1.0
_FOR_SEARCH = 1.0
_IN_ENGLISH = 0.5
"""What is left of a name's worth where the page's language has other names, but not this one."""
_PLURAL = re.compile(r"[^\W\d_]+s")
_SURE_ENOUGH = 0.8
_LIKELIEST = 3
_PAGE_WORD_EVIDENCE: tuple[Evidence, ...] = ("heading", "heading", "table_header", "heading")
VAGUE_NAMES = frozenset(
    {"name", "title", "item", "type", "value", "field", "description", "note", "details", "link", "site"}
)
_worth = attrgetter("worth")


class Choice(NamedTuple):
    """A name that a column could take, and the entry of the vocabulary that it stands for, if any.

    Its `worth` is the network's chance that a reader accepts it, plus what the evidence for it adds.
    """

    worth: float
    name: str
    evidence: Evidence
    confidence: float
    known: Name | None = None


class Decision(NamedTuple):
    concept: str
    choices: list[Choice]
    """The best first."""


def decide(table: TableEvidence, search: Search | None) -> list[Decision]:
    """Each column's concept, and the names that it could take."""
    concepts, accepted = table.prediction
    likeliest = accepted.argpartition(-_LIKELIEST, axis=1)[:, : -_LIKELIEST - 1 : -1].tolist()
    mentioned = {key for keys in table.around.mentions for key in keys} - VAGUE_NAMES
    return [
        _Column(table, position, CONCEPTS[concept], mentioned).decide(likeliest[position], search)
        for position, concept in enumerate(concepts.argmax(axis=1).tolist())
    ]


class _Column:
    def __init__(self, table: TableEvidence, position: int, concept: str, mentioned: set[str]) -> None:
        self._table, self._position, self._concept, self._mentioned = table, position, concept, mentioned
        self._sample, self._evidence = table.samples[position], table.columns[position]
        self._concepts, self._accepted = table.prediction.concepts[position], table.prediction.accepted[position]
        self._names = _names_in(table.language)

    def decide(self, likeliest: list[int], search: Search | None) -> Decision:
        """Only a column that is left in doubt is searched for."""
        evidence, values = self._evidence, self._sample.values
        choices = self._expected(likeliest)
        if evidence.stated or evidence.header:
            choices += (*self._stated(evidence.stated), *self._headed(evidence.header or ""))
        choices.sort(key=_worth, reverse=True)
        if evidence.suggested and _is_in_doubt(choices[0]):
            choices[:0] = [each._replace(confidence=0.5) for each in self._stated(evidence.suggested)]
        # Numbers are never searched for: they are found in every table, whatever they count.
        if search and values and values[0][0].isalpha() and _is_in_doubt(choices[0]):
            choices = sorted([*choices, *self._searched(search)], key=_worth, reverse=True)
        return Decision(self._concept_given(choices[0]), choices)

    def _expected(self, likeliest: list[int]) -> list[Choice]:
        """The network's likeliest names, and those that some evidence speaks for."""
        found: dict[int, tuple[float, Evidence]] = dict.fromkeys(likeliest, (0.0, "model"))
        for key, gain, evidence in gains_of(self._table, self._position, self._concept):
            position = name_positions()[key]
            found[position] = max(found.get(position, (0.0, evidence)), (gain, evidence))
        return [self._choice(position, gain, evidence) for position, (gain, evidence) in found.items()]

    def _choice(self, position: int, gain: float, evidence: Evidence) -> Choice:
        table, chance = self._table, self._accepted.item(position)
        if position >= len(self._names):
            return self._page_word(position - len(self._names), chance)
        (name, spelled, is_english), worth = self._names[position], chance + gain
        if name.key == "name":
            spelled = name.spelled(table.language, self._concept)
        if evidence == "model" and is_belied(name.key, table, self._position):
            worth = 0.0
        elif evidence == "model" and name.key in self._mentioned:
            evidence = "heading"
            if name.key in table.around.meanings and name.key != table.around.measure:
                spelled = table.around.noun or spelled
        if is_english and not gain:
            worth *= _IN_ENGLISH
        confidence = _calibrated(1 - (1 - chance) * max(1 - gain, 0.1) if gain else chance)
        return Choice(worth, spelled, evidence, confidence, name)

    def _page_word(self, position: int, chance: float) -> Choice:
        if position < PAGE_WORDS:
            word, evidence = self._table.around.words[position], _PAGE_WORD_EVIDENCE[position]
        else:
            word, evidence = as_label(self._sample.words[position - PAGE_WORDS] or "", self._table.language), "pattern"
        return Choice(chance if word else 0.0, word or "", evidence, _calibrated(chance))

    def _stated(self, proposals: Sequence[Proposal]) -> Iterator[Choice]:
        """The page's own labels, as they stand. Only one like `Directed by` gives way to the name that it implies."""
        for label, evidence, support in proposals:
            known, name = self._read_label(label, evidence)
            if name:
                confidence = (0.6 if known else 0.45) + 0.35 * support
                yield Choice(_STATED[evidence] + support, name, evidence, confidence, known)

    def _headed(self, header: str) -> Iterator[Choice]:
        """The header of the list's cell may be a mere caption, so the network has a say."""
        known, name = self._read_label(header, "table_header")
        if known and name and known.key not in VAGUE_NAMES:
            yield self._choice(name_positions()[known.key], _FOR_HEADER, "table_header")._replace(name=name)
        elif not known and _PLURAL.fullmatch(header) and self._accepted.item(name_positions()["field"]) < 0.5:
            word = self._choice(len(self._names) + _PAGE_WORD_EVIDENCE.index("table_header"), 0.0, "table_header")
            yield word._replace(worth=word.worth + _FOR_NEW_HEADER * bool(word.name))

    def _searched(self, search: Search) -> Iterator[Choice]:
        """The headers that indexed tables give the same values."""
        for label, support in header_labels(self._sample.values, search)[:3]:
            known = self._meant(label)
            if known and known.key not in VAGUE_NAMES:
                gain = _FOR_SEARCH * support * fit_of(known, self._concepts)
                yield self._choice(name_positions()[known.key], gain, "search")
            elif not known and support >= 0.5 and (name := as_label(label, self._table.language)):
                yield Choice(support, name, "search", 0.7 * support)

    def _read_label(self, label: str, evidence: Evidence) -> tuple[Name | None, str | None]:
        implied, language = introduced_by(label), self._table.language
        if len(implied) == 1 and label not in implied[0].spellings:
            return implied[0], implied[0].spelled(language)
        known, name = self._meant(label), as_label(label, language)
        # An infobox heads all of a column's values together: `Institutions`, where a row has one.
        if known and name and evidence == "table_header" and _PLURAL.fullmatch(name):
            return known, known.spelled(language, self._concept)
        return known, name

    def _meant(self, label: str) -> Name | None:
        return max(names_for(bare_label(label)), key=lambda name: fit_of(name, self._concepts), default=None)

    def _concept_given(self, choice: Choice) -> str:
        """The network's concept, unless the name is certain, or that of context, and makes another likelier."""
        is_context = self._position < self._table.context_width
        if not choice.known or (choice.worth < CERTAIN and not is_context) or self._concept == choice.known.concepts[0]:
            return self._concept
        chances = zip(CONCEPTS, self._concepts.tolist(), strict=True)
        allowed = choice.known.concepts
        return max(chances, key=lambda each: (each[1] + 0.02) * (61 if each[0] in allowed else 1))[0]


@cache
def _names_in(language: str) -> list[tuple[Name, str, bool]]:
    """Each name, its spelling, and whether that is English although the language has other names."""
    translated = translations().get(language, vocabulary())
    return [(name, name.spelled(language), name.key not in translated) for name in vocabulary().values()]


def _calibrated(chance: float) -> float:
    """The network is too sure at both ends. This line fits its record on lists that it had not seen."""
    return 0.22 + 0.74 * chance


def _is_in_doubt(best: Choice) -> bool:
    is_vague = best.known is not None and best.known.key in ("name", "item", "type", "number", "value", "description")
    return best.evidence in ("model", "pattern") and (is_vague or best.confidence < _SURE_ENOUGH)
