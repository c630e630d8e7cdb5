"""The files in a tar stream. `tarfile`'s own stream mode keeps every header, and gives up at a damaged one."""

import re
import tarfile
from collections.abc import Iterator

from listcrawl.sources.stream import CUT_SHORT, Fault, Stream

_BLOCK = tarfile.BLOCKSIZE
_LONGEST_EXTENSION = 1 << 20
_PAX_FIELD = re.compile(rb"\d+ (path|size)=([^\n]*)\n")


def tar_members(stream: Stream) -> Iterator[tuple[str, Stream] | Fault]:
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
        elif header.type == tarfile.GNUTYPE_LONGNAME:
            extended = {b"path": Stream(chunks).read(_LONGEST_EXTENSION).rstrip(b"\0")}
        elif header.type == tarfile.XHDTYPE:
            extended = {
                name: value[:4000] for name, value in _PAX_FIELD.findall(Stream(chunks).read(_LONGEST_EXTENSION))
            }
        yield from (chunk for chunk in chunks if isinstance(chunk, Fault))
        stream.read(-size % _BLOCK)


def _header(block: bytes) -> tarfile.TarInfo | None:
    try:
        header = tarfile.TarInfo.frombuf(block, "utf-8", "backslashreplace")
    except tarfile.HeaderError:
        return None
    return header if header.size >= 0 else None
