"""How a stream of tables is laid out in files. No file's name holds any of a page's text."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from listcrawl.core.errors import UsageError
from listcrawl.core.hashing import digest
from listcrawl.export.files import json_lines, write_csv, write_jsonl, write_parquet
from listcrawl.export.wide import WideTable

INDEX = "index.json"
CARD = "README.md"
CARD_MARK = "<!-- Made by `listcrawl export`, whose --overwrite replaces this file as long as it has this line. -->"
EXPORTED_NAME = re.compile(
    r"index\.json|[0-9a-f]{24}\.(?:parquet|csv|jsonl)|tables-[0-9]{4,}\.xlsx|(?:train|validation|test)-[0-9]{5}\.parquet"
)
TABLES_PER_WORKBOOK = 250
CELLS_PER_WORKBOOK = 500_000
MAX_TABLES_IN_ONE_WORKBOOK = 5000

_WRITERS: dict[str, Callable[[WideTable, Path], None]] = {
    "parquet": write_parquet,
    "csv": write_csv,
    "jsonl": write_jsonl,
}


@dataclass
class Exported:
    """What an export has written."""

    tables: int = 0
    rows: int = 0
    cut_cells: int = 0
    """Texts that were too long for Excel."""
    unlicensed: int = 0
    repeats: int = 0
    """The tables that were left out for want of a known licence, and as copies of another."""
    splits: Mapping[str, int] = field(default_factory=dict)

    def counting(self, tables: Iterable[WideTable]) -> Iterator[WideTable]:
        for table in tables:
            self.tables += 1
            self.rows += table.height
            yield table


def is_exported(path: Path) -> bool:
    """Whether an export made this file, and so may replace it."""
    if path.name == CARD:
        return path.is_file() and CARD_MARK.encode() in path.read_bytes()
    return bool(EXPORTED_NAME.fullmatch(path.name))


def write_folder(tables: Iterable[WideTable], file_format: str, folder: Path, exported: Exported) -> None:
    """A file a table, or for Excel a workbook for every few hundred, and an index of them all."""
    entries = _workbooks(tables, folder, exported) if file_format == "xlsx" else _files(tables, file_format, folder)
    with (folder / INDEX).open("x", encoding="utf-8") as index:
        index.write("[")
        for position, entry in enumerate(entries):
            index.write(f"{',' if position else ''}\n{json.dumps(entry, ensure_ascii=False)}")
        index.write("\n]\n")


def write_only(tables: Iterable[WideTable], file_format: str, path: Path, exported: Exported) -> None:
    """The only table, as a file of its own."""
    [only] = tables
    _WRITERS[file_format](only, path)


def write_file(tables: Iterable[WideTable], file_format: str, path: Path, exported: Exported) -> None:
    """One workbook, or one file of JSON Lines in which each row says what table it is of."""
    if file_format == "xlsx":
        _write_workbook(tables, path, exported)
        return
    with path.open("x", encoding="utf-8", newline="") as file:
        for table in tables:
            place = {"source_title": table.first["page_title"], "source_section": " > ".join(table.section) or None}
            file.writelines(json_lines(table, {"table_id": table.first["table_id"], **place}))


def _files(tables: Iterable[WideTable], file_format: str, folder: Path) -> Iterator[dict[str, Any]]:
    for table in tables:
        # A dataset may have come from anyone, so even an id is not trusted as a name.
        table_id = table.first["table_id"]
        name = f"{table_id if re.fullmatch('[0-9a-f]{24}', table_id) else digest(table_id)}.{file_format}"
        _WRITERS[file_format](table, folder / name)
        yield {"file": name, **table.description()}


def _workbooks(tables: Iterable[WideTable], folder: Path, exported: Exported) -> Iterator[dict[str, Any]]:
    from listcrawl.export.workbook import Workbook

    remaining = iter(tables)
    for number, first in enumerate(remaining, 1):
        workbook, name = Workbook(), f"tables-{number:04d}.xlsx"
        for table in chain([first], remaining):
            yield {"file": name, "sheets": workbook.add(table), **table.description()}
            if workbook.tables >= TABLES_PER_WORKBOOK or workbook.cells >= CELLS_PER_WORKBOOK:
                break
        workbook.save(folder / name)
        exported.cut_cells += workbook.cut_cells


def _write_workbook(tables: Iterable[WideTable], path: Path, exported: Exported) -> None:
    from listcrawl.export.workbook import Workbook

    workbook = Workbook()
    for table in tables:
        if workbook.tables >= MAX_TABLES_IN_ONE_WORKBOOK:
            raise UsageError(
                f"one workbook takes at most {MAX_TABLES_IN_ONE_WORKBOOK:,} tables; "
                "choose fewer, or name a folder as the output to get several workbooks"
            )
        workbook.add(table)
    workbook.save(path)
    exported.cut_cells += workbook.cut_cells
