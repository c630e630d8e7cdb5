"""The second stage: which lists are worth a table. Each rejection keeps its reason."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from listcrawl.core.filter.criteria import (
    are_described,
    context_makes_records,
    has_separators,
    has_value_in_each_row,
    is_further_links,
    is_index_of_links,
    is_notes,
    is_own_works,
    is_prose,
    to_segment,
)
from listcrawl.core.filter.steps import are_steps
from listcrawl.core.group.joining import seat_of
from listcrawl.core.model import CandidateList, Extraction, Kind, Reason, Rejection, Table
from listcrawl.core.options import Options

if TYPE_CHECKING:
    from listcrawl.core.models.vectors import Floats

_Judged = list[tuple[CandidateList, Reason | None]]
_LEAST_LIKELY_LINKS = 0.55
_LEAST_LIKELY_FORMS = {"lines": 0.3, "cards": 0.15}
_FEWEST_LINES = 3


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
    """What stands inside a card is a field of that card and no table, unless the cards are no records."""
    cards = {seat_of(one).cards for one, reason in judged if reason != "not_records"} - {None}
    return [(one, "in_card" if seat_of(one).within in cards else reason) for one, reason in judged]


def _list_fault(candidate: CandidateList, options: Options, weights: Floats | None) -> Reason | None:
    if options.match and not _matches(candidate, options.match):
        return "no_match"
    if options.keep_all:
        return None if candidate.rows else "too_few_rows"
    if candidate.furniture and options.rejects(candidate.furniture):
        return candidate.furniture
    if not candidate.rows or len(candidate.rows) + candidate.continues < options.min_rows:
        return "too_few_rows"
    if options.select:
        return "row_too_long" if _has_long_rows(candidate, options) else None
    return _place_fault(candidate, options) or _rows_fault(candidate, options, weights)


def _place_fault(candidate: CandidateList, options: Options) -> Reason | None:
    if not candidate.furniture and (seat_of(candidate).aside or is_index_of_links(candidate)):
        return "menu"
    if is_notes(candidate) and options.rejects("citation"):
        return "citation"
    return "links" if is_further_links(candidate) and not are_described(candidate) else None


def _rows_fault(candidate: CandidateList, options: Options, weights: Floats | None) -> Reason | None:
    if candidate.form == "cards":
        return None
    if candidate.form != "list" and len(candidate.rows) < _FEWEST_LINES and options.min_rows > 1:
        return "too_few_rows"
    own = to_segment(candidate)
    if _has_long_rows(own, options):
        return "row_too_long"
    may_be_plain = bool(candidate.fields) or context_makes_records(candidate)
    if not may_be_plain and options.require_separators and not has_separators(own):
        return None if has_value_in_each_row(own) else "no_separators"
    if not may_be_plain and is_prose(own):
        return "not_records"
    # Imported here, so that a page with no such list needs no NumPy.
    from listcrawl.core.filter.kinds import obvious_kind

    kind = None if candidate.furniture else obvious_kind(own, weights)
    if kind == "plain" and (may_be_plain or has_value_in_each_row(own)):
        return None
    return None if kind == "citation" and is_own_works(own) else _kind_fault(kind, options)


def _has_long_rows(candidate: CandidateList, options: Options) -> bool:
    """One long row shows that a list is prose. It takes more to cost a table of many blocks all its rows."""
    if not (limit := options.row_limit) or candidate.form == "cards":
        return False
    long = sum(len(row.text) > limit for row in candidate.rows)
    return long > (0 if candidate.form == "list" and not seat_of(candidate).parts else len(candidate.rows) / 5)


def _matches(candidate: CandidateList, pattern: str) -> bool:
    return any(map(re.compile(pattern).search, [*candidate.section, *candidate.lines]))


def _table_fault(table: Table, options: Options) -> Reason | None:
    if options.keep_all:
        return None
    if reason := _kind_fault(table.candidate.furniture or table.kind, options):
        return reason
    if not options.select and (not _is_divided(table) or are_steps(table)):
        return "not_records"
    if not options.select and (reason := _doubt(table)):
        return reason
    return "low_confidence" if table.confidence is not None and table.confidence < options.min_confidence else None


def _is_divided(table: Table) -> bool:
    """Whether at least half of the rows have two fields or more."""
    return 2 * sum(len(row) - row.count(None) > 1 for row in table.cells) >= len(table.cells)


def _doubt(table: Table) -> Reason | None:
    """Further links, lines and cards are so often junk that a doubtful split tips the scale."""
    confidence = 1 if table.confidence is None else table.confidence
    if confidence < _LEAST_LIKELY_FORMS.get(table.candidate.form, 0):
        return "not_records"
    return "links" if confidence < _LEAST_LIKELY_LINKS and is_further_links(table.candidate) else None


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
