"""Undoes HTTP's transfer and content codings, without ever unpacking much more than a page's worth."""

import re
import sys
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.model import MAX_PAGE_BYTES

_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\n]{0,256})?\r?\n")
_GZIP_MAGIC, _ZSTD_MAGIC = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_LIMIT = MAX_PAGE_BYTES + 1
_PIECE_BYTES = 1 << 14
_MOST_CODINGS = 3


class Body(NamedTuple):
    """`cut` is whether a coding ended before its own last mark."""

    data: bytes
    cut: bool = False


def _starts_as_text(body: bytes) -> bool:
    return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*[<{]", body))


def decode_body(body: bytes, fields: Mapping[str, str], is_plain: Callable[[bytes], bool] = _starts_as_text) -> Body:
    """The plain body, which ends just past the size limit. Raises PageRefusedError if it is corrupt.

    Many archivers store the plain body under the headers that it came with, so a header alone is not believed.
    """
    codings = re.findall(
        r"[\w-]+", f"{fields.get('content-encoding', '')} {fields.get('transfer-encoding', '')}".lower()
    )
    body, cut = _join_chunks(body) if "chunked" in codings else (body, False)
    for coding in [coding for coding in reversed(codings) if coding in _UNPACKERS][:_MOST_CODINGS]:
        if len(body) > MAX_PAGE_BYTES or not body.strip():
            break
        unpacked, marked = _UNPACKERS[coding](body), body.startswith((_GZIP_MAGIC, _ZSTD_MAGIC))
        # Deflate and Brotli have no mark at their start, and may take plain text for a stream that ends early.
        if not (unpacked and not unpacked.cut) and not marked and is_plain(body):
            continue
        if unpacked is None:
            raise PageRefusedError("damaged", f"the body is not valid {coding}")
        body, cut = unpacked.data, cut or unpacked.cut
    return Body(body, cut)


def _join_chunks(body: bytes) -> Body:
    joined, start = bytearray(), 0
    while (header := _CHUNK_SIZE.match(body, start)) and (size := int(header[1], 16)):
        start = min(header.end() + size, len(body))
        joined += body[header.end() : start]
    rest = body[start:]
    # What is left is the last chunk, a part of a chunk's header, or a body that was not in chunks after all.
    if header or (start and rest.strip() == b"0"):
        return Body(bytes(joined))
    if (start or 0 < len(body) <= 16) and re.fullmatch(rb"\s*[0-9a-fA-F]{0,16}\r?", rest[:32]):
        return Body(bytes(joined), cut=True)
    return Body(bytes(joined) + rest)


def _members(body: bytes, magic: bytes, new: Callable[[], Any], error: type[Exception]) -> Body | None:
    """Streams that follow each other. Some servers write a comment after the last, and browsers ignore it."""
    unpacked, start = bytearray(), 0
    while body.startswith(magic, start):
        stream = new()
        while not stream.eof:
            if start == len(body) or len(unpacked) >= _LIMIT:
                return Body(bytes(unpacked), cut=len(unpacked) < _LIMIT)
            piece = body[start : start + _PIECE_BYTES]
            try:
                unpacked += stream.decompress(piece, _LIMIT - len(unpacked))
            except error:
                return None
            start += len(piece) - len(stream.unused_data)
        if not magic:
            break
    return Body(bytes(unpacked)) if start else None


def _gzip(body: bytes) -> Body | None:
    return _members(body, _GZIP_MAGIC, lambda: zlib.decompressobj(31), zlib.error)


def _deflate(body: bytes) -> Body | None:
    wrapped = _members(body, b"", zlib.decompressobj, zlib.error)
    return wrapped or _members(body, b"", lambda: zlib.decompressobj(-zlib.MAX_WBITS), zlib.error)


def _brotli(body: bytes) -> Body | None:
    import brotli

    with suppress(brotli.error):
        stream = brotli.Decompressor()
        unpacked = bytearray(stream.process(body, output_buffer_limit=_LIMIT))
        while len(unpacked) < _LIMIT and not stream.is_finished():
            if not (piece := stream.process(b"", output_buffer_limit=_LIMIT - len(unpacked))):
                return Body(bytes(unpacked), cut=True)
            unpacked += piece
        return Body(bytes(unpacked[:_LIMIT]))
    return None


def _zstd(body: bytes) -> Body | None:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return _members(body, _ZSTD_MAGIC, zstd.ZstdDecompressor, zstd.ZstdError)


_UNPACKERS: dict[str, Callable[[bytes], Body | None]] = {
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
