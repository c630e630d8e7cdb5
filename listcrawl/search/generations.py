"""The files of an index folder.

An index is one SQLite file that never changes. Adding pages makes a draft from a copy of it, and publishes that under
the next number. So readers never wait for a writer, need no right to write, and never see half of an addition.
"""

import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from listcrawl.core.disk import sync_folder
from listcrawl.core.errors import ListcrawlError

FORMAT_VERSION = 1
APPLICATION_ID = 0x4C435849
DRAFT = "draft.sqlite"
LOCK = ".lock"
_GENERATION = re.compile(r"index-(\d+)\.sqlite")


def generations(folder: Path) -> list[Path]:
    """The published files, oldest first."""
    return sorted((path for path in folder.iterdir() if _GENERATION.fullmatch(path.name)), key=_number)


def is_index_file(path: Path) -> bool:
    return path.name.startswith(DRAFT) or bool(_GENERATION.fullmatch(path.name))


def hold(generation: Path) -> sqlite3.Connection:
    """Open a published file to read. The open transaction keeps writers from removing it."""
    connection = sqlite3.connect(
        f"{generation.absolute().as_uri()}?mode=ro", uri=True, isolation_level=None, check_same_thread=False
    )
    try:
        connection.execute("BEGIN")
        check_format(connection, generation.parent)
    except BaseException:
        connection.close()
        raise
    return connection


def check_format(connection: sqlite3.Connection, folder: Path) -> None:
    [(application, version)] = connection.execute("SELECT * FROM pragma_application_id, pragma_user_version")
    if application != APPLICATION_ID:
        raise ListcrawlError(f"{folder} is damaged, or is not an index made by `listcrawl index`")
    if version > FORMAT_VERSION:
        raise ListcrawlError(
            f"{folder} is an index of format {version}, and this release reads format {FORMAT_VERSION}: "
            "upgrade listcrawl"
        )


def publish(folder: Path) -> None:
    """Make the closed draft the newest generation."""
    number = max(map(_number, generations(folder)), default=0) + 1
    (folder / DRAFT).replace(folder / f"index-{number}.sqlite")
    sync_folder(folder)


def remove_unused(folder: Path) -> None:
    """Remove each older generation that no reader holds."""
    for generation in generations(folder)[:-1]:
        with suppress(sqlite3.Error, OSError):
            with closing(sqlite3.connect(generation, timeout=0, isolation_level=None)) as connection:
                connection.execute("BEGIN EXCLUSIVE")
            generation.unlink()


def _number(generation: Path) -> int:
    return int(generation.stem.partition("-")[2])
