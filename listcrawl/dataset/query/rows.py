"""The rows of the tables found, with the text and the value of each cell that a query names."""

from functools import lru_cache

from listcrawl.dataset.connection import Connection
from listcrawl.dataset.query.conditions import Condition, Readings
from listcrawl.dataset.query.filters import AROUND
from listcrawl.dataset.query.finding import PAGE_FIELDS, ROW_TEXT, Search, is_built_in
from listcrawl.dataset.query.patterns import keyword_test
from listcrawl.dataset.query.readings import MEASURED_CONCEPTS, YEARLY_CONCEPTS, read_column, read_loosely

_DIGITS = "'0|[1-9][0-9]{0,17}'"


class Rows:
    """Leaves the temporary table `hits`, with one record for each row of each table found.

    Each slot N has `text_N`, and where that is wholly a value, its `kind_N` and its plain spelling `value_N`.
    """

    def __init__(self, search: Search, keywords: tuple[str, ...]) -> None:
        self._search = search
        statement = search.statement
        self._slots: dict[str | int, int] = {}
        self.selected = [self.slot(column.word, selected=True) for column in statement.selected]
        self.sorted_by = [(self.slot(word), descends) for word, descends in statement.order]
        self.condition = Condition(statement.condition, lambda word: readings(self.slot(word)))
        add_readers(search.dataset.connection)
        search.dataset.connection.execute(f"CREATE TEMP TABLE hits AS {self._hits(keywords)}")

    def slot(self, word: str, selected: bool = False) -> int:
        source = word.lower() if is_built_in(word) else self._search.pick_of(word, selected)
        return self._slots.setdefault(source, len(self._slots))

    def is_measured(self, slot: int) -> bool:
        """Whether the slot sorts by value. Titles sort as text, though some are `1984` or `Apollo 13`."""
        measured = f"kind_{slot} IS NOT NULL OR concept_{slot} IN {MEASURED_CONCEPTS}"
        share = self._search.dataset.fetch(f"SELECT avg(({measured})::INT) FROM hits WHERE text_{slot} IS NOT NULL")
        return bool((share[0][0] or 0) >= 0.5)

    def matching(self, measured: set[int]) -> str:
        """A `FROM` clause for the hits that meet the condition, with `readings` of these slots and of its own."""
        slots = sorted(measured.union(map(self.slot, self.condition.measured)))
        loose = "".join(f", {_loose_reading(slot)} AS reading_{slot}" for slot in slots)
        return f"(SELECT *{loose} FROM hits) WHERE {self.condition.sql}"

    def _hits(self, keywords: tuple[str, ...]) -> str:
        columns = [_column(slot, source) for source, slot in self._slots.items()]
        slots = range(len(columns))
        # A keyword that is not in a table's surroundings has to be in the row itself.
        holds = [f"({keyword_test(AROUND, keyword)} OR {keyword_test('line', keyword)})" for keyword in keywords]
        kept = f"list_transform(lines, lambda line: {' AND '.join(holds)})" if holds else "NULL::BOOLEAN[]"
        return f"""
            WITH picked_columns AS (
                SELECT table_id, place, coalesce(url, source) AS source, language, {kept} AS kept,
                    len(rows) AS height {"".join(columns)}
                FROM tables JOIN found USING (table_id)
            ), unnested AS (
                SELECT table_id, place, source, language, unnest(range(height)) AS row_index, unnest(kept) AS kept
                    {"".join(map(_unnested, slots))}
                FROM picked_columns
            )
            SELECT table_id, (place << 32) + row_index AS place, row_index, source, language
                {"".join(map(_typed, slots))}
            FROM unnested WHERE kept IS NOT false
        """


def readings(slot: int) -> Readings:
    kind, value = f"reading_{slot}[1]", f"reading_{slot}[2]"
    number = f"(CASE {kind} WHEN 'date' THEN left({value}, 4) ELSE {value} END)::DOUBLE"
    return Readings(f"text_{slot}", number, f"(CASE {kind} WHEN 'date' THEN {value} END)::DATE")


def add_readers(connection: Connection) -> None:
    """Let SQL call the converters that typed the columns, so that both read a cell the same way."""
    for name, function, parameters in (
        ("read_column", read_column, ["VARCHAR[]", "VARCHAR", "VARCHAR"]),
        ("read_loosely", lru_cache(maxsize=100_000)(read_loosely), ["VARCHAR", "VARCHAR", "BOOLEAN"]),
    ):
        connection.create_function(
            name,
            function,
            [connection.type(parameter) for parameter in parameters],
            connection.type("VARCHAR[]"),
            null_handling="special",
        )


def column_values(cells: str, column_type: str) -> str:
    """The SQL for a column's values in their plain spelling. Most numbers are spelled so already."""
    plain = f"list_bool_and(list_transform({cells}, lambda cell: regexp_full_match(cell, {_DIGITS})))"
    return f"""CASE WHEN {column_type} = 'integer' AND {plain} THEN {cells}
        WHEN {column_type} <> 'string' THEN read_column({cells}, {column_type}, language) END"""


def _column(slot: int, source: str | int) -> str:
    if isinstance(source, str):
        cells = "lines" if source == ROW_TEXT else f"list_transform(rows, lambda r: {PAGE_FIELDS[source]})"
        return f", {cells} AS cells_{slot}, 'string' AS type_{slot}, '' AS concept_{slot}"
    pick = f"picks[{source}]"
    return f""", {pick} AS pick_{slot},
        if({pick} = 0, positions::VARCHAR[], list_transform(rows, lambda r: r[pick_{slot}])) AS cells_{slot},
        if({pick} = 0, 'integer', columns[{pick}].type) AS type_{slot},
        coalesce(columns[{pick}].concept, '') AS concept_{slot}"""


def _unnested(slot: int) -> str:
    values = column_values(f"cells_{slot}", f"type_{slot}")
    return f", unnest(cells_{slot}) AS text_{slot}, unnest({values}) AS value_{slot}, type_{slot}, concept_{slot}"


def _typed(slot: int) -> str:
    """One `2010–12` makes a column of years text, but its other cells are still numbers."""
    text, value, concept = f"text_{slot}", f"value_{slot}", f"concept_{slot}"
    is_number = f"{concept} IN {MEASURED_CONCEPTS} AND regexp_full_match({text}, {_DIGITS})"
    return f""", {text}, {concept},
        CASE WHEN {value} IS NOT NULL THEN type_{slot} WHEN {is_number} THEN 'integer' END AS kind_{slot},
        CASE WHEN {value} IS NOT NULL THEN {value} WHEN {is_number} THEN {text} END AS {value}"""


def _loose_reading(slot: int) -> str:
    yearly = f"concept_{slot} IN {YEARLY_CONCEPTS}"
    return f"""CASE WHEN kind_{slot} IS NOT NULL THEN [kind_{slot}, value_{slot}]
        WHEN regexp_matches(text_{slot}, '[0-9]') THEN read_loosely(text_{slot}, language, {yearly}) END"""
