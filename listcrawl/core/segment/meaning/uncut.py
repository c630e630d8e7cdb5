"""Puts a value that a cut went through, such as `600 | av. J.-C.` or `< | 100`, back into one cell."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from listcrawl.core.model import Cells, Mark, Row, Span, Spans
from listcrawl.core.values.phrases import find_phrases
from listcrawl.core.values.stretches import CURRENCY_SIGNS, SPACED_DASHES
from listcrawl.core.values.times import WEEKDAYS

# No value reaches across, or into, these.
_SAFE_GAPS = frozenset(
    {"", ")", ").", ";", " (", ": ", " – ", " - ", " — ", "), ", ") ", ") – ", ") - ", ") — ", ") (", "): ", "; "}
    | {'"', '" (', "«", "»", "» (", " — «", ' - "', ' – "', ': "', "[", "]", " [", "] ", ");", "). ", ": (", " : "}
    | {" | ", " -- ", " --- "}
)
_EDGE = " ,;:–—-、，"
_DIGIT = re.compile(r"[\d¼-¾⅓-⅞]|\b[IVX]+(?:er?)?\b")
_TWO_VALUES = re.compile(r"[\d–-] \d(?!\d?[/⁄])|\d [A-Z][a-z]")
_TWO_NUMBERS = re.compile(r"\d \d+(?![\d/⁄])")
_OF = re.compile(r" (?:of |de |d['’]|di )(?=\w)")
_BETWEEN_AMOUNTS = re.compile(rf"[\d{CURRENCY_SIGNS}](?:\d|[A-Z]*[{CURRENCY_SIGNS}])")
_SIGN = re.compile(f"[{CURRENCY_SIGNS}]")
_HANGUL = re.compile("[가-힣]")
_GRID_WIDTH = 4


class _Joint(NamedTuple):
    """Where two cells of a row meet: their columns, the text between them, and whether each has a digit."""

    left: int
    right: int
    gap: str
    digits: tuple[bool, bool]


def with_values_uncut(rows: Sequence[Row], cells: Cells) -> Cells:
    """In a grid, `12 345` and `10 March 2008` may well be two cells, and are left as they are."""
    at_risk = [k for k, row in enumerate(rows) if _may_cut_a_value(row, cells[k])]
    if not at_risk:
        return cells
    in_grid, uncut = is_grid(rows, cells), list(cells)
    for k in at_risk:
        uncut[k] = _uncut(rows[k], cells[k], in_grid=in_grid)
    if tuple(uncut) == cells:
        return cells
    for k, walls in _false_stretches(rows, cells, uncut).items():
        uncut[k] = _uncut(Row(rows[k].text, (*rows[k].marks, *walls)), cells[k], in_grid=in_grid)
    return tuple(uncut)


def _false_stretches(rows: Sequence[Row], cells: Cells, uncut: list[Spans]) -> dict[int, list[Mark]]:
    """By row, the gaps that only seem to lie in a price range or after a weekday, since other rows' like cells are two.

    `3 - 4 €` above `12 - 6 €` is a count and a price, and `Sun, 7 March` above `Times, 8 May` is a paper and a date.
    """
    joins = [
        (k, joint, gap)
        for k, (text, _) in enumerate(rows)
        if uncut[k] != cells[k]
        for joint, gap in _joints(text, cells[k]).items()
        if _may_stretch(text, cells[k], joint)
    ]
    apart = (
        {joint for row, spans in zip(rows, uncut, strict=True) for joint in _joints(row.text, spans)} if joins else ()
    )
    walls: dict[int, list[Mark]] = {}
    for k, joint, gap in joins:
        if joint in apart:
            walls.setdefault(k, []).append(Mark("break", *gap, None))
    return walls


def _joints(text: str, cells: Spans) -> dict[_Joint, Span]:
    """Each with its gap."""
    filled = [(k, span, bool(_DIGIT.search(text, *span))) for k, span in enumerate(cells) if span]
    return {
        _Joint(left, right, text[end:start], (has_digit, next_has_digit)): (end, start)
        for (left, (_, end), has_digit), (right, (start, _), next_has_digit) in pairwise(filled)
    }


def _may_stretch(text: str, cells: Spans, joint: _Joint) -> bool:
    left, right = (text[slice(*span)] for span in cells[joint.left : joint.right + 1] if span)
    is_range = joint.gap in SPACED_DASHES and bool(_SIGN.search(left + right))
    return is_range or left.lower().removesuffix(".") in WEEKDAYS


def is_grid(rows: Sequence[Row], cells: Cells) -> bool:
    """Whether the rows are many cells with only spaces between. Korean words look so to the network."""
    width = len(cells[0])
    is_wide = width >= _GRID_WIDTH or (width > 2 and all(_TWO_NUMBERS.search(row.text) for row in rows[:8]))
    if not is_wide or _HANGUL.search(rows[0].text):
        return False
    pairs = ((row, pair) for row, spans in zip(rows[:8], cells, strict=False) for pair in pairwise(filter(None, spans)))
    are_spaces = [row.text[left[1] : right[0]] == " " for row, (left, right) in pairs]
    return sum(are_spaces) > 0.75 * len(are_spaces)


def _uncut(row: Row, cells: Spans, *, in_grid: bool) -> Spans:
    text, mended = row.text, list(cells)
    for mark in row.marks:
        if mark.kind == "formula":
            _gather(text, mended, mark[1:3])
    for start, end in value_spans(row):
        if any(span and span[0] <= start and end <= span[1] for span in mended):
            continue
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


def _may_cut_a_value(row: Row, cells: Spans) -> bool:
    """A quick test, which spares most rows the search for their values."""
    text, marks = row
    if marks and "formula" in [mark.kind for mark in marks]:
        return True
    at = 0
    for span in cells:
        if span:
            start = span[0]
            if start and not _is_safe(text, at, start) and _DIGIT.search(text, max(at - 14, 0), start + 14):
                return True
            at = span[1]
    if at == len(text) or text[at:] in _SAFE_GAPS:
        return False
    # A full stop may be that of `B.C.`, or of the Korean `2001. 3. 4.`
    is_full_stop = text[at:] == "." and (text[-5:-1].isalnum() or (text[-2:-1].isdecimal() and "." not in text[-5:-1]))
    return not is_full_stop and bool(_DIGIT.search(text, max(at - 14, 0)))


def _is_safe(text: str, start: int, end: int) -> bool:
    """Whether no value can reach across, or into, the gap."""
    gap = text[start:end]
    if not gap or (start and _BETWEEN_AMOUNTS.match(text[start - 1] + text[end : end + 4])):
        return False
    if gap != ", ":
        return gap in _SAFE_GAPS
    if text[max(start - 14, 0) : start].rpartition(" ")[2].lstrip("(").lower() in WEEKDAYS:
        return False
    return not text[end].isdecimal() or text[start - 3 : start].isalpha()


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
