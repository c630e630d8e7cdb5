"""From files to pages, whatever their format and however they are packed."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.find.limits import TOO_LARGE
from listcrawl.core.model import MAX_PAGE_BYTES, Page
from listcrawl.sources.dump import read_dump
from listcrawl.sources.files import (
    STDIN,
    FoundFile,
    OnBytes,
    PathLike,
    file_size,
    is_descriptor,
    list_input,
    read_chunks,
)
from listcrawl.sources.gunzip import gunzip
from listcrawl.sources.origin import Origin, storable
from listcrawl.sources.responses import split_response, with_body
from listcrawl.sources.sniff import HEAD_BYTES, NO_PAGES, Format, format_of, holds_markup, other_format
from listcrawl.sources.stream import Fault, Stream
from listcrawl.sources.trec import read_trec
from listcrawl.sources.warc import read_arc, read_warc

Reader = Callable[[Stream, Origin], Iterator[Page]]

_RECORD_READERS: dict[Format | None, Reader] = {
    "trec": read_trec,
    "warc": read_warc,
    "arc": read_arc,
    "dump": read_dump,
}
_MOST_WRAPPINGS = 5
# With fewer bytes than this before a fault, nobody can say that a file held no pages.
_TELLING_BYTES = 512


def find_files(inputs: Iterable[PathLike]) -> list[str]:
    """The files under the inputs, each once: the inputs in their order, and a folder's files by name.

    Raises ListcrawlError if an input is missing or unreadable, or if all are folders with no pages.
    """
    names = [inputs] if isinstance(inputs, str | Path) else list(inputs)
    files = list(dict.fromkeys(path for name in names for path in list_input(name)))
    if all(isinstance(path, FoundFile) for path in files) and not any(map(_first_page, files)):
        raise ListcrawlError(
            f"no pages in {', '.join(map(str, names))}: looked for HTML, TREC, WARC, ARC, dumps and ZIM"
        )
    return files


def require_pages(files: list[str]) -> list[str]:
    """The files, unless all are of some other kind, such as PDF or zip, which a run would take for a success."""
    cause = None
    for path in files:
        # To look into a pipe would use it up.
        if is_descriptor(path) or not file_size(path):
            return files
        if page := _first_page(path):
            if (page.status, page.key) != ("not_html", page.source):
                return files
            cause = cause or page.detail
    if cause:
        raise ListcrawlError(cause)
    return files


def read_pages(inputs: Iterable[PathLike]) -> Iterator[Page]:
    """All pages of the inputs, which are checked at once."""
    return (page for path in find_files(inputs) for page in read_file(path))


def read_file(path: str, on_bytes: OnBytes | None = None) -> Generator[Page, None, None]:
    """The pages of one file from `find_files`, with a refused page for whatever cannot be read.

    `on_bytes` is told each advance through the file as stored. The advances add up to its size.
    """
    origin, told = Origin(storable(path), named=not isinstance(path, FoundFile)), 0

    def advance(size: int) -> None:
        nonlocal told
        told += size
        if on_bytes:
            on_bytes(size)

    with closing(read_chunks(path, advance)) as chunks:
        stream = Stream(chunks)
        if stream.peek(4) == b"ZIM\x04" and path != STDIN and Path(path).is_file():
            size = file_size(path)
            for page, share in _read_zim(Path(path), origin):
                advance(max(int(size * share) - told, 0))
                yield page
        else:
            yield from read_stream(stream, origin)
    if on_bytes:
        advance(max(file_size(path) - told, 0))


def read_stream(stream: Stream, origin: Origin, wrappings: int = 0) -> Iterator[Page]:
    head = stream.peek(HEAD_BYTES)
    kind = format_of(head)
    if kind in ("gzip", "tar") and wrappings == _MOST_WRAPPINGS:
        yield origin.refuse(_whole_file(origin), "damaged", "the file is packed too many times over")
    elif kind == "gzip":
        yield from read_stream(Stream(gunzip(stream)), origin, wrappings + 1)
    elif kind == "tar":
        yield from _read_tar(stream, origin, wrappings + 1)
    elif kind == "zim":
        yield from _read_packed_zim(stream, origin)
    elif kind in _RECORD_READERS:
        yield from _read_records(_RECORD_READERS[kind], stream, origin)
    elif kind == "html" or origin.named or len(head) < _TELLING_BYTES:
        page = _read_single_page(stream, origin, kind)
        if kind == "html" or origin.named or page.status == "damaged":
            yield page
        if page.status == "damaged":
            yield from _read_after_damage(stream, origin)


def _first_page(path: str) -> Page | None:
    with closing(read_file(path)) as pages:
        return next(pages, None)


def _read_records(read: Reader, stream: Stream, origin: Origin) -> Iterator[Page]:
    """A reader stops at a fault between two records, and can find its place again after it."""
    while True:
        yield from read(stream, origin)
        if cause := stream.clear_fault():
            yield origin.damage_at(stream.position, cause)
        elif not stream.peek(1):
            return


def _read_after_damage(stream: Stream, origin: Origin) -> Iterator[Page]:
    """An archive whose first gzip member is lost shows its format only in a later one."""
    while not stream.peek(1) and stream.clear_fault():
        pass
    if read := _RECORD_READERS.get(format_of(stream.peek(HEAD_BYTES))):
        yield from _read_records(read, stream, origin)


def _read_single_page(stream: Stream, origin: Origin, kind: Format | None) -> Page:
    if kind is None and (other := other_format(stream.peek(HEAD_BYTES))):
        return origin.refuse(_whole_file(origin), "not_html", other)
    body = stream.read(MAX_PAGE_BYTES + 1)
    page = _whole_file(origin, body)
    if len(body) > MAX_PAGE_BYTES:
        return origin.refuse(page, "too_large", TOO_LARGE)
    if cause := stream.clear_fault():
        return origin.refuse(page, "damaged", cause)
    if kind is None and not holds_markup(body):
        return origin.refuse(page, "not_html", NO_PAGES)
    if body.startswith(b"HTTP/"):
        # As `curl --include` saves a page.
        _, fields, body = split_response(body)
        return with_body(page, body, fields, origin) if body.strip() else page
    return page


def _whole_file(origin: Origin, body: bytes = b"") -> Page:
    # Pages from standard input have no path to tell them apart.
    nameless = is_descriptor(origin.source) and not origin.member
    key = f"{STDIN}#{blake2b(body, digest_size=12).hexdigest()}" if nameless else origin.name
    return Page(body, origin.source, key=key)


def _read_tar(stream: Stream, origin: Origin, wrappings: int) -> Iterator[Page]:
    from listcrawl.sources.tar import tar_members

    for member in tar_members(stream):
        if isinstance(member, Fault):
            yield origin.damage_at(stream.position, member.cause)
        else:
            name, content = member
            inner = replace(origin, named=False, member=f"{origin.member}/{name}" if origin.member else name)
            yield from read_stream(content, inner, wrappings)


def _read_zim(path: Path, origin: Origin) -> Iterator[tuple[Page, float]]:
    from listcrawl.sources.zim import read_zim

    return read_zim(path, origin)


def _read_packed_zim(stream: Stream, origin: Origin) -> Iterator[Page]:
    """libzim reads only from a local file."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="listcrawl-") as folder:
        path = Path(folder, "copy.zim")
        with path.open("wb") as copy:
            copy.writelines(chunk for chunk in stream.chunks() if isinstance(chunk, bytes))
        yield from (page for page, _ in _read_zim(path, origin))
