"""From what the user names to the files that may hold pages, in the same order everywhere."""

import os
import re
import stat
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.sources.stream import CHUNK_BYTES, Fault

STDIN = "-"
PathLike = str | os.PathLike[str]
OnBytes = Callable[[int], object]

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_TREC_FOLDER = re.compile(r"(?:wtx?|gx?)\d{2,3}", re.IGNORECASE)


class FoundFile(str):
    """A path that came from listing a folder. Nobody asked for it by name, so it may well hold no pages."""

    size: int | None = None


def is_s3(path: str) -> bool:
    return path.startswith("s3://")


def is_descriptor(path: str) -> bool:
    """Standard input, `/dev/fd/63` and their kind name another file in every process."""
    return path == STDIN or path.startswith(("/dev/stdin", "/dev/fd/", "/proc/"))


def list_input(given: PathLike) -> list[str]:
    """The absolute path of a file, or of each file under a folder. Raises if it is not there or cannot be opened."""
    path = os.fspath(given)
    if path == STDIN:
        return [path]
    if is_s3(path):
        return _list_s3(path)
    if _URL.match(path):
        raise UsageError(f"{path}: expected a file, a folder or an s3:// address")
    try:
        return _list_local(os.path.expanduser(path) if path.startswith("~/") else path)  # noqa: PTH111
    except (OSError, ValueError) as error:
        raise ListcrawlError(f"{path[:300] or repr(path)}: {getattr(error, 'strerror', None) or error}") from None


def file_size(path: str) -> int:
    """The file's size as stored; 0 where that is unknown, as for a pipe."""
    if isinstance(path, FoundFile) and path.size is not None:
        return path.size
    if is_s3(path):
        from listcrawl.net import s3

        return s3.object_size(path) or 0
    try:
        return 0 if path == STDIN else Path(path).stat().st_size
    except OSError:
        return 0


def read_chunks(path: str, on_bytes: OnBytes) -> Generator[bytes | Fault, None, None]:
    """The file's bytes, ending in a fault if they cannot all be read. Trouble with an object store raises."""
    if is_s3(path):
        from listcrawl.net import s3

        for chunk in s3.read_object(path):
            on_bytes(len(chunk))
            yield chunk
        return
    try:
        with _open(path) as file:
            while chunk := file.read(CHUNK_BYTES):
                on_bytes(len(chunk))
                yield chunk
    except OSError as error:
        yield Fault(error.strerror or str(error))


def _open(path: str) -> AbstractContextManager[BinaryIO]:
    if path != STDIN:
        return Path(path).open("rb")
    if sys.stdin is None:
        raise ListcrawlError("standard input is closed")
    return nullcontext(sys.stdin.buffer)


def _list_local(path: str) -> list[str]:
    # Links are left as they are, so that a page keeps its identity when a link is pointed at a new copy.
    absolute, mode = os.path.abspath(path), os.stat(path).st_mode  # noqa: PTH100, PTH116
    if ".." in path and not Path(path).samefile(absolute if Path(absolute).exists() else os.devnull):
        absolute = os.path.realpath(path)
    if stat.S_ISDIR(mode):
        return list(_walk(absolute))
    if stat.S_ISREG(mode):
        Path(absolute).open("rb").close()
    return [absolute]


def _walk(top: str) -> Iterator[FoundFile]:
    """Depth first and by name. A folder that links lead to again is listed once."""
    seen, pending = set(), [(top, True)]
    while pending:
        path, is_folder = pending.pop()
        if not is_folder:
            yield FoundFile(path)
        elif (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            try:
                pending += reversed(_children(path))
            except OSError:
                if path == top:
                    raise
                # Reading it fails in turn, and so the run counts and names it.
                yield FoundFile(path)


def _children(folder: str) -> list[tuple[str, bool]]:
    with os.scandir(folder) as listing:
        entries = {entry.name: entry for entry in listing}
    wanted = (entries[name] for name in sorted(_without_clutter(entries)))
    return [(entry.path, is_folder) for entry in wanted if (is_folder := _is_folder(entry)) is not None]


def _is_folder(entry: os.DirEntry[str]) -> bool | None:
    """None for a pipe, a device or a broken link."""
    try:
        return True if entry.is_dir() else False if entry.is_file() else None
    except OSError:
        return None


def _without_clutter(names: Iterable[str]) -> list[str]:
    """Leaves out hidden names, and the `info` folder of a TREC collection; a web site's `info` holds pages."""
    shown = [name for name in names if not name.startswith(".")]
    is_collection = any(map(_TREC_FOLDER.fullmatch, shown))
    return [name for name in shown if not (is_collection and name.lower() == "info")]


def _list_s3(url: str) -> list[str]:
    from listcrawl.net import s3

    if s3.object_size(url) is not None:
        return [url]
    top, sizes = url.rstrip("/"), s3.list_objects(url)
    paths = sorted(tuple(name.split("/")) for name in sizes)
    children: dict[tuple[str, ...], set[str]] = {}
    for parts in paths:
        for depth, name in enumerate(parts):
            children.setdefault(parts[:depth], set()).add(name)
    wanted = {folder: set(_without_clutter(names)) for folder, names in children.items()}
    files: list[str] = []
    for parts in paths:
        if all(name in wanted[parts[:depth]] for depth, name in enumerate(parts)):
            files.append(file := FoundFile("/".join((top, *parts))))
            file.size = sizes["/".join(parts)]
    return files
