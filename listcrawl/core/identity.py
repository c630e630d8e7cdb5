"""Which page this is, told without parsing it, so that a stored revision can be skipped cheaply."""

import re
from urllib.parse import urlsplit

from listcrawl.core.hashing import digest
from listcrawl.core.model import Article, Page

_HEAD_BYTES = 100_000
# A pattern for each dialect of MediaWiki: one that starts with a literal is many times faster than alternatives.
_ARTICLE_ID = (re.compile(rb'"wgArticleId":\s*([1-9]\d*)'), re.compile(rb'property="mw:pageId" content="([1-9]\d*)"'))
_REVISION = (re.compile(rb'"wgRevisionId":\s*([1-9]\d*)'), re.compile(rb'Special:Redirect/revision/([1-9]\d*)"'))
_OWN_URL = (re.compile(rb'<link rel="(?:canonical|dc:isVersionOf)" href="([^"]+)"'),)


def wiki_of(url: str) -> str:
    """The name under which a wiki's pages are identified: its host, and its port unless that is the default."""
    try:
        host = urlsplit(url).netloc.rpartition("@")[2].lower()
    except ValueError:
        return ""
    return re.sub(r":(?:80|443)$", "", host).replace(".m.wik", ".wik")


def article_of(page: Page) -> Article | None:
    """The wiki article that the page shows. The body's word on its revision counts before the source's."""
    head = page.body[:_HEAD_BYTES]
    revision = _first_group(_REVISION, head)
    if page.article:
        return Article(page.article.wiki, page.article.id, revision or page.article.revision)
    article_id = revision and _first_group(_ARTICLE_ID, head)
    # The address that was fetched counts first, so that a mirror cannot pass for the wiki that it copies.
    wiki = article_id and wiki_of(page.url or _first_group(_OWN_URL, head) or "")
    return Article(wiki, article_id, revision) if wiki and article_id else None


def article_page_id(article: Article) -> str:
    return digest("article", article.wiki, article.id)


def identify(page: Page) -> tuple[str, str | None]:
    """The page's `page_id`, and its `revision` where that is known before parsing."""
    if article := article_of(page):
        return article_page_id(article), article.revision
    if page.key or not page.url:
        return digest("key", page.key or page.source), None
    return digest("url", page.url.partition("#")[0]), None


def _first_group(patterns: tuple[re.Pattern[bytes], ...], head: bytes) -> str | None:
    for pattern in patterns:
        if match := pattern.search(head):
            return match[1].decode("utf-8", "replace")
    return None
