"""Labelled lists as a user might want them: as they are, or with columns joined, split, dropped or never shown."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from listcrawl.core.examples.template import Inputs, Template
from listcrawl.core.examples.tokens import Grain, Tokens
from listcrawl.core.examples.traits import describe
from listcrawl.core.model import Span, Spans

LONGEST_ROW = 40
_ROWS, _FOREIGN_ROWS = 6, 2
_SEPARATORS = (" ", " ", ", ", ": ", " (", "–", "-", ":", "/")

Grid = list[Spans]


class Lesson(NamedTuple):
    """One row to cut. `columns` has each column's run of tokens; it is None for a row of another list."""

    inputs: Inputs
    columns: list[Span | None] | None


def lessons(
    rows: list[Tokens], cells: Grid, foreign: Sequence[Tokens], random: Random, varied: bool
) -> Iterator[Lesson]:
    """Some rows of the list and of `foreign`, compared with one to three of the list's."""
    if varied:
        cells = random.choice([_joined, _joined, _dropped, _dropped, _split, _split, _split])(rows, cells, random)
    order = [k for k in random.sample(range(len(cells)), len(cells)) if any(cells[k])]
    if len(order) < 2:
        return
    if random.random() < 0.75:
        order.insert(0, order.pop(max(range(len(order)), key=lambda n: sum(map(bool, cells[order[n]])))))
    count = min(random.choice([1, 1, 1, 2, 2, 3]), len(order) - 1)
    shown, asked = order[:count], order[count : count + _ROWS]
    if random.random() < 0.6:
        used = [column for column in range(len(cells[0])) if any(cells[k][column] for k in shown)]
        cells = [tuple(spans[column] for column in used) for spans in cells]
    grain = Grain([(rows[k], cells[k]) for k in shown])
    template = Template([(grain.refined(rows[k]), cells[k]) for k in shown])
    pairs = [(rows[k], cells[k]) for k in asked] + [(row, None) for row in random.choices(foreign, k=_FOREIGN_ROWS)]
    pairs = [(tokens, spans) for row, spans in pairs if len((tokens := grain.refined(row)).spans) <= LONGEST_ROW]
    if pairs:
        inputs = template.inputs(describe([tokens for tokens, _ in pairs]))
        for k, (tokens, spans) in enumerate(pairs):
            yield Lesson(_row(inputs, k, len(tokens.spans)), None if spans is None else tokens.covered(spans))


def _row(inputs: Inputs, k: int, count: int) -> Inputs:
    """One row's inputs, in little memory."""
    return Inputs(
        inputs.slots,
        inputs.tokens[k, :count].astype(np.float16),
        (inputs.matches[k, :, :count] * 255).astype(np.uint8),
        inputs.cells[k, :, :count, :count].astype(np.float16),
        inputs.real[k, :count],
    )


def _joined(rows: list[Tokens], cells: Grid, random: Random) -> Grid:
    if len(cells[0]) < 2:
        return cells
    at = random.randrange(len(cells[0]) - 1)

    def both(left: Span | None, right: Span | None) -> Span | None:
        return (left[0], right[1]) if left and right else left or right

    return [(*spans[:at], both(*spans[at : at + 2]), *spans[at + 2 :]) for spans in cells]


def _dropped(rows: list[Tokens], cells: Grid, random: Random) -> Grid:
    width = len(cells[0])
    kept = sorted(random.sample(range(width), max(width - random.choice([1, 1, 2]), 1)))
    return [tuple(spans[column] for column in kept) for spans in cells]


def _split(rows: list[Tokens], cells: Grid, random: Random) -> Grid:
    """A column cut at a separator that most of its cells have, and equally often, so that the cut is beyond doubt."""
    ways = [(column, separator) for column in range(len(cells[0])) for separator in _SEPARATORS]
    for column, separator in random.sample(ways, len(ways)):
        pattern = re.compile(rf"(?<=[\w.]){re.escape(separator)}(?=\w)")
        found = [
            list(pattern.finditer(row.row.text, *spans[column])) if spans[column] else []
            for row, spans in zip(rows, cells, strict=True)
        ]
        counts = [len(each) for each, spans in zip(found, cells, strict=True) if spans[column]]
        usual = max(set(counts), key=counts.count, default=0)
        if usual in (1, 2) and counts.count(usual) >= 0.75 * len(counts):
            which = random.choice([0, -1])
            return [
                (*spans[:column], *_halves(spans[column], each[which] if each else None), *spans[column + 1 :])
                for spans, each in zip(cells, found, strict=True)
            ]
    return cells


def _halves(span: Span | None, separator: re.Match[str] | None) -> tuple[Span | None, Span | None]:
    return ((span[0], separator.start()), (separator.end(), span[1])) if span and separator else (span, None)
