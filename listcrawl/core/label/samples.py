"""The few cells of each column that naming looks at, so that its cost does not grow with the rows."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from listcrawl.core.model import Mark, Row, Span, Table

SAMPLE_SIZE = 4
_FILE_SAMPLE_SIZE = 40
_T = TypeVar("_T")


class Cell(NamedTuple):
    """A cell's text, the text of its row between it and its neighbours, and the markup on it, relative to its start."""

    text: str
    before: str = ""
    after: str = ""
    marks: Sequence[Mark] = ()


class ColumnSample(NamedTuple):
    """`values` are all of the column's filled cells, and `cells` a few of them. `filled` is their share of the rows."""

    values: list[str]
    cells: list[Cell]
    filled: float


def sample_table(table: Table) -> list[ColumnSample]:
    rows, samples = table.candidate.rows, []
    for position in range(len(table.columns)):
        filled = [(row, spans, span) for row, spans in zip(rows, table.cells, strict=True) if (span := spans[position])]
        values = [row.text[start:end] for row, _, (start, end) in filled]
        cells = [_cell(row, spans, position, span) for row, spans, span in spread(filled)]
        samples.append(ColumnSample(values, cells, len(filled) / max(len(rows), 1)))
    return samples


def sample_column(cells: Sequence[str | None]) -> ColumnSample:
    """The sample of a column that comes from no list."""
    values = [cell for cell in cells if cell]
    return ColumnSample(values, [Cell(value) for value in spread(values, _FILE_SAMPLE_SIZE)], len(values) / len(cells))


def spread(items: list[_T], count: int = SAMPLE_SIZE) -> list[_T]:
    """At most `count` items at even steps, from the first to the last."""
    if len(items) <= count:
        return items
    return [items[step * (len(items) - 1) // (count - 1)] for step in range(count)]


def _cell(row: Row, spans: tuple[Span | None, ...], position: int, span: Span) -> Cell:
    start, end = span
    previous = next(filter(None, reversed(spans[:position])), (0, 0))[1]
    following = next(filter(None, spans[position + 1 :]), (len(row.text), 0))[0]
    marks = [
        Mark(kind, first - start, last - start, target)
        for kind, first, last, target in row.marks
        if first < end and last > start
    ]
    return Cell(row.text[start:end], row.text[previous:start], row.text[end:following], marks)
