"""Where the demo puts its dataset: never among a user's own data, and never in place of it."""

import os
import shutil
import tempfile
from pathlib import Path

_USUAL = Path("demo-output")
_MARKER = ".listcrawl-demo"


def empty_folder() -> Path:
    """`demo-output` here, emptied of an earlier demo. Failing that, a new temporary folder."""
    try:
        if _holds_only_a_demo(_USUAL):
            shutil.rmtree(_USUAL)
        _USUAL.mkdir()
    except OSError:
        return Path(tempfile.mkdtemp(prefix="listcrawl-demo-"))
    return _USUAL


def mark(folder: Path) -> None:
    """Note what the demo has written, so that the next one can tell whether anything was added."""
    (folder / _MARKER).write_bytes(_contents(folder))


def _holds_only_a_demo(folder: Path) -> bool:
    return (folder / _MARKER).is_file() and (folder / _MARKER).read_bytes() == _contents(folder)


def _contents(folder: Path) -> bytes:
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.name != _MARKER)
    return b"\n".join(map(os.fsencode, names))
