"""Prints tables and messages so that a page's text stays text, on any terminal."""

import io
import re
import shutil
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import TextIO

from rich.cells import cell_len, chop_cells

from listcrawl.core.model import Table
from listcrawl.core.text.escape import for_terminal
from listcrawl.core.text.plurals import counted

_GAP = "  "
_NARROWEST = 8
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def say(message: str) -> None:
    """One line on standard error."""
    if sys.stderr:
        print(_printable(message, sys.stderr), file=sys.stderr, flush=True)


@contextmanager
def warnings_as_lines() -> Iterator[None]:
    """Show Python's warnings as one line each, without the source line that raised them."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: say(f"listcrawl: warning: {message}")
        yield


def json_for_terminal(json_text: str) -> str:
    """The same JSON value, with the control characters that JSON allows raw escaped too."""
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", json_text)


def print_line(text: str = "") -> None:
    """One line on standard output."""
    print(_printable(text, sys.stdout))


def data_output() -> TextIO:
    """Standard output for CSV and JSON: UTF-8 whatever the locale, and with line ends left as they are written."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    return sys.stdout


def print_rows(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns on standard output. Cells wrap to fit a terminal, and are never cut. None is left blank."""
    grid = [[_printable("" if cell is None else str(cell), sys.stdout) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip_longest(*grid, fillvalue="")]
    if sys.stdout.isatty():
        widths = _narrowed(widths, shutil.get_terminal_size().columns)
    rule = "─" if _printable("─", sys.stdout) == "─" else "-"
    grid.insert(1, [rule * width for width in widths])
    for row in grid:
        for line in _lines(row, widths):
            print(line)


def print_table(table: Table) -> None:
    """A table's page and section, its named columns, and a blank line."""
    notes = [f"list {table.candidate.index}", counted(len(table.cells), "row")]
    if table.confidence is not None:
        notes.append(f"confidence {table.confidence:.2f}")
    place = [table.page.title or table.page.url or table.page.source, *table.section]
    print_line(f"{' > '.join(dict.fromkeys(place))} ({', '.join(notes)})")
    print_rows([column.name for column in table.columns], table.rows)
    print_line()


def _printable(text: str, stream: TextIO) -> str:
    encoding = stream.encoding or "utf-8"
    return for_terminal(text).encode(encoding, "replace").decode(encoding)


def _narrowed(widths: list[int], screen: int) -> list[int]:
    """The widest columns give way first."""
    room = screen - len(_GAP) * (len(widths) - 1)
    fitting = (cap for cap in range(room, _NARROWEST, -1) if sum(min(width, cap) for width in widths) <= room)
    cap = next(fitting, _NARROWEST)
    return [min(width, cap) for width in widths]


def _lines(row: list[str], widths: list[int]) -> Iterator[str]:
    for parts in zip_longest(*map(_wrapped, row, widths), fillvalue=""):
        padded = (part + " " * (width - cell_len(part)) for part, width in zip(parts, widths, strict=False))
        yield _GAP.join(padded).rstrip()


def _wrapped(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    lines: list[str] = []
    for word in text.split():
        if lines and cell_len(lines[-1]) + 1 + cell_len(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, width)
    return lines
