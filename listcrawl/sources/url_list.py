"""A text file of web addresses, one a line, whose pages are fetched."""

import re
from collections.abc import Iterator

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find.decode import decode_text, is_binary
from listcrawl.core.model import MAX_PAGE_BYTES, Page
from listcrawl.sources.origin import Origin
from listcrawl.sources.source import Format
from listcrawl.sources.stream import Stream

_ADDRESS = re.compile(r"https?://[^<>]*", re.IGNORECASE)
_AFTER_ADDRESS = re.compile(r"\t|\s#")
_ANY_ADDRESS = re.compile(rb"h\0?t\0?t\0?p", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z]+[\s>]", re.IGNORECASE)


def lists_urls(head: bytes) -> bool:
    if not _ANY_ADDRESS.search(head) or is_binary(head) or _TAG.search(text := decode_text(head)):
        return False
    lines = _lines(text)
    return 2 * sum(bool(_ADDRESS.fullmatch(line)) for line in lines) >= max(len(lines), 1)


def read_url_list(stream: Stream, origin: Origin) -> Iterator[Page]:
    """Only a list that the user has named is fetched: one that lies in a folder or an archive may be anybody's."""
    if not (origin.may_fetch and origin.named):
        yield origin.without_pages("a list of addresses; name it, unpacked, to `extract` or `collect` to fetch them")
        return
    from listcrawl.sources.fetch import fetch_all

    content = stream.read(MAX_PAGE_BYTES + 1)
    if len(content) > MAX_PAGE_BYTES:
        raise PageRefusedError("too_large", f"the list is over {MAX_PAGE_BYTES >> 20} MB; split it")
    lines = list(dict.fromkeys(_lines(decode_text(content))))
    first = next(number for number, line in enumerate(lines) if _ADDRESS.fullmatch(line))
    if first and re.search(r"\w[,;]\S", lines[first - 1]):
        yield origin.without_pages("a table with several columns; give the addresses alone, one a line")
        return
    # Words above the first address are a title or a header. Any other line is fetched, or reported as no address.
    yield from fetch_all(line for number, line in enumerate(lines) if number >= first or re.search(r"\w\.\w", line))


def _lines(text: str) -> list[str]:
    lines = (_AFTER_ADDRESS.split(line.strip())[0] for line in text.splitlines())
    return [bare for line in lines if (bare := line.strip().strip('"<>\0\x1a')) and not bare.startswith(("#", "```"))]


URL_LIST = Format(read_url_list, resembles=lists_urls)
