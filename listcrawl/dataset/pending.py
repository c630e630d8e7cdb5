"""The pages that a run has taken and not yet committed."""

import pyarrow as pa

from listcrawl.dataset.parts import OpenPart
from listcrawl.dataset.records import Record, encode
from listcrawl.dataset.schema import PAGES, TABLES, from_json


class Pending:
    """Records as lines of JSON. A page that changes again before the commit goes straight to `history`."""

    def __init__(self) -> None:
        self.size = 0
        self._pages: list[bytes] = []
        self._tables: dict[str, bytes] = {}
        self._history: list[bytes] = []

    def add(self, page: Record, tables: bytes) -> None:
        self._pages.append(encode(page))
        self.size += len(self._pages[-1]) + len(tables)
        if page["sequence"]:
            tables, self._tables[page["page_id"]] = self._tables.pop(page["page_id"], b""), tables
        if tables:
            self._history.append(tables)

    def parts(self) -> tuple[OpenPart, OpenPart, OpenPart | None]:
        """Those of `tables`, `pages` and `history`."""
        history = _part(TABLES, self._history) if self._history else None
        return _part(TABLES, list(self._tables.values())), _part(PAGES, self._pages), history


def _part(schema: pa.Schema, lines: list[bytes]) -> OpenPart:
    return OpenPart(schema, from_json(lines, schema) if any(lines) else None)
