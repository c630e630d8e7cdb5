"""The labels that a page proposes for a column: its form fields, and the headers of its tables."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from listcrawl.core.model import Evidence, FormQuery, HeadedValues
from listcrawl.core.text.stems import phrase_key

_ROWS_SEARCHED = 200


class Proposal(NamedTuple):
    """A label that the page suggests for a column. `support`, from 0 to 1, is how much of the column bears it out."""

    label: str
    evidence: Evidence
    support: float


def form_labels(columns: Sequence[Sequence[str]], queries: Sequence[FormQuery]) -> list[list[Proposal]]:
    """h1: a field's label, for the column in which the terms submitted to it occur most."""
    proposals: list[list[Proposal]] = [[] for _ in columns]
    if not queries or not columns:
        return proposals
    terms: dict[str, set[str]] = defaultdict(set)
    for query in queries:
        terms[query.label].update(f" {key} " for key in map(phrase_key, query.terms) if key)
    keys = [[f" {phrase_key(value)} " for value in values] for values in columns]
    for label, wanted in terms.items():
        hits = [sum(any(term in key for term in wanted) for key in column) for column in keys]
        # Of two columns that hold the terms equally often, the one that holds little else.
        best = max(range(len(columns)), key=lambda k: (hits[k], -sum(map(len, keys[k]))))
        if hits[best]:
            proposals[best].append(Proposal(label, "form", hits[best] / len(keys[best])))
    return [sorted(found, key=lambda proposal: -proposal.support) for found in proposals]


class Headers:
    """h2: the headers of a page's HTML tables, looked up by the values that they head."""

    def __init__(self, headed: Sequence[HeadedValues]) -> None:
        self._headers: dict[str, list[str]] = defaultdict(list)
        for each in headed:
            for value in each.values:
                self._headers[value].append(each.header)

    def labels(self, values: Sequence[str]) -> list[Proposal]:
        """The header that heads most of the values, unless it is itself one of them."""
        if self._headers.keys().isdisjoint(values[:_ROWS_SEARCHED]):
            return []
        distinct = dict.fromkeys(values[:_ROWS_SEARCHED])
        found = [dict.fromkeys(self._headers[value]) for value in distinct if value in self._headers]
        counts = Counter(header for headers in found for header in headers if header not in distinct)
        # Only a table's first rows are read, so a long list cannot be expected to match all through.
        enough = min(len(distinct), 8)
        return [Proposal(header, "table_header", min(n / enough, 1)) for header, n in counts.most_common(1)]
