"""What is known about a table that is to be named, and the names on offer."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from listcrawl.core.label.evidence.headings import Mentions
from listcrawl.core.label.evidence.proposals import Proposal
from listcrawl.core.label.learned.network import Prediction
from listcrawl.core.label.samples import ColumnSample
from listcrawl.core.model import Evidence
from listcrawl.core.models.vectors import Floats
from listcrawl.core.vocabulary.names import CONCEPTS, Name, vocabulary

NAMED_THINGS = ("person", "organization", "place", "work", "event", "term")


class ColumnEvidence(NamedTuple):
    """What the page says about one column."""

    proposals: Sequence[Proposal] = ()
    """All that forms, table headers and prefixes say, trusted or not, for Costa's procedure."""
    stated: Sequence[Proposal] = ()
    """Those of the proposals that the default labeller trusts."""
    joined: Sequence[Name] = ()
    """The names that its joining words allow."""
    suggested: Sequence[Proposal] = ()
    """Words that recur before its values, but are not set off as a label."""
    hinted: Mapping[str, float] = MappingProxyType({})
    """The keys of names that the markup around its values uses, as in `class="price"`, with their support."""
    as_title: float = 0.0
    """The share of its values that are the title of a page."""


class TableEvidence(NamedTuple):
    """One table, whether it comes from a list or from a file. Each sequence has an item a column."""

    samples: Sequence[ColumnSample]
    prediction: Prediction
    columns: Sequence[ColumnEvidence]
    mentions: Mentions
    language: str
    declared: str | None
    """The language tag that is stored with the table, by which its cells will be converted."""


class Choice(NamedTuple):
    """A name that a column could take, and the entry of the vocabulary that it stands for, if any."""

    worth: float
    name: str
    evidence: Evidence
    confidence: float
    known: Name | None = None


def concept_fit(names: Iterable[Name], concepts: Floats) -> float:
    """The chance that a column with these chances of each concept holds what one of the names names."""
    return concept_share({concept for name in names for concept in name.concepts}, concepts)


def concept_share(wanted: Iterable[str], concepts: Floats) -> float:
    return sum(float(concepts[CONCEPTS.index(concept)]) for concept in sorted(wanted))


@cache
def names_in_order() -> list[Name]:
    """The vocabulary in the order of the model's outputs."""
    return list(vocabulary().values())


@cache
def name_positions() -> dict[str, int]:
    return {key: position for position, key in enumerate(vocabulary())}


@cache
def fit_matrix() -> Floats:
    """1 where a name (column) can be that of a concept (row)."""
    return np.array([[concept in name.concepts for name in names_in_order()] for concept in CONCEPTS], np.float32)
