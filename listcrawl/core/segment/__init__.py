"""The third stage: rows become cells. A segmenter's code and data are loaded only when it is used."""

from dataclasses import replace
from pkgutil import resolve_name

from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.model import CandidateList, Column, Extraction, PageInfo, Table
from listcrawl.core.options import SEGMENTERS, Options
from listcrawl.core.segment.prefixes import without_prefixes
from listcrawl.core.segment.protocol import Segmentation, Segmenter


def segment_lists(
    extraction: Extraction, options: Options, lookups: Lookups = NO_LOOKUPS, segmenter: Segmenter | None = None
) -> Extraction:
    """Turn each list that has rows into a table, with columns that are not named yet.

    `segmenter` stands in for the one that the options name.
    """
    lists = [candidate for candidate in extraction.lists if candidate.rows]
    if not lists:
        return extraction
    segment: Segmenter = segmenter or resolve_name(SEGMENTERS[options.segmenter])
    tables = (_table(extraction.page, one, segment(one, options, lookups.corpus), options.segmenter) for one in lists)
    empty = tuple(candidate for candidate in extraction.lists if not candidate.rows)
    return replace(extraction, lists=empty, tables=(*extraction.tables, *tables))


def _table(page: PageInfo, candidate: CandidateList, split: Segmentation, segmenter: str) -> Table:
    columns = [Column(f"column_{k + 1}") for k in range(len(split.cells[0]))]
    return without_prefixes(Table(page, candidate, split.cells, columns, segmenter, split.confidence, split.kind))
