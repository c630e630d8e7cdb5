"""Which page this is, told without parsing it, so that a stored revision can be skipped cheaply."""

import json
import re
from contextlib import suppress
from html import unescape
from typing import NamedTuple, Self
from urllib.parse import parse_qs, unquote, urlsplit

from listcrawl.core.hashing import digest
from listcrawl.core.model import Article, Page

_HEAD_BYTES = 100_000
# A pattern for each dialect of MediaWiki: one that starts with a literal is many times faster than alternatives.
_ARTICLE_ID = (re.compile(rb'"wgArticleId":\s*([1-9]\d*)'), re.compile(rb'property="mw:pageId" content="([1-9]\d*)"'))
_REVISION = (re.compile(rb'"wgRevisionId":\s*([1-9]\d*)'), re.compile(rb'Special:Redirect/revision/([1-9]\d*)"'))
_OWN_URL = (re.compile(rb'<link rel="(?:canonical|dc:isVersionOf)" href="([^"]+)"'),)
_PAGE_NAME = re.compile(rb'"wgPageName":\s*("(?:[^"\\]|\\.){1,2000}")')
_WIKI_MARKUP = re.compile(rb"mw-(?:content|parser-output|body)")
# Chinese and Serbian wikis have a path for each script.
_ARTICLE_PATH = re.compile(r"/(?:wiki|(?:[^/]+/)?index\.php|(?:zh|sr)(?:-[a-z]{2,4})?)/(.+)")


class FolderMarks(NamedTuple):
    """Hashes of an input folder's inode, which a move keeps and a copy does not, and of its real path."""

    inode: str
    path: str


class FileMarks(NamedTuple):
    """Hashes of a page that only its file identifies. With dots between them, they are its alias."""

    copy: str
    """Of its bytes and its path below the input."""
    inode: str
    """Of its bytes and its file's inode."""
    folder_inode: str
    folder_path: str
    below: str
    """Of its path below the input."""

    @classmethod
    def of(cls, alias: str | None) -> Self | None:
        return cls(*alias.split(".")) if alias and "." in alias else None

    @property
    def alias(self) -> str:
        return ".".join(self)

    @property
    def folder(self) -> FolderMarks:
        return FolderMarks(self.folder_inode, self.folder_path)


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
        stated = page.article.revision if _shows_article(page, page.article) else None
        return Article(page.article.wiki, page.article.id, revision or stated)
    article_id = revision and _first_group(_ARTICLE_ID, head)
    # The address that was fetched counts first, so that a mirror cannot pass for the wiki that it copies.
    wiki = article_id and wiki_of(page.url or _first_group(_OWN_URL, head) or "")
    return Article(wiki, article_id, revision) if wiki and article_id else None


def article_page_id(article: Article) -> str:
    return digest("article", article.wiki, article.id)


def titled_article(wiki: str, title: str, revision: str | None = None) -> Article:
    """An article whose page id is unknown, as in a ZIM file."""
    return Article(wiki, f"wiki/{title.replace(' ', '_')}", revision)


def title_of(url: str) -> str | None:
    """The title that a wiki's address names; None for an address of another shape."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    if path := _ARTICLE_PATH.fullmatch(parts.path):
        return unquote(path[1])
    return parse_qs(parts.query).get("title", [None])[0] if parts.path.endswith(("/index.php", "/wiki/")) else None


def title_id(url: str) -> str | None:
    """The `page_id` that the article at this address has in a source that knows only its title."""
    title = title_of(url)
    return article_page_id(titled_article(wiki_of(url), title)) if title else None


def alias_of(page: Page, article: Article | None) -> str | None:
    """What the page has in common with its other appearances: an article's title, or a file's marks."""
    if article is None:
        return page.alias
    if not article.id.isdecimal():
        return article_page_id(article)
    # The address that was fetched may be that of a redirect.
    head = page.body[:_HEAD_BYTES]
    title = _page_name(head) or title_of(unescape(_first_group(_OWN_URL, head) or "")) or title_of(page.url or "")
    return article_page_id(titled_article(article.wiki, title)) if title else None


def key_id(key: str) -> str:
    return digest("key", key)


def url_id(url: str) -> str:
    return digest("url", url.partition("#")[0])


def identify(page: Page) -> tuple[str, str | None]:
    """The page's `page_id`, and its `revision` where that is known before parsing."""
    return identify_as(page, article_of(page))


def identify_as(page: Page, article: Article | None) -> tuple[str, str | None]:
    """The same, for a caller that has the page's article already."""
    if article:
        return article_page_id(article), article.revision
    if page.key or not page.url:
        return key_id(page.key or page.source), None
    return url_id(page.url), None


def _shows_article(page: Page, article: Article) -> bool:
    """A server may answer for an article with an empty page or a notice, which must not take its revision."""
    if page.status != "ok":
        return True
    is_from_dump = page.doc_id == article.id or not article.id.isdecimal()
    return bool(page.body.strip() if is_from_dump else _WIKI_MARKUP.search(page.body))


def _page_name(head: bytes) -> str | None:
    with suppress(ValueError):
        return str(json.loads(name[1])) if (name := _PAGE_NAME.search(head)) else None
    return None


def _first_group(patterns: tuple[re.Pattern[bytes], ...], head: bytes) -> str | None:
    for pattern in patterns:
        if match := pattern.search(head):
            return match[1].decode("utf-8", "replace")
    return None
