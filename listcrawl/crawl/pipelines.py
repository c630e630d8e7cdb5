"""The item pipelines: filter, segment, label and write. They work on `PageItem` and let any other item through.

Each can be left out, moved, or used in another Scrapy project. The first to get a page parses it.
"""

import logging
from dataclasses import replace
from typing import Any, ClassVar, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, DropItem
from scrapy.utils.asyncio import run_in_thread
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.spider import DefaultSpider
from twisted.internet.defer import DeferredLock

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.find import refused
from listcrawl.core.model import Extraction
from listcrawl.core.pipeline import Stage, extract, options_for, run_stage
from listcrawl.crawl.archive import Archive
from listcrawl.crawl.item import PageItem
from listcrawl.crawl.state import Crawl
from listcrawl.dataset.folder import open_folder
from listcrawl.dataset.run import Run

logger = logging.getLogger(__name__)


class _Pipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._crawl = Crawl.of(crawler)
        # Scrapy makes the pipelines in their order.
        self._crawl.last_pipeline = self

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, PageItem):
            return item
        if self._crawl.full:
            raise DropItem("the crawl is over", log_level="DEBUG")
        if item.page and not item.page.source:
            item.page = replace(item.page, source=self._spider_name)
        try:
            await self._process(item)
        except ListcrawlError as error:
            self._crawl.fail(str(error))
            raise DropItem(str(error), log_level="DEBUG") from None
        if self._counts_pages():
            self._crawl.count(item.extraction)
        return item

    async def _process(self, item: PageItem) -> None:
        raise NotImplementedError

    def _counts_pages(self) -> bool:
        return not self._crawl.run and self._crawl.last_pipeline is self

    @property
    def _spider_name(self) -> str:
        assert self._crawler.spider
        return self._crawler.spider.name

    def _advance(self, item: PageItem, stage: Stage | None) -> Extraction:
        """The item's extraction after the stage. A page that trips a bug is recorded as crashed, as in `collect`."""
        options, lookups, extraction = self._crawl.config.options, self._crawl.lookups, item.extraction
        try:
            if extraction is None:
                assert item.page
                return extract(item.page, options, lookups, (stage,) if stage else ())
            if stage and extraction.is_read:
                return run_stage(stage, item.done, extraction, options_for(item.page, options), lookups)
            return extraction
        except ListcrawlError:
            raise
        except Exception as error:
            logger.info("Crashed on %r", item, exc_info=True)
            detail = f"{type(error).__name__}: {error}"[:200]
            return refused(item.page, "crashed", detail) if item.page else _crashed(extraction, detail)


def _crashed(extraction: Extraction | None, detail: str) -> Extraction:
    assert extraction
    return Extraction(extraction.page, "crashed", detail)


class _StagePipeline(_Pipeline):
    stage: ClassVar[Stage]

    async def _process(self, item: PageItem) -> None:
        if self.stage not in item.done:
            item.extraction = await self._apply(item)
            item.done = (*item.done, self.stage)

    async def _apply(self, item: PageItem) -> Extraction:
        return self._advance(item, self.stage)


class FilterPipeline(_StagePipeline):
    """Rejects menus, citations and the other lists that hold no records, each with its reason."""

    stage = "filter"


class SegmentPipeline(_StagePipeline):
    """Splits lists into tables. After the filter pipeline, it also rejects the tables that are not records."""

    stage = "segment"


class LabelPipeline(_StagePipeline):
    """Names and types the columns of the tables that the page has by now."""

    stage = "label"

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._searching = DeferredLock()

    async def _apply(self, item: PageItem) -> Extraction:
        if not self._crawl.config.options.search_wiki:
            return self._advance(item, self.stage)
        # Searching a wiki blocks, and downloads would time out meanwhile.
        await maybe_deferred_to_future(self._searching.acquire())
        try:
            if self._crawl.ending:
                raise DropItem("the crawl is over", log_level="DEBUG")
            return await run_in_thread(self._advance, item, self.stage)
        finally:
            self._searching.release()


class WritePipeline(_Pipeline):
    """Adds each page to the dataset, and drops one that is there already. It holds the dataset's lock."""

    def open_spider(self) -> None:
        # `scrapy shell` and `scrapy fetch` open the pipelines too, and have no page for them.
        if type(self._crawler.spider) is DefaultSpider:
            return
        try:
            self._open()
        except ListcrawlError as error:
            self._crawl.failure = str(error)
            self._crawl.misused = isinstance(error, UsageError)
            raise CloseSpider("failed") from None

    def _open(self) -> None:
        crawl, config = self._crawl, self._crawl.config
        self._archive = Archive(open_folder(config.output))
        self._run = crawl.run = Run(
            config.output,
            f"crawl {self._spider_name}",
            {**crawl.arguments, "archive": config.archive},
            config.options,
            max_lost=config.max_lost,
            before_commit=self._archive.commit,
        )

    async def _process(self, item: PageItem) -> None:
        item.extraction = extraction = self._advance(item, None)
        stored = self._run.has(extraction.page.page_id, extraction.page.revision)
        if self._crawl.config.archive and item.page and item.page.body and not stored:
            self._archive.add(item.page)
        if not self._run.add(extraction):
            self._crawl.skipped += 1
            raise DropItem("the page is in the dataset already", log_level="DEBUG")
        if self._archive.is_due:
            self._run.commit()

    def _counts_pages(self) -> bool:
        return True
