"""The one place that runs the stages. `read_lists`, `extract`, `collect` and Scrapy's pipelines all come here."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Literal, Protocol

from listcrawl.core.filter import filter_lists, filter_tables
from listcrawl.core.find import parse_page
from listcrawl.core.group import group_lists
from listcrawl.core.hashing import digest
from listcrawl.core.label import label_tables, labelling
from listcrawl.core.lockstep import AnyShare, Work, alone, in_lockstep
from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.model import Extraction, Page, PageInfo
from listcrawl.core.options import Options
from listcrawl.core.segment import segmenting

if TYPE_CHECKING:
    from listcrawl.core.examples.given import Examples
    from listcrawl.core.recipe import Recipe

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
    return _last(steps(page, options, lookups, stages, stored))


def extract_together(pages: Iterable[Page], options: Options, lookups: Lookups = NO_LOOKUPS) -> list[Extraction]:
    """What `extract` gives for each page, in less time. All the pages are in memory at once."""
    return list(filter(None, in_lockstep({k: steps(page, options, lookups) for k, page in enumerate(pages)})))


def steps(
    page: Page,
    options: Options,
    lookups: Lookups,
    stages: tuple[Stage, ...] = STAGES,
    stored: Stored = (),
    described: bool = True,
) -> Iterator[Extraction | AnyShare]:
    """The extraction after each stage, and the stages' shares between, for `in_lockstep`.

    A caller that only counts rejections saves time if it does not have them `described`.
    """
    options = options_for(page, options)
    extraction = _as_given(_first_stage(page, options, stages[:1] == ("filter",), described), page)
    if extraction.page in stored:
        yield Extraction(extraction.page)
        return
    yield extraction
    extraction = group_lists(extraction, options)
    yield extraction
    yield from _through(stages, extraction, options, lookups)


def tables_from(extraction: Extraction, options: Options, lookups: Lookups) -> Extraction:
    """The stages after grouping, for a caller that has chosen the lists itself."""
    return _last(_through(STAGES, extraction, options, lookups))


def _through(
    stages: tuple[Stage, ...], extraction: Extraction, options: Options, lookups: Lookups
) -> Iterator[Extraction | AnyShare]:
    for count, stage in enumerate(stages):
        extraction = yield from _stage(stage, stages[:count], extraction, options, lookups)
        yield extraction


def _last(made: Iterator[Extraction | AnyShare]) -> Extraction:
    *_, last = made
    assert isinstance(last, Extraction)
    return last


def run_stage(
    stage: Stage, done: tuple[Stage, ...], extraction: Extraction, options: Options, lookups: Lookups
) -> Extraction:
    return alone(_stage(stage, done, extraction, options, lookups))


def _stage(
    stage: Stage, done: tuple[Stage, ...], extraction: Extraction, options: Options, lookups: Lookups
) -> Work[Extraction]:
    """Tables are judged once both the filter and the segmenter have run, whichever came first."""
    if options.recipe:
        return extraction
    if stage == "label":
        return (yield from labelling(extraction, options, lookups))
    if stage == "filter":
        return _filter_late(extraction, options) if "segment" in done else filter_lists(extraction, options)
    extraction = yield from segmenting(extraction, options, lookups)
    return filter_tables(extraction, options) if "filter" in done else extraction


def options_for(page: Page | None, options: Options) -> Options:
    return replace(options, select=page.select) if page and page.select else options


def learn_recipe(
    pages: Iterable[Page], examples: "Examples", options: Options, lookups: Lookups = NO_LOOKUPS
) -> tuple["Recipe", Extraction]:
    """The recipe from the first page that has the examples, and that page's table."""
    from listcrawl.core.recipes.teaching import first_lesson

    _, lesson = first_lesson(iter(pages), examples, options)
    extraction = lesson.with_names(label_tables(lesson.extraction, options, lookups))
    recipe = lesson.recipe(extraction.tables[0].columns)
    lesson.check(recipe)
    return recipe, extraction


def follow_examples(
    pages: Iterable[Page], examples: "Examples", options: Options, lookups: Lookups = NO_LOOKUPS
) -> Iterator[Extraction]:
    """Each page's extraction. The first that has the examples teaches the recipe with which the others are read."""
    from listcrawl.core.recipes.teaching import first_lesson

    before, lesson = first_lesson(rest := iter(pages), examples, options)
    taught = lesson.with_names(label_tables(lesson.extraction, options, lookups))
    for page in chain(before, [None], rest):
        if page and not options.recipe:
            options = replace(options, recipe=lesson.recipe(taught.tables[0].columns))
        yield extract(page, options) if page else taught


def _first_stage(page: Page, options: Options, filtered: bool, described: bool) -> Extraction:
    """A recipe does the work of all the stages."""
    if not options.recipe:
        return parse_page(page, options, filtered, asides=False, described=described)
    from listcrawl.core.recipes.reading import read_page

    return read_page(page, options, options.recipe)


def _as_given(extraction: Extraction, page: Page) -> Extraction:
    """With the user's own fields. Two selections from one page must not replace each other in a dataset."""
    if not (page.extra or page.select):
        return extraction
    info = replace(extraction.page, extra=page.extra)
    if page.select:
        info = replace(info, page_id=digest(info.page_id, page.select), alias=None, former_id=None)
    return replace(extraction, page=info, tables=tuple(replace(table, page=info) for table in extraction.tables))


def _filter_late(extraction: Extraction, options: Options) -> Extraction:
    candidates = (*extraction.lists, *(table.candidate for table in extraction.tables))
    judged = filter_lists(replace(extraction, lists=candidates), options)
    kept = {candidate.index for candidate in judged.lists}
    lists = tuple(candidate for candidate in extraction.lists if candidate.index in kept)
    tables = tuple(table for table in extraction.tables if table.candidate.index in kept)
    return filter_tables(replace(judged, lists=lists, tables=tables), options)
