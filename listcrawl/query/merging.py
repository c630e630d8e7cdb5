"""From matching rows to a result: each distinct row once, with all its sources, sorted, cut and typed."""

from dataclasses import dataclass

from listcrawl.core.text.headers import unique_names
from listcrawl.dataset.connection import identifier, literal
from listcrawl.query.conditions import folded
from listcrawl.query.finding import Search
from listcrawl.query.rows import Rows, readings
from listcrawl.query.values import calendar_order, digits_in, unit_in

SOURCES = "sources"

_BETWEEN = "chr(0)"
"""No page's text has it: HTML cannot."""
_EXACT_DOUBLE_DIGITS = 15
_EXACT_INTEGER_DIGITS = 18
_CASTS = {
    "string": "text_{}",
    "integer": digits_in("value_{}") + "::BIGINT",
    "decimal": digits_in("value_{}") + "::DOUBLE",
    "date": "value_{}[2:]::DATE",
    "duration": "to_milliseconds(round(value_{}[2:]::DOUBLE * 1000))",
}


@dataclass(frozen=True, slots=True)
class Result:
    """A query's answer, which waits in the temporary table `result`, in order."""

    labels: list[str]
    types: list[str]
    """A column's type if all its cells have values of that one type and one unit, and otherwise `string`."""
    units: list[str | None]
    height: int
    total: int
    """The number of rows before any limit or offset."""

    @property
    def sql(self) -> str:
        """A `SELECT` of the typed columns and `sources`."""
        labels = unique_names(self.labels, reserved=[SOURCES])
        cells = [_CASTS[kind].format(position) for position, kind in enumerate(self.types)]
        columns = ", ".join(f"{cell} AS {identifier(label)}" for cell, label in zip(cells, labels, strict=True))
        return f"SELECT {columns}, coalesce(sources, [source]) AS {SOURCES} FROM result"


def merge(search: Search, rows: Rows, units: dict[str, list[str]]) -> Result:
    """Rows are the same if their values are, or failing that their texts but for case: `1.234,5` is `1,234.5`.

    `units` has, for each word to sort by whose cells have several, the order in which they come.
    """
    dataset, statement = search.dataset, search.statement
    positions = range(len(rows.selected))
    dataset.connection.execute(f"""
        CREATE TEMP TABLE result AS
        SELECT found_in[1] AS source, if(len(found_in) > 1, list_sort(list_distinct(found_in)), NULL) AS sources,
            total {"".join(map(_unpacked, positions))}
        FROM (
            SELECT *, split(packed, {_BETWEEN}) AS texts, split(identity, {_BETWEEN}) AS pieces FROM (
                {_merged(rows, units)}
                {"" if statement.limit is None else f"LIMIT {statement.limit}"} OFFSET {statement.offset}
            )
        )
    """)
    [(height, total)] = dataset.fetch("SELECT count(*), coalesce(max(total), 0) FROM result")
    labels = [column.label for column in statement.selected]
    types, result_units = zip(*(_type_of(search, position) for position in positions), strict=True)
    return Result(labels, list(types), list(result_units), height, total)


def _merged(rows: Rows, units: dict[str, list[str]]) -> str:
    """The distinct rows in order. Grouping is far faster with a row's cells packed into one text."""
    keys = []
    for (word, _), (slot, by_value, down) in zip(rows.search.statement.order, rows.sorted_by, strict=True):
        keys += [(_unit_order(slot, units[word]), False)] if word in units else []
        keys += [(key, down) for key in _sort_keys(slot, by_value)]
    bounds = "".join(f", {'max' if down else 'min'}({key}) AS key_{n}" for n, (key, down) in enumerate(keys))
    order = "".join(f"key_{n} {'DESC' if down else 'ASC'} NULLS LAST, " for n, (_, down) in enumerate(keys))
    texts = [f"text_{slot}" for slot in rows.selected]
    identities = [f"coalesce(value_{slot}, 'x' || lower(text_{slot}))" for slot in rows.selected]
    return f"""
        SELECT {_packed(identities)} AS identity, arg_min({_packed(texts)}, row_place) AS packed,
            list(coalesce(url, source)) AS found_in, count(*) OVER () AS total {bounds}
        FROM (SELECT *, (place << 32) + row_index AS row_place FROM ({rows.sql}))
        WHERE coalesce({", ".join(texts)}) NOTNULL
        GROUP BY 1 ORDER BY {order} min(row_place)
    """


def _packed(texts: list[str]) -> str:
    return f"concat({f', {_BETWEEN}, '.join(texts)})"


def _unpacked(position: int) -> str:
    text, piece = f"texts[{position + 1}]", f"pieces[{position + 1}]"
    return f", nullif({text}, '') AS text_{position}, if({piece} ^@ 'x', NULL, nullif({piece}, '')) AS value_{position}"


def _unit_order(slot: int, units: list[str]) -> str:
    place = f"list_position([{', '.join(map(literal, units))}], {readings(slot).unit})"
    return f"if(reading_{slot} IS NULL, NULL, coalesce({place}, 1))"


def _sort_keys(slot: int, by_value: bool) -> list[str]:
    cell = readings(slot)
    if not by_value:
        return [folded(cell.text)]
    return [cell.number, calendar_order(f"reading_{slot}"), f"if(value_{slot} IS NULL, {folded(cell.text)}, '')"]


def _type_of(search: Search, position: int) -> tuple[str, str | None]:
    """A column's type and unit."""
    value = f"value_{position}"
    kinds = search.dataset.fetch(f"""
        SELECT {value}[1], {unit_in(value)}, bool_or(contains({digits_in(value)}, '.')), max(strlen({digits_in(value)}))
        FROM result WHERE text_{position} NOTNULL GROUP BY 1, 2
    """)
    tag, unit, has_fraction, length = kinds[0] if len(kinds) == 1 else (None, None, False, 0)
    if tag != "n":
        return {"d": "date", "t": "duration"}.get(tag or "", "string"), None
    if not has_fraction and length <= _EXACT_INTEGER_DIGITS:
        return "integer", unit
    return ("decimal", unit) if length <= _EXACT_DOUBLE_DIGITS else ("string", None)
