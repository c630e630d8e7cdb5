"""A page as a whole: its tree, and what is stored about it."""

from collections.abc import Callable
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find.decode import decode
from listcrawl.core.find.limits import check_limits
from listcrawl.core.find.metadata import Metadata
from listcrawl.core.hashing import digest
from listcrawl.core.identity import alias_of, article_of, identify_as
from listcrawl.core.model import Extraction, Page, PageInfo, Status


def parse_html(page: Page) -> LexborHTMLParser:
    """The page's tree. Raises PageRefusedError for a page that is not HTML, too large or too deep."""
    if page.status != "ok":
        raise PageRefusedError(page.status, page.detail or page.status)
    html = decode(page.body, page.content_type)
    check_limits(html)
    return LexborHTMLParser(html)


def page_info(page: Page, metadata: Metadata, text_revision: Callable[[], str]) -> PageInfo:
    """`text_revision` is asked only if the page states no revision of its own."""
    article = article_of(page)
    page_id, revision = identify_as(page, article)
    return PageInfo(
        page_id=page_id,
        revision=revision or text_revision(),
        source=page.source,
        url=metadata.url,
        doc_id=article.id if article and page.doc_id is None else page.doc_id,
        title=metadata.title,
        language=metadata.language,
        license=metadata.license,
        fetched_at=page.fetched_at,
        alias=alias_of(page, article),
        former_id=page.former_id,
    )


def refused(page: Page, status: Status, detail: str | None) -> Extraction:
    """The record of a page that could not be read."""
    article = article_of(page)
    page_id, revision = identify_as(page, article)
    info = PageInfo(page_id, revision or digest(status), page.source, page.url, page.doc_id, fetched_at=page.fetched_at)
    info = replace(info, alias=alias_of(page, article), former_id=page.former_id)
    return Extraction(info, status, detail)
