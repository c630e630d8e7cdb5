"""The default labeller: from the evidence and the network's guesses to one name for each column."""

from listcrawl.core.label.decision.assignment import pick_names
from listcrawl.core.label.decision.choices import decide
from listcrawl.core.label.decision.columns import typed_columns
from listcrawl.core.label.evidence.table import TableEvidence
from listcrawl.core.lookups import Search
from listcrawl.core.model import Column


def name_columns(table: TableEvidence, search: Search | None) -> list[Column]:
    decisions = decide(table, search)
    return typed_columns(table, pick_names(decisions, table), [decision.concept for decision in decisions])
