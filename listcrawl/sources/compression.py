"""Unpacks gzip, bzip2, xz and zstd. A member gives no data until its checksum has passed."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from zlib_ng import zlib_ng

from listcrawl.sources.origin import Meter, Origin
from listcrawl.sources.source import Format, Packed
from listcrawl.sources.stream import CHUNK_BYTES, CORRUPT, CUT_SHORT, HELD_BYTES, Chunks, Fault, Stream

_NOT_PADDING = re.compile(rb"[^\0\r\n]")
_XZ_MEMORY = 1 << 28
_NEAR_BYTES = 1 << 20

Engine = tuple[Any, type[Exception]]
"""A new decompressor, and what it raises."""


def _gzip() -> Engine:
    return zlib_ng.decompressobj(wbits=31), zlib_ng.error  # type: ignore[return-value]


def _bzip2() -> Engine:
    import bz2

    return bz2.BZ2Decompressor(), OSError


def _xz() -> Engine:
    import lzma

    return lzma.LZMADecompressor(lzma.FORMAT_XZ, _XZ_MEMORY), lzma.LZMAError


def _zstd() -> Engine:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return zstd.ZstdDecompressor(), zstd.ZstdError


class _Codec(NamedTuple):
    magic: re.Pattern[bytes]
    engine: Callable[[], Engine]


_CODECS = (
    _Codec(re.compile(rb"\x1f\x8b\x08"), _gzip),
    _Codec(re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P)"), _bzip2),
    _Codec(re.compile(rb"\xfd7zXZ\0"), _xz),
    _Codec(re.compile(rb"\(\xb5/\xfd|[P-_]\*M\x18"), _zstd),
)


class _Member:
    """One pass over a member. Afterwards it says how many packed bytes that took, and how it ended."""

    def __init__(self, codec: _Codec) -> None:
        self._engine, self._error = codec.engine()
        self.packed = self.unpacked = 0
        self.is_corrupt = False
        self.tail = b""

    @property
    def is_whole(self) -> bool:
        return bool(self._engine.eof)

    def unpack(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for data in chunks:
            self.packed, self.tail = self.packed + len(data), (self.tail + data[-4:])[-4:]
            try:
                yield from self._pieces(data)
            except self._error:
                self.is_corrupt = True
                return
            if self.is_whole:
                self.packed -= len(self._engine.unused_data)
                return

    def _pieces(self, data: bytes) -> Iterator[bytes]:
        while True:
            piece = self._engine.decompress(data, CHUNK_BYTES)
            self.unpacked += len(piece)
            yield piece
            data = getattr(self._engine, "unconsumed_tail", b"")
            if self.is_whole or not (data or piece):
                return


def read_compressed(stream: Stream, origin: Origin) -> Iterator[Packed]:
    codec = _codec_of(stream.peek(16))
    assert codec
    yield Packed(Stream(_unpack(stream, codec, origin.meter)), origin.inside())


def _codec_of(head: bytes) -> _Codec | None:
    return next((codec for codec in _CODECS if codec.magic.match(head)), None)


def _unpack(packed: Stream, codec: _Codec, meter: Meter) -> Chunks:
    """The data of all members, with one fault for each stretch that is lost."""
    is_lost = False
    while packed.peek(1):
        member, held = _try_member(packed, codec, meter)
        if member.is_corrupt:
            if not is_lost:
                yield Fault(CORRUPT)
            packed.read(1)
            packed.read_to(codec.magic, 0)
        else:
            yield from _release(packed, codec, member, held)
        is_lost = member.is_corrupt
        if cause := packed.clear_fault():
            yield Fault(cause)


def _try_member(packed: Stream, codec: _Codec, meter: Meter) -> tuple[_Member, list[bytes]]:
    """Unpacks the next member without moving. Only a small one's data is kept."""
    member, held = _Member(codec), []
    for piece in member.unpack(packed.ahead()):
        meter.spend(len(piece))
        if member.unpacked <= HELD_BYTES:
            held.append(piece)
    if codec.engine is _gzip and not member.is_whole and _ends_in_a_size(member):
        member.is_corrupt = True
    if member.is_corrupt:
        # The search for the next member goes over these bytes again, and must not do so without end.
        meter.spend(member.packed)
    return member, held


def _ends_in_a_size(member: _Member) -> bool:
    """Whether the file ends as a whole gzip file does. Then it is not cut: damage has hidden the member's end."""
    size = int.from_bytes(member.tail, "little")
    return member.unpacked > 0 and (0 < size < _NEAR_BYTES or abs(size - member.unpacked % 2**32) < _NEAR_BYTES < size)


def _release(packed: Stream, codec: _Codec, member: _Member, held: list[bytes]) -> Chunks:
    """A file that is cut short has lost its checksum, and what it still holds is sound."""
    chunks = (chunk for chunk in packed.chunks(member.packed) if isinstance(chunk, bytes))
    yield from held if member.unpacked <= HELD_BYTES else _Member(codec).unpack(chunks)
    for _ in chunks:
        pass
    if not member.is_whole:
        yield Fault(packed.clear_fault() or CUT_SHORT)
    elif not codec.magic.match(packed.peek(16)):
        packed.read_to(_NOT_PADDING, 0)


COMPRESSED = Format(read_compressed, opens=_codec_of)
