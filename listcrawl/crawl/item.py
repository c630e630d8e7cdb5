"""The item that the pipelines work on: one page."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Self

from scrapy.http import Response

from listcrawl.core.model import Extraction, Page, Table
from listcrawl.core.pipeline import Stage
from listcrawl.dataset.records import json_line, table_record

CUT_FLAG = "dataloss"
"""Scrapy's flag on a response that ended early."""


def _as_json(tables: Iterable[Table]) -> list[dict[str, Any]]:
    return [json.loads(json_line(table_record(table))) for table in tables]


@dataclass(init=False, repr=False, eq=False)
class PageItem:
    """A page and the tables found on it so far. Feed exports (`-o`) get `url` and `tables`, and never the body."""

    url: str | None
    tables: list[Table] = field(metadata={"serializer": _as_json})

    def __init__(self, page: Page | None, extraction: Extraction | None = None, done: tuple[Stage, ...] = ()) -> None:
        """A page that a worker has read comes as its extraction, with the stages that the worker ran."""
        self.page = page
        self.done = done
        self.url = page.url if page else None
        self.tables = []
        self._extraction: Extraction | None = None
        if extraction:
            self.extraction = extraction

    @classmethod
    def from_response(cls, response: Response) -> Self:
        return cls(page_of(response))

    @property
    def extraction(self) -> Extraction | None:
        """None until the page is parsed. Its tables are `self.tables`, which any pipeline may change."""
        return self._extraction and replace(self._extraction, tables=tuple(self.tables))

    @extraction.setter
    def extraction(self, extraction: Extraction) -> None:
        self._extraction, self.url, self.tables = extraction, extraction.page.url, list(extraction.tables)

    def __repr__(self) -> str:
        return f"<PageItem {self.url!r}, {len(self.tables)} tables>"


def page_of(response: Response, source: str = "") -> Page:
    """Where `source` is left empty, the pipelines put in the spider's name."""
    content_type = response.headers.get("Content-Type")
    return Page(
        response.body,
        source,
        url=response.url,
        content_type=content_type.decode("latin-1") if content_type else None,
        fetched_at=datetime.now(UTC),
        truncated=CUT_FLAG in response.flags,
    )
