"""Puts a value that a cut went through, such as `600 | av. J.-C.` or `< | 100`, back into one cell."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from listcrawl.core.model import Cells, Row, Span
from listcrawl.core.values.phrases import find_phrases

RowCells = tuple[Span | None, ...]

# No value reaches across, or into, these.
_SAFE_GAPS = frozenset(
    {"", ")", ").", ";", " (", ": ", " – ", " - ", " — ", "), ", ") ", ") – ", ") - ", ") — ", ") (", "): ", "; "}
    | {'"', '" (', "«", "»", "» (", " — «"}
)
_EDGE = " ,;:–—-、，"
_DIGIT = re.compile(r"[\d¼-¾⅓-⅞]|\b[IVX]+(?:er?)?\b")
_TWO_VALUES = re.compile(r"[\d–-] \d(?!\d?[/⁄])|\d [A-Z][a-z]")
_TWO_NUMBERS = re.compile(r"\d \d+(?![\d/⁄])")
_OF = re.compile(r" (?:of |de |d['’]|di )(?=\w)")
_GRID_WIDTH = 4


def with_values_uncut(rows: Sequence[Row], cells: Cells) -> Cells:
    """In a grid, `12 345` and `10 March 2008` may well be two cells, and are left as they are."""
    in_grid = is_grid(rows, cells)
    return tuple(_uncut(row, spans, in_grid=in_grid) for row, spans in zip(rows, cells, strict=True))


def is_grid(rows: Sequence[Row], cells: Cells) -> bool:
    """Whether the rows are many cells with only spaces between. Korean words look so to the network."""
    is_wide = len(cells[0]) >= _GRID_WIDTH or all(_TWO_NUMBERS.search(row.text) for row in rows[:8])
    if len(cells[0]) < 3 or not is_wide or re.search("[가-힣]", rows[0].text):
        return False
    pairs = ((row, pair) for row, spans in zip(rows[:8], cells, strict=False) for pair in pairwise(filter(None, spans)))
    are_spaces = [row.text[left[1] : right[0]] == " " for row, (left, right) in pairs]
    return sum(are_spaces) > 0.75 * len(are_spaces)


def _uncut(row: Row, cells: RowCells, *, in_grid: bool) -> RowCells:
    text = row.text
    spans = [(mark.start, mark.end) for mark in row.marks if mark.kind == "formula"]
    if not spans and not _may_cut_a_value(text, cells):
        return cells
    mended = list(cells)
    for span in spans:
        _gather(text, mended, span)
    for start, end in value_spans(row):
        may_be_two = in_grid and _TWO_VALUES.search(text, start, end)
        if not may_be_two and _is_mostly_value(text, mended, start, end):
            _gather(text, mended, (start, end))
    return tuple(mended)


@lru_cache(maxsize=256)
def value_spans(row: Row) -> list[Span]:
    """The row's values. None crosses a break, the edge of a struck price or an image, or lies in a formula."""
    walls = [mark for mark in row.marks if mark.kind in ("break", "struck", "formula", "image")]
    if not walls:
        return [phrase[:2] for phrase in find_phrases(row.text)]
    closed = {wall.start for wall in walls if wall.kind in ("formula", "image") and wall.end > wall.start}
    edges = sorted({0, len(row.text), *(edge for wall in walls for edge in wall[1:3])})
    parts = ((low, row.text[low:high]) for low, high in pairwise(edges) if low not in closed)
    return [(low + phrase.start, low + phrase.end) for low, part in parts for phrase in find_phrases(part)]


def _may_cut_a_value(text: str, cells: RowCells) -> bool:
    """A quick test, which spares most rows the search for their values."""
    at = 0
    for span in cells:
        if span:
            gap = text[at : span[0]]
            is_safe = gap in _SAFE_GAPS if gap != ", " else not text[span[0]].isdecimal() or text[at - 3 : at].isalpha()
            is_between_digits = at and text[at - 1].isdecimal() and text[span[0]].isdecimal()
            if (not is_safe or is_between_digits or (at and not gap)) and _DIGIT.search(
                text, max(at - 14, 0), span[0] + 14
            ):
                return True
            at = span[1]
    is_safe = text[at:] in _SAFE_GAPS or (text[at:] == "." and text[-5:-1].isalnum())
    return not is_safe and bool(_DIGIT.search(text, max(at - 14, 0)))


def _is_mostly_value(text: str, cells: list[Span | None], start: int, end: int) -> bool:
    """`Apollo 13 | m people` is left alone: a cell loses words only to one that holds nothing but the value."""
    touched = [span for span in cells if span and span[0] < end and span[1] > start]
    cuts_word = any(" " not in text[left[1] : right[0]] for left, right in pairwise(touched))
    return len(touched) == 1 or cuts_word or any(start <= span[0] and span[1] <= end for span in touched)


def _gather(text: str, cells: list[Span | None], value: Span) -> None:
    """Give all of the value to the cell that has its first digit, or else its start."""
    start, end = value
    touched = {k: span for k, span in enumerate(cells) if span and span[0] < end and span[1] > start}
    if not touched:
        return
    digit = _DIGIT.search(text, start, end)
    holder = next((k for k, span in touched.items() if digit and span[1] > digit.start()), min(touched))
    for k, (low, high) in touched.items():
        if k == holder:
            cells[k] = (min(low, start), max(high, end))
        elif k < holder:
            cells[k] = trimmed(text, low, start)
        else:
            of = _OF.match(text, end, high)
            cells[k] = trimmed(text, of.end() if of else end, high)


def trimmed(text: str, start: int, end: int) -> Span | None:
    """The span less the separators at its edges; None if nothing is left."""
    piece = text[start:end] if start < end else ""
    kept = piece.strip(_EDGE)
    start += len(piece) - len(piece.lstrip(_EDGE))
    return (start, start + len(kept)) if kept.strip(".()") else None
