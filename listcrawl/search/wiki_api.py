"""Asks a MediaWiki's API, at the pace and in the manner that Wikimedia's robot policy sets."""

import json
from functools import cache
from typing import Any
from urllib.parse import urlencode

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.net.addresses import host_of
from listcrawl.net.contact import check_contact
from listcrawl.net.fetcher import Fetcher, plain_body
from listcrawl.net.replies import describe_status
from listcrawl.net.retries import FetchError
from listcrawl.net.wikis import api_candidates
from listcrawl.search.wiki_cache import WikiCache

PATIENCE = 120.0
"""Less than a crawl's, as a page is being read meanwhile, and a crawl that is told to stop waits for that page."""


class WikiApi:
    """One wiki's API. Nothing is sent before the first question that the cache cannot answer."""

    def __init__(self, url: str, contact: str | None, cache: WikiCache) -> None:
        if not host_of(url):
            raise UsageError(f"search_wiki must be a wiki's http(s) URL, such as https://pt.wikipedia.org, not {url!r}")
        check_contact(url, contact)
        self._url, self._contact, self._cache = url, contact, cache
        self._endpoints = api_candidates(url)

    def query(self, **parameters: str | int) -> dict[str, Any]:
        """The `query` part of the answer. Raises ListcrawlError if the wiki gives none."""
        arguments = urlencode({"action": "query", "format": "json", "formatversion": 2, "maxlag": 5, **parameters})
        question = f"{self._url} {arguments}"
        if (answer := self._cache.answer(question)) is None:
            with self._cache.asking(self._url):
                # Another worker may have asked the same while this one waited.
                if (answer := self._cache.answer(question)) is None:
                    answer = json.dumps(self._ask(arguments))
                    self._cache.keep(question, answer)
        return dict(json.loads(answer))

    def failure(self, cause: str) -> ListcrawlError:
        return ListcrawlError(f"cannot search the wiki {self._url}: {cause}")

    def _ask(self, arguments: str) -> dict[str, Any]:
        for endpoint in self._endpoints:
            answer = self._get(f"{endpoint}?{arguments}")
            if isinstance(error := answer.get("error"), dict):
                raise self.failure(f"{error.get('code')}: {str(error.get('info'))[:200]}")
            if isinstance(found := answer.get("query"), dict):
                self._endpoints = [endpoint]
                return found
        raise self.failure(f"no MediaWiki API answers at {' or '.join(self._endpoints)}")

    def _get(self, url: str) -> dict[str, Any]:
        """Empty if there is no API at the address."""
        try:
            reply = _fetcher(self._url, self._contact).call(url, PATIENCE)
        except (FetchError, ValueError) as error:
            raise self.failure(str(error)) from None
        if reply.status not in (200, 404):
            raise self.failure(describe_status(reply.status, plain_body(reply)))
        try:
            answer = json.loads(plain_body(reply))
        except (ValueError, RecursionError):
            return {}
        return answer if isinstance(answer, dict) and reply.status == 200 else {}


@cache
def _fetcher(_wiki: str, contact: str | None) -> Fetcher:
    """One in each process, since connections cannot be pickled along with the rest."""
    return Fetcher(contact, searches=True)
