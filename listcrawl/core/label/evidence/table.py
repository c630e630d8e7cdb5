"""What is known about a table that is to be named."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from listcrawl.core.label.evidence.proposals import Proposal
from listcrawl.core.label.headings import NO_SURROUNDINGS, Surroundings
from listcrawl.core.label.learned.network import Prediction
from listcrawl.core.label.samples import ColumnSample
from listcrawl.core.models.vectors import Floats
from listcrawl.core.vocabulary.names import CONCEPTS, Name

NAMED_THINGS = ("person", "organization", "place", "work", "event", "term")
_POSITIONS = {concept: position for position, concept in enumerate(CONCEPTS)}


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
    """The share of its values that are the title of a page or of a card."""
    header: str | None = None
    """The header of the table cell that holds the list, if it may speak of this column."""


class TableEvidence(NamedTuple):
    """One table, whether it comes from a list or from a file. Each sequence has an item a column."""

    samples: Sequence[ColumnSample]
    prediction: Prediction
    columns: Sequence[ColumnEvidence]
    language: str
    declared: str | None
    """The language tag that is stored with the table, by which its cells will be converted."""
    around: Surroundings = NO_SURROUNDINGS
    context_width: int = 0


def concept_fit(names: Iterable[Name], concepts: Floats) -> float:
    """The chance that a column with these chances of each concept holds what one of the names names."""
    return concept_share({concept for name in names for concept in name.concepts}, concepts)


def concept_share(wanted: Iterable[str], concepts: Floats) -> float:
    return sum([concepts.item(_POSITIONS[concept]) for concept in sorted(wanted)])
