"""A list as an ordinary table: named columns of typed values, and where it came from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any

from listcrawl.core.text.headers import unique_names
from listcrawl.core.values.types import Value, convert_cells, unit_of
from listcrawl.dataset.records import Record

FIELDS = (
    *("table_id", "page_id", "revision", "url", "page_title", "language", "license", "source"),
    *("section", "parent", "positions", "lines", "rows", "offsets", "columns", "confidence"),
    *("form", "selector", "context_columns", "extra", "segmenter"),
)
"""What an export reads of each record."""
ATTRIBUTION: dict[str, Callable[[Record], str | None]] = {
    "source_url": lambda record: record["url"] or record["source"],
    "source_license": itemgetter("license"),
}


@dataclass(frozen=True, slots=True)
class WideColumn:
    """`texts` are the cells as the page spells them. An `added` column is ours, such as an `ol`'s numbers."""

    name: str
    concept: str | None
    type: str
    texts: Sequence[str | None]
    values: Sequence[Value | None]
    added: bool = False
    unit: str | None = None
    is_context: bool = False
    evidence: str | None = None

    @classmethod
    def converted(
        cls, name: str, concept: str | None, column_type: str, texts: Sequence[str | None], language: str | None
    ) -> "WideColumn":
        values = convert_cells(texts, column_type, language)
        converts = any(value is not None and not isinstance(value, str) for value in values)
        if not converts:
            return cls(name, concept, "string", texts, values)
        return cls(name, concept, column_type, texts, values, unit=unit_of(texts, column_type, language))

    @classmethod
    def ours(cls, name: str, texts: Sequence[str | None]) -> "WideColumn":
        return cls(name, None, "string", texts, texts, added=True)

    def keeping(self, rows: Sequence[int]) -> "WideColumn":
        return replace(self, texts=[self.texts[row] for row in rows], values=[self.values[row] for row in rows])


@dataclass(frozen=True, slots=True)
class WideTable:
    """Made from one record of `tables`, or from several. `heights` then says how many rows each of them gave."""

    records: tuple[Record, ...]
    columns: list[WideColumn]
    section: Sequence[str]
    heights: tuple[int, ...] = ()

    @property
    def first(self) -> Record:
        return self.records[0]

    @property
    def height(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def by_row(self, texts: Iterable[str | None]) -> list[str | None]:
        """One text for each record, as a column."""
        return [text for text, rows in zip(texts, self.heights or [self.height], strict=True) for _ in range(rows)]

    @property
    def attribution(self) -> dict[str, list[str | None]]:
        """The columns that end every row."""
        return {name: self.by_row(map(read, self.records)) for name, read in ATTRIBUTION.items()}

    def shared(self, read: Callable[[Record], Any]) -> Any:
        """What all the records agree on, or None."""
        values = set(map(read, self.records))
        return values.pop() if len(values) == 1 else None

    def names(self, reserved: Sequence[str] = ()) -> list[str]:
        """One name a column, all different. The page's own columns have the first claim to theirs."""
        claims = sorted(range(len(self.columns)), key=lambda position: self.columns[position].added)
        names = unique_names((self.columns[position].name for position in claims), [*ATTRIBUTION, *reserved])
        return [name for _, name in sorted(zip(claims, names, strict=True))]

    def rows(self) -> Iterator[tuple[Value | None, ...]]:
        """Each with its attribution at the end."""
        return zip(*(column.values for column in self.columns), *self.attribution.values(), strict=True)

    def description(self) -> dict[str, Any]:
        """What an export's index says of the table."""
        confidences = [record["confidence"] for record in self.records]
        return {
            "table_ids": [record["table_id"] for record in self.records],
            "page_title": self.shared(itemgetter("page_title")),
            "section": list(self.section),
            **{name: self.shared(read) for name, read in ATTRIBUTION.items()},
            "revision": self.shared(itemgetter("revision")),
            "language": self.shared(itemgetter("language")),
            "form": self.shared(itemgetter("form")),
            "selector": ", ".join(filter(None, dict.fromkeys(record["selector"] for record in self.records))) or None,
            "confidence": None if None in confidences else round(min(confidences), 4),
            "rows": self.height,
            "columns": [
                {"name": name, "concept": column.concept, "type": column.type, "unit": column.unit}
                | {"context": column.is_context}
                for name, column in zip(self.names(), self.columns, strict=True)
            ],
        }


def widen(record: Record, kept: Sequence[int] | None) -> WideTable:
    """The record's table, with only the `kept` rows if they are given."""
    columns = [
        WideColumn.converted(
            column["name"], column["concept"], column["type"], [row[at] for row in record["rows"]], record["language"]
        )
        for at, column in enumerate(record["columns"])
    ]
    for at, stored in enumerate(record["columns"]):
        columns[at] = replace(columns[at], is_context=at < record["context_columns"], evidence=stored["evidence"])
    if (positions := record["positions"]) is not None:
        columns.insert(0, WideColumn("position", "rank", "integer", list(map(str, positions)), positions, added=True))
    if kept is not None:
        columns = [column.keeping(kept) for column in columns]
    return WideTable((record,), columns, record["section"])


def with_added_columns(table: WideTable) -> WideTable:
    """`$4.20` is exported as a number, so its unit follows in a column of its own. The user's own fields come last.

    Where a stack holds several states of a page, each row says which it is of.
    """
    columns = []
    for column in table.columns:
        columns.append(column)
        if column.unit:
            units = [None if value is None else column.unit for value in column.values]
            columns.append(WideColumn.ours(f"{column.name}_unit", units))
    states = {(record["page_id"], record["revision"]) for record in table.records}
    if len(states) > len({page_id for page_id, _ in states}):
        columns.append(WideColumn.ours("source_revision", table.by_row(map(itemgetter("revision"), table.records))))
    extras = [dict(record["extra"] or ()) for record in table.records]
    for name in dict.fromkeys(name for extra in extras for name in extra):
        columns.append(WideColumn.ours(name, table.by_row(extra.get(name) for extra in extras)))
    return replace(table, columns=columns)
