"""WARC and ARC files. A record's length frames it, and is checked, so that a wrong one costs that record only."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from listcrawl.core.find.limits import TOO_LARGE
from listcrawl.core.identity import url_id
from listcrawl.core.model import MAX_PAGE_BYTES, Article, FormQuery, Page
from listcrawl.sources.origin import Origin
from listcrawl.sources.responses import (
    BLANK_LINE,
    MAX_HEADER_BYTES,
    ends_in_header,
    is_short,
    parse_fields,
    parse_time,
    split_response,
    text_of,
    with_body,
)
from listcrawl.sources.source import Format
from listcrawl.sources.stream import CUT_SHORT, LONGEST_MATCH, Stream

_WARC_START = re.compile(rb"WARC/\d\.\d+\r?\n(?=[\w-]+:)")
_ARC_START = re.compile(
    rb"(?m)^([a-z]{2,10}:[^\n]{0,8000}?) \S+ (\d{14}) (\S+)(?: [^\n]{0,2000}?)? (\d{1,18})\r?\n", re.IGNORECASE
)
_LENGTH = re.compile(r"[0-9]{1,18}")
_WEB_URL = re.compile(r"https?://", re.IGNORECASE)
_PADDING = b" \t\r\n\0\xef\xbb\xbf"
_LARGEST_BLOCK = MAX_PAGE_BYTES + MAX_HEADER_BYTES


class _Block(NamedTuple):
    """A record's content, or the start of it if it is too large or damaged."""

    data: bytes
    too_large: bool = False
    damage: str | None = None


def read_warc(stream: Stream, origin: Origin) -> Iterator[Page]:
    """A page for each successful response and each stored web resource. Requests and the like are passed over."""
    while True:
        yield from _find_record(stream, _WARC_START, origin)
        if not (head := stream.peek(4096)):
            return
        position = stream.position
        blank = BLANK_LINE.search(head) or BLANK_LINE.search(stream.peek(MAX_HEADER_BYTES))
        header = stream.peek(blank.end() if blank else len(head))
        # A header that was cut off runs into the next record's.
        following = _WARC_START.search(header, 1)
        fields = parse_fields(stream.read(following.start() if following else len(header)))
        length = fields.get("content-length", "") if blank and not following else ""
        block = _read_block(stream, int(length) if _LENGTH.fullmatch(length) else None, _WARC_START, b"\r\n\r\n")
        if page := _warc_page(fields, block, position, origin):
            yield page


def read_arc(stream: Stream, origin: Origin) -> Iterator[Page]:
    """A page for each successful response, in either version of the format."""
    while True:
        yield from _find_record(stream, _ARC_START, origin)
        position = stream.position
        if not (line := _ARC_START.match(stream.peek(2 * LONGEST_MATCH))):
            return
        stream.read(line.end())
        url, time, content_type = map(text_of, line.groups()[:3])
        if url.startswith("filedesc:"):
            # Writers disagree on whether this record's length counts its line ends.
            stream.read_to(_ARC_START, 0)
            continue
        block = _read_block(stream, int(line[4]), _ARC_START, b"\n")
        page = replace(_page_of(url, origin), content_type=content_type, fetched_at=parse_time(time))
        if (_WEB_URL.match(url) or block.damage) and (read := _read_response(page, block, position, origin)):
            yield read


def _page_of(url: str, origin: Origin) -> Page:
    """Old crawlers wrote an address as they found it, spaces and all."""
    return Page(b"", origin.source, url.replace(" ", "%20"), former_id=url_id(url) if " " in url else None)


def _find_record(stream: Stream, start: re.Pattern[bytes], origin: Origin) -> Iterator[Page]:
    position = stream.position
    if stream.read_to(start, MAX_HEADER_BYTES).strip(_PADDING):
        yield origin.damage_at(position, stream.clear_fault() or "this is not the start of a record")


def _read_block(stream: Stream, length: int | None, start: re.Pattern[bytes], ending: bytes) -> _Block:
    if length is not None and length <= _LARGEST_BLOCK and _ends_at(stream, length, start, ending):
        return _Block(stream.read(length))
    position = stream.position
    data = stream.read_to(start, MAX_HEADER_BYTES)
    if length is not None and _LARGEST_BLOCK < length <= stream.position - position:
        return _Block(data, too_large=True)
    fault = stream.clear_fault()
    at_end = not stream.peek(1) and (length is None or stream.position - position < length)
    if at_end and not fault and length and len(data) < MAX_HEADER_BYTES and data.rstrip().lower().endswith(b"</html>"):
        # The page is all there: its length counts the CRs that a transfer as text has taken out.
        return _Block(data)
    return _Block(data, damage=fault or (CUT_SHORT if at_end else "the record's length is wrong"))


def _ends_at(stream: Stream, length: int, start: re.Pattern[bytes], ending: bytes) -> bool:
    if length and not stream.peek(1, ahead=length - 1):
        return False
    after = stream.peek(LONGEST_MATCH, ahead=length)
    return after.startswith(ending) or not after.strip(_PADDING) or bool(start.match(after.lstrip(_PADDING)))


def _warc_page(fields: dict[str, str], block: _Block, position: int, origin: Origin) -> Page | None:
    kind, url = fields.get("warc-type", "").lower(), fields.get("warc-target-uri", "").strip("<>")
    if kind not in ("response", "resource") or (url and not _WEB_URL.match(url)):
        damage = block.damage or (None if kind else "the record has no WARC-Type")
        return origin.damage_at(position, damage) if damage else None
    page = replace(
        _page_of(url, origin) if url else origin.page_at(position),
        doc_id=fields.get("warc-trec-id") or fields.get("warc-record-id"),
        truncated="warc-truncated" in fields or "warc-segment-number" in fields,
        content_type=fields.get("content-type") if kind == "resource" else None,
        fetched_at=parse_time(fields.get("warc-date")),
        article=_article(fields.get("listcrawl-article", "")),
        queries=_queries(fields.get("listcrawl-queries")),
    )
    return _read_response(page, block, position, origin)


def _article(field: str) -> Article | None:
    """Our own archives keep what the crawl knew beside the page, so that extracting again gives the same tables."""
    words = field.split()
    return Article(*words) if len(words) in (2, 3) else None


def _queries(field: str | None) -> tuple[FormQuery, ...]:
    try:
        return (
            tuple(FormQuery(str(label), tuple(map(str, terms))) for label, terms in json.loads(field)) if field else ()
        )
    except (TypeError, ValueError, RecursionError):
        return ()


def _read_response(page: Page, block: _Block, position: int, origin: Origin) -> Page | None:
    place = f"byte {position}"
    if block.damage:
        return origin.refuse(page, "damaged", block.damage, place)
    status, fields, body = split_response(block.data)
    if status not in (200, 203):
        return None
    if ends_in_header(block.data):
        return replace(page, truncated=True)
    page = with_body(replace(page, truncated=page.truncated or is_short(body, fields)), body, fields, origin, place)
    return origin.refuse(page, "too_large", TOO_LARGE, place) if block.too_large and page.status != "not_html" else page


WARC = Format(
    read_warc,
    opens=re.compile(rb"(?:\xef\xbb\xbf)?\s*WARC/\d").match,
    resembles=re.compile(rb"\nWARC/\d\.\d+\r\n[\w-]+: ").search,
    resumes=True,
)
ARC = Format(
    read_arc,
    opens=re.compile(rb"(?:\xef\xbb\xbf)?\s*filedesc://").match,
    resembles=re.compile(rb"(?m)^https?://[^\n]+ [\d.]+ \d{14} \S+ \d+\r?\nHTTP/").search,
    resumes=True,
)
