"""Rows cut and joined, with their marks."""

import re
from collections.abc import Sequence

from listcrawl.core.model import Mark, Row

BULLET = re.compile(r" [·•|∙⋅] ")
_SEPARATORS = " |·•∙⋅"
_NO_VALUE = " |·•∙⋅/\\,;:–—-()[]»«›‹→←↑….*"


def between_bullets(row: Row) -> list[Row]:
    """The parts of a line such as `Leeds · Full time`."""
    edges = [0, *(edge for found in BULLET.finditer(row.text) for edge in found.span()), len(row.text)]
    return [cut(row, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def cut(row: Row, start: int, end: int | None = None) -> Row:
    """The part of the row between two offsets."""
    end = len(row.text) if end is None else end
    marks = [
        Mark(kind, first - start if first > start else 0, (last if last < end else end) - start, target)
        for kind, first, last, target in row.marks
        if last > start and first < end
    ]
    return Row(row.text[start:end], tuple(marks))


def trimmed(row: Row) -> Row:
    """The row without the separators at its ends. A dash that touches its value may be a sign, and stays."""
    text = row.text
    if not text or (text[0] not in _NO_VALUE and text[-1] not in _NO_VALUE):
        return row
    if not text.strip(_NO_VALUE):
        return Row("")
    rest = text.lstrip(_SEPARATORS + ",")
    start = len(text) - len(rest) + 2 * (rest[:2] in ("- ", "– ", "— ", "/ ", ": "))
    rest = text.rstrip(_SEPARATORS + ",")
    end = len(rest) - 2 * (rest[-2:] in (" -", " –", " —", " /"))
    return cut(row, start, end) if start or end < len(text) or row.marks else row


def joined(rows: Sequence[Row], separator: str) -> Row:
    marks: list[Mark] = []
    at = 0
    for row in rows:
        for kind, start, end, target in row.marks:
            marks.append(Mark(kind, start + at, end + at, target))
        at += len(row.text) + len(separator)
    return Row(separator.join([row.text for row in rows]), tuple(marks))
