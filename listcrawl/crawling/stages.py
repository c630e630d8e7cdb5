"""The core's stages, in whichever order a project's pipelines come. Workers import this, so it needs no Scrapy."""

from dataclasses import replace
from typing import Literal

from listcrawl.core.filter import filter_lists, filter_tables
from listcrawl.core.label import label_tables
from listcrawl.core.lookups import Lookups
from listcrawl.core.model import Extraction, Page
from listcrawl.core.options import Options
from listcrawl.core.parse import parse_page
from listcrawl.core.segment import segment_lists
from listcrawl.dataset.known import KnownPages

Stage = Literal["filter", "segment", "label"]


def run_stages(
    stages: tuple[Stage, ...], page: Page, options: Options, lookups: Lookups, stored: KnownPages | None = None
) -> Extraction:
    """Parse the page and apply the stages, which in their usual order is `core.extract.extract`.

    A page whose id and revision are in `stored` comes back with nothing else, as it is going to be skipped.
    """
    extraction = parse_page(page, options if stages[:1] == ("filter",) else None)
    if stored and (extraction.page.page_id, extraction.page.revision) in stored:
        return Extraction(extraction.page)
    for count, stage in enumerate(stages):
        extraction = run_stage(stage, stages[:count], extraction, options, lookups)
    return extraction


def run_stage(
    stage: Stage, done: tuple[Stage, ...], extraction: Extraction, options: Options, lookups: Lookups
) -> Extraction:
    """Tables are judged once both the filter and the segmenter have run, whichever came first."""
    if stage == "label":
        return label_tables(extraction, options, lookups)
    if stage == "filter":
        return _filter_late(extraction, options) if "segment" in done else filter_lists(extraction, options)
    extraction = segment_lists(extraction, options, lookups)
    return filter_tables(extraction, options) if "filter" in done else extraction


def _filter_late(extraction: Extraction, options: Options) -> Extraction:
    candidates = (*extraction.lists, *(table.candidate for table in extraction.tables))
    judged = filter_lists(replace(extraction, lists=candidates), options)
    kept = {candidate.index for candidate in judged.lists}
    lists = tuple(candidate for candidate in extraction.lists if candidate.index in kept)
    tables = tuple(table for table in extraction.tables if table.candidate.index in kept)
    return filter_tables(replace(judged, lists=lists, tables=tables), options)
