"""What the page's evidence, and the values' formats, add to the network's chance that a name is accepted."""

import re
from collections.abc import Iterator

from listcrawl.core.label.evidence.table import NAMED_THINGS, TableEvidence, concept_share
from listcrawl.core.label.samples import ColumnSample
from listcrawl.core.model import Evidence
from listcrawl.core.models.vectors import Floats
from listcrawl.core.vocabulary.formats import are_durations, common_format, format_of
from listcrawl.core.vocabulary.lives import are_lifetimes, marker_of, years_between
from listcrawl.core.vocabulary.names import Name, vocabulary

CERTAIN = 1.5
_FOR_JOINER = 0.12
_FOR_CLOSED_SET = 0.4
_FOR_MARKUP = 0.6
_FOR_TITLE = 1.4
_FOR_MEASURE = 0.9
_FOR_LIFETIMES = 0.5
_FOR_TRADE = 0.7
_FOR_ANY_CONTEXT = 0.25
_ROWS_READ, _LONGEST_LIFESPAN = 20, 50

# Formats that say more than the network's concept does. A `time` may be a duration, and a `number` anything.
_TELLING_FORMATS = frozenset({"email", "url", "phone", "isbn", "postal code", "coordinates", "decade"})
_CLOSED_SETS = frozenset({"country", "language", "month"})
_OPEN_SETS = frozenset({"person", "organization", "work", "event", "role", "description"})
"""Concepts whose values are not worth looking up in the closed sets."""

_MARRIED = re.compile(r"(?<![\w.])m\.\s*$")
_TRADES = {
    "label": re.compile(r"\b(?:Records|Recordings|Discos|Disques|Gravadora|Schallplatten)\b"),
    "publisher": re.compile(
        r"\b(?:Press|Books|Publishing|Editora|Edições|Editorial|Ediciones|Éditions|Verlag|Издательство)\b"
    ),
}

Gain = tuple[str, float, Evidence]
"""A name's key, what some evidence adds to its worth, and which evidence."""


def gains_of(table: TableEvidence, position: int, concept: str) -> Iterator[Gain]:
    sample, column, concepts = table.samples[position], table.columns[position], table.prediction.concepts[position]
    for key, support in column.hinted.items():
        # A class may mean anything, but an `itemprop`, whose support is over 2, means what it says.
        fit = max(fit_of(vocabulary()[key], concepts), 0.3 * (support > 2))
        yield key, _FOR_MARKUP * support * fit**0.5, "model"
    if (
        sample.values
        and sample.values[0].endswith("?")
        and all(value.endswith("?") for value in sample.values[:_ROWS_READ])
    ):
        yield "question", CERTAIN * (len(sample.values) > 1), "pattern"
    if column.as_title and sample.values and not sample.values[0].isdecimal():
        is_titled = concept_share(("work", "role", "description"), concepts) > 0.25
        yield "title" if is_titled else "name", _FOR_TITLE * column.as_title, "heading"
    if table.around.measure and position == _measured_column(table):
        yield table.around.measure, _FOR_MEASURE, "heading"
    if position < table.context_width:
        are_letters = all(len(value) == 1 and value.isalpha() for value in sample.values)
        yield ("letter", CERTAIN, "pattern") if are_letters else ("category", _FOR_ANY_CONTEXT, "model")
    elif position and concept not in NAMED_THINGS:
        yield from _of_lives(table, position)
    if concept == "organization" and position:
        trades = (key for key, words in _TRADES.items() if all(words.search(cell.text) for cell in sample.cells))
        yield from ((key, _FOR_TRADE, "pattern") for key in trades)
    if concept not in _OPEN_SETS or (sample.values and format_of(sample.values[0])):
        yield from _of_format(sample, concepts)
    for name in column.joined:
        if len(column.joined) > 1:
            first = 4 if name is column.joined[0] else 1
            yield name.key, _FOR_JOINER * first * fit_of(name, concepts) ** 0.5, "prefix"
        else:
            # Whatever follows `directed by` is a director, but `died` may be followed by a place.
            is_settled = name.concepts[0] in (*NAMED_THINGS, "code")
            yield name.key, CERTAIN * (1.0 if is_settled else fit_of(name, concepts)), "prefix"


def fit_of(name: Name, concepts: Floats) -> float:
    return concept_share(name.concepts, concepts)


def _of_format(sample: ColumnSample, concepts: Floats) -> Iterator[Gain]:
    common = common_format(sample.values)
    if common == "time" and are_durations(sample.values):
        yield "duration", 1.0, "pattern"
    elif common in _CLOSED_SETS:
        yield common, _FOR_CLOSED_SET * fit_of(vocabulary()[common], concepts) ** 0.5, "pattern"
    elif common:
        yield common, CERTAIN if common in _TELLING_FORMATS else 0.0, "pattern"


def _measured_column(table: TableEvidence) -> int | None:
    numeric = (concept_share(("number",), concepts) for concepts in table.prediction.concepts)
    return next((position for position, share in enumerate(numeric) if share > 0.5), None)


def _of_lives(table: TableEvidence, position: int) -> Iterator[Gain]:
    """`b.` and `d.` settle a column's name. Where they are mixed, or the ranges are lifetimes, it is a lifespan."""
    sample = table.samples[position]
    if not sample.cells or len(sample.values[0]) > _LONGEST_LIFESPAN:
        return
    first, values = sample.cells[0], sample.values[:_ROWS_READ]
    gap = len(first.before) if first.before.strip(" ,:(-–—") else 0
    marker = marker_of(first.before + first.text, 0, gap, table.language) if gap else None
    if marker and marker.start < gap and any(map(str.isdigit, first.text)):
        yield marker.event, 2 * CERTAIN, "prefix"
        return
    if gap and table.language == "en" and _MARRIED.search(first.before) and first.text[-4:].isdecimal():
        yield "married", CERTAIN, "prefix"
    markers = [None if value[0].isdigit() else marker_of(value, 0, 0, table.language) for value in values]
    if any(markers) and 4 * sum(len(value) > _LONGEST_LIFESPAN for value in values) < len(values):
        events = {marker and marker.event for marker in markers}
        yield (events.pop() if len(events) == 1 else None) or "lifespan", CERTAIN, "prefix"
    elif len(values[0]) > 6 and concept_share(("person",), table.prediction.concepts[position - 1]) > 0.5:
        lengths = [length for length in map(years_between, values) if length is not None]
        if 2 * len(lengths) > len(values) and are_lifetimes(lengths):
            yield "lifespan", _FOR_LIFETIMES, "pattern"
