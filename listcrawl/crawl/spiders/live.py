"""What the spiders that use the network share: who we say we are, how much is under way, and what a failure means."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Self
from urllib.parse import urlsplit

import scrapy
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.model import Page
from listcrawl.crawl.downloading import LINKED_FROM
from listcrawl.crawl.failures import PassedOver, cause_of, is_too_large
from listcrawl.crawl.item import PageItem, page_of
from listcrawl.crawl.spiders.base import PageSpider
from listcrawl.net.addresses import escape_final_semicolon, host_of
from listcrawl.net.contact import ANONYMOUS_PAGES, check_contact, contact_advice, user_agent

logger = logging.getLogger(__name__)


class LiveSpider(PageSpider):
    """A subclass supplies `requests`, and is asked for the next only when there is room, so a limit wastes no fetch."""

    def __init__(self, home: str) -> None:
        super().__init__()
        self.home = home
        """The address that the user gave."""
        self.under_way = 0
        """The pages that were asked for, and have neither failed nor left the pipelines."""
        self._settled = asyncio.Event()
        self._has_warned = self._past_limit = False

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        check_contact(spider.home, spider.crawl.config.contact)
        agent = user_agent(spider.crawl.config.contact, f"Scrapy/{scrapy.__version__}")
        crawler.settings.set("USER_AGENT", agent, "spider")
        for signal in (signals.item_scraped, signals.item_dropped, signals.item_error):
            crawler.signals.connect(spider._item_left, signal)
        crawler.signals.connect(spider._warn_without_contact, signals.response_received)
        return spider

    def requests(self) -> AsyncIterator[Request]:
        """The pages to fetch, each made with `request`."""
        raise NotImplementedError

    def read(self, page: Page, response: Response | None, request: Request) -> Page | None:
        """The page as it is to be stored, or None to leave it out. One that is too large has no response."""
        return page

    def missed(self, request: Request, error: BaseException) -> None:
        """Deal with a request that gave no page."""
        self.crawl.lose(request.url, cause_of(error))

    def accepts_redirect(self, request: Request) -> bool:
        """Whether to go where a redirect has led."""
        return True

    def request(self, url: str, linked_from: str | None = None, **options: Any) -> Request:
        # Each spider tells repeats for itself: Scrapy's filter would drop them without calling back.
        meta = {LINKED_FROM: linked_from, **options.pop("meta", {})}
        url = escape_final_semicolon(url)
        return Request(url, self._on_response, errback=self._on_failure, dont_filter=True, meta=meta, **options)

    async def start(self) -> AsyncIterator[Request]:
        try:
            with suppress(PassedOver):
                async for request in self.requests():
                    if not self._may_fetch(request):
                        return
                    self.under_way += 1
                    yield request
                    while self.under_way >= self._room():
                        await self.settlement()
        except ListcrawlError as error:
            self.crawl.fail(str(error))

    async def settlement(self) -> None:
        """Wait until a page that is under way no longer is, or meets a fault. Raises PassedOver if the crawl ends."""
        self._settled.clear()
        await self.crawl.unless_ending(self._settled.wait())

    def look_past_limit(self) -> None:
        """Ask for more pages than a limit needs, until one comes. Only other pages tell a broken one from an outage."""
        self._past_limit = True
        self._settled.set()

    def _room(self) -> int:
        room = self.settings.getint("CONCURRENT_REQUESTS") or 16
        limit = 0 if self._past_limit else self.crawl.max_pages
        return min(room, limit - self.crawl.pages) if limit else room

    def _may_fetch(self, request: Request) -> bool:
        if self.crawl.ending:
            return False
        if not (allowed := self.crawl.hosts.take_page(request.url)):
            self.crawl.warn(
                f"stopped at {ANONYMOUS_PAGES} pages, the most on Wikimedia's sites with no LISTCRAWL_CONTACT"
            )
        return allowed

    def _on_response(self, response: Response) -> Iterator[PageItem]:
        assert response.request
        self._past_limit = False
        yield from self._deliver(page_of(response, self.name), response, response.request)

    def _on_failure(self, failure: Failure) -> Iterator[PageItem]:
        request: Request = failure.request  # type: ignore[attr-defined]
        error = failure.value
        assert error
        if is_too_large(error):
            page = Page(b"", self.name, request.url, fetched_at=datetime.now(UTC))
            detail = f"the page has more than {self.settings.getint('DOWNLOAD_MAXSIZE'):,} bytes"
            yield from self._deliver(replace(page, status="too_large", detail=detail), None, request)
            return
        if not isinstance(error, PassedOver) and not self.crawl.ending:
            self.missed(request, error)
        self._settle()

    def _deliver(self, page: Page, response: Response | None, request: Request) -> Iterator[PageItem]:
        if wanted := self.read(page, response, request):
            yield PageItem(wanted)
        else:
            self._settle()

    def _item_left(self, item: Any) -> None:
        if isinstance(item, PageItem):
            self._settle()

    def _settle(self) -> None:
        self.under_way -= 1
        self._settled.set()

    def _warn_without_contact(self, response: Response) -> None:
        """It waits for a first answer, so that a crawl that cannot start has only its cause to say."""
        if response.status == 200 and not self._has_warned:
            self._has_warned = True
            if advice := contact_advice(response.url, self.crawl.config.contact):
                logger.warning(advice)


def web_address(name: str, url: str) -> str:
    """The argument, if it is an http(s) URL."""
    if not host_of(url) or re.search(r"[\s\x00-\x1f]", host_of(url) or ""):
        raise UsageError(f"{name} must be an http:// or https:// address, not {url!r}")
    if "@" in urlsplit(url).netloc:
        raise UsageError(f"{name} must not hold a user name or password, as a crawl does not log in")
    return url
