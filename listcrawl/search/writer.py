"""Adds pages to an index folder."""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from listcrawl.core.errors import ListcrawlError, PageRefusedError
from listcrawl.core.identity import article_of
from listcrawl.core.model import Page
from listcrawl.search.aliases import Ids
from listcrawl.search.contents import read_contents
from listcrawl.search.draft import Draft, Version
from listcrawl.search.generations import DRAFT, LOCK, generations, hold, is_index_file, publish, remove_unused

OnRefusal = Callable[[Page, PageRefusedError], None]


@dataclass(slots=True)
class Tally:
    """What became of the pages of one run."""

    added: int = 0
    replaced: int = 0
    known: int = 0
    refused: int = 0


def add_pages(folder: Path, pages: Iterable[Page], on_refusal: OnRefusal | None = None) -> Tally:
    """Make the index or add to it. Readers see the additions all at once, and only if they open it afterwards.

    An index holds one state of each page, the newest. A run that fails or is killed leaves the published index as it
    was, and a draft from which the next run goes on.
    """
    with _locked(folder):
        try:
            with ExitStack() as open_files:
                tally = _Addition(folder, open_files, on_refusal).run(pages)
        except (sqlite3.Error, zlib.error) as error:
            raise ListcrawlError(f"cannot write the index {folder}: {error}") from None
        try:
            if (folder / DRAFT).exists():
                publish(folder)
        except OSError as error:
            raise ListcrawlError(f"cannot write the index {folder}: {error.strerror}") from None
        remove_unused(folder)
    return tally


class _Addition:
    """Puts off making the draft, which copies the index, until there is something to add."""

    def __init__(self, folder: Path, open_files: ExitStack, on_refusal: OnRefusal | None) -> None:
        self._folder, self._open_files, self._on_refusal = folder, open_files, on_refusal
        published = generations(folder)
        self._published = open_files.enter_context(closing(hold(published[-1]))) if published else None
        self._draft = self._open_draft() if (folder / DRAFT).exists() else None
        self._tally = Tally()

    def run(self, pages: Iterable[Page]) -> Tally:
        for page in pages:
            try:
                self._add(page)
            except PageRefusedError as refusal:
                self._tally.refused += 1
                if self._on_refusal:
                    self._on_refusal(page, refusal)
        if self._draft:
            self._draft.commit()
        return self._tally

    def _add(self, page: Page) -> None:
        article = article_of(page)
        version, ids = Version.of(page, article), Ids.of(page, article)
        index = self._draft.connection if self._draft else self._published
        stored = ids.stored_in(index, version.fingerprint) if index and page.status == "ok" else None
        if stored and ids.own == ids.alias:
            # A page id is a surer name than a title.
            ids = ids._replace(own=stored)
        is_known = index and stored and not version._replace(page_id=stored).is_news_to(index)
        contents = None if is_known else read_contents(page)
        if contents or stored != ids.own:
            self._draft = self._draft or self._open_draft()
            ids.record(self._draft.connection, stored)
        if not (contents and self._draft):
            self._tally.known += 1
        elif self._draft.put(version._replace(page_id=ids.own), contents):
            self._tally.replaced += 1
        else:
            self._tally.added += 1

    def _open_draft(self) -> Draft:
        draft = Draft(self._folder, self._published)
        self._open_files.callback(draft.connection.close)
        return draft


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The operating system frees the lock of a writer that is killed."""
    if folder.exists() and not folder.is_dir():
        raise ListcrawlError(f"{folder} is a file, and an index is a folder")
    folder.mkdir(parents=True, exist_ok=True)
    files = [path for path in folder.iterdir() if not path.name.startswith(".")]
    if files and not any(map(is_index_file, files)):
        raise ListcrawlError(f"{folder} holds other files and no index: give a new or empty folder")
    try:
        with FileLock(folder / LOCK, timeout=0):
            yield
    except Timeout:
        raise ListcrawlError(f"another run is adding to the index {folder}") from None
