"""The pages in whatever a Python caller hands over."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from listcrawl.core.errors import UsageError
from listcrawl.core.hashing import digest
from listcrawl.core.model import MAX_PAGE_BYTES, Page
from listcrawl.sources.origin import STDIN, Origin, is_skipped
from listcrawl.sources.reader import metered, read_pages, read_stream
from listcrawl.sources.stream import CHUNK_BYTES, Stream

_URL = re.compile(r"https?://", re.IGNORECASE)
_UTF8 = "text/html; charset=utf-8"


def is_url(text: str) -> bool:
    return bool(_URL.match(text))


def fetch_page(url: str) -> Page:
    # Importing ssl and http.client would slow down every start.
    from listcrawl.sources.fetch import fetch

    return fetch(url)


def pages_in(source: Any, base_url: str | None = None) -> Iterable[Page]:
    """The source's pages. `base_url` becomes the address of a single page, and of an archive's pages that lack one."""
    if page := _single_page(source):
        return [replace(page, url=base_url or page.url)]
    return (replace(page, url=page.url or base_url) for page in _stored_pages(source))


def _single_page(source: Any) -> Page | None:
    if isinstance(source, str):
        return fetch_page(source) if is_url(source) else _from_text(source) if "<" in source else None
    if isinstance(source, io.TextIOBase):
        return _from_text(source.read(MAX_PAGE_BYTES + 1))
    return _from_response(source) or _from_selectors(source if isinstance(source, list) else [source])


def _stored_pages(source: Any) -> Iterator[Page]:
    if isinstance(source, str | os.PathLike):
        path = os.fsdecode(source)
        return read_pages([f"./{path}" if path == STDIN else path])
    file = io.BytesIO(source) if isinstance(source, bytes | bytearray | memoryview) else source
    if not callable(getattr(file, "read", None)):
        kinds = "a URL, HTML, a path, an open file, a response or a Selector"
        raise UsageError(f"the source must be {kinds}, not {type(source).__name__}")
    origin = Origin(STDIN, named=True)
    pages = read_stream(Stream(metered(_chunks(file), origin.meter)), origin)
    return (page for page in pages if not is_skipped(page.status, page.detail))


def _chunks(file: Any) -> Iterator[bytes]:
    while chunk := file.read(CHUNK_BYTES):
        yield chunk.encode("utf-8", "replace") if isinstance(chunk, str) else chunk


def _from_text(html: str) -> Page:
    return Page(html.encode("utf-8", "replace"), STDIN, key=f"{STDIN}#{digest(html)}", content_type=_UTF8)


def _from_response(response: Any) -> Page | None:
    """Told by its attributes, so that none of Scrapy, requests and httpx is imported."""
    if not (getattr(response, "url", None) and hasattr(response, "headers")):
        return None
    content_type = response.headers.get("Content-Type") or ""
    content_type = content_type.decode("latin-1") if isinstance(content_type, bytes) else content_type
    if isinstance(body := getattr(response, "body", None), bytes):
        if "charset" not in content_type.lower() and (encoding := getattr(response, "encoding", None)):
            content_type = f"text/html; charset={encoding}"
    elif not isinstance(body := getattr(response, "content", None), bytes):
        if not isinstance(response, io.BufferedIOBase):
            return None
        body = response.read(MAX_PAGE_BYTES + 1)
    is_cut = "dataloss" in getattr(response, "flags", ())
    # A `file:` address is a local path.
    url = str(response.url) if is_url(str(response.url)) else None
    key = None if url else str(response.url)
    return Page(body, url or STDIN, url, key=key, content_type=content_type or None, truncated=is_cut)


def _from_selectors(selectors: list[Any]) -> Page | None:
    """A Selector, or the list that `css` and `xpath` return. Its document supplies the address and the language."""
    if not all(hasattr(type(selector), "xpath") and hasattr(type(selector), "getall") for selector in selectors):
        return None
    page = _from_text("".join(str(selector.get()) for selector in selectors))
    if not selectors or not hasattr(selectors[0].root, "getroottree"):
        return page
    document = selectors[0].root.getroottree().getroot()
    url = document.base_url if is_url(document.base_url or "") else None
    return replace(page, url=url, key=None if url else page.key, language=document.get("lang"))
