"""One site: the pages that its links lead to, and the results of its search form."""

import re
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from unicodedata import normalize
from urllib.parse import urlencode

from scrapy import Request
from scrapy.http import Response, TextResponse
from w3lib.url import canonicalize_url

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.find.decode import trips_w3lib
from listcrawl.core.identity import identify, wiki_of
from listcrawl.core.model import FormQuery, Page
from listcrawl.core.text.plurals import counted
from listcrawl.crawl.failures import ForbiddenByRobots, cause_of, is_missing
from listcrawl.crawl.forms import Field, search_fields
from listcrawl.crawl.links import Link, Search, links_of
from listcrawl.crawl.spiders.live import LiveSpider, web_address
from listcrawl.net.addresses import host_of
from listcrawl.sources.cell_files import read_queries

_PAGES_TO_FIND_A_FORM = 30


class SiteSpider(LiveSpider):
    """Goes breadth first, with search results before the rest. A request's meta has its `role` and its `search`."""

    name = "site"
    default_max_pages = 1000

    def __init__(self, url: str = "", follow: str = "", queries: str = "") -> None:
        if not url:
            raise UsageError("site needs a page to start from: -a url=URL")
        self.url = web_address("url", url)
        super().__init__(self.url)
        try:
            self.follow = re.compile(follow)
        except re.error as error:
            raise UsageError(f"follow must be a regular expression, not {follow!r}: {error}") from None
        self._unsubmitted = list(map(_as_typed, read_queries(queries))) if queries else []
        if queries and not any(query.terms for query in self._unsubmitted):
            raise ListcrawlError(f"{queries} has no term to submit")
        self._host = wiki_of(url)
        self._results: deque[Request] = deque()
        self._links: deque[tuple[str, str]] = deque()
        self._seen = {_key(url)}
        self._fields_seen: dict[str, None] = {}
        self._pages_read = self._repeats = 0
        self._page_ids: set[str] = set()

    async def requests(self) -> AsyncIterator[Request]:
        yield self.request(self.url, meta={"role": "start"})
        while (self._results or self._links or self.under_way) and not self._repeats_fill_limit():
            if self._results:
                yield self._results.popleft()
            elif self._links:
                yield self.request(*self._links.popleft())
            else:
                await self.settlement()
            if self._pages_read >= _PAGES_TO_FIND_A_FORM:
                self._check_submitted()
        self._check_submitted()

    def closed(self, reason: str) -> None:
        limit, waiting = self.crawl.max_pages, len(self._results) + len(self._links)
        if waiting and (0 < limit <= self.crawl.pages or self._repeats_fill_limit()):
            self.crawl.warn(
                f"stopped at the limit of {counted(limit, 'page')}, with {counted(waiting, 'link')} not yet followed; "
                "-a max_pages=N sets another, and 0 lifts it"
            )

    def _repeats_fill_limit(self) -> bool:
        """A wiki shows one article under endless addresses, which add no new page for the limit to count."""
        return 0 < self.crawl.max_pages <= self._repeats

    def accepts_redirect(self, request: Request) -> bool:
        """The first page may move to another host, such as its `www` twin, which then is the site."""
        role, key = request.meta.get("role"), _key(request.url)
        if role == "start" or request.meta.get("accepted") == key:
            return True
        # A way back to the same address is a loop, which Scrapy ends and we count as a loss.
        repeats = key in self._seen and role != "form" and key not in map(_key, request.meta["redirect_urls"])
        if repeats or not self._is_on_site(request.url):
            return False
        self._seen.add(key)
        request.meta["accepted"] = key
        return True

    def read(self, page: Page, response: Response | None, request: Request) -> Page:
        self._pages_read += 1
        page_id, _ = identify(page)
        self._repeats += page_id in self._page_ids and request.method == "GET"
        self._page_ids.add(page_id)
        if request.meta.get("role") == "start":
            self._host = wiki_of(request.url)
            self._seen.add(_key(request.url))
        if (
            isinstance(response, TextResponse)
            and not trips_w3lib(page.body)
            and response.selector.type in ("html", "xml")
        ):
            # A malformed address, in a form or a `base`, costs the page's links and not the page.
            with suppress(ValueError):
                self._submit_forms(response)
                for link in links_of(response):
                    self._consider(link, request)
        if not (search := request.meta.get("search")):
            return page
        page = replace(page, queries=(FormQuery(search.label, (search.term,)),))
        if request.method == "GET":
            return page
        # The results of every term have one address, and would pass for revisions of one page.
        return replace(
            page, url=f"{request.url}{'&' if '?' in request.url else '?'}{urlencode({search.name: search.term})}"
        )

    def missed(self, request: Request, error: BaseException) -> None:
        role = request.meta.get("role")
        if role == "start" or (role == "form" and isinstance(error, ForbiddenByRobots)):
            self.crawl.fail(f"cannot fetch {request.url}: {cause_of(error)}")
        elif role == "form" or not (is_missing(error) or isinstance(error, ForbiddenByRobots)):
            # A dead link is the site's fault, and no page was lost.
            super().missed(request, error)

    def _consider(self, link: Link, source: Request) -> None:
        """A search is carried along its result pages, and one link further, to the records that they list."""
        if not self._is_on_site(link.url) or (key := _key(link.url)) in self._seen:
            return
        search = source.meta["search"] if source.meta.get("role") in ("form", "results") else None
        turns_page = bool(search and search.continues(source.url, link))
        if not (turns_page or self.follow.search(link.url)):
            return
        self._seen.add(key)
        if search:
            meta = {"search": search, "role": "results" if turns_page else "record"}
            self._results.append(self.request(link.url, source.url, meta=meta))
        else:
            self._links.append((link.url, source.url))

    def _submit_forms(self, response: TextResponse) -> None:
        for field in search_fields(response) if self._unsubmitted else ():
            self._fields_seen[field.name if field.name == field.label else f"{field.name} ({field.label})"] = None
            for query in [query for query in self._unsubmitted if field.is_called(query.label)]:
                self._unsubmitted.remove(query)
                for term in query.terms:
                    self._submit(field, term, response)

    def _submit(self, field: Field, term: str, response: TextResponse) -> None:
        submission: dict[str, Any] = field.submit(term, response.encoding)
        if not self._is_on_site(submission["url"]):
            self.crawl.fail(f"the form with the field {field.name} leads off the site, to {submission['url']}")
            return
        if "body" not in submission:
            self._seen.add(_key(submission["url"]))
        meta = {"search": Search(field.name, field.label, term), "role": "form"}
        self._results.append(self.request(linked_from=response.url, meta=meta, **submission))

    def _check_submitted(self) -> None:
        if self._unsubmitted:
            found = f"the fields found are {', '.join(self._fields_seen)}" if self._fields_seen else "no form was found"
            raise ListcrawlError(
                f"no form on or near {self.url} has the field {self._unsubmitted[0].label!r}; {found}"[:500]
            )

    def _is_on_site(self, url: str) -> bool:
        # Scrapy's allowed_domains would let subdomains in, and is turned off by dont_filter.
        return bool(host_of(url)) and wiki_of(url) == self._host


def _as_typed(query: FormQuery) -> FormQuery:
    """Each term once, as a visitor would type it into a field of one line."""
    label, *terms = (normalize("NFC", " ".join(text.split())) for text in (query.label, *query.terms))
    return FormQuery(label, tuple(dict.fromkeys(filter(None, terms))))


def _key(url: str) -> str:
    """The same for addresses that differ only in their scheme, their fragment or the order of their parameters."""
    return canonicalize_url(url).partition("://")[2]
