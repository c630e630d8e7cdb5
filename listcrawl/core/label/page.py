"""Gathers the evidence for the tables of one page, and hands each to the labeller."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from listcrawl.core.label.evidence.markup import field_evidence
from listcrawl.core.label.evidence.prefixes import find_prefix
from listcrawl.core.label.evidence.proposals import Headers, Proposal, form_labels
from listcrawl.core.label.evidence.table import NAMED_THINGS, ColumnEvidence, TableEvidence, concept_fit, concept_share
from listcrawl.core.label.headings import Surroundings, read_surroundings
from listcrawl.core.label.labellers import Labeller
from listcrawl.core.label.learned.features import Features, table_features
from listcrawl.core.label.learned.network import Model, Prediction
from listcrawl.core.label.samples import ColumnSample, sample_context, sample_table
from listcrawl.core.label.wording import bare_label
from listcrawl.core.lockstep import Share, Work, pause
from listcrawl.core.model import Extraction, FormQuery, Table
from listcrawl.core.models.vectors import Floats
from listcrawl.core.vocabulary.language import page_language
from listcrawl.core.vocabulary.names import CONCEPTS, names_for

_FROM_LIKE_LISTS = 0.4
"""The share of a list's prediction that is the mean of the page's lists of the same build."""


class _Reading(NamedTuple):
    """A table as the network reads it. Its context columns are read as a table of their own."""

    table: Table
    around: Surroundings
    context: list[ColumnSample]
    own: list[ColumnSample]
    features: list[Features]

    @property
    def build(self) -> tuple[object, ...]:
        """What like lists share: their place, and the kind and the punctuation of each column."""
        gaps = [sample.cells[0].before[:4] for sample in self.own if sample.cells]
        return self.table.candidate.form, self.around.outer, *gaps, *[column.kind for column in self.features]


def label_page(extraction: Extraction, labeller: Labeller, model: Model) -> Work[tuple[Table, ...]]:
    """The page's tables, with their columns named. No cell changes."""
    language = page_language(extraction.page, extraction.evidence, extraction.tables)
    tables = [table for table in extraction.tables if table.columns and table.cells]
    surroundings = [read_surroundings(table, language) for table in tables]
    yield from pause()
    samples = list(map(sample_table, tables))
    yield from pause()
    readings = [_read(*each, language) for each in zip(tables, surroundings, samples, strict=True)]
    contexts = [table_features(one.context, "context", language, one.around) for one in readings if one.context]
    share = Share(model.predict, [*[one.features for one in readings], *contexts])
    yield share
    headers, found = Headers(extraction.evidence.headed), []
    for reading, prediction in zip(readings, _whole_predictions(readings, share.results()), strict=True):
        columns = _column_evidence(reading, prediction.concepts, headers, extraction.evidence.queries)
        place = language, extraction.page.language, reading.around, len(reading.context)
        found.append(TableEvidence(reading.context + reading.own, prediction, columns, *place))
    yield from pause()
    named = {id(table): replace(table, columns=labeller(each)) for table, each in zip(tables, found, strict=True)}
    return tuple([named.get(id(table), table) for table in extraction.tables])


def _read(table: Table, around: Surroundings, own: list[ColumnSample], language: str) -> _Reading:
    features = table_features(own, "card" if table.candidate.form == "cards" else "row", language, around)
    return _Reading(table, around, sample_context(table), own, features)


def _whole_predictions(readings: list[_Reading], predictions: list[Prediction]) -> list[Prediction]:
    """One for each table, from those of all tables' own columns and then of their contexts."""
    own, contexts = _pooled(readings, predictions[: len(readings)]), iter(predictions[len(readings) :])
    return [
        Prediction(*map(np.concatenate, zip(next(contexts), prediction, strict=True))) if one.context else prediction
        for one, prediction in zip(readings, own, strict=True)
    ]


def _pooled(readings: list[_Reading], predictions: list[Prediction]) -> list[Prediction]:
    """Like lists lend each other their evidence, so that one with few rows is named as the rest are."""
    alike = defaultdict(list)
    for k, reading in enumerate(readings if len(readings) > 1 else ()):
        alike[reading.build].append(k)
    for members in (members for members in alike.values() if len(members) > 1):
        shared = [
            sum(parts) * (_FROM_LIKE_LISTS / len(members))
            for parts in zip(*(predictions[k] for k in members), strict=True)
        ]
        for k in members:
            predictions[k] = Prediction(
                *(a + b * (1 - _FROM_LIKE_LISTS) for a, b in zip(shared, predictions[k], strict=True))
            )
    return predictions


def _column_evidence(
    reading: _Reading, concepts: Floats, headers: Headers, queries: Sequence[FormQuery]
) -> list[ColumnEvidence]:
    candidate, samples, width = reading.table.candidate, reading.context + reading.own, len(reading.context)
    forms = form_labels([sample.values for sample in samples], queries)
    header = bare_label(candidate.header) if candidate.header else ""
    headed = _headed_column(header, concepts, width) if header else None
    hints = dict(enumerate(candidate.hints, width)) if len(candidate.hints) == len(reading.own) else {}
    by_form = _names_by_form(reading)
    columns = []
    for k, sample in enumerate(samples):
        column = field_evidence(hints[k]) if k in hints else _prefix_evidence(sample)
        if k - width in by_form:
            column = column._replace(hinted={**by_form[k - width], **column.hinted})
        own = [Proposal(header, "table_header", 0.6)] if k == headed else []
        elsewhere = headers.labels(sample.values)
        if forms[k] or own or elsewhere:
            trusted = [each for each in elsewhere if bare_label(each.label) != header]
            trusted = [each for each in trusted if _is_no_chance(each, sample, concepts[k])]
            column = column._replace(
                proposals=[*forms[k], *own, *elsewhere, *column.proposals],
                stated=[*forms[k], *trusted, *column.stated],
                header=header if own else None,
            )
        columns.append(column)
    return columns


def _names_by_form(reading: _Reading) -> dict[int, dict[str, float]]:
    """The names that a `dl` suggests for its first column, and cards for their paragraphs."""
    form = reading.table.candidate.form
    if form == "definitions":
        return {0: {"term": 0.5, "field": 0.5}}
    if form != "cards":
        return {}
    paragraphs = [k for k, column in enumerate(reading.features) if column.kind == "prose" and k]
    return {k: {key: 1.5} for k, key in zip(paragraphs, ("description", "details", "note"), strict=False)}


def _prefix_evidence(sample: ColumnSample) -> ColumnEvidence:
    if not (prefix := find_prefix(sample)):
        return _NO_EVIDENCE
    proposals = [Proposal(prefix.words, "prefix", prefix.support)]
    return ColumnEvidence(proposals, proposals if prefix.is_label else (), prefix.names)


_NO_EVIDENCE = ColumnEvidence()


def _fit(label: str, concepts: Floats, unknown: Sequence[str]) -> float:
    """The chance that a column holds what the label names. A label that we do not know is taken to name `unknown`."""
    names = names_for(bare_label(label))
    return concept_fit(names, concepts) if names else concept_share(unknown, concepts)


def _headed_column(header: str, concepts: Floats, first: int) -> int | None:
    """The column that an infobox row's header names: in `Spouse: Ana Lima (1990–2001)`, the first."""
    things = (*NAMED_THINGS, "role", "category")
    return next((k for k in range(first, len(concepts)) if _fit(header, concepts[k], things) >= 0.3), None)


def _is_no_chance(proposal: Proposal, sample: ColumnSample, concepts: Floats) -> bool:
    """Whether the values that a list shares with a table are too many, and too distinctive, to be chance."""
    if proposal.support < 0.5 or len(set(sample.values[:20])) * proposal.support < 2:
        return False
    label = bare_label(proposal.label)
    # `Notable works` and `Line-up 1969` are captions, which say nothing of another list of the same things.
    if (any(map(str.isdigit, label)) or (" " in label and label.endswith("s"))) and not names_for(label):
        return False
    if all(len(value) < 3 and value.isdecimal() for value in sample.values[:20]):
        return False
    if not any(map(str.isalpha, sample.values[0])) and len(sample.values[0]) <= 4:
        return proposal.support >= 0.9 and _fit(proposal.label, concepts, ("number",)) >= 0.3
    return proposal.support >= 0.9 or _fit(proposal.label, concepts, CONCEPTS) >= 0.1
