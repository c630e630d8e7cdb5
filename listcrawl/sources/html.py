"""A file that is one page."""

from collections.abc import Iterator
from dataclasses import replace

from listcrawl.core.find.limits import TOO_LARGE
from listcrawl.core.model import MAX_PAGE_BYTES, Page
from listcrawl.sources.origin import Origin
from listcrawl.sources.responses import is_short, split_response, with_body
from listcrawl.sources.sniff import HTML_OPENING, holds_markup, looks_like_html
from listcrawl.sources.source import Format
from listcrawl.sources.stream import Stream


def read_html(stream: Stream, origin: Origin) -> Iterator[Page]:
    body = stream.read(MAX_PAGE_BYTES + 1)
    page = origin.whole_page(body)
    if len(body) > MAX_PAGE_BYTES:
        yield origin.refuse(page, "too_large", TOO_LARGE)
    elif cause := stream.clear_fault():
        yield origin.refuse(page, "damaged", cause)
    elif not (looks_like_html(body) or holds_markup(body)):
        yield origin.without_pages()
    else:
        yield _without_header(page, origin) if body.startswith(b"HTTP/") else page


def _without_header(page: Page, origin: Origin) -> Page:
    """As `curl --include` saves a page."""
    _, fields, body = split_response(page.body)
    return with_body(replace(page, truncated=is_short(body, fields)), body, fields, origin) if body.strip() else page


HTML = Format(read_html, opens=HTML_OPENING.match, resembles=looks_like_html)
