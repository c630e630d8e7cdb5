"""Gathers the evidence for the tables of one page, and hands each to the labeller."""

from collections.abc import Sequence
from dataclasses import replace

from listcrawl.core.label.choosing import Clues, concept_fit
from listcrawl.core.label.features import table_features
from listcrawl.core.label.headings import find_mentions
from listcrawl.core.label.heuristics import Headers, Proposal, form_labels
from listcrawl.core.label.labellers import Case, Labeller
from listcrawl.core.label.language import page_language
from listcrawl.core.label.names import CONCEPTS, names_for
from listcrawl.core.label.network import Model
from listcrawl.core.label.prefixes import Prefix, find_prefix, without_label_columns, without_prefix
from listcrawl.core.label.samples import ColumnSample, sample_table
from listcrawl.core.model import Extraction, Table
from listcrawl.core.vectors import Floats

_NAMED_THINGS = ("person", "organization", "place", "work", "event", "term", "role", "category")


class PageLabeller:
    """Names the tables of one extraction."""

    def __init__(self, extraction: Extraction, labeller: Labeller, model: Model) -> None:
        self._labeller, self._model = labeller, model
        self._queries = extraction.evidence.queries
        self._headers = Headers(extraction.evidence.headed)
        self._language = page_language(extraction.page, extraction.evidence, extraction.tables)

    def label(self, table: Table) -> Table:
        if not table.columns or not table.cells:
            return table
        table, samples = without_label_columns(table, sample_table(table))
        prefixes = list(map(find_prefix, samples))
        stripped = _strip(table, prefixes)
        if stripped is not table:
            samples = sample_table(stripped)
        columns = self._labeller(self._case(stripped, samples, prefixes))
        unused = [
            k for k, prefix in enumerate(prefixes) if prefix and prefix.in_cells and columns[k].evidence != "prefix"
        ]
        if unused:
            # A prefix that lost to other evidence stays in its cells, which are then text.
            stripped = _strip(table, [None if k in unused else prefix for k, prefix in enumerate(prefixes)])
            columns = [replace(column, type="string") if k in unused else column for k, column in enumerate(columns)]
        return replace(stripped, columns=columns)

    def _case(self, table: Table, samples: list[ColumnSample], prefixes: list[Prefix | None]) -> Case:
        prediction = self._model.predict(table_features(samples, table, self._language))
        forms = form_labels([sample.values for sample in samples], self._queries)
        header, headed = table.candidate.header, None
        if header:
            headed = _headed_column(header, prediction.concepts)
        proposals, clues = [], []
        for k, (sample, prefix) in enumerate(zip(samples, prefixes, strict=True)):
            own = [Proposal(header, "table_header", 0.7)] if header and k == headed else []
            elsewhere = self._headers.labels(sample.values)
            before = [Proposal(prefix.words, "prefix", prefix.support)] if prefix else []
            proposals.append([*forms[k], *own, *elsewhere, *before])
            trusted = [each for each in elsewhere if _is_trusted(each, sample, prediction.concepts[k])]
            stated = [*forms[k], *own, *trusted, *(before if prefix and prefix.is_label else ())]
            clues.append(Clues(stated, prefix.names if prefix else ()))
        mentions = find_mentions(table, self._language)
        return Case(samples, prediction, proposals, clues, mentions, self._language, table.page.language)


def _strip(table: Table, prefixes: Sequence[Prefix | None]) -> Table:
    for position, prefix in enumerate(prefixes):
        if prefix and prefix.in_cells:
            table = without_prefix(table, position, prefix)
    return table


def _fit(label: str, concepts: Floats, unknown: Sequence[str]) -> float:
    """The chance that a column holds what the label names. A label that we do not know is taken to name `unknown`."""
    if names := names_for(label):
        return concept_fit(names, concepts)
    return sum(float(concepts[CONCEPTS.index(concept)]) for concept in unknown)


def _headed_column(header: str, concepts: Floats) -> int | None:
    """The column that an infobox row's header names: in `Spouse: Ana Lima (1990–2001)`, the first."""
    return next((k for k, column in enumerate(concepts) if _fit(header, column, _NAMED_THINGS) >= 0.3), None)


def _is_trusted(proposal: Proposal, sample: ColumnSample, concepts: Floats) -> bool:
    """Whether the values that a list shares with a table are too many, and too distinctive, to be chance."""
    if proposal.support < 0.5 or len(set(sample.values[:20])) * proposal.support < 2:
        return False
    if not any(map(str.isalpha, sample.values[0])) and len(sample.values[0]) <= 4:
        return proposal.support >= 0.9 and _fit(proposal.label, concepts, ("number",)) >= 0.3
    return proposal.support >= 0.9 or _fit(proposal.label, concepts, CONCEPTS) >= 0.1
