"""Keeps a value whole, with its sign, its unit and the words that limit it, unless the examples part it there."""

from collections.abc import Iterator, Sequence

from listcrawl.core.model import Row, Span, Spans
from listcrawl.core.segment.meaning.uncut import trimmed, value_spans


class Values:
    """It works on all slots of a row, of which the odd ones are the columns."""

    def __init__(self, examples: Sequence[tuple[Row, Spans]]) -> None:
        self._parted = {
            (slot, side)
            for row, spans in examples
            for slot, side, rest in _rests(row, spans)
            if any(_overlap(rest, span) for span in spans)
        }

    def whole(self, row: Row, spans: Spans) -> Spans:
        cells = list(spans)
        for slot, side, rest in _rests(row, spans):
            if (slot, side) in self._parted or any(_overlap(rest, span) for span in cells[1::2]):
                continue
            for k, span in enumerate(cells):
                if span and k == slot:
                    cells[k] = min(span[0], rest[0]), max(span[1], rest[1])
                elif span and _overlap(rest, span):
                    cells[k] = trimmed(row.text, rest[1], span[1]) if side else trimmed(row.text, span[0], rest[0])
        return tuple(cells)


def _rests(row: Row, spans: Spans) -> Iterator[tuple[int, int, Span]]:
    """Each column whose cell has a value's number and not all of the value: the side, and the rest on that side."""
    for start, end in value_spans(row):
        for slot in range(1, len(spans), 2):
            span = spans[slot]
            if span and any(map(str.isnumeric, row.text[max(start, span[0]) : min(end, span[1])])):
                yield from [(slot, 0, (start, span[0]))] if start < span[0] else []
                yield from [(slot, 1, (span[1], end))] if span[1] < end else []


def _overlap(one: Span, other: Span | None) -> bool:
    return other is not None and one[0] < other[1] and other[0] < one[1]
