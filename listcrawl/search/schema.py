"""What an index file holds, in format 1, and how text becomes its keys."""

from listcrawl.core.text.words import fold, normalise

BLOCK_END = "¶"
"""Stands between two blocks in `search`. No query has it, so no phrase runs from one cell or paragraph to the next."""
LONGEST_CELL = 200

# `search` is given words that are already split and folded, so that every script is treated as `core.words` says;
# the ascii tokenizer passes them through. It keeps no text of its own. The words of a replaced page stay in it, and
# are hidden by a join with `pages`, whose numbers are never used twice.
TABLES = """
CREATE TABLE pages (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    page_id TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    revision INTEGER,
    fetched_at REAL
);
CREATE TABLE contents (page INTEGER PRIMARY KEY, text BLOB NOT NULL, columns BLOB NOT NULL);
CREATE VIRTUAL TABLE search USING fts5(words, content='', columnsize=0, tokenize='ascii');
CREATE TABLE phrase_counts (text TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE cell_counts (text TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE headers (
    page INTEGER, position INTEGER, header TEXT NOT NULL, PRIMARY KEY (page, position)
) WITHOUT ROWID;
CREATE TABLE cells (
    text TEXT, page INTEGER, position INTEGER, PRIMARY KEY (text, page, position)
) WITHOUT ROWID;
"""


def cell_key(text: str) -> str:
    """Case and spacing do not tell cells apart. Punctuation does: `Paris,` is not a cell where `Paris` is."""
    return fold(normalise(text))
