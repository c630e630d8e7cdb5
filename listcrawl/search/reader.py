"""Queries on one generation of an index."""

import sqlite3
import threading
import weakref
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.text.words import find_words, fold, word_pattern, words_of
from listcrawl.search.generations import DRAFT, generations, hold
from listcrawl.search.schema import LONGEST_CELL, cell_key

SNIPPET_WORDS = 12
"""The words that a snippet keeps on each side of the phrase."""
_SNIPPET_CHARACTERS = 400
_REMEMBERED_ANSWERS = 50_000

_FOUND = "FROM search CROSS JOIN pages ON pages.number = search.rowid WHERE search MATCH ?"
_HEADERS = """
    SELECT header, count(*) FROM cells CROSS JOIN headers USING (page, position)
    WHERE text = ? GROUP BY header ORDER BY count(*) DESC, header
"""
_SHARED_COLUMN = """
    SELECT 1 FROM cells AS rare CROSS JOIN cells AS common USING (page, position)
    WHERE rare.text = ? AND common.text = ? LIMIT 1
"""


class Index:
    """The `Search` and the `Corpus` of one generation. Threads may share it, and a pickled copy sees the same."""

    def __init__(self, generation: Path) -> None:
        self._generation = generation.absolute()
        try:
            self._connection = hold(generation)
        except sqlite3.Error as error:
            raise self._unreadable(error) from None
        self._lock = threading.Lock()
        # The caches refer to the index, and a cycle would hold the generation until the next garbage collection.
        me = weakref.proxy(self)
        self._number = lru_cache(_REMEMBERED_ANSWERS)(lambda query, *values: Index._ask_number(me, query, *values))
        self._cell_count = lru_cache(_REMEMBERED_ANSWERS)(lambda text: Index._count_cell(me, text))
        self._phrase_count = lru_cache(_REMEMBERED_ANSWERS)(lambda text: Index._count_phrase(me, text))
        self.close = weakref.finalize(self, self._connection.close)

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        return type(self), (self._generation,)

    def page_count(self) -> int:
        return self._number("SELECT count(*) FROM pages")

    def count(self, phrases: Sequence[str]) -> int:
        query = _match_all([words_of(phrase) for phrase in phrases])
        return self._number(f"SELECT count(*) {_FOUND}", query) if query else 0

    def snippets(self, phrase: str, limit: int) -> list[str]:
        words = words_of(phrase)
        if not words or limit <= 0:
            return []
        # Page ids are hashes: their order is a fair sample, and is the same however the index was put together.
        pages = self._ask(f"SELECT number {_FOUND} ORDER BY page_id LIMIT ?", _match_all([words]), limit)
        return [snippet for (page,) in pages if (snippet := _snippet(self._text(page), words))]

    def headers(self, value: str) -> dict[str, int]:
        return dict(self._ask(_HEADERS, cell_key(value))) if self._cell_count(value) else {}

    def phrase_count(self, words: Sequence[str]) -> int:
        return self._phrase_count(" ".join(words)) if words else self._stored_count("")

    def cell_count(self, text: str) -> int:
        return self._cell_count(text)

    def share_column(self, first: str, second: str) -> bool:
        if not (self._cell_count(first) and self._cell_count(second)):
            return False
        rare, common = sorted((first, second), key=self._cell_count)
        return bool(self._number(_SHARED_COLUMN, cell_key(rare), cell_key(common)))

    def _count_cell(self, text: str) -> int:
        key = cell_key(text)
        return self._ask_number("SELECT count FROM cell_counts WHERE text = ?", key) if len(key) <= LONGEST_CELL else 0

    def _count_phrase(self, text: str) -> int:
        words = words_of(text)
        if len(words) <= 2:
            return self._stored_count(" ".join(words)) if words else 0
        # Most long phrases hold a pair that never occurs, and that is far cheaper to learn than to search.
        return self.count([text]) if all(self._stored_count(" ".join(pair)) for pair in pairwise(words)) else 0

    def _stored_count(self, key: str) -> int:
        return self._number("SELECT count FROM phrase_counts WHERE text = ?", key)

    def _text(self, page: int) -> str:
        try:
            return zlib.decompress(self._ask("SELECT text FROM contents WHERE page = ?", page)[0][0]).decode()
        except zlib.error as error:
            raise self._unreadable(error) from None

    def _ask_number(self, query: str, *values: object) -> int:
        rows = self._ask(query, *values)
        return int(rows[0][0]) if rows else 0

    def _ask(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise self._unreadable(error) from None

    def _unreadable(self, error: Exception) -> ListcrawlError:
        return ListcrawlError(f"cannot read the index {self._generation}: {error}")


def open_index(folder: str | Path) -> Index:
    """The newest generation in the folder."""
    while True:
        newest = _newest_generation(Path(folder).expanduser())
        try:
            return Index(newest)
        except ListcrawlError:
            # A writer may have replaced it between the listing and the opening.
            if newest == _newest_generation(newest.parent):
                raise


def _newest_generation(folder: Path) -> Path:
    if folder.is_dir() and (published := generations(folder)):
        return published[-1]
    if (folder / DRAFT).exists():
        raise ListcrawlError(f"the index {folder} is not finished: wait for `listcrawl index`, or run it again")
    raise ListcrawlError(f"no index in {folder}: make one with `listcrawl index INPUT... --output {folder}`")


def _match_all(phrases: list[list[str]]) -> str | None:
    """An FTS5 query. Words hold no quotation mark, and within quotation marks nothing else is syntax."""
    return " AND ".join(f'"{" ".join(words)}"' for words in phrases) if phrases and all(phrases) else None


def _snippet(text: str, words: list[str]) -> str | None:
    span = next(find_words(fold(text), words), None)
    if span is None:
        return None
    start, end = span
    before = list(word_pattern().finditer(text, max(0, start - _SNIPPET_CHARACTERS), start))[-SNIPPET_WORDS:]
    after = list(word_pattern().finditer(text, end, end + _SNIPPET_CHARACTERS))[:SNIPPET_WORDS]
    return text[before[0].start() if before else start : after[-1].end() if after else end].replace("\n", " ")
