"""A folder on a disk or in an S3 bucket, in which a file appears whole or not at all."""

import glob
import os
import re
import secrets
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
from pyarrow import fs

from listcrawl.core.disk import sync_folder
from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.dataset.lease import LEASE_SECONDS, Lease
from listcrawl.net import s3

Item = TypeVar("Item")
Result = TypeVar("Result")

NOTES = "unchanged"
"""The folder of the catalog's notes."""
PART_FOLDERS = ("tables", "history", "pages")
_REQUESTS_AT_ONCE = 16
_LOCK = ".lock"
_STAGED = re.compile(r"\.listcrawl-[0-9a-f]{16}\.tmp")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")
_RESERVE_BYTES = 64 * 1024


class Folder:
    """Names are relative to the folder, with `/` between their parts. This class serves object stores as it is."""

    is_local = False

    def __init__(self, location: str, filesystem: fs.FileSystem, root: str) -> None:
        self.location = location
        self.filesystem = filesystem
        self.root = root
        self._lease: Lease | None = None

    def path(self, name: str) -> str:
        """The name as `filesystem` knows it."""
        return f"{self.root}/{name}"

    def show(self, name: str) -> str:
        """The name as the user knows it."""
        return f"{self.location.rstrip('/')}/{name}"

    def names(self, subfolder: str) -> list[str]:
        """The files directly in a subfolder, sorted; none if it is missing."""
        with self.failures("read"):
            found = self.filesystem.get_file_info(fs.FileSelector(self.path(subfolder), allow_not_found=True))
        return sorted(info.base_name for info in found if info.is_file)

    def has_subfolder(self, subfolder: str) -> bool:
        with self.failures("read"):
            return bool(self.filesystem.get_file_info(self.path(subfolder)).type == fs.FileType.Directory)

    def open(self, name: str) -> Any:
        """A seekable binary file."""
        with self.failures("read"):
            return self.filesystem.open_input_file(self.path(name))

    def read(self, name: str) -> bytes:
        with self.open(name) as file, self.failures("read"):
            return bytes(file.read())

    def map(self, read: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Several at a time, since a store answers slowly."""
        with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as threads:
            return list(threads.map(read, items))

    def put(self, name: str, content: bytes | pa.Buffer) -> None:
        """Make or replace a file. When this returns, the file survives a loss of power."""
        self._check_lock()
        with self.failures("write"), self.filesystem.open_output_stream(self.path(name), compression=None) as file:
            file.write(content)

    def remove(self, name: str) -> None:
        self._check_lock()
        with self.failures("write"), suppress(FileNotFoundError):
            self.filesystem.delete_file(self.path(name))

    def lacks_lock_file(self) -> bool:
        """Whether `acquire` would add a file."""
        return False

    def acquire(self) -> None:
        """Become the folder's only writer."""
        lease = Lease(f"s3://{self.path(_LOCK)}")
        if not lease.acquire():
            raise self._busy(f". A dead run's lock ends after {LEASE_SECONDS:g} s")
        self._lease = lease

    def release(self) -> None:
        """Let another writer in."""
        if self._lease:
            self._lease.release()

    def tidy(self) -> None:
        """Remove what a killed writer had staged, and keep some space for the last report. Needs the lock."""

    def make_room(self) -> None:
        """Give up the space that was kept for the report of a run that fills the disk."""

    @contextmanager
    def failures(self, verb: str) -> Iterator[None]:
        """Turns the system's errors into one line that names this folder."""
        try:
            yield
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else " ".join(str(error).split())
            raise ListcrawlError(f"cannot {verb} {self.location}: {cause}") from error

    def _check_lock(self) -> None:
        if self._lease and not self._lease.renew():
            raise ListcrawlError(f"cannot write {self.location}: its lock ran out, or was removed, during the run")

    def _busy(self, remark: str = "") -> ListcrawlError:
        return ListcrawlError(
            f"another run is writing {self.location} and holds its lock; wait for it or choose another output{remark}"
        )


class LocalFolder(Folder):
    """Files are staged at the top, where no reader of `tables` or `pages` looks, and renamed into place."""

    is_local = True

    def __init__(self, location: str) -> None:
        self._top = Path(os.path.expanduser(location)).absolute()  # noqa: PTH111 (Path's raises for ~nobody)
        super().__init__(location, fs.LocalFileSystem(), self._top.as_posix())
        self._lock: Any = None
        self._locked_file: os.stat_result | None = None
        self._reserve = self._staging_path()

    def names(self, subfolder: str) -> list[str]:
        with self.failures("read"), suppress(FileNotFoundError, NotADirectoryError):
            return sorted(entry.name for entry in os.scandir(self._top / subfolder) if entry.is_file())
        return []

    def has_subfolder(self, subfolder: str) -> bool:
        return (self._top / subfolder).is_dir()

    def open(self, name: str) -> Any:
        with self.failures("read"):
            return (self._top / name).open("rb")

    def map(self, read: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        return list(map(read, items))

    def put(self, name: str, content: bytes | pa.Buffer) -> None:
        target, staged = self._top / name, self._staging_path()
        with self.failures("write"):
            self._check_lock()
            try:
                _write_durably(staged, content)
                _make_durably(target.parent)
                staged.replace(target)
                sync_folder(target.parent)
            finally:
                staged.unlink(missing_ok=True)

    def remove(self, name: str) -> None:
        self._check_lock()
        with self.failures("write"), suppress(FileNotFoundError):
            (self._top / name).unlink()
            sync_folder((self._top / name).parent)

    def lacks_lock_file(self) -> bool:
        return _LOCK not in self.names(".")

    def acquire(self) -> None:
        """Take a lock that the operating system frees when the process ends, however it ends."""
        from filelock import FileLock, Timeout

        with self.failures("write"):
            self._check_not_among_parts()
            _make_durably(self._top)
            lock = FileLock(self._top / _LOCK, thread_local=False)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                raise self._busy() from None
            self._lock, self._locked_file = lock, (self._top / _LOCK).stat()

    def tidy(self) -> None:
        with self.failures("write"):
            for name in filter(_STAGED.fullmatch, self.names(".")):
                (self._top / name).unlink()
        with suppress(OSError):
            self._reserve.write_bytes(os.urandom(_RESERVE_BYTES))

    def release(self) -> None:
        if self._lock:
            self.make_room()
            self._lock.release()
            self._lock = self._locked_file = None

    def make_room(self) -> None:
        with suppress(OSError):
            self._reserve.unlink()

    def _check_lock(self) -> None:
        """Once the locked file is gone from its place, another run can lock a new one and store the same pages."""
        path = self._top / _LOCK
        if self._locked_file and not (path.exists() and os.path.samestat(path.stat(), self._locked_file)):
            raise ListcrawlError(f"cannot write {self.location}: it was moved, or its {_LOCK} removed, during the run")

    def _check_not_among_parts(self) -> None:
        """Parquet readers go into subfolders, and would take this dataset's parts for the other's."""
        top = self._top.resolve()
        for folder in (top, *top.parents):
            if folder.name in PART_FOLDERS and _is_dataset(folder.parent):
                raise UsageError(
                    f"{self.location} is among the parts of the dataset {folder.parent}; choose another output"
                )

    def _staging_path(self) -> Path:
        return self._top / f".listcrawl-{secrets.token_hex(8)}.tmp"


def open_folder(location: str | os.PathLike[str]) -> Folder:
    """The folder at a path or an `s3://` address. Nothing is read or made yet."""
    location = os.fspath(location)
    if location.startswith("s3://"):
        return Folder(location, s3.filesystem(location), location.removeprefix("s3://").strip("/"))
    if not location or _SCHEME.match(location):
        raise UsageError(f"a dataset is a folder or an s3:// address, not {location!r}")
    return LocalFolder(location)


def _is_dataset(folder: Path) -> bool:
    return any(any(folder.glob(f"tables/{glob.escape(part.stem)}*.parquet")) for part in folder.glob("pages/*.parquet"))


def _write_durably(path: Path, content: bytes | pa.Buffer) -> None:
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _make_durably(folder: Path) -> None:
    if folder.is_dir():
        return
    _make_durably(folder.parent)
    try:
        folder.mkdir(exist_ok=True)
    except FileExistsError:
        raise ListcrawlError(f"cannot write in {folder}: it is a file, not a folder") from None
    sync_folder(folder.parent)
