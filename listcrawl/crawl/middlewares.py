"""Downloader middlewares: where a request may go, robots.txt, content codings, and when to try again or give up."""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import Self

from protego import Protego
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError, IgnoreRequest, NotConfigured
from scrapy.http import Response, TextResponse
from scrapy.responsetypes import responsetypes
from scrapy.utils.misc import load_object

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.model import MAX_PAGE_BYTES
from listcrawl.crawl.downloading import API_CALL, ARTICLE, LINKED_FROM, fields_of
from listcrawl.crawl.failures import ForbiddenByRobots, PassedOver, TooLarge, cause_of, status_of
from listcrawl.crawl.item import CUT_FLAG
from listcrawl.crawl.spiders.live import LiveSpider
from listcrawl.crawl.state import Crawl
from listcrawl.net.addresses import escape_final_semicolon, host_of, is_public_address, origin_of
from listcrawl.net.codings import decode_body
from listcrawl.net.destinations import TO_PRIVATE, why_not_follow
from listcrawl.net.replies import CUT_SHORT, fault_in
from listcrawl.net.retries import Fault, FetchError, HostDownError, Tries
from listcrawl.net.robots import read_rules

_ROBOTS_CALL = "listcrawl_robots_call"
_WITNESS = "listcrawl_witness"
_TRIES = "listcrawl_tries"


class _Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.crawl = Crawl.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


def _is_page(request: Request) -> bool:
    return not (request.meta.get(API_CALL) or request.meta.get(_ROBOTS_CALL))


class DestinationGuard(_Middleware):
    """A redirect or a link leads only to http(s), and never from a public host to a private address."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._began_in_public: bool | None = None
        crawler.signals.connect(self._note_first_peer, signals.response_downloaded)

    async def process_request(self, request: Request) -> None:
        redirects = request.meta.get("redirect_urls", [])
        origin = redirects[-1] if redirects else request.meta.get(LINKED_FROM)
        spider = self.crawler.spider
        if redirects and _is_page(request) and isinstance(spider, LiveSpider) and not spider.accepts_redirect(request):
            raise PassedOver
        if not origin or (host_of(origin) and host_of(origin) == host_of(request.url)):
            return
        if reason := await asyncio.to_thread(why_not_follow, origin, request.url):
            raise IgnoreRequest(f"{request.url} was not followed, as {reason}")

    def process_response(self, request: Request, response: Response) -> Response:
        """A name can resolve one way when it is checked and another when it is used. Nothing of that reply is kept."""
        if self._began_in_public and _came_from_public(request, response) is False:
            raise IgnoreRequest(f"{request.url} was not read, as {TO_PRIVATE}")
        return response

    def _note_first_peer(self, request: Request, response: Response) -> None:
        if self._began_in_public is None:
            self._began_in_public = _came_from_public(request, response)


def _came_from_public(request: Request, response: Response) -> bool | None:
    """None if the peer was a proxy, or is not known."""
    return is_public_address(str(response.ip_address)) if response.ip_address and "proxy" not in request.meta else None


class RobotsTxt(_Middleware):
    """Obeys robots.txt and its Crawl-delay. One that cannot be read forbids everything, as RFC 9309 says."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        super().__init__(crawler)
        self._agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self._rules: dict[str, asyncio.Future[Protego | str]] = {}

    async def process_request(self, request: Request) -> None:
        if not (_is_page(request) and host_of(request.url)):
            return
        url = f"{origin_of(request.url)}/robots.txt"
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
            return read_rules(url, response.status, response.body, self._agent, self.crawl.hosts.of(url).pages)
        except Exception as error:
            return f"cannot fetch {url}: {cause_of(error)}"


class WholeLocation:
    """Keeps a `;` at the end of a redirect's address, which Scrapy would drop."""

    def process_response(self, request: Request, response: Response) -> Response:
        if location := response.headers.get("Location"):
            response.headers["Location"] = escape_final_semicolon(location.decode("latin-1")).encode("latin-1")
        return response


class Unpacking(_Middleware):
    """In place of Scrapy's HttpCompressionMiddleware, which unpacks a stream that ends early without a word."""

    def process_request(self, request: Request) -> None:
        if self.crawler.settings.getbool("COMPRESSION_ENABLED"):
            request.headers.setdefault("Accept-Encoding", "gzip, deflate, br, zstd")

    def process_response(self, request: Request, response: Response) -> Response:
        if not (coding := fields_of(response).get("content-encoding")):
            return response
        try:
            body, cut = decode_body(response.body, {"content-encoding": coding})
        except PageRefusedError as refusal:
            if response.status < 300:
                raise IgnoreRequest(refusal.detail) from None
            return response
        if len(body) > min(self.crawler.settings.getint("DOWNLOAD_MAXSIZE") or MAX_PAGE_BYTES, MAX_PAGE_BYTES):
            raise TooLarge
        del response.headers["Content-Encoding"]
        kind = responsetypes.from_args(headers=response.headers, url=response.url, body=body)
        guess_again = {"encoding": None} if issubclass(kind, TextResponse) else {}
        return response.replace(cls=kind, body=body, flags=response.flags + [CUT_FLAG] * cut, **guess_again)


class Retry(_Middleware):
    """Tries again by the rule in `listcrawl.net.retries`, and ends the crawl when a host stays down or bans us."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._retries = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self._statuses = set(map(int, settings.getlist("RETRY_HTTP_CODES")))
        self._errors = tuple(map(load_object, settings.getlist("RETRY_EXCEPTIONS")))

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        api_body = response.body if request.meta.get(API_CALL) else None
        if fault := fault_in(response.status, fields_of(response), api_body, self._statuses):
            return await self._again(request, fault)
        if CUT_FLAG in response.flags and response.status < 300:
            try:
                return await self._again(request, CUT_SHORT)
            except IgnoreRequest as error:
                # If every reply for a page is cut short, the last one is kept, and marked so.
                if isinstance(error, PassedOver) or not _is_page(request):
                    raise
        if _is_page(request) and not request.meta.get(_WITNESS):
            self._note_answer(request, response)
        return response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if not isinstance(exception, self._errors):
            return None
        timed_out = isinstance(exception, DownloadTimeoutError)
        return await self._again(request, Fault(cause_of(exception), "timeout" if timed_out else "error"))

    def _note_answer(self, request: Request, response: Response) -> None:
        """A redirect proves nothing: the random link may well work while every article fails."""
        health, missing = self.crawl.hosts.of(request.url).health, response.status in (404, 410)
        # A dead link is normal. An article that the wiki has just listed should be there.
        if response.status < 300 or (missing and ARTICLE not in request.meta):
            health.note_page(request.url if request.method == "GET" else None)
        elif missing or response.status in (401, 403):
            try:
                health.note_denial(request.url, status_of(response))
            except HostDownError as error:
                self.crawl.fail(str(error))
            self._widen()

    async def _again(self, request: Request, fault: Fault) -> Request:
        """The request's next try, when its time has come. Raises IgnoreRequest with the cause if there is none."""
        host = self.crawl.hosts.of(request.url)
        if fault.pause:
            host.pause(fault.pause)
        retries = 0 if request.meta.get(_WITNESS) else self._retries
        tries = request.meta.setdefault(_TRIES, Tries(self.crawl.config.patience, retries, not _is_page(request)))
        try:
            wait = tries.wait_after(fault, request.url, host.health, monotonic())
        except FetchError as error:
            if isinstance(error, HostDownError) and _is_page(request):
                self.crawl.fail(str(error))
            raise IgnoreRequest(str(error)) from None
        self.crawler.stats.inc_value("retry/count")
        self._widen()
        await self.crawl.unless_ending(asyncio.sleep(wait))
        if witness := tries.witness(fault, host.health):
            with suppress(Exception):
                await self.crawler.engine.download_async(Request(witness, meta={_WITNESS: True, "dont_redirect": True}))
                host.health.answers += 1
        return request.replace(dont_filter=True)

    def _widen(self) -> None:
        if isinstance(spider := self.crawler.spider, LiveSpider):
            spider.look_past_limit()
