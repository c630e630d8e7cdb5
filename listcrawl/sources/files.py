"""From what the user names to the files that may hold pages, in the same order everywhere."""

import os
import re
import stat
import sys
from collections.abc import Collection, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.sources.origin import STDIN, Origin, storable
from listcrawl.sources.stream import CHUNK_BYTES, Fault, Stream

PathLike = str | os.PathLike[str]

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_TREC_FOLDER = re.compile(r"(?:wtx?|gx?)\d{2,3}", re.IGNORECASE)
_LATER_ZIM_PART = re.compile(r"(.*\.zim)(?!aa)[a-z]{2}", re.DOTALL)


class FoundFile(str):
    """A path that came from listing a folder. Nobody asked for it by name, so it may well hold no pages."""

    folder = ""
    size: int | None = None


def origin_of(path: str) -> Origin:
    """A local file's `source` starts at the name of the input, so that it tells nothing of the machine."""
    named = not isinstance(path, FoundFile)
    if is_descriptor(path) or is_s3(path):
        return Origin(STDIN if is_descriptor(path) else path, named)
    source = f"{Path(path.folder).name}/{path_below_input(path)}" if isinstance(path, FoundFile) else Path(path).name
    return Origin(storable(source.lstrip("/")), named, location=os.path.realpath(path), is_local=Path(path).is_file())


def path_below_input(path: str) -> str:
    """The part of a file's path that stays the same when the input is moved, renamed or reached by a link."""
    return Path(path).relative_to(path.folder).as_posix() if isinstance(path, FoundFile) else Path(path).name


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


def read_chunks(path: str, start: int = 0) -> Generator[bytes | Fault, None, None]:
    """The file's bytes, ending in a fault if they cannot all be read. Trouble with an object store raises.

    Only a local file can be read from a later `start`.
    """
    if is_s3(path):
        from listcrawl.net import s3

        yield from s3.read_object(path)
        return
    try:
        with _open(path) as file:
            if start:
                file.seek(start)
            while chunk := file.read(CHUNK_BYTES):
                yield chunk
    except OSError as error:
        yield Fault(error.strerror or "the file cannot be read")


@contextmanager
def local_file(stream: Stream, origin: Origin) -> Iterator[Path]:
    """The file itself or a temporary copy, for a format that cannot be read from start to end."""
    if origin.is_local and origin.location:
        yield Path(origin.location)
        return
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="listcrawl-", ignore_cleanup_errors=True) as folder:
        with Path(folder, "copy").open("wb") as copy:
            while chunk := stream.read(CHUNK_BYTES):
                copy.write(chunk)
        yield Path(folder, "copy")


def without_clutter(paths: Iterable[str]) -> list[str]:
    """The paths, parted by `/`, that a walk over the same files in a folder would give, and in its order."""
    split = sorted({tuple(path.split("/")) for path in paths})
    children: dict[tuple[str, ...], set[str]] = {}
    for parts in split:
        for depth, name in enumerate(parts):
            children.setdefault(parts[:depth], set()).add(name)
    wanted = {folder: {*_wanted_names(names), "."} for folder, names in children.items()}
    return ["/".join(parts) for parts in split if all(name in wanted[parts[:k]] for k, name in enumerate(parts))]


def _open(path: str) -> AbstractContextManager[BinaryIO]:
    if path != STDIN:
        return Path(path).open("rb")
    if sys.stdin is None:
        raise ListcrawlError("standard input is closed")
    return nullcontext(sys.stdin.buffer)


def _list_local(path: str) -> list[str]:
    """A ZIM file in parts may be named as a whole or by any of its parts, and is read from the first."""
    whole = part[1] if (part := _LATER_ZIM_PART.fullmatch(path)) else path
    if whole.endswith(".zim") and (part or not Path(path).exists()) and Path(f"{whole}aa").exists():
        path = f"{whole}aa"
    absolute, mode = os.path.abspath(path), os.stat(path).st_mode  # noqa: PTH100, PTH116
    if ".." in path and os.path.realpath(absolute) != os.path.realpath(path):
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
            yield _found(path, top)
        elif (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            try:
                pending += reversed(_children(path))
            except OSError:
                if path == top:
                    raise
                # Reading it fails in turn, and so the run counts and names it.
                yield _found(path, top)


def _found(path: str, folder: str) -> FoundFile:
    file = FoundFile(path)
    file.folder = folder
    return file


def _children(folder: str) -> list[tuple[str, bool]]:
    with os.scandir(folder) as listing:
        entries = {entry.name: entry for entry in listing}
    wanted = (entries[name] for name in sorted(_wanted_names(entries)))
    return [(entry.path, is_folder) for entry in wanted if (is_folder := _is_folder(entry)) is not None]


def _is_folder(entry: os.DirEntry[str]) -> bool | None:
    """None for a pipe, a device or a broken link."""
    try:
        return True if entry.is_dir() else False if entry.is_file() else None
    except OSError:
        return None


def _wanted_names(names: Collection[str]) -> list[str]:
    """Leaves out hidden names, a ZIM's later parts, and a TREC collection's `info`; a web site's `info` holds pages."""
    is_collection = any(map(_TREC_FOLDER.fullmatch, names))
    return [
        name
        for name in names
        if not name.startswith((".", "__MACOSX"))
        and not (is_collection and name.lower() == "info")
        and not ((part := _LATER_ZIM_PART.fullmatch(name)) and f"{part[1]}aa" in names)
    ]


def _list_s3(url: str) -> list[str]:
    from listcrawl.net import s3

    if s3.object_size(url) is not None:
        return [url]
    top, sizes = url.rstrip("/"), s3.list_objects(url)
    files: list[str] = []
    for name in without_clutter(sizes):
        files.append(file := _found(f"{top}/{name}", top))
        file.size = sizes[name]
    return files
