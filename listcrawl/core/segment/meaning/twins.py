"""Joins two columns that are one field written in two ways, as `c. 1250` and `1872` are."""

import re
from collections.abc import Sequence

from listcrawl.core.model import Cells, Row

_DIGIT = re.compile(r"\d")


def with_twins_joined(rows: Sequence[Row], cells: Cells) -> Cells:
    """Twins are neighbours that no row fills both of, and whose cells all have a digit and follow one separator."""
    for k in range(len(cells[0]) - 1, 1, -1):
        if not any(row[k - 1] and row[k] for row in cells) and _are_twins(rows, cells, k):
            cells = tuple((*row[: k - 1], row[k - 1] or row[k], *row[k + 1 :]) for row in cells)
    return cells


def _are_twins(rows: Sequence[Row], cells: Cells, right: int) -> bool:
    separators = set()
    for (text, _), row in zip(rows, cells, strict=True):
        if span := row[right - 1] or row[right]:
            if not _DIGIT.search(text, *span):
                return False
            separators.add(text[max((end for _, end in filter(None, row[: right - 1])), default=0) : span[0]])
    return len(separators) == 1
