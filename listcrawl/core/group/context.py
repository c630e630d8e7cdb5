"""A row's context: the values that it takes from what it stands under, and with which its text opens."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from listcrawl.core.group.labels import is_time
from listcrawl.core.model import CandidateList, Mark, Row, Spans
from listcrawl.core.seats import Heading
from listcrawl.core.text.pieces import concatenated, label_span, moved, row_from

_AFTER_CONTEXT = re.compile(r"[)\]]?(?:\s*[:：]\s*|[.,;]?(?:\s*[-–—|•·])?\s+|[-–—](?=[^\W\d]))")
_SEPARATOR = re.compile(r" ?: |：| ?[-–—|•·] |[–—](?=[^\W\d])|[,.]? ")
_MARKED_SEPARATOR = re.compile(r" ?: |：| [-–—] ")
_LONGEST_LEAD = 50


class Entry(NamedTuple):
    """A row on its way into a joined table."""

    row: Row
    context: Spans = ()
    fields: Spans = ()
    position: int | None = None

    def under(self, label: Row | None) -> "Entry":
        """The row with one more cell of context in front, which is empty if there is no label."""
        if label is None or not label.text:
            return self._replace(context=(None, *self.context))
        by = len(label.text) + 1
        context = (label_span(label.text), *moved(self.context, by))
        return Entry(concatenated(label, self.row), context, moved(self.fields, by), self.position)

    def with_lead(self, is_dated: bool) -> "Entry | None":
        """The row with the value that its own text opens with as more context: a time, or any before `:` or ` – `."""
        start, text = own_start(self.row, self.context), self.row.text
        separators = (_SEPARATOR if is_dated else _MARKED_SEPARATOR).finditer(text, start, start + _LONGEST_LEAD)
        end = None
        for separator in separators:
            if separator.start() > start and (not is_dated or is_time(text[start : separator.start()])):
                # Only a word that a time can end with may stand before a mere space: not the `a` of `2009 A Song`.
                if separator[0] != " " or text[separator.start() - 1] in "0123456789)]":
                    end = len(text[: separator.start()].rstrip())
                if not is_dated:
                    break
        if end is None:
            return None
        inset = text[start] + text[end - 1] in ("()", "[]")
        return self._replace(context=(*self.context, (start + inset, end - inset)))


def heading_row(heading: Heading) -> Row:
    return Row(heading.text, (Mark("link", 0, len(heading.text), heading.link),) if heading.link else ())


def entries_of(candidate: CandidateList) -> list[Entry]:
    count = len(candidate.rows)
    context, fields = candidate.context or [()] * count, candidate.fields or [()] * count
    return list(map(Entry, candidate.rows, context, fields, candidate.positions or [None] * count))


def with_entries(candidate: CandidateList, entries: Sequence[Entry]) -> CandidateList:
    """The candidate with these rows. Where some have less context than others, their last cells of it are empty."""
    width = max(len(entry.context) for entry in entries)
    if any(len(entry.context) < width for entry in entries):
        entries = _filled(entries, width)
    positions = tuple([entry.position for entry in entries if entry.position is not None])
    return replace(
        candidate,
        rows=tuple([entry.row for entry in entries]),
        context=tuple([entry.context for entry in entries]) if width else (),
        fields=tuple([entry.fields for entry in entries]) if entries[0].fields else (),
        positions=positions if len(positions) == len(entries) else None,
    )


def without_context(candidate: CandidateList) -> CandidateList:
    """The candidate with only its rows' own text."""
    return replace(candidate, rows=tuple(own_rows(candidate)), context=()) if candidate.context else candidate


def own_rows(candidate: CandidateList, step: int = 1) -> Sequence[Row]:
    if not candidate.context:
        return candidate.rows[::step]
    pairs = zip(candidate.rows[::step], candidate.context[::step], strict=True)
    return [row_from(row, own_start(row, spans)) for row, spans in pairs]


def own_start(row: Row, context: Spans) -> int:
    """Where the row's own text begins, after its context and the separator."""
    end = 0
    for span in context:
        if span and span[1] > end:
            end = span[1]
    separator = _AFTER_CONTEXT.match(row.text, end) if end else None
    return separator.end() if separator and separator.end() < len(row.text) else end


def _filled(entries: Sequence[Entry], width: int) -> list[Entry]:
    """Where the last context is a time, rows that lack it mostly open with one of their own."""
    entry = next(entry for entry in entries if len(entry.context) == width)
    last = entry.context[-1]
    is_dated = last is not None and not entry.fields and is_time(entry.row.text[last[0] : last[1]])
    filled = []
    for entry in entries:
        if len(entry.context) == width:
            filled.append(entry)
        else:
            padded = entry._replace(context=(*entry.context, *[None] * width)[: width - 1])
            filled.append((is_dated and padded.with_lead(True)) or padded._replace(context=(*padded.context, None)))
    return filled
