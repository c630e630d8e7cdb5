"""Where a MediaWiki keeps its API and its random link, and how to list its articles in random order."""

import json
from collections.abc import AsyncIterator
from typing import Any, NamedTuple
from urllib.parse import urlencode, urljoin

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.http import Response, TextResponse

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.identity import wiki_of
from listcrawl.core.model import Article
from listcrawl.crawl.downloading import API_CALL, LINKED_FROM
from listcrawl.crawl.failures import ForbiddenByRobots, PassedOver, cause_of, status_of
from listcrawl.net.addresses import escape_final_semicolon
from listcrawl.net.wikis import api_candidates, root_of

_RANDOM_ARTICLES = {
    **{"action": "query", "format": "json", "maxlag": "5"},
    **{"generator": "random", "grnnamespace": "0", "grnlimit": "500", "prop": "info", "inprop": "url"},
}


class Listed(NamedTuple):
    """An article as the API lists it."""

    url: str
    article: Article


def random_link_candidates(wiki: str) -> list[str]:
    """Always under the English name: a translated one would slip past a robots.txt that forbids special pages."""
    scripts = [api.removesuffix("api.php") + "index.php?title=Special:Random" for api in api_candidates(wiki)]
    return [f"{root_of(wiki)}/wiki/Special:Random", *scripts]


class Api:
    """Every failure is a ListcrawlError, as there is no crawl without the listing."""

    def __init__(self, engine: ExecutionEngine, wiki: str) -> None:
        self._engine = engine
        self._wiki = wiki

    async def random_articles(self) -> AsyncIterator[Listed]:
        """One lap of the random generator, which gives each article once."""
        api, reply = await self._first_reply()
        place = None
        while True:
            for listed in _articles_in(reply, api):
                yield listed
            if not isinstance(reply.get("continue"), dict) or reply["continue"] == place:
                return
            place = reply["continue"]
            if (following := await self._ask(api, place)) is None:
                raise ListcrawlError(f"{api} has stopped answering as a MediaWiki API")
            reply = following

    async def _first_reply(self) -> tuple[str, dict[str, Any]]:
        async for api in self._candidates():
            if (reply := await self._ask(api, {})) is not None:
                return api, reply
        raise ListcrawlError(f"found no MediaWiki API at {self._wiki}; give the address of its api.php as wiki")

    async def _candidates(self) -> AsyncIterator[str]:
        for api in api_candidates(self._wiki):
            yield api
        # Every page of a MediaWiki names its API.
        page = await self._fetch(Request(self._wiki))
        if isinstance(page, TextResponse) and (link := page.xpath("//link[@rel='EditURI']/@href").get()):
            yield page.urljoin(link).partition("?")[0]

    async def _ask(self, api: str, place: dict[str, Any]) -> dict[str, Any] | None:
        """The reply, or None if there is no API at this address."""
        url = f"{api}?{urlencode({**_RANDOM_ARTICLES, **place})}"
        response = await self._fetch(Request(url, meta={API_CALL: True, LINKED_FROM: self._wiki}))
        assert response is not None
        if response.status not in (200, 404, 410):
            raise ListcrawlError(f"cannot fetch {api}: {status_of(response)}")
        reply = _api_reply(response.body)
        if reply and isinstance(error := reply.get("error"), dict):
            raise ListcrawlError(f"{api} refused the query: {error.get('code')}: {error.get('info')}"[:400])
        return reply

    async def _fetch(self, request: Request) -> Response | None:
        try:
            return await self._engine.download_async(request)
        except PassedOver:
            raise
        except ForbiddenByRobots:
            return None
        except Exception as error:
            raise ListcrawlError(f"cannot fetch {request.url.partition('?')[0]}: {cause_of(error)}") from error


def _api_reply(body: bytes) -> dict[str, Any] | None:
    try:
        reply = json.loads(body)
    except ValueError:
        return None
    # A wiki with no articles answers with `batchcomplete` alone.
    is_mediawiki = isinstance(reply, dict) and (
        reply.keys() & {"query", "batchcomplete"} or isinstance(reply.get("error"), dict)
    )
    return reply if is_mediawiki else None


def _articles_in(reply: dict[str, Any], api: str) -> list[Listed]:
    try:
        pages = reply.get("query", {}).get("pages", [])
        return [
            _listed(page, api) for page in (pages.values() if isinstance(pages, dict) else pages) if "pageid" in page
        ]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ListcrawlError(f"cannot read the list of articles from {api}: {error!r}") from error


def _listed(page: dict[str, Any], api: str) -> Listed:
    url = urljoin(api, escape_final_semicolon(page.get("fullurl") or page["canonicalurl"]))
    revision = page.get("lastrevid")
    return Listed(url, Article(wiki_of(url), str(page["pageid"]), str(revision) if revision else None))
