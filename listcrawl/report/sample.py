"""A random sample of tables, cut to what the report shows of each."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from listcrawl.core.excerpts import excerpt
from listcrawl.dataset.reader import Dataset
from listcrawl.dataset.records import Record
from listcrawl.net.addresses import host_of

MAX_TABLES = 500
MAX_ROWS = 20
MAX_COLUMNS = 16
MAX_TEXT_LENGTH = 600
_MAX_URL_LENGTH = 2000


class Piece(NamedTuple):
    """A run of a row's text: a cell, with its column's position, or what lies between two."""

    text: str
    column: int | None = None


class SampledRow(NamedTuple):
    position: int | None
    pieces: list[Piece]
    cells: list[tuple[str | None, str | None]]
    """Each cell's text, and its link if that may be followed."""


class SampledTable(NamedTuple):
    table_id: str
    title: str
    section: str
    context: str | None
    source: str
    link: str | None
    language: str | None
    license: str | None
    form: str
    selector: str | None
    context_columns: int
    segmenter: str
    confidence: float | None
    columns: list[dict[str, Any]]
    rows: list[SampledRow]
    height: int
    width: int
    order: tuple[str, str, int]


def sample_of(dataset: Dataset) -> Iterator[SampledTable]:
    """Ids are hashes, so the first ids are a random sample, and the same one each time."""
    cut = ", ".join(f"{name}[:{MAX_ROWS}] AS {name}" for name in ("lines", "rows", "offsets", "links", "positions"))
    records = dataset.records(f"""
        SELECT * REPLACE ({cut}), len(rows) AS height FROM tables
        WHERE table_id IN (SELECT table_id FROM tables ORDER BY 1 LIMIT {MAX_TABLES}) ORDER BY table_id
    """)
    return map(_sampled, records)


def _sampled(record: Record) -> SampledTable:
    source = record["url"] or record["source"]
    title = _short(record["page_title"] or source)
    positions = record["positions"] or [None] * len(record["lines"])
    return SampledTable(
        table_id=record["table_id"],
        title=title,
        section=_short(" › ".join(record["section"])),
        context=_short(record["parent"] or record["lead_in"] or ""),
        source=_short(source),
        link=_live(record["url"]),
        language=record["language"] and _short(record["language"]),
        license=record["license"] and _short(record["license"]),
        form=record["form"],
        selector=record["selector"] and _short(record["selector"]),
        context_columns=record["context_columns"],
        segmenter=record["segmenter"],
        confidence=record["confidence"],
        columns=[{**column, "name": _short(column["name"])} for column in record["columns"][:MAX_COLUMNS]],
        rows=list(map(_row, positions, record["lines"], record["rows"], record["offsets"], record["links"])),
        height=record["height"],
        width=len(record["columns"]),
        order=(title.casefold(), record["page_id"], record["list_index"]),
    )


def _row(
    position: int | None, line: str, cells: list[str | None], offsets: list[int | None], links: list[str | None]
) -> SampledRow:
    cells = cells[:MAX_COLUMNS]
    shown = [(cell and _short(cell), _live(link)) for cell, link in zip(cells, links, strict=False)]
    return SampledRow(position, [piece for piece in _pieces(_short(line), cells, offsets) if piece.text], shown)


def _pieces(line: str, cells: list[str | None], offsets: list[int | None]) -> Iterator[Piece]:
    end = 0
    for column, (cell, start) in enumerate(zip(cells, offsets, strict=False)):
        if cell and start is not None and start >= end:
            yield Piece(line[end:start])
            end = start + len(cell)
            yield Piece(line[start:end], column)
    yield Piece(line[end:])


def _live(url: str | None) -> str | None:
    """The address, if it is plainly http(s). A browser would skip white space before any other scheme."""
    if not url or len(url) > _MAX_URL_LENGTH or not url.isprintable():
        return None
    return url if url.lower().startswith(("http://", "https://")) and host_of(url) else None


def _short(text: str) -> str:
    return excerpt(text, MAX_TEXT_LENGTH, "…")
