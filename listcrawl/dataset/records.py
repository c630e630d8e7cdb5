"""Tables and pages as the dataset's records, and back. Nothing here imports pyarrow."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import orjson

from listcrawl.core.hashing import digest
from listcrawl.core.model import CandidateList, Column, Extraction, Mark, PageInfo, Rejection, Row, Span, Table
from listcrawl.core.version import __version__
from listcrawl.dataset.known import extra_hash

Record = dict[str, Any]

LOST = ("damaged", "timeout", "crashed")
"""The statuses that say nothing about the page itself: another run may well read it."""

_INT32_MAX = 2**31 - 1
_CONFIDENCE_DIGITS = 4
_MISFITS_NAMED = 20
_CONTENT_HASH = re.compile(rb'"content_hash": ?"([0-9a-f]+)"')
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=datetime.isoformat).encode


def table_record(table: Table, run_id: str | None = None) -> Record:
    """A record of `tables`, with its fields in the schema's order."""
    page, candidate, lines = table.page, table.candidate, table.lines
    return {
        "table_id": table.table_id,
        "page_id": page.page_id,
        "revision": page.revision,
        "content_hash": digest(*lines),
        "url": page.url,
        "page_title": page.title,
        "language": page.language,
        "license": page.license,
        "source": page.source,
        "doc_id": page.doc_id,
        "fetched_at": _in_utc(page.fetched_at),
        "run_id": run_id,
        "extractor_version": __version__,
        "list_index": candidate.index,
        "section": table.section,
        "parent": candidate.parent,
        "lead_in": candidate.lead_in,
        "positions": _positions(candidate),
        "lines": lines,
        "rows": table.rows,
        "offsets": [[span[0] if span else None for span in spans] for spans in table.cells],
        "links": list(map(_links, candidate.rows, table.cells)),
        "columns": [column_record(column) for column in table.columns],
        "segmenter": table.segmenter,
        "confidence": _rounded(table.confidence),
        "form": candidate.form,
        "selector": candidate.selector,
        "context_columns": len(candidate.context[0]) if candidate.context else 0,
        "extra": dict(page.extra) or None,
    }


def column_record(column: Column) -> Record:
    return {
        "name": column.name,
        "concept": column.concept,
        "type": column.type,
        "evidence": column.evidence,
        "confidence": _rounded(column.confidence),
        "unit": column.unit,
    }


def page_record(extraction: Extraction, run_id: str) -> Record:
    """A record of `pages`. The catalog settles its `page_id`, `sequence` and `read_with`."""
    page = extraction.page
    reasons = [rejection.reason for rejection in extraction.rejections]
    return {
        "page_id": page.page_id,
        "revision": _stored_revision(extraction),
        "url": page.url,
        "source": page.source,
        "doc_id": page.doc_id,
        "fetched_at": _in_utc(page.fetched_at),
        "run_id": run_id,
        "status": extraction.status,
        "list_count": extraction.list_count,
        "table_count": len(extraction.tables),
        "rejections": [{"reason": reason, "count": reasons.count(reason)} for reason in sorted(set(reasons))],
        "sequence": 0,
        "read_with": extra_hash(page),
        "key": page.page_id,
        "alias": page.alias,
    }


def json_line(record: Mapping[str, Any]) -> str:
    """The record on one line, without its line end. It is the same before and after a trip through Parquet."""
    if "columns" in record:
        columns = [{**column, "confidence": _rounded(column["confidence"])} for column in record["columns"]]
        record = {**record, "columns": columns, "confidence": _rounded(record["confidence"])}
    if isinstance(record.get("extra"), list):
        record = {**record, "extra": dict(record["extra"])}
    return _to_json(record)


def encode(record: Mapping[str, Any]) -> bytes:
    """The record as a line for `from_json`. What UTF-8 cannot hold, such as a stray byte of a name, becomes `?`."""
    if extra := record.get("extra"):
        record = {**record, "extra": [{"key": key, "value": value} for key, value in dict(extra).items()]}
    return _line(record)


@dataclass(frozen=True, slots=True)
class PageEntry:
    """All that a page adds to a dataset, in a form that costs next to nothing to pass between processes."""

    page: Record
    revision: str
    """The revision that was to be read. It differs from the record's where the page was lost."""
    tables: bytes = b""
    """One line of JSON for each table."""
    detail: str | None = None
    former_id: str | None = None
    misfits: tuple[Rejection, ...] = ()

    @classmethod
    def of(cls, extraction: Extraction, run_id: str) -> "PageEntry":
        tables = b"".join([encode(table_record(table, run_id)) for table in extraction.tables])
        page, misfits = extraction.page, tuple(extraction.misfits[:_MISFITS_NAMED])
        return cls(page_record(extraction, run_id), page.revision, tables, extraction.detail, page.former_id, misfits)

    def former_aliases(self) -> Iterator[str]:
        """The aliases that the upgrade may have given this page, if it is a file that format 1 stored elsewhere."""
        if self.page["alias"] and not self.page["doc_id"]:
            for content_hash in _CONTENT_HASH.findall(self.tables):
                yield former_alias(self.page["source"], content_hash.decode())

    def tables_of(self, page_id: str) -> bytes:
        """The tables under the id that the dataset has for their page."""
        if page_id == self.page["page_id"]:
            return self.tables
        records = ({**json.loads(line), "page_id": page_id} for line in self.tables.splitlines())
        return b"".join(_line({**record, "table_id": _table_id(record)}) for record in records)


def former_alias(source: str, content_hash: str) -> str:
    """Format 1 has no hash of a file's bytes, so a file is known by its path below the input and its longest table."""
    return digest("format 1", source.partition("/")[2] or source, content_hash)


def table_from_record(record: Mapping[str, Any]) -> Table:
    """The table that a record of `tables` holds. Of its markup only the links are left, each over its whole cell."""
    cells = tuple(tuple(map(_span, *pair)) for pair in zip(record["rows"], record["offsets"], strict=True))
    candidate = CandidateList(
        index=record["list_index"],
        rows=tuple(map(_row, record["lines"], cells, record["links"])),
        section=tuple(record["section"]),
        parent=record["parent"],
        lead_in=record["lead_in"],
        positions=None if record["positions"] is None else tuple(record["positions"]),
        form=record["form"],
        selector=record["selector"],
        context=tuple(spans[: record["context_columns"]] for spans in cells) if record["context_columns"] else (),
    )
    columns = [Column(**{**column, "confidence": _rounded(column["confidence"])}) for column in record["columns"]]
    return Table(_page_info(record), candidate, cells, columns, record["segmenter"], _rounded(record["confidence"]))


def _line(record: Mapping[str, Any]) -> bytes:
    try:
        return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
    except orjson.JSONEncodeError:  # It refuses a lone surrogate.
        return _to_json(record).encode("utf-8", "replace") + b"\n"


def _table_id(record: Mapping[str, Any]) -> str:
    return digest(record["page_id"], record["revision"], str(record["list_index"]))


def _page_info(record: Mapping[str, Any]) -> PageInfo:
    fetched_at = record["fetched_at"]
    return PageInfo(
        **{name: record[name] for name in ("page_id", "revision", "source", "url", "doc_id", "language", "license")},
        title=record["page_title"],
        fetched_at=datetime.fromisoformat(fetched_at) if isinstance(fetched_at, str) else fetched_at,
        extra=tuple(dict(record["extra"] or ()).items()),
    )


def _stored_revision(extraction: Extraction) -> str:
    """A lost page is stored under a revision of its own, which leaves the real one free for the run that reads it."""
    status, revision = extraction.status, extraction.page.revision
    if status not in LOST:
        return revision
    # Damaged records may have no identity but their file's. The detail tells them apart.
    return f"{status}:{digest(revision, extraction.detail or '') if status == 'damaged' else revision}"


def _links(row: Row, spans: tuple[Span | None, ...]) -> list[str | None]:
    """`Row.first_link` of each cell, in one pass over the marks."""
    links: list[str | None] = [None] * len(spans)
    for _, start, end, target in reversed(row.marks):
        for k, span in enumerate(spans) if target else ():
            if span and start < span[1] and end > span[0]:
                links[k] = target
    return links


def _positions(candidate: CandidateList) -> list[int] | None:
    if candidate.positions is None:
        return None
    return [max(-_INT32_MAX - 1, min(position, _INT32_MAX)) for position in candidate.positions]


def _span(cell: str | None, offset: int | None) -> Span | None:
    return None if cell is None or offset is None else (offset, offset + len(cell))


def _row(line: str, spans: tuple[Span | None, ...], links: list[str | None]) -> Row:
    return Row(line, tuple(Mark("link", *span, link) for span, link in zip(spans, links, strict=True) if span and link))


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(float(confidence), _CONFIDENCE_DIGITS)


def _in_utc(moment: datetime | None) -> datetime | None:
    if moment is None:
        return None
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        return None
