"""Moves the words that only introduce a field, such as `Model:` or `directed by`, out of its cells.

They stay in the row's line, between the cells, where the labeller reads them as the column's name.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from listcrawl.core.model import Row, Span, Spans, Table
from listcrawl.core.vocabulary.lives import marker_of
from listcrawl.core.vocabulary.names import introduced_by, names_for

RECURRING = 0.6
"""The share of a column's cells that must have a prefix."""
LABEL = r"[^\W\d_][^\W_]*(?:[ './-]{1,2}[^\W\d_]+){0,3}\.?"
_ONLY_LABEL = re.compile(LABEL)
_LABEL_AND_COLON = re.compile(rf"({LABEL})\s*(?::\s+|：\s*)(?=\S)")
_OPENING_WORDS = re.compile(r"[^\W\d_]+\.?(?: [^\W\d_]+){0,3} ")
_SHORT_DATE = re.compile(r".{0,30}\d{3}.{0,30}")
_AFTER_PREFIX = re.compile(r"s?(?:\s*[:：]\s*|\s+)(?=\S)")

Cell = tuple[Row, Span]


def without_prefixes(table: Table) -> Table:
    """The table less its prefixes, and less each column that is only the next one's label.

    Context cells, and cells that the markup settles, stay as they are.
    """
    candidate = table.candidate
    if candidate.fields or not table.cells:
        return table
    first = len(candidate.context[0]) if candidate.context else 0
    columns = list(zip(*table.cells, strict=True))
    kept = [spans for spans in columns[first:-1] if not _is_label(candidate.rows, spans)] + columns[first:][-1:]
    own = [_stripped(candidate.rows, spans, table.page.title) for spans in (kept if kept[1:] else columns[first:])]
    own = [_with_lives_settled(table, spans, [*columns[:first], *own[:k]]) for k, spans in enumerate(own)]
    if own == columns[first:]:
        return table
    cells = tuple(zip(*columns[:first], *own, strict=True))
    return replace(table, cells=cells, columns=table.columns[: len(cells[0])])


def opening_prefix(cells: Sequence[Cell], page_title: str | None = None) -> str | None:
    """The words with which most of a column's cells open, if they are a label or only introduce the value."""
    words = next(filter(None, (_prefix_of(*cell) for cell in cells[:2])), None)
    if not words or len(cells) < 2:
        return None
    key = words.lower().removesuffix("s")
    count = sum((_prefix_of(*cell) or "").lower().removesuffix("s") == key for cell in cells)
    if introduced_by(words) or names_for(words):
        return words if count >= RECURRING * len(cells) else None
    # A colon is common inside titles, so `Star Wars:` needs more than its recurring to be a label.
    may_be_title = any(word.istitle() for word in words.split()[1:]) or words in (page_title or "")
    return words if count == len(cells) and not may_be_title else None


def prefix_length(value: str, prefix: str) -> int:
    """The number of characters that the prefix takes at the start of the value; 0 if it is not there."""
    words = prefix.removesuffix("s")
    match = value[: len(words)].lower() == words.lower() and _AFTER_PREFIX.match(value, len(words))
    return match.end() if match else 0


def _stripped(rows: Sequence[Row], spans: Spans, page_title: str | None) -> Spans:
    prefix = opening_prefix([(row, span) for row, span in zip(rows, spans, strict=True) if span], page_title)
    if not prefix:
        return spans
    return tuple(
        span and (span[0] + prefix_length(row.text[span[0] : span[1]], prefix), span[1])
        for row, span in zip(rows, spans, strict=True)
    )


def _with_lives_settled(table: Table, spans: Spans, earlier: list[Spans]) -> Spans:
    """`b.` or `d.` leaves the cells if all of them have it. Else it stays in each, as no one name could say it."""
    rows = table.candidate.rows
    filled = [(k, span) for k, span in enumerate(spans) if span]
    if not any(_SHORT_DATE.fullmatch(rows[k].text, *span) for k, span in filled[:3]):
        return spans
    settled, markers = list(spans), {}
    for k, (start, _) in filled:
        gap = next((span[1] for column in reversed(earlier) if (span := column[k])), 0)
        markers[k] = marker_of(rows[k].text, gap, start, table.page.language)
    is_uniform = len({marker and marker.event for marker in markers.values()}) == 1
    for k, (start, end) in filled:
        if (marker := markers[k]) and marker.end < end:
            settled[k] = (max(start, marker.end) if is_uniform else marker.start, end)
    return tuple(settled)


def _prefix_of(row: Row, span: Span) -> str | None:
    start, end = span
    text = row.text[start:end]
    if (":" in text or "：" in text) and (match := _LABEL_AND_COLON.match(text)):
        return None if _is_in_title(row, start, start + match.end()) else match[1]
    if (text[:1].islower() or text.startswith(("ISBN ", "Dir"))) and (match := _OPENING_WORDS.match(text)):
        words = match[0].split()
        for count in range(len(words), 0, -1):
            opening = " ".join(words[:count])
            if (names := introduced_by(opening)) and not text[len(opening) + 1 :][:1].islower():
                # `since 2001` is not 2001, and births and deaths have their own rule.
                return None if names[0].key in ("since", "born", "died") else opening
    return None


def _is_in_title(row: Row, start: int, end: int) -> bool:
    """A title's own colon lies inside its link, italics or quotes."""
    return row.text.endswith(('"', "“", "«", "„"), 0, start) or any(
        mark.start <= start and mark.end > end for mark in row.marks if mark.kind in ("link", "italic")
    )


def _is_label(rows: Sequence[Row], spans: Spans) -> bool:
    """Whether the column is one label over and over, as when `Model: X1` was cut at its colon."""
    label, count = None, 0
    for row, span in zip(rows, spans, strict=True):
        if span:
            text = row.text[span[0] : span[1]]
            if label not in (None, text) or not row.text[span[1] :].lstrip().startswith((":", "：")):
                return False
            label, count = text, count + 1
    return count > 1 and bool(label and _ONLY_LABEL.fullmatch(label) and not any(map(str.isdigit, label)))
