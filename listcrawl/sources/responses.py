"""The HTTP responses that archives store: their headers, and their bodies as the server meant them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find.limits import TOO_LARGE
from listcrawl.core.model import MAX_PAGE_BYTES, Page
from listcrawl.net.codings import decode_body
from listcrawl.sources.origin import Origin
from listcrawl.sources.sniff import looks_like_html

BLANK_LINE = re.compile(rb"\n\r?\n")
MAX_HEADER_BYTES = 1 << 18
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n[ \t].*)*)", re.MULTILINE)
_STATUS_LINE = re.compile(rb"\s{0,4}HTTP/[\d.]+ +(\d{3})")
_STUMP_BYTES = 256
_HTML_TYPE = re.compile(r"html", re.IGNORECASE)


def parse_fields(header: bytes) -> dict[str, str]:
    """The `Name: value` lines, by their names in lower case. Any other line is passed over."""
    return {name.lower(): value.strip() for name, value in _FIELD.findall(text_of(header))}


def text_of(header: bytes) -> str:
    try:
        return header.decode()
    except UnicodeDecodeError:
        return header.decode("latin-1")


def split_response(block: bytes) -> tuple[int, dict[str, str], bytes]:
    """A stored response's status, headers and body. One with no status line is all body, as in HTTP/0.9."""
    status, fields, start = 100, {}, 0
    while status < 200 and (line := _STATUS_LINE.match(block, start)):
        blank = BLANK_LINE.search(block, line.end(), start + MAX_HEADER_BYTES)
        end = blank.end() if blank else len(block)
        status, fields, start = int(line[1]), parse_fields(block[start:end][:MAX_HEADER_BYTES]), end
    return (status if start else 200), fields, block[start:]


def ends_in_header(block: bytes) -> bool:
    """Whether a stored response was cut before its body began."""
    return b"HTTP/".startswith(block[:5]) and len(block) < MAX_HEADER_BYTES and not BLANK_LINE.search(block)


def with_body(page: Page, body: bytes, fields: Mapping[str, str], origin: Origin, place: str | None = None) -> Page:
    """The page with a response's body, or refused if that is not HTML, too large or corrupt."""
    page = replace(page, content_type=fields.get("content-type") or page.content_type)
    declared = bool(_HTML_TYPE.search(page.content_type or ""))
    try:
        body, cut = decode_body(body, fields, looks_like_html)
    except PageRefusedError as refusal:
        if declared or not page.content_type:
            return origin.refuse(page, refusal.status, refusal.detail, place)
        body, cut = b"", False
    cut = cut or page.truncated
    # A refusal would replace the page's whole capture, so a stump that shows no kind is taken for HTML.
    is_stump = cut and not page.content_type and len(body) < _STUMP_BYTES
    if not (declared or is_stump or looks_like_html(body)):
        return origin.refuse(page, "not_html", f"the body is {page.content_type or 'not HTML'}", place)
    if len(body) > MAX_PAGE_BYTES:
        return origin.refuse(page, "too_large", TOO_LARGE, place)
    return replace(page, body=body, truncated=cut)


def is_short(body: bytes, fields: Mapping[str, str]) -> bool:
    """Whether a stored body has fewer bytes than its header promised. A coding tells its own end, and more surely."""
    length = fields.get("content-length", "")
    coded = {fields.get(name, "").lower() for name in ("content-encoding", "transfer-encoding")} - {"", "identity"}
    # Some archivers change line endings or charsets, and keep the old length.
    has_end = body[-256:].rstrip().lower().endswith(b"</html>")
    if coded:
        return not body
    return not has_end and length.isdecimal() and len(length) < 20 and len(body) < int(length)


def parse_time(text: object) -> datetime | None:
    """An ISO 8601 time, or the archives' `yyyyMMddHHmmss`, in UTC; None for anything else."""
    if not isinstance(text, str):
        return None
    try:
        time = datetime.fromisoformat(f"{text[:8]}T{text[8:]}" if text.isdigit() and len(text) > 8 else text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
