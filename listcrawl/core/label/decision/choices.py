"""The default labeller's decision: what the page says outright, weighed with what the model expects."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from listcrawl.core.label.decision.plausibility import is_belied
from listcrawl.core.label.evidence.headings import Mentions
from listcrawl.core.label.evidence.indexed import header_labels
from listcrawl.core.label.evidence.proposals import Proposal, as_label, bare_label
from listcrawl.core.label.evidence.table import (
    NAMED_THINGS,
    Choice,
    ColumnEvidence,
    TableEvidence,
    concept_share,
    fit_matrix,
    name_positions,
    names_in_order,
)
from listcrawl.core.lookups import Search
from listcrawl.core.model import Evidence
from listcrawl.core.models.vectors import Floats
from listcrawl.core.vocabulary.formats import are_durations, common_format
from listcrawl.core.vocabulary.names import CONCEPTS, Name, introduced_by, names_for

# A name's worth is the model's chance that a reader accepts it, plus these for the evidence that speaks for it.
# They were set on labelled lists outside the gold set.
_FOR_BEST_FIT = 0.4
_FOR_MENTION = 0.4
_FOR_JOINER = 0.4
_FOR_CLOSED_SET = 0.7
_FOR_SEARCH = 1.0
_FOR_MARKUP = 0.6
_FOR_TITLE = 1.4
_FOR_CERTAIN = 1.5
_STATED: dict[Evidence, float] = {"form": 4.0, "prefix": 3.0, "table_header": 2.0}
_WORTH_OF_A_NOUN = 0.6
_SURE_ENOUGH = 0.8

# Formats that say more than the model's concept does. A `time` may be a duration, and a `number` anything.
_TELLING_FORMATS = frozenset({"email", "url", "phone", "isbn", "postal code", "coordinates"})
_CLOSED_SETS = frozenset({"country", "language", "month"})
VAGUE_NAMES = frozenset(
    {"name", "title", "item", "type", "value", "field", "description", "note", "details", "link", "site"}
)
_STAND_INS = frozenset({"name", "item", "term", "topic", "title", "organization", "place"})

Gain = tuple[str, float, Evidence]
"""A name's key, what some evidence adds to its worth, and which evidence."""


class Decision(NamedTuple):
    concept: str
    choices: list[Choice]
    """The best first."""


def decide(table: TableEvidence, search: Search | None) -> list[Decision]:
    """Each column's concept, and the names that it could take. Only a column left in doubt is searched for."""
    concepts, accepted, best = table.prediction
    fits = concepts @ fit_matrix()
    worth = (accepted + _FOR_BEST_FIT * best) * fits**0.15
    mentioned = _assign(table.mentions, fits, accepted)
    decisions = []
    for k, (sample, page_says) in enumerate(zip(table.samples, table.columns, strict=True)):
        column = _Column(CONCEPTS[concepts[k].argmax()], concepts[k], accepted[k], fits[k], worth[k], table.language)
        gains = [*mentioned[k], *column.gains(page_says, sample.values)]
        choices = [*_plausible(column.known(gains), sample.values, table), *column.stated(page_says.stated)]
        choices.sort(key=lambda choice: -choice.worth)
        if page_says.suggested and _is_in_doubt(choices[0]):
            choices[:0] = [each._replace(confidence=0.5) for each in column.stated(page_says.suggested)]
        # Numbers are never searched for: they are found in every table, whatever they count.
        if search and sample.values and sample.values[0][0].isalpha() and _is_in_doubt(choices[0]):
            choices = sorted([*choices, *column.searched(sample.values, search)], key=lambda choice: -choice.worth)
        decisions.append(Decision(column.concept_given(choices[0]), choices))
    if table.mentions.noun:
        _offer_noun(decisions, table.mentions)
    return decisions


class _Column(NamedTuple):
    """The model's view of one column."""

    concept: str
    concepts: Floats
    accepted: Floats
    fits: Floats
    """For each name, the chance that the column has one of its concepts."""
    worth: Floats
    language: str

    def gains(self, page_says: ColumnEvidence, values: list[str]) -> Iterator[Gain]:
        for key, support in page_says.hinted.items():
            yield key, _FOR_MARKUP * support * self._fit(key) ** 0.5, "model"
        if page_says.as_title:
            is_titled = concept_share(("work", "role"), self.concepts) > 0.25
            yield "title" if is_titled else "name", _FOR_TITLE * page_says.as_title, "heading"
        common = common_format(values)
        if common == "time" and are_durations(values):
            yield "duration", 1.0, "pattern"
        elif common in _CLOSED_SETS:
            yield common, _FOR_CLOSED_SET * self._fit(common) ** 0.5, "pattern"
        elif common:
            yield common, _FOR_CERTAIN if common in _TELLING_FORMATS else 0.0, "pattern"
        for name in page_says.joined:
            if len(page_says.joined) > 1:
                yield (
                    name.key,
                    _FOR_JOINER * (2 if name is page_says.joined[0] else 1) * self._fit(name.key) ** 0.5,
                    "prefix",
                )
            else:
                # Whatever follows `directed by` is a director, but `died` may be followed by a place.
                fit = 1.0 if name.concepts[0] in (*NAMED_THINGS, "code") else self._fit(name.key)
                yield name.key, _FOR_CERTAIN * fit, "prefix"

    def known(self, gains: list[Gain]) -> list[Choice]:
        """The likeliest names of the vocabulary, and those that some evidence speaks for."""
        found: dict[int, tuple[float, Evidence]] = dict.fromkeys(_greatest(self.worth, 3), (0.0, "model"))
        for key, gain, evidence in sorted(gains, key=lambda each: each[1]):
            found[name_positions()[key]] = gain, evidence
        return [self._choice(position, gain, evidence) for position, (gain, evidence) in found.items()]

    def stated(self, proposals: Sequence[Proposal]) -> Iterator[Choice]:
        """The page's own labels, as they stand. Only one like `Directed by` gives way to the name that it implies."""
        for label, evidence, support in proposals:
            implied = introduced_by(label)
            known, name = self._meant(label), as_label(label, self.language)
            if len(implied) == 1 and label not in implied[0].spellings:
                known, name = implied[0], implied[0].spelled(self.language)
            if name:
                confidence = (0.6 if known else 0.45) + 0.35 * support
                yield Choice(_STATED[evidence] + support, name, evidence, confidence, known)

    def searched(self, values: list[str], search: Search) -> Iterator[Choice]:
        """The headers that indexed tables give the same values."""
        for label, support in header_labels(values, search)[:3]:
            known = self._meant(label)
            if known and known.key not in VAGUE_NAMES:
                yield self._choice(name_positions()[known.key], _FOR_SEARCH * support * self._fit(known.key), "search")
            elif not known and support >= 0.5 and (name := as_label(label, self.language)):
                yield Choice(support, name, "search", 0.7 * support)

    def concept_given(self, choice: Choice) -> str:
        """The model's concept, unless the name is certain and makes another likelier."""
        if not choice.known or choice.worth < _FOR_CERTAIN or self.concept == choice.known.concepts[0]:
            return self.concept
        odds = (self.concepts + 0.02) * (1 + 60 * fit_matrix()[:, name_positions()[choice.known.key]])
        return CONCEPTS[odds.argmax()]

    def _choice(self, position: int, gain: float, evidence: Evidence) -> Choice:
        name = names_in_order()[position]
        chance = 1 - (1 - self.accepted.item(position)) * max(1 - gain, 0.1)
        spelled = name.spelled(self.language, self.concept)
        return Choice(self.worth.item(position) + gain, spelled, evidence, _calibrated(chance), name)

    def _meant(self, label: str) -> Name | None:
        return max(names_for(bare_label(label)), key=lambda name: self._fit(name.key), default=None)

    def _fit(self, key: str) -> float:
        return self.fits.item(name_positions()[key])


def _plausible(choices: list[Choice], values: list[str], table: TableEvidence) -> list[Choice]:
    """The choices, with no worth left to a guess of the model's that the values belie."""
    return [
        choice._replace(worth=0.0)
        if choice.evidence == "model" and choice.known and is_belied(choice.known.key, values, table.declared)
        else choice
        for choice in choices
    ]


def _greatest(values: Floats, count: int) -> list[int]:
    """The positions of the greatest values, in order of position. For so few, this is faster than `argpartition`."""
    left, positions = values.copy(), []
    for _ in range(count):
        positions.append(int(left.argmax()))
        left[positions[-1]] = -1
    return sorted(positions)


def _calibrated(chance: float) -> float:
    """The network is surer of itself than it should be. This line fits its record on lists that it had not seen."""
    return 0.1 + 0.85 * chance


def _is_in_doubt(best: Choice) -> bool:
    is_vague = best.known is not None and best.known.key in ("name", "item", "type", "number", "value", "description")
    return best.evidence in ("model", "pattern") and (is_vague or best.confidence < _SURE_ENOUGH)


def _assign(mentions: Mentions, fits: Floats, accepted: Floats) -> list[list[Gain]]:
    """Give each name that the text above the list mentions to the one column that it fits best."""
    assigned: list[list[Gain]] = [[] for _ in range(len(fits))]
    for key, nearness in mentions.names.items():
        if key not in VAGUE_NAMES:
            position = name_positions()[key]
            numeric = fits[:, name_positions()["count"]]
            is_measured = key == mentions.measure and bool(numeric.max() > 0.5)
            # A heading that is a plural or a measure says what the rows hold, however little the model expects it.
            insistence = is_measured or key in mentions.meanings
            fitting = numeric if is_measured else fits[:, position]
            pairs = zip(fitting.tolist(), accepted[:, position].tolist(), strict=True)
            likeness = [fit * (min(10 * chance, 1) ** 0.5 + 2.8 * insistence) for fit, chance in pairs]
            best = max(range(len(likeness)), key=lambda k: likeness[k] - 0.05 * k)
            assigned[best].append((key, _FOR_MENTION * nearness * likeness[best], "heading"))
    return assigned


def _offer_noun(decisions: list[Decision], mentions: Mentions) -> None:
    """Use the heading's own noun: `prize` in place of `award`, and `lighthouse` in place of a doubtful `name`."""
    noun, meanings = mentions.noun or "", mentions.meanings
    first = next((decision for decision in decisions if decision.concept in NAMED_THINGS), None)
    for decision in decisions:
        best = decision.choices[0]
        key = best.known.key if best.known else None
        if best.evidence == "heading" and key in meanings and key != mentions.measure:
            decision.choices[0] = best._replace(name=noun)
        elif decision is first and not meanings and key in _STAND_INS and best.worth < _WORTH_OF_A_NOUN:
            decision.choices.insert(0, Choice(best.worth, noun, "heading", 0.4))
