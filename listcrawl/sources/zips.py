"""The files in a zip archive, and the WARC files in a WACZ."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from listcrawl.core.model import Page
from listcrawl.sources.files import local_file, without_clutter
from listcrawl.sources.origin import Origin
from listcrawl.sources.source import Format, Packed
from listcrawl.sources.stream import CHUNK_BYTES, CORRUPT, HELD_BYTES, Chunks, Fault, Stream

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

_STORED_OR_DEFLATED = (0, 8)
_ENCRYPTED = 1
_OFFICE_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}


def read_zip(stream: Stream, origin: Origin) -> Iterator[Page | Packed]:
    from zipfile import BadZipFile, ZipFile

    with local_file(stream, origin) as path:
        try:
            archive = ZipFile(path)
        except (BadZipFile, OSError, ValueError, NotImplementedError):
            yield origin.damage_at(0, f"{CORRUPT}: the zip file is cut short, or its directory is broken")
            return
        with archive:
            if _OFFICE_PARTS.intersection(archive.namelist()):
                yield origin.without_pages("an office document")
            else:
                yield from _read_members(archive, origin)


def _read_members(archive: "ZipFile", origin: Origin) -> Iterator[Page | Packed]:
    done = 0
    for name in _wanted(archive.namelist()):
        member, inner = archive.getinfo(name), origin.inside(name.replace("\\", "/").lstrip("/"))
        # The standard library unpacks the other methods with no bound on memory.
        if member.flag_bits & _ENCRYPTED or member.compress_type not in _STORED_OR_DEFLATED:
            yield inner.damage_at(0, "this member is encrypted, or not packed with deflate; unpack the zip file first")
        else:
            origin.meter.spend(member.file_size)
            yield Packed(Stream(_checked(archive, member)), inner)
        done += member.compress_size
        if origin.is_local:
            origin.meter.reach(min(done, origin.meter.size))


def _wanted(names: list[str]) -> list[str]:
    """Of a WACZ only the archives count: the rest is their index."""
    files = without_clutter(name for name in names if not name.endswith("/"))
    archives = [name for name in files if name.startswith("archive/")]
    return archives if archives and "datapackage.json" in files else files


def _checked(archive: "ZipFile", member: "ZipInfo") -> Chunks:
    """The member's data, none of it before its checksum has passed. A large member is unpacked twice for that."""
    import zlib
    from zipfile import BadZipFile

    def chunks() -> Iterator[bytes]:
        with archive.open(member) as file:
            yield from iter(partial(file.read, CHUNK_BYTES), b"")

    try:
        is_small = member.file_size <= HELD_BYTES
        held = [chunk for chunk in chunks() if is_small]
        yield from held if is_small else chunks()
    except (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError):
        yield Fault(CORRUPT)


ZIP = Format(read_zip, opens=re.compile(rb"PK\x03\x04").match)
