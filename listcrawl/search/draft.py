"""The file that pages are added to, before it is published."""

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

from listcrawl.core.hashing import digest_bytes
from listcrawl.core.identity import identify_as
from listcrawl.core.model import Article, Page
from listcrawl.core.text.words import fold, word_pattern
from listcrawl.search.aliases import ALIAS_TABLES
from listcrawl.search.columns import TableColumn
from listcrawl.search.contents import Contents
from listcrawl.search.generations import APPLICATION_ID, DRAFT, FORMAT_VERSION, check_format
from listcrawl.search.schema import BLOCK_END, TABLES

PAGES_PER_COMMIT = 1000
COUNTS_IN_MEMORY = 400_000
_LONG_AGO = -1e12
_CACHE_KIB = 32_000
_WORDS_AT_ONCE = 50_000


class Version(NamedTuple):
    """Which page this is, and which state of it. The fields are those of the table `pages`."""

    page_id: str
    fingerprint: str
    revision: int | None
    fetched_at: float | None

    @classmethod
    def of(cls, page: Page, article: Article | None) -> Self:
        page_id, revision = identify_as(page, article)
        number = int(revision) if revision and revision.isdecimal() and len(revision) < 19 else None
        fetched_at = page.fetched_at.timestamp() if page.fetched_at else None
        if page.truncated:
            # As the oldest state there can be, a cut capture gives way to any whole one, and replaces none.
            number, fetched_at = None, _LONG_AGO
        return cls(page_id, digest_bytes(page.body), number, fetched_at)

    def is_news_to(self, connection: sqlite3.Connection) -> bool:
        """Whether the index lacks the page, or has a different state of it that is not known to be newer."""
        query = "SELECT fingerprint, revision, fetched_at FROM pages WHERE page_id = ?"
        fingerprint, revision, fetched_at = connection.execute(query, (self.page_id,)).fetchone() or (None, None, None)
        if revision:
            return bool(self.revision and self.revision > revision)
        if self.fetched_at == _LONG_AGO:
            return fingerprint is None
        older = self.fetched_at and fetched_at and self.fetched_at < fetched_at
        return self.fingerprint != fingerprint and not older


class Draft:
    """Goes on from the folder's draft, or starts one as a copy of `published`. What is committed survives a kill."""

    def __init__(self, folder: Path, published: sqlite3.Connection | None) -> None:
        if not (folder / DRAFT).exists():
            _create(folder / DRAFT, published)
        self.connection = sqlite3.connect(folder / DRAFT)
        self._counts: dict[str, Counter[str]] = {"phrase_counts": Counter(), "cell_counts": Counter()}
        self._uncommitted = 0
        try:
            check_format(self.connection, folder)
            self.connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            self.connection.executescript(ALIAS_TABLES)
        except BaseException:
            self.connection.close()
            raise

    def put(self, version: Version, contents: Contents) -> bool:
        """Store a page, and tell whether it took the place of an earlier state of itself."""
        earlier = self.connection.execute("SELECT number FROM pages WHERE page_id = ?", (version.page_id,)).fetchone()
        if earlier:
            self._remove(earlier[0])
        self._insert(version, contents)
        self._uncommitted += 1
        if self._uncommitted >= PAGES_PER_COMMIT:
            self.commit()
        return earlier is not None

    def commit(self) -> None:
        self._write_counts()
        self.connection.commit()
        self._uncommitted = 0

    def _insert(self, version: Version, contents: Contents) -> None:
        run, run_many = self.connection.execute, self.connection.executemany
        page = run("INSERT INTO pages VALUES (NULL, ?, ?, ?, ?)", version).lastrowid
        text, columns = "\n".join(contents.blocks), json.dumps(contents.columns, ensure_ascii=False)
        run("INSERT INTO contents VALUES (?, ?, ?)", (page, _pack(text), _pack(columns)))
        run("INSERT INTO search (rowid, words) VALUES (?, ?)", (page, self._count(contents, +1)))
        headers = ((page, position, column.header) for position, column in enumerate(contents.columns) if column.header)
        run_many("INSERT INTO headers VALUES (?, ?, ?)", headers)
        run_many("INSERT INTO cells VALUES (?, ?, ?)", _cells(page, contents.columns))

    def _remove(self, page: int) -> None:
        run = self.connection.execute
        text, columns = map(_unpack, run("SELECT text, columns FROM contents WHERE page = ?", (page,)).fetchone())
        contents = Contents(text.split("\n"), [TableColumn(*column) for column in json.loads(columns)])
        self._count(contents, -1)
        cells = _cells(page, contents.columns)
        self.connection.executemany("DELETE FROM cells WHERE text = ? AND page = ? AND position = ?", cells)
        run("DELETE FROM headers WHERE page = ?", (page,))
        run("DELETE FROM contents WHERE page = ?", (page,))
        run("DELETE FROM pages WHERE number = ?", (page,))

    def _count(self, contents: Contents, sign: int) -> str:
        """Add or take away the page's cells, words and pairs of words. Returns its words as `search` holds them."""
        phrases, cells = self._counts["phrase_counts"], self._counts["cell_counts"]
        change = Counter.update if sign > 0 else Counter.subtract
        for column in contents.columns:
            change(cells, column.cells)
        searchable = []
        for block in contents.blocks:
            last: list[str] = []
            for words in _word_batches(fold(block)):
                change(phrases, [*words, *map(" ".join, pairwise(last + words))])
                phrases[""] += sign * len(words)
                searchable.append(" ".join(words))
                last = words[-1:]
                if len(phrases) + len(cells) > COUNTS_IN_MEMORY:
                    self._write_counts()
            searchable.append(BLOCK_END)
        return " ".join(searchable)

    def _write_counts(self) -> None:
        for table, counts in self._counts.items():
            # In key order, each page of the table is visited once.
            self.connection.executemany(
                f"INSERT INTO {table} VALUES (?, ?) ON CONFLICT (text) DO UPDATE SET count = count + excluded.count",
                ((text, counts[text]) for text in sorted(counts)),
            )
            counts.clear()


def _create(draft: Path, published: sqlite3.Connection | None) -> None:
    """The draft appears whole or not at all."""
    for leftover in draft.parent.glob(f"{DRAFT}?*"):
        leftover.unlink()
    unfinished = draft.with_name(f"{DRAFT}.new")
    try:
        with closing(sqlite3.connect(unfinished)) as connection:
            if published:
                published.backup(connection)
            else:
                stamp = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
                connection.executescript(f"BEGIN; {stamp} {TABLES} COMMIT;")
        unfinished.replace(draft)
    finally:
        unfinished.unlink(missing_ok=True)


def _word_batches(folded: str) -> Iterator[list[str]]:
    """A block's words, a bounded number at a time: a block can be a whole page."""
    if len(folded) <= _WORDS_AT_ONCE:
        yield word_pattern().findall(folded)
        return
    matches = word_pattern().finditer(folded)
    while words := [match[0] for _, match in zip(range(_WORDS_AT_ONCE), matches, strict=False)]:
        yield words


def _cells(page: int | None, columns: list[TableColumn]) -> Iterator[tuple[str, int | None, int]]:
    return ((text, page, position) for position, column in enumerate(columns) for text in sorted(set(column.cells)))


def _pack(text: str) -> bytes:
    return zlib.compress(text.encode())


def _unpack(packed: bytes) -> str:
    return zlib.decompress(packed).decode()
