"""The second stage: which lists are worth a table. Each rejection keeps its reason."""

from dataclasses import replace

from listcrawl.core.filter.criteria import has_separators
from listcrawl.core.model import CandidateList, Extraction, Reason, Rejection, Table
from listcrawl.core.options import Options


def filter_lists(extraction: Extraction, options: Options) -> Extraction:
    """Reject the lists that need no segmenting to be told from records."""
    judged = [(candidate, _list_fault(candidate, options)) for candidate in extraction.lists]
    kept = tuple(candidate for candidate, reason in judged if reason is None)
    return replace(extraction, lists=kept, rejections=_with_rejections(extraction, judged))


def filter_tables(extraction: Extraction, options: Options) -> Extraction:
    """Reject the tables that, once segmented, turn out not to hold records."""
    reasons = [_table_fault(table, options) for table in extraction.tables]
    judged = [(table.candidate, reason) for table, reason in zip(extraction.tables, reasons, strict=True)]
    kept = tuple(table for table, reason in zip(extraction.tables, reasons, strict=True) if reason is None)
    return replace(extraction, tables=kept, rejections=_with_rejections(extraction, judged))


def _list_fault(candidate: CandidateList, options: Options) -> Reason | None:
    if candidate.furniture and options.rejects(candidate.furniture):
        return candidate.furniture
    if len(candidate.rows) < (1 if options.keep_all else max(1, options.min_rows)):
        return "too_few_rows"
    if options.keep_all:
        return None
    if options.max_row_length and any(len(row.text) > options.max_row_length for row in candidate.rows):
        return "row_too_long"
    if options.require_separators and not has_separators(candidate):
        return "no_separators"
    return None


def _table_fault(table: Table, options: Options) -> Reason | None:
    return "not_records" if len(table.columns) < 2 and not options.keep_all else None


def _with_rejections(
    extraction: Extraction, judged: list[tuple[CandidateList, Reason | None]]
) -> tuple[Rejection, ...]:
    new = [
        Rejection(candidate.index, reason, candidate.section, candidate.rows[0].text[:200] if candidate.rows else "")
        for candidate, reason in judged
        if reason
    ]
    return tuple(sorted([*extraction.rejections, *new], key=lambda rejection: rejection.list_index))
