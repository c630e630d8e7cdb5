"""Tells a notice among the rows (`Closed in winter`) that the scorer has cut so as to fill the examples' columns."""

from collections.abc import Iterable
from itertools import pairwise

from listcrawl.core.model import Row, Spans
from listcrawl.core.recipe import Part


class Notices:
    def __init__(self, examples: Iterable[Part]) -> None:
        parts = list(examples)
        cells = [(k, part.row.text[slice(*span)]) for part in parts for k, span in enumerate(part.cells) if span]
        wordy = {k for k, text in cells if sum(map(str.isdigit, text)) <= sum(map(str.isalpha, text))}
        self._gaps = {gap for part in parts for gap in _gaps(part.row, part.cells)}
        self._figures = {k for k, _ in cells} - wordy if self._gaps else set()

    def is_one(self, row: Row, cells: Spans) -> bool:
        """Whether it has words where the examples have figures, and nothing but its words to divide it."""
        if not any(cells[k] for k in self._figures) or any(map(str.isdigit, row.text)):
            return False
        gaps = _gaps(row, cells)
        is_divided = any(gap in self._gaps or not gap.replace(" ", "a").isalpha() for gap in gaps)
        return not is_divided and not (gaps and row.marks)


def _gaps(row: Row, cells: Spans) -> list[str]:
    return [row.text[left[1] : right[0]] for left, right in pairwise(sorted(filter(None, cells)))]
