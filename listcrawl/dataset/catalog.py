"""A writer's index of the dataset's pages. It is a temporary SQLite database, so that memory stays flat."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from operator import itemgetter

import pyarrow as pa

from listcrawl.core.hashing import digest
from listcrawl.core.identity import FileMarks, FolderMarks
from listcrawl.dataset.captures import Capture, Fate, fate_of
from listcrawl.dataset.history import Settled, Standing
from listcrawl.dataset.known import Key, KnownPages, capture_keys, microseconds, wiki_revision
from listcrawl.dataset.parts import Batch, rows_of
from listcrawl.dataset.records import PageEntry, Record

_FIELDS = ", ".join(Capture._fields)
_STORED = list(Capture._fields[:-2])
_stored_values = itemgetter(*_STORED)
_INSERT = f"INSERT INTO captures VALUES ({'?, ' * len(Capture._fields)}?, 0)"
_CREATE = f"""
    PRAGMA journal_mode = OFF; PRAGMA cache_size = -16000;
    CREATE TABLE captures ({_FIELDS}, is_current, is_noted)
"""
# An alias is one hash, or a file's marks: five hashes of 24 digits with dots between them.
_NAME, _INODE, _PLACE = "substr(alias, 1, 24)", "substr(alias, 26, 24)", "substr(alias, 51)"
_NAMED, _SAVED = "is_current AND alias NOTNULL", "is_current AND length(alias) > 24"
_INDEX = f"""
    CREATE INDEX by_id ON captures (page_id, revision);
    CREATE INDEX by_key ON captures (key) WHERE is_current AND key != page_id;
    CREATE INDEX by_name ON captures ({_NAME}) WHERE {_NAMED};
    CREATE INDEX by_inode ON captures ({_INODE}) WHERE {_SAVED};
    CREATE INDEX by_place ON captures ({_PLACE}) WHERE {_SAVED}
"""
_CLAIMING = f"""
    SELECT {_FIELDS} FROM captures WHERE page_id = ?1 AND is_current
    UNION ALL SELECT {_FIELDS} FROM captures WHERE key = ?1 AND key != page_id AND is_current
"""
_NOTED = "key, alias, time, page_id, sequence"
_APPLY_NOTE = "UPDATE captures SET key = ?, alias = ?, time = ?, is_noted = 1 WHERE page_id = ? AND sequence = ?"


class Catalog:
    """Finds the stored page that a capture is of, and what becomes of the capture.

    A page that is found unchanged gets no record, but it may have been found later or elsewhere than its record says.
    That goes into `notes`, as lines of JSON, which the writer keeps for the next run.
    """

    def __init__(self, settled: Settled, notes: Iterator[bytes], read_with: str) -> None:
        self.notes: list[bytes] = []
        self._moved_from: dict[FolderMarks, FolderMarks] = {}
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(_CREATE)
        for batch, standing in zip(*settled, strict=True):
            self._database.executemany(_INSERT, _captures_in(batch, standing))
        self._database.executescript(_INDEX)
        for lines in notes:
            # A note that is lost costs a second reading of its page at worst.
            with suppress(ValueError, sqlite3.ProgrammingError):
                self._database.executemany(_APPLY_NOTE, map(json.loads, lines.splitlines()))
        self.known = KnownPages(self._known_keys(read_with), read_with)

    def has(self, key: str, revision: str) -> bool:
        """Whether the page's current state is that revision, whole, and read with what this run reads with."""
        current = self._by_key(key)
        state = current and current.is_whole and (current.revision, current.read_with.partition("+")[0])
        return state == (revision, self.known.read_with)

    def follow_move(self, folder: FolderMarks, sample: Iterable[FileMarks]) -> None:
        """Find out whether an input is a stored folder that has moved, so that its edited files are known too.

        A new folder may get the inode of a deleted one, so half of the files that both have must be unchanged.
        """
        places = f"SELECT DISTINCT substr(alias, 76, 24) FROM captures WHERE {_SAVED} AND {_PLACE} BETWEEN ? AND ?"
        paths = [path for (path,) in self._database.execute(places, (folder.inode, f"{folder.inode}~"))]
        earlier = [folder._replace(path=path) for path in paths if path != folder.path]
        files = list(sample) if earlier else []
        for old in earlier:
            stored = [(file.copy, found.alias or "") for file in files for found in self._at_place(old, file)]
            if stored and 2 * sum(alias.startswith(copy) for copy, alias in stored) >= len(stored):
                self._moved_from[folder] = old

    def enter(self, entry: PageEntry) -> tuple[Fate, Record]:
        """What becomes of the page, and its record of `pages` as that is to be stored if it is."""
        record = {**entry.page, "read_with": self.known.read_with + entry.page["read_with"]}
        time, source = microseconds(record["fetched_at"]), _checksum(record["source"], record["url"])
        new = Capture._make((*_stored_values(record), time, source))
        claimants = self._claiming(new.key)
        current = _with_key(claimants, new.key) or self._known_otherwise(new, entry)
        if current or claimants:
            new = new._replace(page_id=current.page_id if current else self._free_id(new))
        earlier = (
            self._select("page_id = ? AND revision = ? AND NOT is_current", new.page_id, new.revision)
            if current
            else []
        )
        fate = fate_of(new, current, earlier)
        if fate == "current":
            new = self._replace(current, new)
        elif fate == "history":
            self._database.execute(_INSERT, (*new, False))
        elif fate == "unchanged" and current:
            self._note(current, _as_last_found(current, new))
        if wiki_revision(new.revision):
            for key in _keys_of(new):
                self.known.keys.add(key)
        record.update(page_id=new.page_id, key=new.key, alias=new.alias, sequence=new.sequence)
        return fate, record

    def all_notes(self) -> list[bytes]:
        """The notes that still say something."""
        return list(map(_line, self._database.execute(f"SELECT {_NOTED} FROM captures WHERE is_current AND is_noted")))

    def close(self) -> None:
        self._database.close()

    def _known_otherwise(self, new: Capture, entry: PageEntry) -> Capture | None:
        if entry.former_id and (found := self._by_key(entry.former_id)):
            return found
        if (marks := FileMarks.of(new.alias)) and (moved := self._moved(marks)):
            return moved[-1]
        for alias in chain([marks.copy if marks else new.alias], entry.former_aliases()) if new.alias else ():
            for namesake in reversed(self._select(f"{_NAME} = ? AND {_NAMED}", alias)):
                # A title can pass from one article to another.
                if not (_has_article_id(namesake) and _has_article_id(new)):
                    return namesake
        return None

    def _moved(self, file: FileMarks) -> list[Capture]:
        old = self._moved_from.get(file.folder)
        return self._select(f"{_INODE} = ? AND {_SAVED}", file.inode) or (self._at_place(old, file) if old else [])

    def _at_place(self, folder: FolderMarks, file: FileMarks) -> list[Capture]:
        return self._select(f"{_PLACE} = ? AND {_SAVED}", ".".join((*folder, file.below)))

    def _by_key(self, key: str) -> Capture | None:
        return _with_key(self._claiming(key), key)

    def _claiming(self, key: str) -> list[Capture]:
        """The current captures that have the key as their `page_id`, and then those that have it only as `key`."""
        return list(map(Capture._make, self._database.execute(_CLAIMING, (key,))))

    def _free_id(self, new: Capture) -> str:
        """A file may lie where another was before it moved, and took its id along."""
        page_id = new.page_id
        while self._select("page_id = ? AND is_current", page_id):
            page_id = digest(page_id)
        return page_id

    def _replace(self, current: Capture | None, new: Capture) -> Capture:
        new = new._replace(sequence=current.sequence + 1 if current else 1)
        if current:
            self._database.execute("UPDATE captures SET is_current = 0 WHERE page_id = ?", [new.page_id])
            found = _as_last_found(current, new)
            new = new._replace(key=found.key, alias=found.alias)
        self._database.execute(_INSERT, (*new, True))
        if current and current.revision == new.revision:
            self._note(new, new._replace(time=found.time))
        return new

    def _note(self, stored: Capture, found: Capture) -> None:
        if found != stored:
            note = (found.key, found.alias, found.time, found.page_id, found.sequence)
            self._database.execute(_APPLY_NOTE, note)
            self.notes.append(_line(note))

    def _select(self, condition: str, *values: object) -> list[Capture]:
        found = self._database.execute(f"SELECT {_FIELDS} FROM captures WHERE {condition} ORDER BY rowid", values)
        return list(map(Capture._make, found))

    def _known_keys(self, read_with: str) -> Iterator[Key]:
        """An earlier state of a page can come back, unless it is a wiki's revision."""
        found = self._database.execute(f"""
            SELECT {_FIELDS} FROM captures AS c WHERE is_current OR length(revision) <= 18 AND NOT EXISTS (
                SELECT 1 FROM captures WHERE page_id = c.page_id AND revision = c.revision AND is_current
            )
        """)
        for capture in map(Capture._make, found):
            if capture.read_with.partition("+")[0] == read_with:
                yield from _keys_of(capture)


def _with_key(captures: list[Capture], key: str) -> Capture | None:
    return next((capture for capture in captures if capture.key == key), None) if captures else None


def _captures_in(batch: Batch, standing: Standing) -> Iterator[tuple[object, ...]]:
    """Where a later batch was removed by hand, a record is current again with its tables in `history`."""
    held = _pages_with_tables(batch) if batch.tables.footer.records < standing.tables else None
    is_current = iter(standing.is_current.tolist())
    for records in batch.pages.read([*_STORED, "fetched_at", "source", "url"]):
        columns = {name: records[name].to_pylist() for name in _STORED}
        if held is not None:
            readings = zip(columns["page_id"], columns["read_with"], strict=True)
            columns["read_with"] = [read_with if page_id in held else "?" for page_id, read_with in readings]
        times = records["fetched_at"].cast(pa.int64()).to_pylist()
        sources = [_checksum(*place) for place in rows_of(records, "source", "url")]
        yield from zip(*columns.values(), times, sources, islice(is_current, len(records)), strict=True)


def _pages_with_tables(batch: Batch) -> set[str]:
    return {page_id for records in batch.tables.read(["page_id"]) for page_id in records["page_id"].to_pylist()}


def _keys_of(capture: Capture) -> Iterator[Key]:
    if capture.is_whole and not (capture.is_blank and wiki_revision(capture.revision)):
        yield from capture_keys(capture.key, capture.alias, capture.revision, capture.read_with, capture.time)


def _as_last_found(current: Capture, new: Capture) -> Capture:
    """A ZIM knows only an article's title, which must not take the place of its id. A wiki needs no clock."""
    times = [] if wiki_revision(current.revision) else [time for time in (current.time, new.time) if time is not None]
    key = current.key if new.key == new.alias else new.key
    return current._replace(key=key, alias=new.alias or current.alias, time=max(times, default=current.time))


def _has_article_id(capture: Capture) -> bool:
    return bool(wiki_revision(capture.revision)) and capture.key != capture.alias


def _checksum(source: str, url: str | None) -> int:
    return zlib.crc32(source.encode("utf-8", "replace")) if url else 0


def _line(note: tuple[object, ...]) -> bytes:
    return json.dumps(note).encode() + b"\n"
