"""Parts the two short fields that every cell of a column holds, such as `Monday ($25)` or `Monday, $25`.

The network weighs each row alone, and leaves a doubtful cut unmade. The same form in every row settles the doubt.
"""

import re
from collections.abc import Sequence

from listcrawl.core.model import Cells, Row, Span
from listcrawl.core.segment.meaning.uncut import value_spans
from listcrawl.core.values.phrases import find_phrases

_Column = Sequence[Span | None]

_ASIDE = re.compile(r"([^(),;]{1,40}) \(([^(),;]{1,24})\)")
_COMMA = re.compile(r"([^(),;]{1,40}), (\D{0,4}\d[^();]{0,12})")
_NAMED = re.compile(r"([^\d(),;]{1,40}) (\W?\d.{0,12})")
_FEWEST_ROWS = 3


def with_fields_parted(rows: Sequence[Row], cells: Cells) -> Cells:
    if len(rows) < _FEWEST_ROWS:
        return cells
    columns: list[_Column] = []
    for column in zip(*cells, strict=True):
        columns += _parted(rows, column) or [column]
    return cells if len(columns) == len(cells[0]) else tuple(zip(*columns, strict=True))


def _parted(rows: Sequence[Row], column: _Column) -> list[_Column] | None:
    for form, is_cut in ((_ASIDE, _ends_row), (_COMMA, _is_amount), (_NAMED, _is_marked_value)):
        found = []
        for row, span in zip(rows, column, strict=True):
            if not span or not (match := form.fullmatch(row.text, *span)):
                break
            found.append(match)
        else:
            if all(map(is_cut, rows, found)) and not any(map(_is_held, rows, found)):
                return [[match.span(part) for match in found] for part in (1, 2)]
    return None


def _ends_row(row: Row, found: re.Match[str]) -> bool:
    return len(row.text) - found.end() < 2


def _is_amount(row: Row, found: re.Match[str]) -> bool:
    """A year or a bare number after a comma may belong to a date or an address; a price or a measure does not."""
    value = next(find_phrases(found[2]), None)
    return value is not None and value[:2] == (0, len(found[2])) and value.kind in ("money", "measure")


def _is_marked_value(row: Row, found: re.Match[str]) -> bool:
    """As in `Monday <span>18°</span>`, where the value has an element of its own."""
    return any(mark[:3] == ("span", *found.span(2)) for mark in row.marks) and found.span(2) in value_spans(row)


def _is_held(row: Row, found: re.Match[str]) -> bool:
    """Whether a value, a formula, or a title or link within the row, reaches across the cut."""
    marks = (mark[1:3] for mark in row.marks if mark.kind != "link" or mark.end - mark.start < len(row.text))
    return any(start < found.end(1) and found.start(2) < end for start, end in (*marks, *value_spans(row)))
