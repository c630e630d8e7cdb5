"""The second stage: which lists are worth a table. Each rejection keeps its reason."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import replace
from typing import TYPE_CHECKING

from listcrawl.core.filter.criteria import has_separators
from listcrawl.core.model import CandidateList, Extraction, Kind, Reason, Rejection, Table
from listcrawl.core.options import Options
from listcrawl.core.seats import Seat

if TYPE_CHECKING:
    from listcrawl.core.models.vectors import Floats

_Judged = list[tuple[CandidateList, Reason | None]]


def filter_lists(extraction: Extraction, options: Options, weights: Floats | None = None) -> Extraction:
    """Reject the lists that need no segmenting to be told from records. `weights` stand in for the released model."""
    judged = [(candidate, _list_fault(candidate, options, weights)) for candidate in extraction.lists]
    if not options.keep_all:
        judged = _without_parts_of_cards(judged)
    kept = tuple(candidate for candidate, reason in judged if reason is None)
    return replace(extraction, lists=kept, rejections=_with_rejections(extraction, judged))


def filter_tables(extraction: Extraction, options: Options) -> Extraction:
    """Reject the tables that, once segmented, turn out not to hold records, or are too likely to be wrong."""
    reasons = [_table_fault(table, options) for table in extraction.tables]
    judged = [(table.candidate, reason) for table, reason in zip(extraction.tables, reasons, strict=True)]
    kept = tuple(table for table, reason in zip(extraction.tables, reasons, strict=True) if reason is None)
    return replace(extraction, tables=kept, rejections=_with_rejections(extraction, judged))


def _without_parts_of_cards(judged: _Judged) -> _Judged:
    """What stands inside a card that is kept is a field of that card, and no table."""
    seats = sorted(one.seat for one, reason in judged if one.form == "cards" and one.seat and reason is None)
    if not seats:
        return judged
    outermost = seats[:1]
    for seat in seats[1:]:
        if not outermost[-1].holds(seat.first):
            outermost.append(seat)
    firsts = [seat.first for seat in outermost]

    def is_inside(seat: Seat | None) -> bool:
        around = outermost[bisect_right(firsts, seat.first) - 1] if seat else None
        return bool(seat and around and around is not seat and around.holds(seat.first) and around.holds(seat.last))

    return [(one, "in_card" if is_inside(one.seat) else reason) for one, reason in judged]


def _list_fault(candidate: CandidateList, options: Options, weights: Floats | None) -> Reason | None:
    if options.match and not _matches(candidate, options.match):
        return "no_match"
    if options.keep_all:
        return None if candidate.rows else "too_few_rows"
    if candidate.furniture and options.rejects(candidate.furniture):
        return candidate.furniture
    if len(candidate.rows) < max(1, options.min_rows):
        return "too_few_rows"
    if options.select or candidate.form == "cards":
        return None
    if options.max_row_length and any(len(row.text) > options.max_row_length for row in candidate.rows):
        return "row_too_long"
    if options.require_separators and not has_separators(candidate):
        return "no_separators"
    # Imported here, so that a page with no such list needs no NumPy.
    from listcrawl.core.filter.kinds import obvious_kind

    return None if candidate.furniture else _kind_fault(obvious_kind(candidate, weights), options)


def _matches(candidate: CandidateList, pattern: str) -> bool:
    return any(map(re.compile(pattern).search, [*candidate.section, *candidate.lines]))


def _table_fault(table: Table, options: Options) -> Reason | None:
    if options.keep_all:
        return None
    if reason := _kind_fault(table.candidate.furniture or table.kind, options):
        return reason
    if len(table.columns) < 2 and not options.select:
        return "not_records"
    return "low_confidence" if table.confidence is not None and table.confidence < options.min_confidence else None


def _kind_fault(kind: Kind | None, options: Options) -> Reason | None:
    if kind is None or kind == "record" or not options.rejects(kind):
        return None
    return "not_records" if kind == "plain" else kind


def _with_rejections(extraction: Extraction, judged: _Judged) -> tuple[Rejection, ...]:
    new = [
        Rejection(candidate.index, reason, candidate.section, candidate.rows[0].text[:200] if candidate.rows else "")
        for candidate, reason in judged
        if reason
    ]
    return tuple(sorted([*extraction.rejections, *new], key=lambda rejection: rejection.list_index))
