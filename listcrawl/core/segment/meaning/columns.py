"""Gives the values that the markup sets apart, an image's or a struck price, columns of their own."""

import re
from collections.abc import Sequence

from listcrawl.core.model import Cells, Mark, Row, Span, Spans
from listcrawl.core.segment.meaning.uncut import trimmed

PRICE_WORDS = re.compile(
    r"(?:was|now|only|sale|from|rrp|de|por|antes|agora|ahora|statt|jetzt|nur|au lieu de|было|стало)\W*", re.IGNORECASE
)
"""Beside a struck price these add nothing, since the columns say which price is which."""
_STRUCK_VALUE = re.compile(r"\D{0,8}\d[\d.,' ]*\D{0,8}")

_Slot = tuple[int, int, str]
"""The column that it stands before, its place among those there (last, for that column itself), and its kind."""
_OWN = 99


def marked_values(row: Row) -> list[Mark]:
    found: list[Mark] = []
    for mark in row.marks:
        if mark.kind == "image" or (mark.kind == "struck" and _STRUCK_VALUE.fullmatch(row.text, mark.start, mark.end)):
            is_part = 0 < mark.end - mark.start < len(row.text) and not (found and mark.start < found[-1].end)
            if is_part:
                found.append(mark)
    return found


def with_marked_cells(rows: Sequence[Row], cells: Cells) -> Cells:
    """One that lies in the middle of a cell's text stays there."""
    marked = list(map(marked_values, rows))
    if not any(marked):
        return cells
    slotted = list(map(_slots, rows, cells, marked))
    columns: list[tuple[str, list[Span | None]]] = []
    for slot in sorted({slot for row in slotted for slot in row}):
        spans = [row.get(slot) for row in slotted]
        if (
            columns
            and slot[2]
            and columns[-1][0] == slot[2]
            and not any(map(all, zip(columns[-1][1], spans, strict=True)))
        ):
            spans = [left or right for left, right in zip(columns.pop()[1], spans, strict=True)]
        columns.append((slot[2], spans))
    return tuple(zip(*(spans for _, spans in columns), strict=True))


def without_empty_columns(cells: Cells) -> Cells:
    if all(cells[0]):
        return cells
    kept = [column for column in zip(*cells, strict=True) if any(column)]
    return tuple(zip(*kept, strict=True)) if 0 < len(kept) < len(cells[0]) else cells


def _slots(row: Row, cells: Spans, marks: list[Mark]) -> dict[_Slot, Span]:
    own = {k: span for k, span in enumerate(cells) if span}
    apart = [mark for mark in marks if _carve(row.text, own, mark)]
    slots = {(k, _OWN, ""): span for k, span in own.items()}
    for mark in apart:
        before = [k for k, span in own.items() if span[1] <= mark.start]
        column = min((k for k in own if k not in before), default=len(cells)) if before else 0
        slots[column, sum(slot[0] == column and slot[1] < _OWN for slot in slots), mark.kind] = mark.start, mark.end
    return slots


def _carve(text: str, own: dict[int, Span], mark: Mark) -> bool:
    """Take the marked text out of the cells that it opens or ends. False if it is in the middle of one."""
    for k, (start, end) in list(own.items()):
        if start < mark.end and end > mark.start:
            left, right = trimmed(text, start, mark.start), trimmed(text, mark.end, end)
            if left and right:
                return False
            del own[k]
            if rest := left or right:
                own[k] = rest
    return True
