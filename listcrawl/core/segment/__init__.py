"""Rows become cells. A segmenter's code and data are loaded only when it is used."""

from dataclasses import replace
from pkgutil import resolve_name

from listcrawl.core.filter.criteria import context_makes_records, is_own_works, to_segment
from listcrawl.core.lockstep import Work, alone, pause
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
    return alone(segmenting(extraction, options, lookups, segmenter))


def segmenting(
    extraction: Extraction, options: Options, lookups: Lookups = NO_LOOKUPS, segmenter: Segmenter | None = None
) -> Work[Extraction]:
    """`segment_lists` as work that other pages may share."""
    lists = [candidate for candidate in extraction.lists if candidate.rows]
    if not lists:
        return extraction
    owns = [to_segment(candidate) for candidate in lists if not candidate.fields]
    splits = (yield from _split(owns, options, lookups.corpus, segmenter)) if owns else []
    found = zip(owns, splits, strict=True)
    whole = [_by_markup(one) if one.fields else _with_context(one, *next(found)) for one in lists]
    tables = [_table(extraction.page, one, split, options.segmenter) for one, split in zip(lists, whole, strict=True)]
    empty = tuple(candidate for candidate in extraction.lists if not candidate.rows)
    return replace(extraction, lists=empty, tables=(*extraction.tables, *tables))


def _split(
    owns: list[CandidateList], options: Options, corpus: Corpus | None, segment: Segmenter | None
) -> Work[list[Segmentation]]:
    """The cells of the rows' own text. A person's own works are records, however like citations they look."""
    works = [options.rejects("citation") and is_own_works(own) for own in owns]
    lenient = replace(options, keep_citations=True) if any(works) else options
    asked = [(own, lenient if is_works else options) for own, is_works in zip(owns, works, strict=True)]
    if options.segmenter == "auto":
        splits = yield from _by_default(asked, corpus, segment)
    else:
        splits = [(segment or resolve_name(SEGMENTERS[options.segmenter]))(*one, corpus) for one in asked]
    pairs = zip(splits, works, strict=True)
    return [one._replace(kind="record") if is_works and one.kind == "citation" else one for one, is_works in pairs]


def _by_default(
    asked: list[tuple[CandidateList, Options]], corpus: Corpus | None, stand_in: Segmenter | None
) -> Work[list[Segmentation]]:
    from listcrawl.core.segment.auto import released
    from listcrawl.core.segment.meaning import mended

    splits = (
        [stand_in(*one, corpus) for one in asked] if stand_in else (yield from released().segment_all(asked, corpus))
    )
    yield from pause()
    return [mended(own, split) for (own, _), split in zip(asked, splits, strict=True)]


def _by_markup(candidate: CandidateList) -> Segmentation:
    return Segmentation(_beside(candidate.context, candidate.fields), "record", candidate.confidence)


def _with_context(candidate: CandidateList, own: CandidateList, split: Segmentation) -> Segmentation:
    """The context's cells, then those that were found in the rows' own text."""
    if split.kind == "plain" and context_makes_records(candidate):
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
