"""An export's or a report's place on disk. It appears whole or not at all, and never inside the dataset's parts."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.dataset.folder import NOTES, PART_FOLDERS
from listcrawl.dataset.storage import Storage


def local_target(location: str, storage: Storage) -> Path:
    if not location or "://" in location:
        raise UsageError(f"the output must be a local path, not {location!r}")
    target = Path(os.path.expanduser(location)).resolve()  # noqa: PTH111 (Path's raises for ~nobody)
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise UsageError(f"{location} is neither a file nor a folder")
    if storage.folder.is_local:
        root = Path(storage.folder.root).resolve()
        if target == root or any(target.is_relative_to(root / name) for name in (*PART_FOLDERS, NOTES, "runs")):
            raise UsageError(f"{location} belongs to the dataset, which readers never change; choose another output")
    return target


@contextmanager
def staged_file(target: Path) -> Iterator[Path]:
    """A path to write to. It takes the target's place when the block ends well."""
    with _staging(target, target.parent) as staging:
        yield staging / "file"
        (staging / "file").replace(target)


@contextmanager
def staged_folder(target: Path, is_stale: Callable[[Path], bool]) -> Iterator[Path]:
    """A folder to write in. When the block ends well its files become the target's, and the stale ones there go."""
    exists = target.is_dir()
    # A folder that exists may be a mount point, or some shell's working folder, so it is filled and not replaced.
    with _staging(target, target if exists else target.parent) as staging:
        yield staging
        if not exists:
            staging.rename(target)
            return
        for path in list(filter(is_stale, target.iterdir())):
            path.unlink()
        for name in os.listdir(staging):  # noqa: PTH208
            (staging / name).replace(target / name)


@contextmanager
def _staging(target: Path, beside: Path) -> Iterator[Path]:
    made = [folder for folder in (beside, *beside.parents) if not folder.exists()]
    staging = beside / f".listcrawl-{secrets.token_hex(4)}.partial"
    try:
        staging.mkdir(parents=True)
        yield staging
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else " ".join(str(error).split())
        raise ListcrawlError(f"cannot write {target}: {cause}") from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        for folder in made:
            with suppress(OSError):
                folder.rmdir()
