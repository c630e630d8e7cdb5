"""The last step before the network, where a request waits for its host's rate."""

import asyncio
from time import monotonic

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from listcrawl.crawl.failures import PassedOver
from listcrawl.crawl.hosts import Host, pause_asked
from listcrawl.crawl.state import Crawl

API_CALL = "listcrawl_api_call"
"""The key in a request's meta that puts it under the API's rules."""
LINKED_FROM = "listcrawl_linked_from"
"""The key for the URL that gave us the address."""
ARTICLE = "listcrawl_article"
"""The key for the article as a wiki's API listed it."""
SENT_AT = "listcrawl_sent_at"
"""The key for when it went out, by the monotonic clock."""

_TURN_SECONDS = 0.02


class PacedHandler(HTTP11DownloadHandler):
    """Waiting does not count towards the time-out. When the crawl ends, waits and downloads end with it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._crawl = Crawl.of(crawler)

    async def download_request(self, request: Request) -> Response:
        host, api = self._crawl.hosts.of(request.url), bool(request.meta.get(API_CALL))
        await self._wait_for_turn(host, api)
        began = monotonic()
        for lane in host.lanes(api):
            lane.begin(began)
        try:
            response = await self._crawl.unless_ending(super().download_request(request))
        finally:
            request.meta[SENT_AT] = began
            for lane in host.lanes(api):
                lane.end(began, monotonic())
        if response.status == 429 or ("Retry-After" in response.headers and (api or response.status >= 400)):
            host.pause(monotonic(), pause_asked(response.headers.get("Retry-After")))
        return response

    async def _wait_for_turn(self, host: Host, api: bool) -> None:
        while not self._crawl.ending:
            if not (seconds := host.wait(monotonic(), api)):
                return
            await asyncio.sleep(min(seconds, _TURN_SECONDS))
        raise PassedOver
