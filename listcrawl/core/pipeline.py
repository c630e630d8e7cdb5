"""The one place that runs the stages. `read_lists`, `extract`, `collect` and Scrapy's pipelines all come here."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, Protocol

from listcrawl.core.filter import filter_lists, filter_tables
from listcrawl.core.find import parse_page
from listcrawl.core.group import group_lists
from listcrawl.core.label import label_tables
from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.model import Extraction, Page, PageInfo
from listcrawl.core.options import Options
from listcrawl.core.segment import segment_lists

Stage = Literal["filter", "segment", "label"]
STAGES: tuple[Stage, ...] = ("filter", "segment", "label")
"""The stages that a Scrapy project may reorder. Those that need the page's tree always come first."""


class Stored(Protocol):
    """The pages that need no reading."""

    def __contains__(self, page: PageInfo, /) -> bool: ...


def extract(
    page: Page,
    options: Options,
    lookups: Lookups = NO_LOOKUPS,
    stages: tuple[Stage, ...] = STAGES,
    stored: Stored = (),
) -> Extraction:
    """The page's tables and rejections. A page that cannot be read has only its status, a stored one its identity."""
    *_, last = steps(page, options, lookups, stages, stored)
    return last


def steps(
    page: Page, options: Options, lookups: Lookups, stages: tuple[Stage, ...] = STAGES, stored: Stored = ()
) -> Iterator[Extraction]:
    """The extraction after each stage, for a caller that takes several pages through a stage together."""
    extraction = parse_page(page, options, filtered=stages[:1] == ("filter",))
    if extraction.page in stored:
        yield Extraction(extraction.page)
        return
    extraction = group_lists(extraction, options)
    yield extraction
    for count, stage in enumerate(stages):
        extraction = run_stage(stage, stages[:count], extraction, options, lookups)
        yield extraction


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
