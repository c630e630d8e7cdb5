"""Rows become cells. A segmenter's code and data are loaded only when it is used."""

from dataclasses import replace
from pkgutil import resolve_name

from listcrawl.core.filter.criteria import context_makes_records, is_own_works, to_segment
from listcrawl.core.lookups import NO_LOOKUPS, Corpus, Lookups
from listcrawl.core.model import CandidateList, Cells, Column, Extraction, PageInfo, Table
from listcrawl.core.options import SEGMENTERS, Options
from listcrawl.core.segment.prefixes import without_prefixes
from listcrawl.core.segment.protocol import Segmentation, Segmenter
from listcrawl.core.text.pieces import moved


def segment_lists(
    extraction: Extraction, options: Options, lookups: Lookups = NO_LOOKUPS, segmenter: Segmenter | None = None
) -> Extraction:
    """Turn each list that has rows into a table, with columns that are not named yet.

    `segmenter` stands in for the one that the options name.
    """
    lists = [candidate for candidate in extraction.lists if candidate.rows]
    if not lists:
        return extraction
    if options.segmenter == "auto":
        segment = _auto(lists, segmenter)
    else:
        segment = segmenter or resolve_name(SEGMENTERS[options.segmenter])
    splits = (split_list(one, segment, options, lookups.corpus) for one in lists)
    tables = (_table(extraction.page, one, split, options.segmenter) for one, split in zip(lists, splits, strict=True))
    empty = tuple(candidate for candidate in extraction.lists if not candidate.rows)
    return replace(extraction, lists=empty, tables=(*extraction.tables, *tables))


def _auto(lists: list[CandidateList], stand_in: Segmenter | None) -> Segmenter:
    from listcrawl.core.segment.auto import released
    from listcrawl.core.segment.meaning import keeping_meaning

    return keeping_meaning(stand_in or released().prepared_for([to_segment(one) for one in lists if not one.fields]))


def split_list(candidate: CandidateList, segment: Segmenter, options: Options, corpus: Corpus | None) -> Segmentation:
    """The context's cells, then those that the markup settles, or that `segment` finds in the rows' own text."""
    if candidate.fields:
        return Segmentation(_beside(candidate.context, candidate.fields), "record", candidate.confidence)
    own = to_segment(candidate)
    is_works = options.rejects("citation") and is_own_works(own)
    split = segment(own, replace(options, keep_citations=True) if is_works else options, corpus)
    if (split.kind == "citation" and is_works) or (split.kind == "plain" and context_makes_records(candidate)):
        split = split._replace(kind="record")
    if not candidate.context and candidate.confidence is None:
        return split
    pairs = zip(split.cells, candidate.rows, own.rows, strict=True)
    cells = tuple(moved(spans, len(row.text) - len(part.text)) for spans, row, part in pairs)
    confidence = split.confidence and split.confidence * (candidate.confidence or 1)
    return Segmentation(_beside(candidate.context, cells), split.kind, confidence)


def _beside(context: Cells, cells: Cells) -> Cells:
    return tuple(left + right for left, right in zip(context, cells, strict=True)) if context else cells


def _table(page: PageInfo, candidate: CandidateList, split: Segmentation, segmenter: str) -> Table:
    columns = [Column(f"column_{k + 1}") for k in range(len(split.cells[0]))]
    return without_prefixes(Table(page, candidate, split.cells, columns, segmenter, split.confidence, split.kind))
