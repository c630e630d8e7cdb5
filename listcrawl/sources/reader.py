"""From files to pages, whatever their format and however they are packed."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

from listcrawl.core.errors import ListcrawlError, PageRefusedError
from listcrawl.core.find.decode import is_binary
from listcrawl.core.identity import FileMarks, FolderMarks, key_id
from listcrawl.core.model import Page
from listcrawl.sources.files import (
    FoundFile,
    PathLike,
    file_size,
    is_descriptor,
    is_s3,
    list_input,
    origin_of,
    read_chunks,
)
from listcrawl.sources.formats import format_of
from listcrawl.sources.html import HTML, read_html
from listcrawl.sources.marks import file_marks, folder_marks, input_folder
from listcrawl.sources.origin import Meter, Origin, is_skipped, storable
from listcrawl.sources.sniff import HEAD_BYTES, other_kind
from listcrawl.sources.source import Format
from listcrawl.sources.stream import Chunks, Stream
from listcrawl.sources.url_list import URL_LIST

MOST_WRAPPINGS = 5
_SAMPLED_FILES, _SAMPLED_BYTES, _SAMPLED_PAGES = 100, 16 << 20, 4


def find_files(inputs: Iterable[PathLike]) -> list[str]:
    """The files under the inputs, each once: the inputs in their order, and a folder's files by name.

    Raises ListcrawlError if an input is missing or unreadable, or if all are folders with no pages.
    """
    names = [inputs] if isinstance(inputs, str | Path) else list(inputs)
    by_location: dict[str, str] = {}
    for path in (path for name in names for path in list_input(name)):
        by_location.setdefault(path if is_s3(path) or is_descriptor(path) else os.path.realpath(path), path)
    files = list(by_location.values())
    if all(isinstance(path, FoundFile) for path in files) and not any(map(_first_page, files)):
        raise ListcrawlError(f"no pages in {', '.join(map(str, names))}: looked for HTML and for archives of pages")
    return files


def require_pages(files: list[str]) -> list[str]:
    """The files, unless all are of some other kind, such as PDF, which a run would take for a success."""
    cause = None
    for path in files:
        # To look into a pipe would use it up.
        if is_descriptor(path) or not file_size(path) or is_url_list(path):
            return files
        page, origin = _first_page(path), origin_of(path)
        if page and (page.status, page.key) != ("not_html", origin.key):
            return files
        if origin.named:
            cause = cause or (page.detail if page else f"no pages in {origin.source}")
    if cause:
        raise ListcrawlError(cause)
    return files


def is_url_list(path: str) -> bool:
    """Whether a file from `find_files` names pages to fetch. A pipe may do so too, and is not looked into."""
    if isinstance(path, FoundFile) or is_descriptor(path) or not file_size(path):
        return False
    with closing(read_chunks(path)) as chunks:
        return format_of(Stream(chunks).peek(HEAD_BYTES)) is URL_LIST


def folder_samples(files: Iterable[str]) -> Iterator[tuple[FolderMarks, Iterator[FileMarks]]]:
    """Each local input folder, with some of its saved pages, which are read only as they are asked for."""
    by_folder: dict[str, list[str]] = {}
    for path in files:
        if not (is_s3(path) or is_descriptor(path)):
            by_folder.setdefault(input_folder(path), []).append(path)
    return ((folder_marks(folder), _sample(paths)) for folder, paths in by_folder.items())


def _sample(files: list[str]) -> Iterator[FileMarks]:
    for path in Random(0).sample(files, min(len(files), _SAMPLED_FILES)):
        if 0 < file_size(path) <= _SAMPLED_BYTES:
            with closing(read_file(path)) as pages:
                yield from filter(None, [FileMarks.of(page.alias) for page in islice(pages, _SAMPLED_PAGES)])


def read_pages(inputs: Iterable[PathLike], *, skipped: bool = False, fetch: bool = False) -> Iterator[Page]:
    """All pages of the inputs, which are checked at once."""
    return (page for path in find_files(inputs) for page in read_file(path, skipped=skipped, fetch=fetch))


def read_file(
    path: str, on_bytes: Callable[[int], object] | None = None, *, skipped: bool = False, fetch: bool = False
) -> Generator[Page, None, None]:
    """The pages of one file from `find_files`, with a refused page for whatever cannot be read.

    `on_bytes` is told each advance through the file as stored. The advances add up to its size. `skipped` adds a page
    for each file that `is_skipped`. `fetch` lets a list of addresses be fetched.
    """
    meter = Meter(file_size(path), on_bytes or int)
    origin = replace(origin_of(path), may_fetch=fetch, meter=meter)
    with closing(read_chunks(path)) as chunks:
        stream = Stream(metered(chunks, meter), partial(read_chunks, path) if origin.is_local else None)
        for page in read_stream(stream, origin):
            if skipped or not is_skipped(page.status, page.detail):
                yield _with_other_ids(page, path, origin)
    meter.reach(meter.size)


def read_stream(stream: Stream, origin: Origin) -> Iterator[Page]:
    """The pages in the stream, and in every file that is packed in it."""
    try:
        yield from _read(stream, origin, 0)
    except PageRefusedError as refusal:
        yield origin.refuse(origin.whole_page(), refusal.status, refusal.detail)


def _read(stream: Stream, origin: Origin, wrappings: int) -> Iterator[Page]:
    """After a fault, the reader finds its place again. A file that starts with one shows its format only later."""
    known, is_whole = None, True
    while True:
        head = stream.peek(HEAD_BYTES)
        known = known or format_of(head)
        if known and (is_whole or known is not HTML):
            yield from _read_format(known, stream, origin, wrappings)
        elif stream.has_fault:
            stream.read(len(head))
        elif is_whole:
            yield from _read_other(stream, origin, head)
        if cause := stream.clear_fault():
            yield origin.damage_at(stream.position, cause)
        elif not (known and known.resumes and stream.peek(1)):
            return
        known, is_whole = known if known and known.resumes else None, False


def _read_format(known: Format, stream: Stream, origin: Origin, wrappings: int) -> Iterator[Page]:
    for found in known.read(stream, origin):
        if isinstance(found, Page):
            yield found
        elif wrappings == MOST_WRAPPINGS:
            yield origin.refuse(found.origin.whole_page(), "damaged", "the file is packed too many times over")
        else:
            yield from _read(found.stream, found.origin, wrappings + 1)


def _read_other(stream: Stream, origin: Origin, head: bytes) -> Iterator[Page]:
    """Text that the user has named gets the benefit of the doubt."""
    kind = other_kind(head)
    if origin.named and not kind and not is_binary(head):
        yield from read_html(stream, origin)
    else:
        yield origin.without_pages(kind)


def metered(chunks: Chunks, meter: Meter) -> Chunks:
    position = 0
    for chunk in chunks:
        position += len(chunk) if isinstance(chunk, bytes) else 0
        meter.reach(position)
        yield chunk


def _with_other_ids(page: Page, path: str, origin: Origin) -> Page:
    """A page that only its file identifies is known again by its marks. Format 1 did not follow links."""
    if not (origin.location and page.key and page.key.startswith(origin.key)):
        return page
    within = page.key.removeprefix(origin.key)
    return replace(
        page,
        alias=file_marks(path, within, page.body).alias,
        former_id=None if path == origin.location else key_id(storable(path) + within),
    )


def _first_page(path: str) -> Page | None:
    with closing(read_file(path)) as pages:
        return next(pages, None)
