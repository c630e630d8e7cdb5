"""Undoes HTTP's transfer and content codings, without ever unpacking much more than a page's worth."""

import re
import sys
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from io import BytesIO

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.model import MAX_PAGE_BYTES
from listcrawl.sources.gunzip import GZIP_MAGIC, gunzip
from listcrawl.sources.sniff import looks_like_html
from listcrawl.sources.stream import Stream

_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\n]{0,256})?\r?\n")
_LIMIT = MAX_PAGE_BYTES + 1
_MOST_CODINGS = 3


def decode_body(body: bytes, fields: Mapping[str, str]) -> bytes:
    """The plain body, cut just past the size limit. Raises PageRefusedError if it cannot be unpacked.

    Many archivers store the plain body under the headers that it came with, so a header alone is not believed.
    """
    codings = re.findall(
        r"[\w-]+", f"{fields.get('content-encoding', '')} {fields.get('transfer-encoding', '')}".lower()
    )
    if "chunked" in codings:
        body = _join_chunks(body)
    for coding in [coding for coding in reversed(codings) if coding in _UNPACKERS][:_MOST_CODINGS]:
        if len(body) > MAX_PAGE_BYTES:
            break
        if (unpacked := _UNPACKERS[coding](body)) is not None:
            body = unpacked
        elif body.strip() and not looks_like_html(body):
            raise PageRefusedError("damaged", f"the body is not valid {coding}")
    return body


def _join_chunks(body: bytes) -> bytes:
    joined, start = bytearray(), 0
    while (header := _CHUNK_SIZE.match(body, start)) and (size := int(header[1], 16)):
        start = min(header.end() + size, len(body))
        joined += body[header.end() : start]
    return bytes(joined) if header else bytes(joined) + body[start:]


def _gzip(body: bytes) -> bytes | None:
    if not body.startswith(GZIP_MAGIC):
        return None
    stream = Stream(gunzip(Stream(iter([body]))))
    unpacked = stream.read(_LIMIT)
    # Some servers write a comment after the packed page, and browsers ignore it.
    return None if stream.clear_fault() and b"</html>" not in unpacked[-256:].lower() else unpacked


def _deflate(body: bytes) -> bytes | None:
    for window in (zlib.MAX_WBITS, -zlib.MAX_WBITS):
        with suppress(zlib.error):
            inflater = zlib.decompressobj(window)
            unpacked = inflater.decompress(body, _LIMIT)
            if inflater.eof or len(unpacked) == _LIMIT:
                return unpacked
    return None


def _brotli(body: bytes) -> bytes | None:
    import brotli

    with suppress(brotli.error):
        decompressor = brotli.Decompressor()
        unpacked: bytes = decompressor.process(body, output_buffer_limit=_LIMIT)
        if decompressor.is_finished() or len(unpacked) >= _LIMIT:
            return unpacked[:_LIMIT]
    return None


def _zstd(body: bytes) -> bytes | None:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    with suppress(zstd.ZstdError, EOFError), zstd.open(BytesIO(body)) as file:
        return file.read(_LIMIT)
    return None


_UNPACKERS: dict[str, Callable[[bytes], bytes | None]] = {
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
