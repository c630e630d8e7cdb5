"""The files in a tar stream. `tarfile`'s own stream mode keeps every header, and gives up at a damaged one."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from listcrawl.core.model import Page
from listcrawl.sources.origin import Origin
from listcrawl.sources.source import Format, Packed
from listcrawl.sources.stream import CUT_SHORT, Fault, Stream

if TYPE_CHECKING:
    from tarfile import TarInfo

_BLOCK = 512
_LONG_NAME, _PAX_HEADER = b"L", b"x"
_LONGEST_EXTENSION = 1 << 20
_PAX_FIELD = re.compile(rb"\d+ (path|size)=([^\n]*)\n")


def read_tar(stream: Stream, origin: Origin) -> Iterator[Page | Packed]:
    for member in _members(stream):
        if isinstance(member, Fault):
            yield origin.damage_at(stream.position, member.cause)
        else:
            yield Packed(member[1], origin.inside(member[0]))


def _members(stream: Stream) -> Iterator[tuple[str, Stream] | Fault]:
    """Each regular file's name and content, which is good until the next is asked for."""
    extended: dict[bytes, bytes] = {}
    lost = False
    while block := stream.read(_BLOCK):
        header = _header(block)
        if header is None:
            if not lost and block.strip(b"\0"):
                lost = True
                yield Fault("a tar header is corrupt" if len(block) == _BLOCK else stream.clear_fault() or CUT_SHORT)
            continue
        size = int(extended[b"size"]) if extended.get(b"size", b"")[:18].isdigit() else header.size
        name = extended.get(b"path", b"").decode("utf-8", "backslashreplace") or header.name
        extended, lost = {}, False
        chunks = stream.chunks(size)
        if header.isreg():
            yield name.removeprefix("./"), Stream(chunks)
        elif header.type == _LONG_NAME:
            extended = {b"path": Stream(chunks).read(_LONGEST_EXTENSION).rstrip(b"\0")}
        elif header.type == _PAX_HEADER:
            extended = {
                name: value[:4000] for name, value in _PAX_FIELD.findall(Stream(chunks).read(_LONGEST_EXTENSION))
            }
        yield from (chunk for chunk in chunks if isinstance(chunk, Fault))
        stream.read(-size % _BLOCK)


def _header(block: bytes) -> "TarInfo | None":
    import tarfile

    try:
        header = tarfile.TarInfo.frombuf(block, "utf-8", "backslashreplace")
    except tarfile.HeaderError:
        return None
    return header if header.size >= 0 else None


TAR = Format(read_tar, opens=re.compile(rb".{257}ustar(?:\x0000|  \0)", re.DOTALL).match)
