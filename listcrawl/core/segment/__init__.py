"""Rows become cells. A segmenter's code and data are loaded only when it is used."""

import re
from dataclasses import replace
from pkgutil import resolve_name

from listcrawl.core.lookups import NO_LOOKUPS, Corpus, Lookups
from listcrawl.core.model import CandidateList, Cells, Column, Extraction, PageInfo, Row, Span, Table
from listcrawl.core.options import SEGMENTERS, Options
from listcrawl.core.segment.prefixes import without_prefixes
from listcrawl.core.segment.protocol import Segmentation, Segmenter

_AFTER_CONTEXT = re.compile(r"[)\]]?(?:\s*[:：]|[.,;]?\s*[-–—|•·]?(?=\s)|(?<=\d)[-–—](?=[^\W\d]))?\s*")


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
    splits = (split_list(one, segment, options, lookups.corpus) for one in lists)
    tables = (_table(extraction.page, one, split, options.segmenter) for one, split in zip(lists, splits, strict=True))
    empty = tuple(candidate for candidate in extraction.lists if not candidate.rows)
    return replace(extraction, lists=empty, tables=(*extraction.tables, *tables))


def split_list(candidate: CandidateList, segment: Segmenter, options: Options, corpus: Corpus | None) -> Segmentation:
    """The context's cells, then those that the markup settles, or that `segment` finds in the rows' own text."""
    if candidate.fields:
        return Segmentation(_beside(candidate.context, candidate.fields), "record", candidate.confidence)
    if not candidate.context:
        return segment(candidate, options, corpus)
    starts = list(map(_own_start, candidate.rows, candidate.context))
    own = segment(replace(candidate, rows=tuple(map(_from, candidate.rows, starts)), context=()), options, corpus)
    moved = tuple(
        tuple(span and (span[0] + start, span[1] + start) for span in spans)
        for spans, start in zip(own.cells, starts, strict=True)
    )
    # With their context, bare names are records too.
    return Segmentation(
        _beside(candidate.context, moved), "record" if own.kind == "plain" else own.kind, own.confidence
    )


def _own_start(row: Row, context: tuple[Span | None, ...]) -> int:
    end = max((span[1] for span in context if span), default=0)
    separator = _AFTER_CONTEXT.match(row.text, end) if end else None
    return separator.end() if separator and separator.end() < len(row.text) else end


def _from(row: Row, start: int) -> Row:
    marks = (mark for mark in row.marks if mark.end > start)
    moved = (mark._replace(start=max(mark.start - start, 0), end=mark.end - start) for mark in marks)
    return Row(row.text[start:], tuple(moved))


def _beside(context: Cells, cells: Cells) -> Cells:
    return tuple(left + right for left, right in zip(context, cells, strict=True)) if context else cells


def _table(page: PageInfo, candidate: CandidateList, split: Segmentation, segmenter: str) -> Table:
    columns = [Column(f"column_{k + 1}") for k in range(len(split.cells[0]))]
    return without_prefixes(Table(page, candidate, split.cells, columns, segmenter, split.confidence, split.kind))
