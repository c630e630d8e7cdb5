"""Unpacks gzip a piece at a time, and finds the next member after a damaged one."""

import re
from collections.abc import Generator
from contextlib import suppress
from typing import Any

from zlib_ng import zlib_ng

from listcrawl.sources.stream import CHUNK_BYTES, CUT_SHORT, Chunks, Fault, Stream

GZIP_MAGIC = b"\x1f\x8b\x08"
_MEMBER = re.compile(re.escape(GZIP_MAGIC))
_NOT_PADDING = re.compile(rb"[^\0\r\n]")
_INPUT_BYTES = 1 << 15
_SALVAGE_STEP = 64
_ZlibError: Any = zlib_ng.error  # The stubs mistake it for an instance.
_CORRUPT = "the compressed data is corrupt"
_CORRUPT_EARLIER = f"{_CORRUPT}, and pages read from it before this point may be garbled"


def gunzip(packed: Stream) -> Chunks:
    """The data of all members, with a fault wherever some is lost."""
    while packed.peek(1):
        cause = yield from _member(packed)
        if cause:
            yield Fault(cause)
            packed.read_to(_MEMBER, 0)
        elif packed.peek(3) != GZIP_MAGIC:
            packed.read_to(_NOT_PADDING, 0)
        if cause := packed.clear_fault():
            yield Fault(cause)


def _member(packed: Stream) -> Generator[bytes, None, str | None]:
    """Yields one member's data, and returns what went wrong, if anything."""
    inflater: Any = zlib_ng.decompressobj(wbits=31)
    # The checksum comes last. Holding the end back until then keeps a record that fails it from looking whole.
    held, cause = b"", _CORRUPT
    while not inflater.eof:
        data, before = packed.peek(_INPUT_BYTES), inflater.copy()
        try:
            unpacked = inflater.decompress(data, CHUNK_BYTES)
        except _ZlibError:
            yield (held + _salvage(before, data))[:-_SALVAGE_STEP]
            packed.read(1)
            return cause
        if not data and not unpacked:
            yield held
            return packed.clear_fault() or CUT_SHORT
        packed.read(len(data) - len(inflater.unused_data if inflater.eof else inflater.unconsumed_tail))
        if unpacked:
            yield held
            held, cause = unpacked, _CORRUPT_EARLIER if held else cause
    yield held
    return None


def _salvage(inflater: Any, data: bytes) -> bytes:
    """What the data gives before its error, which a single call would throw away."""
    pieces = []
    with suppress(_ZlibError):
        for start in range(0, len(data), _SALVAGE_STEP):
            pieces.append(inflater.decompress(data[start : start + _SALVAGE_STEP]))
    return b"".join(pieces)
