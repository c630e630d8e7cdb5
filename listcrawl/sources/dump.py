"""Wikimedia Enterprise HTML dumps: one JSON object a line, one article an object."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from listcrawl.core.find.limits import TOO_LARGE
from listcrawl.core.identity import wiki_of
from listcrawl.core.model import MAX_PAGE_BYTES, Article, Page
from listcrawl.sources.origin import Origin
from listcrawl.sources.responses import parse_time
from listcrawl.sources.source import Format
from listcrawl.sources.stream import CUT_SHORT, Stream

_ARTICLE_LINE = re.compile(
    rb'(?m)^(?:\xef\xbb\xbf)?\{"[^\n]*"(?:article_body|in_language|is_part_of|version)": ?\{"(?:id|ht|na|wi)'
)
_LINE_END = re.compile(rb"\n")
# A line holds the wikitext too, and escapes make the HTML longer.
_LONGEST_LINE = 2 * MAX_PAGE_BYTES


def read_dump(stream: Stream, origin: Origin) -> Iterator[Page]:
    while stream.peek(1):
        position = stream.position
        line = stream.read_to(_LINE_END, _LONGEST_LINE + 1)
        ended = stream.read(1)
        if len(line) > _LONGEST_LINE:
            yield origin.refuse(origin.page_at(position), "too_large", TOO_LARGE, f"byte {position}")
        elif (record := _parse(line)) is not None:
            yield _page(record, position, origin)
        elif line.strip():
            cause = "this line is not a JSON object" if ended else stream.clear_fault() or CUT_SHORT
            yield origin.damage_at(position, cause)


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        record = json.loads(line.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _page(record: dict[str, Any], position: int, origin: Origin) -> Page:
    page, html = _described(record, position, origin), _find(record, "article_body", "html")
    if not isinstance(html, str):
        return origin.refuse(page, "not_html", "the record has no article_body.html", f"byte {position}")
    body = html.encode("utf-8", "replace")
    return origin.refuse(page, "too_large", TOO_LARGE) if len(body) > MAX_PAGE_BYTES else replace(page, body=body)


def _described(record: dict[str, Any], position: int, origin: Origin) -> Page:
    url, page_id = _text(record, "url"), _text(record, "identifier")
    wiki = wiki_of(url or _text(record, "is_part_of", "url") or "")
    # A dump does not say when it rendered a page. It was no earlier than the later of these.
    times = map(parse_time, (_find(record, "date_modified"), _find(record, "event", "date_created")))
    return replace(
        Page(b"", origin.source, url) if url else origin.page_at(position),
        doc_id=page_id,
        article=Article(wiki, page_id, _text(record, "version", "identifier")) if wiki and page_id else None,
        content_type="text/html; charset=utf-8",
        fetched_at=max(filter(None, times), default=None),
        title=_text(record, "name"),
        language=_text(record, "in_language", "identifier"),
        license=_text(record, "license", "url") or _text(record, "license", "identifier"),
    )


def _find(value: Any, *path: str) -> Any:
    """The value at the path, taking the first of any list on the way; None if there is none."""
    for name in path:
        value = value[0] if isinstance(value, list) and value else value
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _text(record: dict[str, Any], *path: str) -> str | None:
    value = _find(record, *path)
    return (str(value).encode("utf-8", "replace").decode() or None) if isinstance(value, str | int) else None


DUMP = Format(read_dump, resembles=_ARTICLE_LINE.search, resumes=True)
