"""From matching rows to a result: each distinct row once, with all its sources, sorted, cut and typed."""

from dataclasses import dataclass

from listcrawl.dataset.connection import identifier
from listcrawl.dataset.headers import unique_names
from listcrawl.dataset.query.conditions import folded
from listcrawl.dataset.query.finding import Search
from listcrawl.dataset.query.rows import Rows, readings

SOURCES = "sources"

_EXACT_DOUBLE_DIGITS = 15
_CASTS = {
    "string": "text_{}",
    "integer": "value_{}::BIGINT",
    "decimal": "value_{}::DOUBLE",
    "date": "value_{}::DATE",
    "duration": "to_milliseconds(round(value_{}::DOUBLE * 1000))",
}


@dataclass(frozen=True, slots=True)
class Result:
    """A query's answer, which waits in the temporary table `result`, in order."""

    labels: list[str]
    types: list[str]
    """A column's type if all its cells have values of that one type, and otherwise `string`."""
    height: int

    @property
    def sql(self) -> str:
        """A `SELECT` of the typed columns and `sources`."""
        labels = unique_names(self.labels, reserved=[SOURCES])
        cells = [_CASTS[kind].format(position) for position, kind in enumerate(self.types)]
        columns = ", ".join(f"{cell} AS {identifier(label)}" for cell, label in zip(cells, labels, strict=True))
        return f"SELECT {columns}, sources AS {SOURCES} FROM result"


def merge(search: Search, rows: Rows) -> Result:
    dataset, statement = search.dataset, search.statement
    measured = {slot for slot, _ in rows.sorted_by if rows.is_measured(slot)}
    keys = [(key, descends) for slot, descends in rows.sorted_by for key in _sort_keys(slot, slot in measured)]
    bounds = "".join(f", {'max' if down else 'min'}({key}) AS key_{n}" for n, (key, down) in enumerate(keys))
    order = "".join(f"key_{n} {'DESC' if down else 'ASC'} NULLS LAST, " for n, (_, down) in enumerate(keys))
    cells = ", ".join(
        f"{part}_{slot} AS {part}_{position}"
        for position, slot in enumerate(rows.selected)
        for part in ("text", "kind", "value")
    )
    dataset.connection.execute(f"""
        CREATE TEMP TABLE result AS
        WITH merged AS (
            SELECT min(place) AS place, list(source) AS sources {bounds} FROM {rows.matching(measured)}
                AND coalesce({", ".join(f"text_{slot}" for slot in rows.selected)}) IS NOT NULL
            GROUP BY {", ".join(map(_identity, rows.selected))}
        )
        SELECT {cells}, if(len(sources) = 1, sources, list_sort(list_distinct(sources))) AS sources
        FROM merged JOIN hits USING (place) ORDER BY {order} place
        {"" if statement.limit is None else f"LIMIT {statement.limit}"} OFFSET {statement.offset}
    """)
    types = [_type_of(search, position) for position in range(len(rows.selected))]
    return Result([column.label for column in statement.selected], types, dataset.count("result"))


def _identity(slot: int) -> str:
    """`1.234,5` on one page is `1,234.5` on another, but 235 seconds are not the number 235."""
    return f"coalesce(if(kind_{slot} = 'duration', value_{slot} || ' s', value_{slot}), lower(text_{slot}))"


def _sort_keys(slot: int, measured: bool) -> list[str]:
    cell = readings(slot)
    if not measured:
        return [folded(cell.text)]
    return [cell.number, cell.day, f"if(value_{slot} IS NULL, {folded(cell.text)}, '')"]


def _type_of(search: Search, position: int) -> str:
    digits = f"max(length(value_{position}))"
    lengths = dict(
        search.dataset.fetch(f"SELECT kind_{position}, {digits} FROM result WHERE text_{position} NOTNULL GROUP BY 1")
    )
    if "decimal" in lengths and lengths.keys() <= {"integer", "decimal"}:
        return "decimal" if max(lengths.values()) <= _EXACT_DOUBLE_DIGITS else "string"
    return str(next(iter(lengths)) or "string") if len(lengths) == 1 else "string"
