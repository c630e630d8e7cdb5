"""Finds a page that the index holds under another id: a file that has moved, or an article known by its title."""

import sqlite3
from typing import NamedTuple, Self

from listcrawl.core.identity import FileMarks, alias_of, identify_as
from listcrawl.core.model import Article, Page

# Readers use neither, so an index that lacks them is still of format 1.
ALIAS_TABLES = """
CREATE TABLE IF NOT EXISTS aliases (page_id TEXT PRIMARY KEY, alias TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_alias ON aliases (alias);
CREATE INDEX IF NOT EXISTS by_fingerprint ON pages (fingerprint);
"""


class Ids(NamedTuple):
    """All that a page may be known by."""

    own: str
    former: str | None
    alias: str | None
    is_article: bool

    @classmethod
    def of(cls, page: Page, article: Article | None) -> Self:
        alias = alias_of(page, article)
        marks = FileMarks.of(alias)
        return cls(identify_as(page, article)[0], page.former_id, marks.copy if marks else alias, article is not None)

    def stored_in(self, index: sqlite3.Connection, fingerprint: str) -> str | None:
        """The id under which the index has the page."""
        for page_id in (self.own, self.former, self.alias):
            if _first(index, "SELECT page_id FROM pages WHERE page_id = ?", page_id):
                return page_id
        # Two articles with page ids of their own are two pages, whatever their titles.
        if not self.alias or (self.is_article and self.own != self.alias):
            return None
        has_aliases = _first(index, "SELECT name FROM sqlite_master WHERE name = ?", "aliases")
        found = _first(index, "SELECT page_id FROM aliases WHERE alias = ?", self.alias) if has_aliases else None
        if found or self.is_article:
            return found
        # A file that was indexed before there were aliases is known by its bytes alone.
        unaliased = "AND page_id NOT IN (SELECT page_id FROM aliases)" if has_aliases else ""
        return _first(index, f"SELECT page_id FROM pages WHERE fingerprint = ? {unaliased}", fingerprint)

    def record(self, draft: sqlite3.Connection, stored: str | None) -> None:
        """From now on the page goes by its own id."""
        draft.execute("UPDATE pages SET page_id = ? WHERE page_id = ?", (self.own, stored))
        draft.execute("DELETE FROM aliases WHERE page_id = ?", (stored,))
        draft.execute("INSERT OR REPLACE INTO aliases VALUES (?, ?)", (self.own, self.alias or self.own))


def _first(index: sqlite3.Connection, query: str, value: str | None) -> str | None:
    row = index.execute(query, (value,)).fetchone() if value else None
    return row[0] if row else None
