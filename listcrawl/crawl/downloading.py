"""The last step before the network, where a request waits for its host's turn."""

import asyncio
import os
import ssl
from contextlib import ExitStack

import certifi
from scrapy import Request, signals
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError, IgnoreRequest
from scrapy.http import Response

from listcrawl.crawl.failures import PassedOver
from listcrawl.crawl.state import WATCH_SECONDS, Crawl
from listcrawl.net import deadline
from listcrawl.net.deadline import Deadline
from listcrawl.net.pacing import Pacer
from listcrawl.net.replies import fault_in

API_CALL = "listcrawl_api_call"
"""The key in a request's meta that puts it under the API's rules."""
LINKED_FROM = "listcrawl_linked_from"
"""The key for the URL that gave us the address."""
ARTICLE = "listcrawl_article"
"""The key for the article as a wiki's API listed it."""

_TIMEOUT = "download_timeout"


class PacedHandler(HTTP11DownloadHandler):
    """DOWNLOAD_TIMEOUT limits a silence, not a wait for a turn or a download. When the crawl ends, all end with it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._crawl = Crawl.of(crawler)
        self._deadlines: dict[Request, Deadline] = {}
        self._own_variables = _name_trusted_roots()
        crawler.signals.connect(self._heard, signals.headers_received)
        crawler.signals.connect(self._heard, signals.bytes_received)

    async def download_request(self, request: Request) -> Response:
        host = self._crawl.hosts.of(request.url)
        with await self._turn(host.api if request.meta.get(API_CALL) else host.pages):
            response = await self._download(request, host.health.reached)
            # From a middleware, the pause would come too late for the next request.
            if (fault := fault_in(response.status, fields_of(response))) and fault.pause:
                host.pause(fault.pause)
        return response

    async def close(self) -> None:
        await super().close()
        for name in self._own_variables:
            os.environ.pop(name, None)

    async def _turn(self, pacer: Pacer) -> ExitStack:
        while not self._crawl.ending:
            if turn := pacer.try_turn():
                return turn
            if pacer.pause_left > self._crawl.config.patience:
                raise IgnoreRequest(f"it has asked us to stay away for another {pacer.pause_left:,.0f} s")
            await asyncio.sleep(min(pacer.wait, WATCH_SECONDS))
        raise PassedOver

    async def _download(self, request: Request, reached: bool) -> Response:
        asked = request.meta.get(_TIMEOUT) or deadline.SILENCE
        # A time-out above the default is the user's word that this host is slow.
        silence = asked if reached or asked > deadline.SILENCE else min(asked, deadline.FIRST_SILENCE)
        self._deadlines[request] = limit = Deadline(silence)
        request.meta[_TIMEOUT] = 2 * max(asked, deadline.LONGEST_DOWNLOAD)

        def check() -> None:
            if limit.left <= 0:
                raise DownloadTimeoutError(limit.cause)

        try:
            return await self._crawl.unless_ending(super().download_request(request), check)
        finally:
            request.meta[_TIMEOUT] = asked
            del self._deadlines[request]

    def _heard(self, request: Request, data: bytes | None = None) -> None:
        if limit := self._deadlines.get(request):
            self._crawl.hosts.of(request.url).health.reached = True
            limit.put_off(None if data is None else len(data))


def fields_of(response: Response) -> dict[str, str]:
    headers = response.headers.items()
    return {name.decode("latin-1").lower(): b", ".join(values).decode("latin-1") for name, values in headers}


def _name_trusted_roots() -> list[str]:
    """Trust Mozilla's roots beside the system's, and give the names of the variables that were set for that.

    On Windows and a plain Mac OpenSSL finds no roots, and the environment is the only way that Scrapy leaves to it.
    """
    roots = {"SSL_CERT_FILE": certifi.where(), "SSL_CERT_DIR": ssl.get_default_verify_paths().capath}
    unset = {name: path for name, path in roots.items() if path and name not in os.environ}
    os.environ.update(unset)
    return list(unset)
