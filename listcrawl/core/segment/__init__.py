"""The third stage: rows become cells."""

from dataclasses import replace

from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.model import CandidateList, Cells, Column, Extraction, Table
from listcrawl.core.options import RULES, Options
from listcrawl.core.segment.rules import split_by_rule


def segment_lists(extraction: Extraction, options: Options, lookups: Lookups = NO_LOOKUPS) -> Extraction:
    """Turn each list that has rows into a table, with columns that are not named yet."""
    tables = []
    for candidate in extraction.lists:
        if candidate.rows:
            cells = _split(candidate, options, lookups)
            columns = [Column(f"column_{k + 1}") for k in range(len(cells[0]))]
            tables.append(Table(extraction.page, candidate, cells, columns, options.segmenter))
    empty = tuple(candidate for candidate in extraction.lists if not candidate.rows)
    return replace(extraction, lists=empty, tables=(*extraction.tables, *tables))


def _split(candidate: CandidateList, options: Options, lookups: Lookups) -> Cells:
    if options.segmenter == "listextract":
        from listcrawl.core.segment import listextract

        return listextract.split(candidate.rows, lookups.corpus)
    return split_by_rule(options.segmenter if options.segmenter in RULES else "ccsp", candidate.lines)
