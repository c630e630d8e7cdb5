"""MHTML, in which browsers save a page together with its images."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from listcrawl.core.find.limits import TOO_LARGE
from listcrawl.core.model import MAX_PAGE_BYTES, Page
from listcrawl.sources.origin import Origin
from listcrawl.sources.responses import parse_fields
from listcrawl.sources.source import Format
from listcrawl.sources.stream import Stream

if TYPE_CHECKING:
    from email.message import Message

# The page comes before its images, and its transfer encoding may double it.
_MOST_BYTES = 2 * MAX_PAGE_BYTES
_BOM = b"\xef\xbb\xbf"
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*((?:[\w-]+:[^\r\n]*+(?:\r\n?|\n)(?:[ \t][^\r\n]*+(?:\r\n?|\n))*+)++)")
_WEB_URL = re.compile(r"https?://", re.IGNORECASE)


def is_mhtml(head: bytes) -> bool:
    header = _HEADER.match(head)
    fields = parse_fields(header[1].replace(b"\r", b"\n").replace(b"\n\n", b"\n")) if header else {}
    content_type = fields.get("content-type", "").lower()
    return content_type.startswith("multipart/") or ("html" in content_type and "content-transfer-encoding" in fields)


def read_mhtml(stream: Stream, origin: Origin) -> Iterator[Page]:
    """The main page. Its frames, which are mostly advertisements, are passed over."""
    from email import message_from_bytes

    content = stream.read(_MOST_BYTES)
    page = origin.whole_page(content)
    try:
        message = message_from_bytes(content.removeprefix(_BOM).lstrip())
        parts = [part for part in message.walk() if not part.is_multipart()]
    except RecursionError:
        yield origin.refuse(page, "damaged", "the parts of this MHTML file are nested too deep")
        return
    main = _main_part(message, parts)
    if cause := stream.clear_fault():
        yield origin.refuse(page, "damaged", cause)
    elif main is None:
        yield origin.without_pages("a MIME message with no HTML")
    else:
        page = _with_part(page, main, message, is_last=main is parts[-1])
        too_large = len(page.body) > MAX_PAGE_BYTES or (page.truncated and stream.peek(1))
        yield origin.refuse(page, "too_large", TOO_LARGE) if too_large else page


def _main_part(message: "Message", parts: list["Message"]) -> "Message | None":
    pages, start = [part for part in parts if "html" in part.get_content_subtype()], message.get_param("start")
    return next((part for part in pages if start and part["Content-ID"] == start), pages[0] if pages else None)


def _with_part(page: Page, part: "Message", message: "Message", is_last: bool) -> Page:
    from email.errors import CloseBoundaryNotFoundDefect

    is_cut = is_last and any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)
    if is_cut and "base64" in str(part["Content-Transfer-Encoding"]).lower():
        # Half a line of base64 can make all of it unreadable.
        part.set_payload(str(part.get_payload()).rpartition("\n")[0])
    body = part.get_payload(decode=True)
    assert isinstance(body, bytes)
    location = "".join(str(part["Content-Location"] or message["Snapshot-Content-Location"]).split())
    return replace(
        page,
        body=body,
        url=location if _WEB_URL.match(location) else None,
        content_type=str(part["Content-Type"]),
        fetched_at=_time(str(message["Date"])),
        truncated=is_cut,
    )


def _time(date: str) -> datetime | None:
    from email.utils import parsedate_to_datetime

    with suppress(ValueError, OverflowError):
        time = parsedate_to_datetime(date)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    return None


MHTML = Format(read_mhtml, opens=is_mhtml)
