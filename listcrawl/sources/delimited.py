"""CSV and TSV files, as people and spreadsheets save them."""

import re
import unicodedata
from collections import Counter
from itertools import dropwhile
from pathlib import Path
from typing import Any

from listcrawl.core.errors import ListcrawlError, PageRefusedError, UsageError
from listcrawl.core.find.decode import decode_text

Cells = list[str | None]

MOST_COLUMNS = 2000
_DELIMITERS = {"\t": "tab", ";": "';'", ",": "','", "|": "'|'"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n')
_QUOTED = re.compile(r'(?<![^\n\t;,| ])"(?:[^"]|"")*+"(?= *(?:[\n\t;,|]|\Z))')
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# No cell holds the `nullstr`, so a null is only ever padding.
_READ = """
    FROM read_csv($file, delim = $delimiter, quote = $quote, escape = $quote, columns = $columns, nullstr = chr(1),
        auto_detect = false, header = false, null_padding = true, parallel = false)
"""


def read_rows(path: str, delimiter: str | None = None) -> list[Cells]:
    """The rows, of one length, with None for an empty cell. A header, if there is one, is the first of them.

    Empty rows, a title above the rows and a note below them are left out. `delimiter` is a character or `tab`.
    Raises ListcrawlError if the file is no such text, or if it needs a `delimiter` and has none.
    """
    return parse_rows(path, Path(path).read_bytes(), delimiter)


def parse_rows(path: str, content: bytes, delimiter: str | None = None) -> list[Cells]:
    if content.startswith(_SPREADSHEETS):
        raise ListcrawlError(f"{path} is a spreadsheet or an archive; save it as CSV")
    text = re.sub(r"\r\n?", "\n", text_of_file(path, content).rstrip("\x1a\0").replace("\1", " "))
    if re.match(r"\s*(?:<!doctype|<html|<\?xml)", text, re.IGNORECASE):
        raise ListcrawlError(f"{path} is a web page, not rows of data")
    if hint := _EXCEL_HINT.match(text):
        text, delimiter = text[hint.end() - 1 :], delimiter or hint[1]
    rows = _split(path, text, _checked(delimiter) if delimiter is not None else _delimiter(path, text))
    rows = _without_captions([row for row in rows if any(row)])
    width = max((k for row in rows for k, cell in enumerate(row, 1) if cell), default=0)
    return [[*row, *[None] * (width - len(row))][:width] for row in rows]


def text_of_file(path: str, content: bytes) -> str:
    try:
        return decode_text(content).lstrip("\ufeff")
    except PageRefusedError:
        raise ListcrawlError(f"{path} is not a text file") from None


def cell_of(value: Any) -> str | None:
    return None if value is None else unicodedata.normalize("NFC", " ".join(str(value).split())) or None


def _checked(delimiter: str) -> str:
    character = "\t" if delimiter.lower() in ("tab", r"\t") else delimiter
    if len(character) != 1 or character in '"\r\n\0\1':
        raise UsageError(f"the delimiter must be one character or `tab`, not {delimiter!r}")
    return character


def _delimiter(path: str, text: str) -> str:
    """The one that cuts most lines alike. DuckDB's own guess cuts `Lima, Ana;1,5` at the commas."""
    bare = _QUOTED.sub("_", text)
    lines = [line for line in bare.split("\n") if line.strip(" ,;\t")]
    counts = {each: Counter(filter(None, (line.count(each) for line in lines))) for each in _DELIMITERS}
    alike = {each: max(count.values()) for each, count in counts.items() if count and 2 * count.total() >= len(lines)}
    best = [each for each in alike if alike[each] >= 0.9 * max(alike.values())] or [","]
    if "\t" in best or len(best) == 1:
        return best[0]
    # As in `Lima, Ana` and `1,5`.
    unpunctuated = re.sub(r"[,;] |(?<=\d),(?=\d)", "", bare)
    if len(sure := [each for each in best if each in unpunctuated]) == 1:
        return sure[0]
    raise ListcrawlError(f"{path} may be parted by {' or '.join(map(_DELIMITERS.__getitem__, best))}: give --delimiter")


def _split(path: str, text: str, delimiter: str) -> list[Cells]:
    edge = rf"(?<![^\n{re.escape(delimiter)}])"
    quoted = re.compile(rf'{edge} *+("(?:[^"]|"")*+") *+(?=[\n{re.escape(delimiter)}]|\Z)')
    bare = quoted.sub(lambda cell: "_" * len(cell[0]), text)
    width = 1 + max(line.count(delimiter) for line in bare.split("\n"))
    if width > MOST_COLUMNS:
        raise ListcrawlError(f"{path} has over {MOST_COLUMNS:,} columns")
    if not (stray := re.search(rf'{edge} *+"', bare)):
        return _read(path, quoted.sub(r"\1", text), delimiter, '"', width)
    if delimiter == "\t":
        # Such files often leave quotes as they are, so that a cell may open with one and go on after it.
        return _read(path, text, delimiter, "", 1 + max(line.count(delimiter) for line in text.split("\n")))
    line = text.count("\n", 0, stray.start()) + 1
    raise ListcrawlError(f"{path}, line {line}: a quoted cell is not closed properly")


def _read(path: str, text: str, delimiter: str, quote: str, width: int) -> list[Cells]:
    """Each row is as long as its line makes it."""
    from tempfile import TemporaryDirectory

    import duckdb

    given = {"delimiter": delimiter, "quote": quote, "columns": dict.fromkeys(map(str, range(width)), "VARCHAR")}
    with TemporaryDirectory(prefix="listcrawl-") as folder, duckdb.connect() as connection:
        (file := Path(folder, "rows.csv")).write_bytes(f"{text}\n".encode())
        try:
            rows = connection.execute(_READ, {**given, "file": str(file)}).fetchall()
        except duckdb.Error as error:
            raise ListcrawlError(f"cannot read {path}: {str(error).splitlines()[0]}") from None
    return [[cell_of(cell) for cell in row if cell is not None] for row in rows]


def _without_captions(rows: list[Cells]) -> list[Cells]:
    """A spreadsheet pads a title with empty cells. A last row that is padded so may be data."""
    usual = Counter(sum(map(bool, row)) for row in rows).most_common(1)[0][0] if rows else 0
    if usual < 2:
        return rows
    rows = list(dropwhile(lambda row: not any(row[1:]) and (len(row) == 1 or usual > 2), rows))
    while len(rows[-1]) == 1:
        rows.pop()
    return rows
