"""Gathers the evidence for the tables of one page, and hands each to the labeller."""

from collections.abc import Sequence
from dataclasses import replace

from listcrawl.core.label.decision.choices import VAGUE_NAMES
from listcrawl.core.label.evidence.headings import find_mentions
from listcrawl.core.label.evidence.prefixes import find_prefix
from listcrawl.core.label.evidence.proposals import Headers, Proposal, bare_label, form_labels
from listcrawl.core.label.evidence.table import (
    NAMED_THINGS,
    ColumnEvidence,
    TableEvidence,
    concept_fit,
    concept_share,
    name_positions,
)
from listcrawl.core.label.labellers import Labeller
from listcrawl.core.label.learned.features import table_features
from listcrawl.core.label.learned.network import Model, Prediction
from listcrawl.core.label.samples import ColumnSample, sample_table
from listcrawl.core.model import Extraction, Table
from listcrawl.core.models.vectors import Floats
from listcrawl.core.vocabulary.language import page_language
from listcrawl.core.vocabulary.names import CONCEPTS, names_for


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
        return replace(table, columns=self._labeller(self._evidence(table)))

    def _evidence(self, table: Table) -> TableEvidence:
        samples = sample_table(table)
        prediction = self._model.predict(table_features(samples, table, self._language))
        forms = form_labels([sample.values for sample in samples], self._queries)
        header = bare_label(table.candidate.header or "")
        headed = _headed_column(header, prediction.concepts) if header else None
        columns = []
        for k, sample in enumerate(samples):
            prefix = find_prefix(sample)
            own = [Proposal(header, "table_header", 0.6)] if k == headed else []
            elsewhere = self._headers.labels(sample.values)
            before = [Proposal(prefix.words, "prefix", prefix.support)] if prefix else []
            proposals = [*forms[k], *own, *elsewhere, *before]
            stated = [
                *forms[k],
                *(each for each in own if _names_the_column(header, prediction, k)),
                *(
                    each
                    for each in elsewhere
                    if bare_label(each.label) != header and _is_no_chance(each, sample, prediction.concepts[k])
                ),
                *(before if prefix and prefix.is_label else ()),
            ]
            columns.append(ColumnEvidence(proposals, stated, prefix.names if prefix else ()))
        mentions = find_mentions(table, self._language)
        return TableEvidence(samples, prediction, columns, mentions, self._language, table.page.language)


def _fit(label: str, concepts: Floats, unknown: Sequence[str]) -> float:
    """The chance that a column holds what the label names. A label that we do not know is taken to name `unknown`."""
    names = names_for(bare_label(label))
    return concept_fit(names, concepts) if names else concept_share(unknown, concepts)


def _headed_column(header: str, concepts: Floats) -> int | None:
    """The column that an infobox row's header names: in `Spouse: Ana Lima (1990–2001)`, the first."""
    things = (*NAMED_THINGS, "role", "category")
    return next((k for k, column in enumerate(concepts) if _fit(header, column, things) >= 0.3), None)


def _names_the_column(header: str, prediction: Prediction, position: int) -> bool:
    """A cell's header may be a mere caption: the title of the album whose facts it lists, or `Line-up (1969–1973)`."""
    if names := names_for(header):
        return names[0].key not in VAGUE_NAMES
    lists_facts = prediction.accepted[position, name_positions()["field"]] > 0.5
    return not lists_facts and header.count(" ") < 2 and header[1:].islower() and not any(map(str.isdigit, header))


def _is_no_chance(proposal: Proposal, sample: ColumnSample, concepts: Floats) -> bool:
    """Whether the values that a list shares with a table are too many, and too distinctive, to be chance."""
    if proposal.support < 0.5 or len(set(sample.values[:20])) * proposal.support < 2:
        return False
    if any(map(str.isdigit, proposal.label)) and not names_for(bare_label(proposal.label)):
        return False
    if all(len(value) < 3 and value.isdecimal() for value in sample.values[:20]):
        return False
    if not any(map(str.isalpha, sample.values[0])) and len(sample.values[0]) <= 4:
        return proposal.support >= 0.9 and _fit(proposal.label, concepts, ("number",)) >= 0.3
    return proposal.support >= 0.9 or _fit(proposal.label, concepts, CONCEPTS) >= 0.1
