"""TREC web bundles: WT10G, WT2G, GOV and GOV2. They look like XML and are not, and their lengths cannot be trusted."""

import re
from collections.abc import Iterator
from dataclasses import replace

from listcrawl.core.find.decode import UTF16_MARKS
from listcrawl.core.model import MAX_PAGE_BYTES, Page
from listcrawl.sources.origin import Origin
from listcrawl.sources.responses import MAX_HEADER_BYTES, parse_fields, parse_time, text_of, with_body
from listcrawl.sources.sniff import PREAMBLE
from listcrawl.sources.source import Format
from listcrawl.sources.stream import CUT_SHORT, Stream

_OPENING = re.compile(PREAMBLE + rb"(?:<DOC>|(?i:(?:<doc>\s*)?<doc(?:no|oldno|hdr)>))", re.DOTALL)
_LATER_RECORD = re.compile(rb"</DOC>\s*<DOC>\s*<DOCNO>")
_CLOSE = b"</DOC>"
_FILLER = rb"(?>(?:[\s\0\x1a]++|\xef\xbb\xbf|<!--.{0,1000}?-->|<\?.{0,200}?>){0,100})"
_BETWEEN_RECORDS = re.compile(_FILLER, re.DOTALL)
_START = re.compile(rb"<(?i:doc(?:no|oldno|hdr)?)>")
# A page may itself hold either tag, so one counts only where the other side of it looks like a record.
_END = re.compile(
    rb"<(?:/DOC>" + _FILLER + rb"<DOC(?:NO|OLDNO|HDR)?>|[Dd](?i:oc>\s{0,1000}<doc(?:no|oldno|hdr)>))", re.DOTALL
)
_LAST_CLOSE = re.compile(rb".*(</doc>)", re.DOTALL | re.IGNORECASE)
_SECOND_HEADER = re.compile(rb"(</DOC>)(?:(?!</DOC>).){0,8000}</DOC(?:NO|HDR)>", re.DOTALL)
_HEAD = re.compile(
    rb"(?:<doc>)?(?:\s*<docoldno>[^<]*</docoldno>)?"
    rb"(?:\s*+(?:<docno>)?(?P<id>[^<]{0,1000}+)</docno>|\s*<docno>(?P<open_id>[^<\r\n]{0,1000}))?"
    rb"(?:\s*<docoldno>[^<]*(?:</docoldno>)?)?"
    rb"(?:\s*<dochdr>(?P<header>.*?)(?:(?P<closed></dochdr>)|\Z))?(?:\r?\n)?",
    re.DOTALL | re.IGNORECASE,
)
_BLANK_BEFORE_BOM = re.compile(rb"\s++(?=\xff\xfe|\xfe\xff|\xef\xbb\xbf)")
_FIRST_LINE = re.compile(
    r"\s*(?P<url>[a-z]+://\S+)(?:[^\n]*? (?P<time>\d{14})\b)?(?:[^\n]*? (?P<type>[a-z]+/[\w.+-]+))?", re.IGNORECASE
)


def read_trec(stream: Stream, origin: Origin) -> Iterator[Page]:
    """A page for each record, and a damaged one for each stretch of something else."""
    yield from _leftover(stream.position, stream.read_to(_START, MAX_HEADER_BYTES), stream, origin)
    while stream.peek(1):
        position = stream.position
        text = stream.read(1) + stream.read_to(_END, MAX_PAGE_BYTES + MAX_HEADER_BYTES)
        if stream.peek(len(_CLOSE)) == _CLOSE:
            text += stream.read(len(_CLOSE))
            stream.read(_filler_length(stream.peek(4096)))
            stream.read_to(_START, 0)
        if close := _find_close(text):
            yield _page(text[: close.start(1)], position, origin)
            yield from _leftover(position + close.end(1), text[close.end(1) :], stream, origin)
        else:
            cut = stream.clear_fault() or (CUT_SHORT if not stream.peek(1) and _looks_cut(text) else None)
            yield _page(text, position, origin, cut)


def _find_close(text: bytes) -> re.Match[bytes] | None:
    """The record's `</DOC>`: the last one, unless the header of a record that has lost its start follows another."""
    first = text.find(_CLOSE)
    if 0 <= first == len(text) - len(_CLOSE):
        return _LAST_CLOSE.match(text, first)
    return _SECOND_HEADER.search(text) or _LAST_CLOSE.match(text)


def _leftover(position: int, text: bytes, stream: Stream, origin: Origin) -> Iterator[Page]:
    if _filler_length(text) < len(text):
        yield origin.damage_at(position, stream.clear_fault() or "this is not a TREC record")


def _filler_length(text: bytes) -> int:
    filler = _BETWEEN_RECORDS.match(text)
    return filler.end() if filler else 0


def _looks_cut(record: bytes) -> bool:
    """Whether a last record with no `</DOC>` lacks more than that: some copies end so, but after a line or a tag."""
    if len(record) > MAX_PAGE_BYTES or b"</html>" in record[-256:].lower():
        return False
    head = _HEAD.match(record[:MAX_HEADER_BYTES])
    assert head
    length = parse_fields(head["header"] or b"").get("content-length", "")
    promised = int(length) if re.fullmatch(r"[0-9]{1,9}", length) else 0
    return not record.endswith((b"\n", b"\r", b">")) or len(record) - head.end() < max(promised * 0.9, 1)


def _page(record: bytes, position: int, origin: Origin, cut: str | None = None) -> Page:
    head = _HEAD.match(record, 0, MAX_HEADER_BYTES)
    assert head
    page, header = _identified(head, position, origin), head["header"]
    place = None if page.doc_id else f"byte {position}"
    if cut or (header is not None and not head["closed"]):
        return origin.refuse(page, "damaged", cut or "the record has no </DOCHDR>", place)
    return with_body(page, _trimmed(record[head.end() :]), parse_fields(header or b""), origin, place)


def _identified(head: re.Match[bytes], position: int, origin: Origin) -> Page:
    doc_id = text_of(head["id"] or head["open_id"] or b"").strip(" \t\r\n\0") or None
    line = _FIRST_LINE.match(text_of((head["header"] or b"")[:4096]))
    if not line:
        page = origin.page_at(position)
        return replace(page, doc_id=doc_id, key=doc_id or page.key)
    time = parse_time(line["time"])
    return Page(b"", origin.source, line["url"], doc_id, key=doc_id, content_type=line["type"], fetched_at=time)


def _trimmed(body: bytes) -> bytes:
    """The bundle's own line ends, around a UTF-16 page, would be halves of characters."""
    if blank := _BLANK_BEFORE_BOM.match(body):
        body = body[blank.end() :]
    return body[: len(body) & ~1] if body.startswith(UTF16_MARKS) else body


TREC = Format(read_trec, opens=_OPENING.match, resembles=_LATER_RECORD.search, resumes=True)
