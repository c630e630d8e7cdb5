"""The state that the components of one crawl share: its settings, its counts, its dataset and how it ends."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from typing import Any, Self, TypeVar

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro

from listcrawl.collect.blas import one_blas_thread
from listcrawl.collect.gaps import InputGaps
from listcrawl.core.model import Extraction
from listcrawl.core.text.escape import for_terminal
from listcrawl.core.text.plurals import counted
from listcrawl.crawl.config import Config
from listcrawl.crawl.failures import PassedOver
from listcrawl.crawl.item import flag_faults
from listcrawl.dataset.run import Run
from listcrawl.dataset.runlog import Outcome, RunLog
from listcrawl.net.hosts import Hosts
from listcrawl.search import open_lookups

logger = logging.getLogger(__name__)

_ATTRIBUTE = "_listcrawl"
WATCH_SECONDS = 0.1
_NO_LIMIT = 1000
_UNPACKING = "listcrawl.crawl.middlewares.Unpacking"

Result = TypeVar("Result")


class Crawl:
    """It needs no setting of its own, so the pipelines work in any Scrapy project."""

    def __init__(self, crawler: Crawler) -> None:
        self.config = Config.of(crawler.settings)
        # Opened once and before any page, so that every page is named from the same index.
        self.lookups = open_lookups(self.config.options, self.config.contact)
        # Scrapy 2.19 lets more than this out when they are queued in one turn of its loop.
        at_once = crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN") or _NO_LIMIT
        self.hosts = Hosts(self.config.contact, at_once)
        self.run: Run | None = None
        """Set by the write pipeline, if there is one."""
        self.last_pipeline: object = None
        """With no write pipeline, this one of ours counts the pages."""
        self.arguments: dict[str, Any] = {}
        self.max_tables = self.max_pages = 0
        self.tables = self.pages = self.skipped = self.lost = 0
        self.share_of_input = 0.0
        """How much of its input the spider is done with, if it can tell."""
        self.gaps = InputGaps()
        self.outcome: Outcome = "running"
        self.failure: str | None = None
        self.misused = False
        """Whether the failure is a wrong setting."""
        self._crawler = crawler
        self._stopped = self._closing = False
        self._while_open = ExitStack()
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self.close, signals.spider_closed)
        if crawler.settings.getwithbase("DOWNLOADER_MIDDLEWARES").get(_UNPACKING) is None:
            crawler.signals.connect(flag_faults, signals.response_downloaded)

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        """The crawler's one instance. The first call checks the settings, and raises ListcrawlError."""
        if not hasattr(crawler, _ATTRIBUTE):
            setattr(crawler, _ATTRIBUTE, cls(crawler))
        crawl: Self = getattr(crawler, _ATTRIBUTE)
        return crawl

    @property
    def full(self) -> bool:
        """Whether no further page may be stored."""
        return bool(self.failure) or 0 < self.max_tables <= self.tables or 0 < self.max_pages <= self.pages

    @property
    def ending(self) -> bool:
        """Whether no further work should start: the crawl is full, or has been told to close."""
        return self.full or self._closing

    @property
    def share_done(self) -> float | None:
        counts = ((self.tables, self.max_tables), (self.pages, self.max_pages))
        shares = [self.share_of_input, *(count / limit for count, limit in counts if limit)]
        return min(1, max(shares)) or None

    async def unless_ending(self, work: Awaitable[Result], check: Callable[[], object] = bool) -> Result:
        """The work's result. It is cancelled if `check` raises, or if the crawl ends, which raises PassedOver."""
        task = asyncio.ensure_future(work)
        try:
            while not self.ending:
                await asyncio.wait([task], timeout=WATCH_SECONDS)
                if task.done():
                    return task.result()
                check()
            raise PassedOver
        finally:
            task.cancel()

    def count(self, extraction: Extraction | None) -> None:
        """Count a new page, which has no extraction if no pipeline parsed it, and stop at a limit."""
        self.pages += 1
        if extraction:
            self._tally(extraction)
        if self.full:
            self._stop("limit_reached")

    def _tally(self, extraction: Extraction) -> None:
        self.tables += len(extraction.tables)
        stats = self._crawler.stats
        stats.inc_value(f"listcrawl/pages/{extraction.status}")
        stats.inc_value("listcrawl/tables", len(extraction.tables))
        for rejection in extraction.rejections:
            stats.inc_value(f"listcrawl/rejections/{rejection.reason}")

    def skip_if_stored(self, page_id: str, revision: str | None, *, read: bool = False) -> bool:
        """Whether the dataset has the page at that revision, in which case it is counted as skipped."""
        if not (self.run and self.run.has(page_id, revision)):
            return False
        self.skip(read=read)
        return True

    def skip(self, *, read: bool) -> None:
        """Count a page that is stored already, and whether it had to be read to find that out."""
        self.skipped += 1
        if self.run:
            self.run.skip(read=read)

    def lose(self, url: str, cause: str) -> None:
        """Count a page that could not be fetched. The next run tries it again."""
        self.lost += 1
        logger.log(logging.INFO if self.run else logging.WARNING, "Lost %s: %s", url, for_terminal(cause))
        if self.run:
            self.run.lose(url, cause)

    def warn(self, message: str) -> None:
        """Say it in the summary and the report."""
        if self.run:
            self.run.warn(message)
        else:
            logger.warning(for_terminal(message))

    def fail(self, cause: str) -> None:
        """End the crawl as failed. What goes wrong while it is ending anyway is a consequence, and is left out."""
        if not self.ending:
            self.failure = cause
            self._stop("failed")

    def close(self, reason: str) -> None:
        """Commit, write the report and settle the outcome. A second call changes nothing."""
        if self.outcome != "running":
            return
        self._while_open.close()
        for warning in self.gaps.warnings:
            self.warn(warning)
        if reason != "shutdown":
            self.failure = self.failure or self.gaps.failure
        self.outcome = "failed" if self.failure else "interrupted" if reason == "shutdown" else "finished"
        if self.run:
            self.outcome = self.run.close(self.outcome, self.failure)
            self.pages = self.run.log.stored.pages
            self.failure = _with_first_loss(self.run.log, self.failure)
        elif self.outcome == "finished" and (failure := self._too_many_lost()):
            self.outcome, self.failure = "failed", failure
        logger.info(self.summary())
        if self.failure:
            logger.error(for_terminal(self.failure), extra={"final": True})

    def summary(self) -> str:
        if self.run:
            return self.run.summary()
        return f"Found {counted(self.tables, 'table')} on {counted(self.pages, 'page')}."

    def _open(self) -> None:
        self._while_open.enter_context(one_blas_thread())
        engine = self._crawler.engine
        close_spider = engine.close_spider_async

        async def note_closing(**arguments: str) -> None:
            self._closing = True
            await close_spider(**arguments)

        # Scrapy's signal comes only when the work that it waits for is over. Every way to close goes through this call.
        engine.close_spider_async = note_closing  # type: ignore[method-assign]

    def _too_many_lost(self) -> str | None:
        tried = self.lost + self.pages
        return f"lost {self.lost:,} of {tried:,} pages" if self.lost > self.config.max_lost * tried else None

    def _stop(self, reason: str) -> None:
        if not self._stopped and self._crawler.crawling:
            self._stopped = True
            deferred_from_coro(self._crawler.engine.close_spider_async(reason=reason))


def _with_first_loss(log: RunLog, own_failure: str | None) -> str | None:
    """Where pages were lost and none was stored, the one line should say how."""
    if log.failure and not own_failure and log.errors and not log.stored.pages:
        return f"{log.failure}; the first was {log.errors[0]['page']}: {log.errors[0]['detail']}"
    return own_failure or log.failure
