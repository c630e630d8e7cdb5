"""An HTML table's cells, gathered into columns under their headers."""

from collections import defaultdict
from typing import NamedTuple

from listcrawl.core.text.roles import Attributes
from listcrawl.core.text.words import fold

_WIDEST_SPAN = 100


class TableColumn(NamedTuple):
    """In lower case. The header is empty where the column has none."""

    header: str
    cells: list[str]


class _Cell(NamedTuple):
    text: str
    is_header: bool
    positions: range


class TableReader:
    """Takes a table's cells in reading order. A `key | value` row, as in an infobox, gives a column of its own."""

    def __init__(self) -> None:
        self._columns: dict[tuple[int, str], list[str]] = defaultdict(list)
        self._headers: dict[int, str] = {}
        self._row: list[_Cell] = []
        self._row_number = 0
        self._taken_until: dict[int, int] = {}

    def add_cell(self, text: str, tag: str, attributes: Attributes) -> None:
        start = self._row[-1].positions.stop if self._row else 0
        while self._taken_until.get(start, 0) > self._row_number:
            start += 1
        positions = range(start, start + _span(attributes, "colspan"))
        if (height := _span(attributes, "rowspan")) > 1:
            self._taken_until.update(dict.fromkeys(positions, self._row_number + height))
        self._row.append(_Cell(fold(text), tag == "th" or "scope" in attributes, positions))

    def end_row(self) -> None:
        row, self._row = self._row, []
        self._row_number += 1
        filled = [cell for cell in row if cell.text]
        if all(cell.is_header for cell in filled):
            self._read_headers(row)
        elif len(row) == 2 and row[0].is_header and not self._headers:
            self._columns[1, _header(row[0])].append(row[1].text)
        else:
            for text, _, positions in filled:
                self._columns[positions.start, self._headers.get(positions.start, "")].append(text)

    def columns(self) -> list[TableColumn]:
        return [TableColumn(header, cells) for (_, header), cells in self._columns.items()]

    def _read_headers(self, row: list[_Cell]) -> None:
        """One cell across several columns is a title, and a header beside an empty cell is a key with no value."""
        if not row or not row[-1].is_header or (len(row) == 1 and len(row[0].positions) > 1):
            return
        for cell in row:
            if cell.text:
                self._headers.update(dict.fromkeys(cell.positions, _header(cell)))


def _header(cell: _Cell) -> str:
    return cell.text.rstrip(": ")


def _span(attributes: Attributes, name: str) -> int:
    value = (attributes.get(name) or "").strip()
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() and len(value) < 10 else 1
