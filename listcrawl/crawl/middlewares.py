"""Downloader middlewares: where a request may go, robots.txt, and when to try again or give up."""

import asyncio
import json
import logging
from time import monotonic
from typing import Self
from urllib.parse import urljoin

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import DownloadTimeoutError, IgnoreRequest, NotConfigured
from scrapy.http import Response
from scrapy.utils.misc import load_object

from listcrawl.core.identity import wiki_of
from listcrawl.crawl.downloading import API_CALL, ARTICLE, LINKED_FROM, SENT_AT
from listcrawl.crawl.failures import ForbiddenByRobots, PassedOver, cause_of, status_of
from listcrawl.crawl.hosts import LONGEST_PAUSE, Refusals, pause_asked
from listcrawl.crawl.spiders.live import LiveSpider
from listcrawl.crawl.state import Crawl
from listcrawl.net.addresses import host_of
from listcrawl.net.hosts import why_not_follow

logger = logging.getLogger(__name__)

_ROBOTS_CALL = "listcrawl_robots_call"
_ROBOTS_BYTES = 512 * 1024
_PAUSE_WORTH_A_WARNING = 10
_BACK_OFF_SECONDS = 1.0


class _Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.crawl = Crawl.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class DestinationGuard(_Middleware):
    """A redirect or a link leads only to http(s), and never from a public host to a private address."""

    async def process_request(self, request: Request) -> None:
        redirects = request.meta.get("redirect_urls", [])
        origin = redirects[-1] if redirects else request.meta.get(LINKED_FROM)
        spider = self.crawler.spider
        is_page = not (request.meta.get(API_CALL) or request.meta.get(_ROBOTS_CALL))
        if redirects and is_page and isinstance(spider, LiveSpider) and not spider.accepts_redirect(request):
            raise PassedOver
        if not origin or (host_of(origin) and host_of(origin) == host_of(request.url)):
            return
        if reason := await asyncio.to_thread(why_not_follow, origin, request.url):
            raise IgnoreRequest(f"{request.url} was not followed, as {reason}")


class RobotsTxt(_Middleware):
    """Obeys robots.txt and its Crawl-delay. One that cannot be read forbids everything, as RFC 9309 says."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        super().__init__(crawler)
        self._agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self._rules: dict[str, asyncio.Future[Protego | str]] = {}

    async def process_request(self, request: Request) -> None:
        if request.meta.get(API_CALL) or request.meta.get(_ROBOTS_CALL) or not host_of(request.url):
            return
        url = urljoin(request.url, "/robots.txt")
        if url not in self._rules:
            self._rules[url] = asyncio.ensure_future(self._fetch(url))
        rules = await self._rules[url]
        if isinstance(rules, str):
            # Where a link or a redirect has led to another scheme or host, one page is lost and the crawl can go on.
            if url == next(iter(self._rules)):
                self.crawl.fail(rules)
            raise IgnoreRequest(rules)
        if not rules.can_fetch(request.url, self._agent):
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise ForbiddenByRobots(request.url)

    async def _fetch(self, url: str) -> Protego | str:
        """The rules, or the reason why there are none."""
        try:
            response = await self.crawler.engine.download_async(Request(url, meta={_ROBOTS_CALL: True}))
        except Exception as error:
            return f"cannot fetch {url}: {cause_of(error)}"
        if response.status >= 500 or response.status == 429:
            return f"cannot fetch {url}: {status_of(response)}; no page may be fetched without it"
        text = response.body[:_ROBOTS_BYTES].decode("utf-8-sig", "replace") if response.status < 300 else ""
        rules = Protego.parse(text)
        if delay := rules.crawl_delay(self._agent):
            self.crawl.hosts.of(url).slow_to(monotonic(), delay)
            logger.log(_level_of(delay), "%s asks for %.0f s between requests", url, delay)
        return rules


class Retry(_Middleware):
    """Tries again after a fault or a pause, and ends the crawl when a host is down or goes on refusing us."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._times = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self._statuses = set(map(int, settings.getlist("RETRY_HTTP_CODES")))
        self._errors = tuple(map(load_object, settings.getlist("RETRY_EXCEPTIONS")))

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if refusal := _refusal_in(request, response):
            return self._after_pause(request, response, refusal)
        # A redirect proves nothing: the random link may well work while every article fails.
        if 300 <= response.status < 400:
            return response
        # A dead link is normal. An article that the wiki has just listed should be there.
        if response.status < 400 or (response.status in (404, 410) and ARTICLE not in request.meta):
            self.crawl.hosts.of(request.url).note_answer()
            return response
        self._note_failure(request, status_of(response), forbids=response.status in (401, 403))
        return (
            await self._again(request, status_of(response)) if response.status in self._statuses else None
        ) or response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if not isinstance(exception, self._errors):
            return None
        self._note_failure(request, cause_of(exception))
        return await self._again(request, cause_of(exception), timed_out=isinstance(exception, DownloadTimeoutError))

    def _note_failure(self, request: Request, cause: str, *, forbids: bool = False) -> None:
        host = self.crawl.hosts.of(request.url)
        host.note_failure(request.url, request.meta.get(SENT_AT, monotonic()))
        if host.is_down(monotonic(), forbids=forbids):
            self.crawl.fail(f"{len(host.failing)} pages in a row failed on {wiki_of(request.url)}: {cause}")
        elif isinstance(spider := self.crawler.spider, LiveSpider):
            spider.probe()

    async def _again(self, request: Request, cause: str, *, timed_out: bool = False) -> Request | None:
        assert self.crawler.spider
        times = min(1, self._times) if timed_out else self._times
        retry = get_retry_request(
            request, spider=self.crawler.spider, reason=cause, max_retry_times=times, give_up_log_level=logging.INFO
        )
        if retry:
            await self.crawl.unless_ending(asyncio.sleep(_BACK_OFF_SECONDS * retry.meta["retry_times"]))
        return retry

    def _after_pause(self, request: Request, response: Response, refusal: str) -> Request:
        host, name = self.crawl.hosts.of(request.url), wiki_of(request.url)
        seconds = pause_asked(response.headers.get("Retry-After"))
        host.pause(monotonic(), seconds)
        refusals = request.meta.setdefault("listcrawl_refusals", Refusals())
        refusals.add(seconds)
        if seconds > LONGEST_PAUSE:
            self.crawl.fail(f"{name} asks us to wait {seconds:,.0f} s ({refusal}); try again later")
        elif refusals.hopeless:
            raise IgnoreRequest(f"the server asked us to wait {refusals.times} times ({refusal}); try again later")
        elif host.refusals.hopeless:
            self.crawl.fail(
                f"{name} asked us to wait {host.refusals.times} times in a row ({refusal}); try again later"
            )
        else:
            logger.log(_level_of(seconds), "%s asks us to wait %.0f s (%s)", name, seconds, refusal)
        return request.replace(dont_filter=True)


def _level_of(pause: float) -> int:
    """A user should hear why the crawl stands still."""
    return logging.WARNING if pause >= _PAUSE_WORTH_A_WARNING else logging.INFO


def _refusal_in(request: Request, response: Response) -> str | None:
    """How the server asks us to wait, if it does. MediaWiki's API does so with status 200."""
    if response.status == 429 or (response.status >= 400 and "Retry-After" in response.headers):
        return status_of(response)
    if not request.meta.get(API_CALL):
        return None
    try:
        code = json.loads(response.body)["error"]["code"]
    except (ValueError, LookupError, TypeError):
        return None
    return code if code in ("maxlag", "ratelimited") else None
