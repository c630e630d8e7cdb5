"""The item that the pipelines work on: one page."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Self

from scrapy.http import Response

from listcrawl.core.errors import PageRefusedError, UsageError
from listcrawl.core.model import Extraction, Page, Table
from listcrawl.core.options import Options
from listcrawl.core.pipeline import Stage
from listcrawl.dataset.records import json_line, table_record
from listcrawl.net.codings import decode_body

CUT_FLAG = "dataloss"
"""Scrapy's flag on a response that ended early."""
CORRUPT_FLAG = "corrupt"
"""Ours, on one whose compressed body is not valid."""


def _as_json(tables: Iterable[Table]) -> list[dict[str, Any]]:
    return [json.loads(json_line(table_record(table.settled()))) for table in tables]


def _as_text(fields: Mapping[str, Any]) -> tuple[tuple[str, str], ...]:
    """A list or a mapping becomes JSON. A field that is None is left out."""

    def text(value: Any) -> str:
        is_nested = isinstance(value, list | tuple | dict)
        return json.dumps(value, ensure_ascii=False, default=str) if is_nested else str(value)

    return tuple((str(name), text(value)) for name, value in fields.items() if value is not None)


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
        self.extra = dict(page.extra) if page else {}
        self._extraction: Extraction | None = None
        if extraction:
            self.extraction = extraction

    @classmethod
    def from_response(
        cls, response: Response, select: str | None = None, extra: Mapping[str, Any] | None = None, **fields: Any
    ) -> Self:
        """`select` is the option of that name, for this page alone. Other fields are stored with each of its tables."""
        if not isinstance(extra, Mapping | None):
            raise UsageError(f"extra must be a mapping of names to values, not {extra!r}")
        page = replace(page_of(response), select=Options.of(select=select).select)
        return cls(replace(page, extra=_as_text({**(extra or {}), **fields})))

    @property
    def extraction(self) -> Extraction | None:
        """None until the page is parsed. It has `self.tables` and `self.extra`, which any pipeline may change."""
        if self._extraction is None:
            return None
        page, tables = self._extraction.page, [table.settled() for table in self.tables]
        if (extra := _as_text(self.extra)) != page.extra:
            page = replace(page, extra=extra)
            tables = [replace(table, page=page) for table in tables]
        return replace(self._extraction, page=page, tables=tuple(tables))

    @extraction.setter
    def extraction(self, extraction: Extraction) -> None:
        self._extraction, self.url, self.tables = extraction, extraction.page.url, list(extraction.tables)

    def __repr__(self) -> str:
        return f"<PageItem {self.url!r}, {len(self.tables)} tables>"


def page_of(response: Response, source: str = "") -> Page:
    """Where `source` is left empty, the pipelines put in the spider's name."""
    content_type = response.headers.get("Content-Type")
    page = Page(
        response.body,
        source,
        url=response.url,
        content_type=content_type.decode("latin-1") if content_type else None,
        fetched_at=datetime.now(UTC),
        truncated=CUT_FLAG in response.flags,
    )
    if CORRUPT_FLAG in response.flags:
        return replace(page, body=b"", status="damaged", detail="the compressed body is corrupt")
    return page


def flag_faults(response: Response) -> None:
    """Takes the reply as it was downloaded: Scrapy's own middleware unpacks a cut or corrupt one without a word."""
    codings = b",".join(response.headers.getlist("Content-Encoding")).decode("latin-1")
    try:
        response.flags += [CUT_FLAG] * decode_body(response.body, {"content-encoding": codings}).cut
    except PageRefusedError:
        response.flags.append(CORRUPT_FLAG)
