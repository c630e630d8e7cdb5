"""The recent answers of the wikis that are searched, which all of a user's processes share."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.hashing import digest

KEPT_SECONDS = 24 * 3600
_TABLES = """
CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT NOT NULL, expires REAL NOT NULL);
CREATE INDEX IF NOT EXISTS answers_by_expiry ON answers (expires);
"""


class WikiCache:
    """It keeps nothing open, so it can be pickled, and shared by threads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def answer(self, question: str) -> str | None:
        query = "SELECT answer FROM answers WHERE question = ? AND expires > ?"
        return next((answer for (answer,) in self._run(query, question, time.time())), None)

    def keep(self, question: str, answer: str) -> None:
        self._run("DELETE FROM answers WHERE expires <= ?", time.time())
        self._run("REPLACE INTO answers VALUES (?, ?, ?)", question, answer, time.time() + KEPT_SECONDS)

    @contextmanager
    def asking(self, wiki: str) -> Iterator[None]:
        """One thread of one process at a time."""
        with FileLock(self._folder / f"search-{digest(wiki)}.lock"):
            yield

    def _run(self, statement: str, *values: object) -> list[Any]:
        path = self._folder / "search-1.sqlite"
        try:
            with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
                connection.executescript(f"PRAGMA synchronous = OFF; {_TABLES}")
                return connection.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise ListcrawlError(f"cannot use the search cache {path}, which is safe to delete: {error}") from None
