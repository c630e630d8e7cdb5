"""The values that flow through the pipeline: Page → CandidateList → Table. All are picklable, and frozen."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple

from listcrawl.core.excerpts import excerpt
from listcrawl.core.hashing import digest
from listcrawl.core.seats import Seat
from listcrawl.core.values.grids import as_html, as_line, checked_row, traced

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from listcrawl.core.values.types import ColumnType

Status = Literal["ok", "truncated", "not_html", "too_large", "too_deep", "damaged", "timeout", "crashed", "unfetched"]
Reason = Literal[
    "menu",
    "citation",
    "links",
    "in_card",
    "no_match",
    "too_few_rows",
    "row_too_long",
    "no_separators",
    "not_records",
    "low_confidence",
    "not_chosen",
    "misfit",
    "leftover",
]
ROW_REASONS: tuple[Reason, ...] = ("misfit", "leftover")
"""These are of one row, under examples or a recipe: it is left out, or it has a field that no column takes."""
Kind = Literal["record", "plain", "citation", "menu"]
KINDS: tuple[Kind, ...] = ("record", "plain", "citation", "menu")
Form = Literal["list", "definitions", "lines", "cards"]
FORMS: tuple[Form, ...] = ("list", "definitions", "lines", "cards")
Evidence = Literal["form", "table_header", "pattern", "prefix", "heading", "search", "model", "user", "none"]
MarkKind = Literal["link", "italic", "bold", "small", "code", "formula", "struck", "span", "break", "image"]

Span = tuple[int, int]
"""Where a cell starts and ends in its row's text, in characters."""
Spans = tuple[Span | None, ...]
"""One row's cells."""
Cells = tuple[Spans, ...]
"""For each row, one span a column, left to right; None where the row has no such field."""

MAX_PAGE_BYTES = 32 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class Article:
    """A wiki page. `wiki` is the wiki's host, with its port where that is not the default."""

    wiki: str
    id: str
    revision: str | None = None


@dataclass(frozen=True, slots=True)
class FormQuery:
    """The terms submitted to a search field, and that field's visible label."""

    label: str
    terms: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Page:
    """A page as its source delivers it: the bytes, and what the source knows about them."""

    body: bytes = field(repr=False)
    source: str
    url: str | None = None
    doc_id: str | None = None
    key: str | None = None
    """What identifies the page in place of its URL: a DOCNO, or for a page with no URL its absolute path."""
    article: Article | None = None
    """Set where the source knows it; otherwise it is looked for in the body."""
    content_type: str | None = None
    """The Content-Type header, with its charset."""
    fetched_at: datetime | None = None
    title: str | None = None
    language: str | None = None
    license: str | None = None
    queries: tuple[FormQuery, ...] = ()
    status: Status = "ok"
    """Anything but `ok` where the source has refused the page already, with the cause in `detail`."""
    detail: str | None = None
    truncated: bool = False
    """Whether the body is known to end before the page did."""
    base_url: str | None = None
    """What the page's links are relative to, where that is not its URL."""
    alias: str | None = None
    """For a page that is known only by its file, what it keeps when that file is moved."""
    former_id: str | None = None
    """The `page_id` that datasets of format 1 have for this page, where that is another."""
    select: str | None = None
    """The `select` option for this page alone. What it selects counts as a page of its own."""
    extra: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class PageInfo:
    """What is stored about a page."""

    page_id: str
    revision: str
    source: str
    url: str | None = None
    doc_id: str | None = None
    title: str | None = None
    language: str | None = None
    license: str | None = None
    fetched_at: datetime | None = None
    alias: str | None = None
    """A weaker hash than `page_id`, by which a dataset knows a file that has moved, or an article by its title."""
    former_id: str | None = None
    """The `page_id` that datasets of format 1 have for this page, where that is another."""
    extra: tuple[tuple[str, str], ...] = ()
    """The user's own fields, as names and values."""


class Mark(NamedTuple):
    """Markup over a row's text. A break is empty, as is an image of no value. `target` is a link's full URL."""

    kind: MarkKind
    start: int
    end: int
    target: str | None = None


class Row(NamedTuple):
    """What a reader sees of one `li`, and its markup in order of position."""

    text: str
    marks: tuple[Mark, ...] = ()

    def first_link(self, span: Span) -> str | None:
        """The target of the first link that overlaps the span."""
        start, end = span
        for mark in self.marks:
            if mark.target and mark.start < end and mark.end > start:
                return mark.target
        return None


class FieldHint(NamedTuple):
    """What a card's markup calls one of its fields."""

    label: str | None = None
    """The words that stand before the value in every card, such as `Price`."""
    itemprop: str | None = None
    words: tuple[str, ...] = ()
    """The field's tag as `<h3>`, and the words of its classes."""


@dataclass(frozen=True, slots=True)
class CandidateList:
    """The rows of what may be one table, with their surroundings. A row's text is its context, then its own text."""

    index: int
    rows: tuple[Row, ...]
    section: tuple[str, ...] = ()
    parent: str | None = None
    lead_in: str | None = None
    header: str | None = None
    """For a list inside a table's cell, the header of that cell's row or column, as in an infobox."""
    positions: tuple[int, ...] | None = None
    furniture: Literal["menu", "citation"] | None = None
    """What the page's own markup declares the list to be, if it is not content."""
    ancestry: tuple[str, ...] = ()
    """The tags, and the words of the classes and ids, of the list and the elements around it."""
    form: Form = "list"
    selector: str | None = None
    """A CSS selector for the rows' place on their page."""
    context: Cells = ()
    """The cells with which the rows open, from the headings, labels or parent rows that they stand under."""
    fields: Cells = ()
    """The cells after the context, where the markup settles them, as in cards. Else the segmenter finds them."""
    hints: tuple[FieldHint, ...] = ()
    """One for each column of `fields`, or none."""
    confidence: float | None = None
    """How likely `fields` are to make a wanted and right table."""
    continues: bool = False
    """Whether the rows end a table that an earlier page begins, which so has at least one more."""
    seat: Seat | None = field(default=None, compare=False, repr=False)

    def __hash__(self) -> int:
        """Of little, so that a cache can look up a long list quickly."""
        return hash((self.index, self.rows[:1]))

    @property
    def lines(self) -> list[str]:
        return [row.text for row in self.rows]


@dataclass(frozen=True, slots=True)
class Rejection:
    """A list that gives no table, or a row that does not fit the examples, and why."""

    list_index: int
    reason: Reason
    section: tuple[str, ...]
    first_line: str

    def __str__(self) -> str:
        line = excerpt(self.first_line, 70)
        section = f"[{' > '.join(self.section)}] " if self.section else ""
        return f"list {self.list_index:<4}{self.reason:<15}{section}{line}"


@dataclass(frozen=True, slots=True)
class Column:
    """A column's name, what it holds, and where the name came from."""

    name: str
    concept: str | None = None
    type: ColumnType = "string"
    evidence: Evidence = "none"
    confidence: float = 0.0
    unit: str | None = None
    """The currency or unit that all cells of a numeric column share."""


@dataclass(slots=True, repr=False)
class Table:
    """A list split into columns. Only its rows can be changed."""

    page: PageInfo
    candidate: CandidateList
    cells: Cells
    columns: list[Column]
    segmenter: str
    confidence: float | None = None
    kind: Kind = "record"
    """What the segmenter takes the list for. The baselines take every list for records."""
    _rows: list[list[str | None]] | None = field(default_factory=lambda: None, init=False, compare=False)

    @property
    def table_id(self) -> str:
        return digest(self.page.page_id, self.page.revision, str(self.candidate.index))

    @property
    def section(self) -> list[str]:
        return list(self.candidate.section)

    @property
    def lines(self) -> list[str]:
        return self.settled().candidate.lines

    @property
    def rows(self) -> list[list[str | None]]:
        """One string a column for each row, or None where the row has no such field. Edits take effect."""
        if self._rows is None:
            self._rows = self._as_read()
        return self._rows

    @rows.setter
    def rows(self, rows: Iterable[Iterable[str | None]]) -> None:
        given = [row if isinstance(row, str) else list(row) for row in rows]
        self._rows = [list(checked_row(row, k, len(self.columns))) for k, row in enumerate(given)]

    @property
    def links(self) -> list[list[str | None]]:
        """For each cell, the address of its first link."""
        return self.settled()._links_as_read()

    def settled(self) -> Table:
        """The table with its lines in step with its edited rows. A cell that is unchanged keeps its link."""
        if self._rows is None or self._rows == (read := self._as_read()):
            return self
        old, edited = self.candidate, [checked_row(row, k, len(self.columns)) for k, row in enumerate(self._rows)]
        rows, cells = [], []
        for texts, (same, urls) in zip(edited, traced(edited, read, self._links_as_read()), strict=True):
            line, spans = as_line(texts)
            marks = [Mark("link", *span, url) for span, url in zip(spans, urls, strict=True) if span and url]
            rows.append(Row(line, tuple(marks)) if same is None else old.rows[same])
            cells.append(spans if same is None else self.cells[same])
        context = tuple(spans[: len(old.context[0])] for spans in cells) if old.context else ()
        candidate = replace(old, rows=tuple(rows), context=context, fields=(), positions=None)
        return replace(self, candidate=candidate, cells=tuple(cells))

    def to_arrow(self, *, links: bool = False, source: bool = False) -> pa.Table:
        """The table with its column names, and its values converted to the columns' types.

        `links` adds `NAME_url` for each column that has links, and `source` adds `source_url` and `source_section`.
        """
        from listcrawl.core.values.frames import to_table

        table = self.settled()
        rows = table._as_read()
        own = [(column.name, column.type, [row[k] for row in rows]) for k, column in enumerate(self.columns)]
        targets = zip(self.columns, zip(*table._links_as_read(), strict=True), strict=False) if links else ()
        added = {f"{column.name}_url": list(urls) for column, urls in targets if any(urls)}
        if source:
            added["source_url"] = [self.page.url or self.page.source] * len(rows)
            added["source_section"] = [" > ".join(self.section) or None] * len(rows)
        return to_table(own, added, self.page.language)

    def to_pandas(self, *, links: bool = False, source: bool = False) -> pd.DataFrame:
        """The same as `to_arrow`, as a data frame."""
        from listcrawl.core.values.frames import to_pandas

        return to_pandas(self.to_arrow(links=links, source=source))

    def _links_as_read(self) -> list[list[str | None]]:
        pairs = zip(self.candidate.rows, self.cells, strict=True)
        return [[span and row.first_link(span) for span in spans] for row, spans in pairs]

    def _as_read(self) -> list[list[str | None]]:
        return [
            [row.text[span[0] : span[1]] if span else None for span in spans]
            for row, spans in zip(self.candidate.rows, self.cells, strict=True)
        ]

    def __setattr__(self, name: str, value: object) -> None:
        if name not in ("rows", "_rows") and (hasattr(self, name) or not hasattr(Table, name)):
            raise AttributeError(f"a table's {name} cannot be set, only its rows; to_pandas() gives a frame to change")
        object.__setattr__(self, name, value)

    def _repr_html_(self) -> str:
        place = dict.fromkeys(filter(None, [self.page.title, *self.section]))
        return as_html(" > ".join(place), [column.name for column in self.columns], self.settled()._as_read())

    def __repr__(self) -> str:
        return f"<Table {[column.name for column in self.columns]}, {len(self.rows)} rows, section {self.section}>"


@dataclass(frozen=True, slots=True)
class HeadedValues:
    """The values below or beside one header of an HTML table."""

    header: str
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class PageEvidence:
    """What a page says, outside its lists, that can name a column."""

    headed: tuple[HeadedValues, ...] = ()
    queries: tuple[FormQuery, ...] = ()
    prose: str = ""
    """A little of the page's running text, where its language has to be guessed."""


@dataclass(frozen=True, slots=True)
class Extraction:
    """One page on its way through the stages. Each list is in one of `lists`, `tables` and `rejections`."""

    page: PageInfo
    status: Status = "ok"
    detail: str | None = None
    lists: tuple[CandidateList, ...] = ()
    tables: tuple[Table, ...] = ()
    rejections: tuple[Rejection, ...] = ()
    evidence: PageEvidence = PageEvidence()

    @property
    def is_read(self) -> bool:
        """Whether the page was read, whole or as far as it goes."""
        return self.status in ("ok", "truncated")

    @property
    def list_count(self) -> int:
        return len(self.lists) + len(self.tables) + len(self.rejections) - len(self.misfits)

    @property
    def misfits(self) -> list[Rejection]:
        """The rows that do not fit the examples, wholly or in part."""
        return [rejection for rejection in self.rejections if rejection.reason in ROW_REASONS]
