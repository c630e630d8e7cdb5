"""Tables as sheets of an Excel workbook, within Excel's limits. Every text is written as a string."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

import xlsxwriter

from listcrawl.core.values.types import Value
from listcrawl.export.files import plain
from listcrawl.export.wide import ATTRIBUTION, WideTable

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767
MAX_NAME_LENGTH = 31
_MAX_DIGITS = 15
# Excel counts a 29 February 1900 that never was, and knows no day before that year.
_FIRST_DAY = date(1900, 3, 1)
_INDEX = {
    **{"sheet": 32, "page_title": 32, "section": 32, "rows": 8, "columns": 40, "confidence": 11},
    **{"source_url": 48, "source_license": 24, "revision": 12, "table_id": 26, "form": 12, "selector": 32},
}
"""The first sheet's columns, and their widths."""
_WIDEST = 60
_MOST_IDS = 1000


class Workbook:
    """Its first sheet lists the others. It is held in memory until `save`."""

    def __init__(self) -> None:
        self.tables = self.cells = self.cut_cells = 0
        self._content = BytesIO()
        self._book = xlsxwriter.Workbook(self._content, {"in_memory": True, "use_zip64": True})
        self._bold = self._book.add_format({"bold": True, "bottom": 1})
        self._formats = {
            kind: self._book.add_format({"num_format": pattern})
            for kind, pattern in ((date, "yyyy-mm-dd"), (timedelta, "[h]:mm:ss"))
        }
        self._index = self._book.add_worksheet("Index")
        self._start(self._index, list(_INDEX), list(_INDEX.values()))

    def add(self, table: WideTable) -> list[str]:
        """Add the table, on further sheets where one cannot hold it, and return their names."""
        self.tables += 1
        self.cells += table.height * (len(table.columns) + len(ATTRIBUTION))
        return [self._add_sheet(table, *block) for block in _blocks(table)]

    def save(self, path: Path) -> None:
        self._book.close()
        path.write_bytes(self._content.getbuffer())

    def _add_sheet(self, table: WideTable, names: list[str], rows: list[Sequence[Value | None]]) -> str:
        number = len(self._book.worksheets())
        sheet = self._book.add_worksheet(sheet_name(number, table))
        header = [*names, *ATTRIBUTION]
        sample = [header, *rows[:50]]
        self._start(sheet, header, [max(len(str(cell)) for cell in column) + 2 for column in zip(*sample, strict=True)])
        for position, row in enumerate(rows, 1):
            self._write_row(sheet, position, row)
        self._list(number, sheet.name, table, names, len(rows))
        return str(sheet.name)

    def _list(self, number: int, sheet: str, table: WideTable, names: list[str], height: int) -> None:
        about = table.description()
        confidence = None if about["confidence"] is None else Decimal(str(about["confidence"]))
        about |= {"sheet": sheet, "section": " > ".join(table.section), "rows": height, "columns": ", ".join(names)}
        about |= {"confidence": confidence, "table_id": " ".join(about["table_ids"][:_MOST_IDS])}
        self._write_row(self._index, number, [about[name] for name in _INDEX])
        self._index.write_url(number, 0, f"internal:'{sheet}'!A1", string=sheet)

    def _start(self, sheet: Any, header: list[str], widths: list[int]) -> None:
        sheet.freeze_panes(1, 0)
        for position, (name, width) in enumerate(zip(header, widths, strict=True)):
            sheet.set_column(position, position, min(max(width, 10), _WIDEST))
            sheet.write_string(0, position, self._fitted(name), self._bold)

    def _write_row(self, sheet: Any, row: int, values: Sequence[Value | None]) -> None:
        for column, value in enumerate(values):
            if value is None:
                continue
            if isinstance(value, str) or not _excel_holds(value):
                sheet.write_string(row, column, self._fitted(plain(value)))
            elif isinstance(value, date):
                sheet.write_datetime(row, column, value, self._formats[date])
            elif isinstance(value, timedelta):
                sheet.write_number(row, column, value / timedelta(days=1), self._formats[timedelta])
            else:
                sheet.write_number(row, column, value if isinstance(value, int) else float(value))

    def _fitted(self, text: str) -> str:
        fitted = _cut(text, MAX_CELL_LENGTH) if len(text) > MAX_CELL_LENGTH // 2 else text
        self.cut_cells += fitted != text
        return fitted


def sheet_name(number: int, table: WideTable) -> str:
    """The number keeps it unique and unreserved. Of the page's text it has only letters and digits."""
    words = re.findall(r"[^\W_]+", next(reversed(table.section), None) or table.description()["page_title"] or "table")
    return _cut(" ".join([str(number), *words]), MAX_NAME_LENGTH).strip()


def _blocks(table: WideTable) -> Iterator[tuple[list[str], list[Sequence[Value | None]]]]:
    names, width = table.names(), MAX_COLUMNS - len(ATTRIBUTION)
    for start in range(0, len(names), width):
        rows = (row[: len(names)][start : start + width] + row[len(names) :] for row in table.rows())
        while block := list(islice(rows, MAX_ROWS - 1)):
            yield names[start : start + width], list(block)


def _excel_holds(value: Value) -> bool:
    if isinstance(value, int | Decimal):
        return len(Decimal(value).as_tuple().digits) <= _MAX_DIGITS
    return not isinstance(value, date) or value >= _FIRST_DAY


def _cut(text: str, length: int) -> str:
    """Excel counts in units of UTF-16."""
    return text.encode("utf-16-le")[: length * 2].decode("utf-16-le", "ignore")
