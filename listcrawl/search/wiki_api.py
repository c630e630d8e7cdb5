"""Asks a MediaWiki's API, at the pace and in the manner that Wikimedia's robot policy sets."""

import json
import sys
import time
import zlib
from datetime import UTC, datetime
from email.message import Message
from http.client import HTTPException
from string import punctuation
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import HTTPRedirectHandler, Request, build_opener

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.identity import wiki_of
from listcrawl.net.addresses import host_of, is_wikimedia, user_agent
from listcrawl.net.wikis import api_candidates, seconds_asked
from listcrawl.search.wiki_cache import WikiCache

TIMEOUT = 10.0
BACKOFF = (1.0, 2.0, 4.0, 8.0)
"""The waits between tries while a wiki is busy, where it names none itself."""
LONGEST_WAIT = 120.0
_LARGEST_REPLY = 4_000_000
_BUSY_STATUSES = frozenset({429, 500, 502, 503, 504})
_BUSY_CODES = frozenset({"maxlag", "ratelimited", "cirrussearch-too-busy-error", "cirrussearch-backend-error"})


class Pace(NamedTuple):
    """Seconds to wait after a reply, and after one that took over a second. The sites of one name share them."""

    site: str
    usual: float
    after_slow: float

    @classmethod
    def of(cls, url: str, contact: str | None) -> "Pace":
        if is_wikimedia(url):
            # Over all its wikis, Wikimedia allows an operator 200 calls a minute with a contact and 10 without.
            return cls("wikimedia", 1 / 3, 5.0) if contact else cls("wikimedia", 6.0, 6.0)
        return cls(wiki_of(url), 0.05, 1.0)


class _Reply(NamedTuple):
    status: int
    headers: Message
    data: dict[str, Any] | None

    @property
    def error(self) -> dict[str, Any]:
        error = (self.data or {}).get("error")
        return error if isinstance(error, dict) else {}

    @property
    def is_busy(self) -> bool:
        return self.status in _BUSY_STATUSES or str(self.error.get("code")) in _BUSY_CODES

    @property
    def fault(self) -> str | None:
        if self.error:
            return f"{self.error.get('code')}: {str(self.error.get('info'))[:200]}"
        if 300 <= self.status < 400:
            return f"it redirects to {self.headers.get('Location', 'nowhere')[:200].partition('?')[0]}"
        return f"HTTP {self.status}" if self.status != 200 else None


class _SameHostRedirects(HTTPRedirectHandler):
    def redirect_request(self, req: Request, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Request | None:
        same_host = host_of(newurl) == host_of(req.full_url)
        return super().redirect_request(req, fp, code, msg, headers, newurl) if same_host else None


class WikiApi:
    """One wiki's API. Nothing is sent before the first question that the cache cannot answer."""

    def __init__(self, url: str, contact: str | None, cache: WikiCache) -> None:
        if not host_of(url):
            raise UsageError(f"search_wiki must be a wiki's http(s) URL, such as https://pt.wikipedia.org, not {url!r}")
        self._url, self._cache, self._pace = url, cache, Pace.of(url, contact)
        self._agent = user_agent(contact, f"Python-urllib/{sys.version_info.major}.{sys.version_info.minor}")
        self._endpoints = [quote(endpoint, safe=punctuation) for endpoint in api_candidates(url)]

    def query(self, **parameters: str | int) -> dict[str, Any]:
        """The `query` part of the answer. Raises ListcrawlError if the wiki gives none."""
        arguments = urlencode({"action": "query", "format": "json", "formatversion": 2, "maxlag": 5, **parameters})
        question = f"{self._url} {arguments}"
        if (answer := self._cache.answer(question)) is None:
            with self._cache.turn(self._pace.site):
                # Another worker may have asked the same while this one waited.
                if (answer := self._cache.answer(question)) is None:
                    answer = json.dumps(self._ask(arguments))
                    self._cache.keep(question, answer)
        return dict(json.loads(answer))

    def _ask(self, arguments: str) -> dict[str, Any]:
        for endpoint in self._endpoints:
            reply = self._get_patiently(f"{endpoint}?{arguments}")
            if reply.fault and reply.status != 404:
                raise self.failure(reply.fault)
            if reply.data and isinstance(found := reply.data.get("query"), dict):
                self._endpoints = [endpoint]
                return found
        raise self.failure(f"no MediaWiki API answers at {' or '.join(self._endpoints)}")

    def _get_patiently(self, url: str) -> _Reply:
        """The reply, or the last refusal of a wiki that stays busy."""
        for backoff in (*BACKOFF, 0.0):
            reply = self._get_in_turn(url)
            if not reply.is_busy:
                break
            wait = max(_retry_after(reply.headers) or backoff, self._cache.pause_left(self._pace.site))
            self._cache.pause(self._pace.site, wait)
        return reply

    def _get_in_turn(self, url: str, may_retry: bool = True) -> _Reply:
        wait = self._cache.pause_left(self._pace.site)
        if wait > LONGEST_WAIT:
            raise self.failure(f"it has asked us to stay away for another {wait:.0f} seconds")
        time.sleep(wait)
        started = time.monotonic()
        try:
            return self._get(url)
        except (OSError, HTTPException, ValueError, zlib.error) as error:
            if not may_retry:
                raise self.failure(str(getattr(error, "reason", error)) or type(error).__name__) from None
        finally:
            slow = time.monotonic() - started > 1
            self._cache.pause(self._pace.site, self._pace.after_slow if slow else self._pace.usual)
        return self._get_in_turn(url, may_retry=False)

    def _get(self, url: str) -> _Reply:
        request = Request(url, headers={"User-Agent": self._agent, "Accept-Encoding": "gzip"})
        try:
            with build_opener(_SameHostRedirects).open(request, timeout=TIMEOUT) as response:
                return _Reply(response.status, response.headers, _json(response.read(_LARGEST_REPLY), response.headers))
        except HTTPError as error:
            error.close()
            return _Reply(error.code, error.headers, None)

    def failure(self, cause: str) -> ListcrawlError:
        return ListcrawlError(f"cannot search the wiki {self._url}: {cause}")


def _json(body: bytes, headers: Message) -> dict[str, Any] | None:
    if headers.get("Content-Encoding") == "gzip":
        body = zlib.decompressobj(wbits=31).decompress(body, _LARGEST_REPLY)
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def _retry_after(headers: Message) -> float:
    """At most an hour, since the pause is stored and holds for later runs too."""
    return min(seconds_asked(headers.get("Retry-After", ""), datetime.fromtimestamp(time.time(), UTC)) or 0.0, 3600.0)
