"""Parts the two short fields that every cell of a column holds, such as `Monday ($25)` or `Monday, $25`.

The network weighs each row alone, and leaves a doubtful cut unmade. The same form in every row settles the doubt.
"""

import re
from collections.abc import Sequence

from listcrawl.core.model import Cells, Row, Span
from listcrawl.core.segment.meaning.uncut import value_spans
from listcrawl.core.values.phrases import find_phrases

_Column = Sequence[Span | None]
_Parts = tuple[Span, Span]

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
    return tuple(zip(*columns, strict=True))


def _parted(rows: Sequence[Row], column: _Column) -> list[_Column] | None:
    for part in (_at_aside, _at_amount, _at_marked_value):
        pairs = []
        for row, span in zip(rows, column, strict=True):
            if not span or not (pair := part(row, span)):
                break
            pairs.append(pair)
        else:
            return list(zip(*pairs, strict=True))
    return None


def _at_aside(row: Row, span: Span) -> _Parts | None:
    found = _ASIDE.fullmatch(row.text, *span)
    return _unless_held(row, found) if found and len(row.text) - span[1] < 2 else None


def _at_amount(row: Row, span: Span) -> _Parts | None:
    """A year or a bare number after a comma may belong to a date or an address; a price or a measure does not."""
    found = _COMMA.fullmatch(row.text, *span)
    value = found and next(find_phrases(found[2]), None)
    if not found or not value or value[:2] != (0, len(found[2])) or value.kind not in ("money", "measure"):
        return None
    return _unless_held(row, found)


def _at_marked_value(row: Row, span: Span) -> _Parts | None:
    """As in `Monday <span>18°</span>`, where the value has an element of its own."""
    found = _NAMED.fullmatch(row.text, *span) if row.marks else None
    if not found or not any(mark[:3] == ("span", *found.span(2)) for mark in row.marks):
        return None
    return _unless_held(row, found) if found.span(2) in value_spans(row) else None


def _unless_held(row: Row, found: re.Match[str]) -> _Parts | None:
    """None if a value, a formula, or a title or link within the row, reaches across the cut."""
    marks = (mark[1:3] for mark in row.marks if mark.kind != "link" or mark.end - mark.start < len(row.text))
    is_held = any(start < found.end(1) and found.start(2) < end for start, end in (*marks, *value_spans(row)))
    return None if is_held else (found.span(1), found.span(2))
