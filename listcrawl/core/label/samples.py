"""The few cells of each column that naming looks at, so that its cost does not grow with the rows."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple, TypeVar

from listcrawl.core.model import Mark, Row, Span, Table

SAMPLE_SIZE = 3
CELL_WORDS = 3
_FEW = 2
"""Enough of numbers, which are all alike, and of prose, which is dear to read."""
_PROSE_LENGTH = 60
_FILE_SAMPLE_SIZE = 30
_COUNT = re.compile(r"[\d.,]+\+? ([^\W\d_]{4,20})")
_NUMBERED = re.compile(r"([^\W\d_]{3,20}) ?#?\d")
_T = TypeVar("_T")


class Cell(NamedTuple):
    """A cell's text, the text of its row between it and its neighbours, and the row's markup on it."""

    text: str
    before: str = ""
    after: str = ""
    marks: Sequence[Mark] = ()
    start: int = 0


class ColumnSample(NamedTuple):
    """`values` are all of the column's filled cells, and `cells` a few of them. `filled` is their share of the rows."""

    values: list[str]
    cells: list[Cell]
    filled: float

    @property
    def words(self) -> tuple[str | None, ...]:
        """The CELL_WORDS words of the cells that could be a name: what they count, what they number, and their end."""
        if not self.values:
            return (None,) * CELL_WORDS
        first, last = self.values[0], self.values[-1]
        if first[0].isdigit():
            return _counted(self.cells), None, None
        return None, _numbered(first, last), _ending(first, last)


def _counted(cells: list[Cell]) -> str | None:
    """`posts` for `105 posts`."""
    words = {count[1] if (count := _COUNT.fullmatch(cell.text)) else "" for cell in cells}
    return max(words) if len({word.lower().removesuffix("s") for word in words}) == 1 else None


def _numbered(first: str, last: str) -> str | None:
    """`Test` for `Test 1` and `Test 4`."""
    numbered = first[:3] == last[:3] and _NUMBERED.match(first)
    return numbered[1] if numbered and last.startswith(numbered[1]) else None


def _ending(first: str, last: str) -> str | None:
    """`plan` for `Free plan` and `Starter plan`."""
    if first[-3:] != last[-3:] or first == last:
        return None
    word = first.rpartition(" ")[2]
    return word if len(word) > 2 and word.isalpha() and last.rpartition(" ")[2] == word else None


def context_width(table: Table) -> int:
    """The number of leading columns that come from headings and parent rows."""
    return len(table.candidate.context[0]) if table.candidate.context else 0


def sample_table(table: Table) -> list[ColumnSample]:
    """The samples of the rows' own columns. These look the same whether or not context stands before them."""
    rows, first, samples = table.candidate.rows, context_width(table), []
    texts = [row.text for row in rows]
    for position, column in enumerate(list(zip(*table.cells, strict=True))[first:], first):
        values = [text[span[0] : span[1]] for text, span in zip(texts, column, strict=True) if span]
        count = _FEW if values and _says_enough(values[0]) and _says_enough(values[-1]) else SAMPLE_SIZE
        chosen = spread(list(compress(range(len(rows)), column)), count)
        cells = [_cell(rows[k], table.cells[k], position, column[k], first) for k in chosen]
        samples.append(ColumnSample(values, cells, len(values) / len(rows)))
    return _as_defined(samples) if table.candidate.form == "definitions" and samples[1:] else samples


def sample_context(table: Table) -> list[ColumnSample]:
    """The samples of the context columns, in which each value counts once."""
    samples = []
    for position in range(context_width(table)):
        pairs = zip(table.candidate.rows, table.cells, strict=True)
        values = list(dict.fromkeys(row.text[span[0] : span[1]] for row, spans in pairs if (span := spans[position])))
        samples.append(ColumnSample(values, list(map(Cell, spread(values))), 1.0))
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


def _says_enough(value: str) -> bool:
    return len(value) > _PROSE_LENGTH or value.isdecimal()


def _cell(row: Row, spans: tuple[Span | None, ...], position: int, span: Span, first: int) -> Cell:
    (start, end), (text, marks) = span, row
    low, high = 0, len(text)
    for earlier in spans[:position]:
        low = earlier[1] if earlier else low
    for later in spans[:position:-1]:
        high = later[0] if later else high
    follows_context = first and not any(spans[first:position])
    before = text[low:start].lstrip(" :-–—") if follows_context else text[low:start]
    own_marks = marks and [mark for mark in marks if mark.start < end and mark.end > start]
    return Cell(text[start:end], before, text[end:high], own_marks, start)


def _as_defined(samples: list[ColumnSample]) -> list[ColumnSample]:
    """A `dl` says by its markup what a list says with a colon."""
    term, *others, last = samples
    opening = [cell._replace(after=cell.after.strip() or ": ") for cell in term.cells]
    closing = [cell._replace(before=cell.before.strip() or ": ") for cell in last.cells]
    return [term._replace(cells=opening), *others, last._replace(cells=closing)]
