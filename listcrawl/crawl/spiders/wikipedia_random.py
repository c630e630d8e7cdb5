"""Random articles of a Wikipedia, or of any MediaWiki."""

import re
from collections.abc import AsyncIterator
from dataclasses import replace

from scrapy import Request
from scrapy.http import Response

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.identity import article_of, article_page_id
from listcrawl.core.model import Page
from listcrawl.crawl.downloading import ARTICLE
from listcrawl.crawl.failures import ForbiddenByRobots, cause_of, is_missing
from listcrawl.crawl.mediawiki import Api, random_link_candidates
from listcrawl.crawl.spiders.base import choice
from listcrawl.crawl.spiders.live import LiveSpider, web_address
from listcrawl.net.addresses import host_of

_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]{1,12}){0,2}|simple")
_FORBIDDEN_AT_MOST = 100
# The link draws with replacement. After this many repeats in a row for each article seen, few can be left.
_REPEATS_AN_ARTICLE, _REPEATS_AT_LEAST = 10, 50


class WikipediaRandomSpider(LiveSpider):
    name = "wikipedia_random"
    default_max_tables = 50

    def __init__(self, lang: str = "pt", wiki: str | None = None, via: str = "api") -> None:
        if not _LANGUAGE.fullmatch(lang.lower()):
            raise UsageError(f"lang must be a Wikipedia's language code, such as pt or en, not {lang!r}")
        self.wiki = f"https://{lang.lower()}.wikipedia.org" if wiki is None else web_address("wiki", wiki)
        super().__init__(self.wiki)
        self.via = choice("via", via, "api", "link")
        self._read = self._forbidden = self._repeats = 0
        self._links = random_link_candidates(self.wiki)
        self._link_works = False
        self._visited: set[str] = set()
        self._redirecting: set[str] = set()

    async def requests(self) -> AsyncIterator[Request]:
        async for request in self._from_api() if self.via == "api" else self._from_link():
            yield request
            self._check_robots(_FORBIDDEN_AT_MOST)
        while self.under_way:
            await self.settlement()
        self._check_robots(1)

    async def _from_api(self) -> AsyncIterator[Request]:
        listed: set[str] = set()
        async for url, article in Api(self.crawler.engine, self.wiki).random_articles():
            if article.id in listed:
                continue
            listed.add(article.id)
            if not host_of(url):
                self.crawl.lose(url, "it is not an http(s) address")
            elif not self.crawl.skip_if_stored(article_page_id(article), article.revision):
                yield self.request(url, self.wiki, meta={ARTICLE: article})

    async def _from_link(self) -> AsyncIterator[Request]:
        while self._repeats < max(_REPEATS_AT_LEAST, _REPEATS_AN_ARTICLE * len(self._visited)):
            # A draw counts as a repeat until it proves to be none, so a link that only fails ends the crawl too.
            self._repeats += 1
            yield self.request(self._links[0])
            while self.under_way and not self._link_works:
                await self.settlement()

    def accepts_redirect(self, request: Request) -> bool:
        """The random link leads to an article again and again, perhaps by way of its translated name."""
        if self.via == "api":
            return True
        self._link_works |= not _is_special(request.url)
        self._redirecting.update(request.meta["redirect_urls"])
        if request.url in self._redirecting or request.meta.get("accepted") == request.url:
            return True
        if request.url in self._visited:
            return False
        self._visited.add(request.url)
        self._repeats = 0
        request.meta["accepted"] = request.url
        return True

    def read(self, page: Page, response: Response | None, request: Request) -> Page | None:
        if self.via == "link" and not self._link_works and not request.meta.get("redirect_urls"):
            self._try_next_link()
            return None
        self._read += 1
        self._link_works = True
        # The page's own word counts first: by now the title may redirect to another article.
        return page if article_of(page) else replace(page, article=request.meta.get(ARTICLE))

    def missed(self, request: Request, error: BaseException) -> None:
        if self.via == "link" and not self._link_works:
            self._link_failed(request, error)
        elif isinstance(error, ForbiddenByRobots):
            self._forbidden += 1
        else:
            super().missed(request, error)

    def _link_failed(self, request: Request, error: BaseException) -> None:
        if isinstance(error, ForbiddenByRobots):
            self.crawl.fail(f"robots.txt forbids {request.url}; use via=api, which wikis offer to robots")
        elif is_missing(error):
            self._try_next_link()
        else:
            self.crawl.fail(f"cannot fetch {request.url}: {cause_of(error)}")

    def _try_next_link(self) -> None:
        if len(self._links) == 1:
            self.crawl.fail(f"found no Special:Random at {self.wiki}")
        else:
            del self._links[0]

    def _check_robots(self, at_least: int) -> None:
        if self._forbidden >= at_least and not (self._read or self.crawl.skipped):
            raise ListcrawlError(f"robots.txt forbids the articles of {self.wiki}")


def _is_special(url: str) -> bool:
    """A special page's name has a namespace, in whatever language."""
    return bool(re.search(":|%3A", url.rpartition("/")[2], re.IGNORECASE))
