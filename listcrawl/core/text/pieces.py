"""Rows cut and put together, with their marks in step."""

from listcrawl.core.model import Mark, Row, Span


def row_from(row: Row, start: int) -> Row:
    """The row without its first characters."""
    if not start:
        return row
    marks = [
        Mark(kind, at - start if at > start else 0, end - start, to) for kind, at, end, to in row.marks if end > start
    ]
    return Row(row.text[start:], tuple(marks))


def concatenated(first: Row, second: Row) -> Row:
    """One row after the other, with a space between."""
    if not (first.text and second.text):
        return first if first.text else second
    by = len(first.text) + 1
    marks = [Mark(kind, start + by, end + by, target) for kind, start, end, target in second.marks]
    return Row(f"{first.text} {second.text}", (*first.marks, *marks))


def moved(spans: tuple[Span | None, ...], by: int) -> tuple[Span | None, ...]:
    return tuple([span and (span[0] + by, span[1] + by) for span in spans])


def label_span(text: str) -> Span | None:
    """A label's value: its text without the colon or dash that leads on to what it labels."""
    end = len(text.rstrip(" :：–—-"))
    return (0, end) if end else None
