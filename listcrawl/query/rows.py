"""The rows of the tables found, with the text and the value of each cell that a query names."""

from typing import NamedTuple

from listcrawl.query.conditions import Condition, Readings
from listcrawl.query.filters import AROUND
from listcrawl.query.finding import FROM_TITLE, PAGE_FIELDS, ROW_TEXT, Search, is_built_in
from listcrawl.query.matching import life_event_of
from listcrawl.query.parsing import malformed, part_of
from listcrawl.query.patterns import keyword_test
from listcrawl.query.readings import MEASURED_CONCEPTS, YEARLY_CONCEPTS
from listcrawl.query.values import add_readers, cell_value, column_values, day_of, number_of, unit_in


class _Pick(NamedTuple):
    """The N of a column's `pick_N`, the `link` or `unit` that is asked of it, and the end wanted of a lifespan."""

    number: int
    part: str | None
    event: str | None


_Source = str | _Pick
"""A column that every table has, or one that is picked for each."""


class Rows:
    """Builds the SQL for the rows. Each column that the query names has a slot N, with `text_N` and `value_N`."""

    def __init__(self, search: Search, keywords: tuple[str, ...]) -> None:
        self.search, self._keywords = search, keywords
        statement = search.statement
        self._slots: dict[_Source, int] = {}
        self.selected = [self.slot(column.word, selected=True) for column in statement.selected]
        self.condition = Condition(statement.condition, lambda word: readings(self.slot(word)))
        self.sorted_by = [(self.slot(word), search.is_measured(word), down) for word, down in statement.order]
        """Each slot to sort by, whether by value and not by text, and whether it descends."""
        add_readers(search.dataset.connection)

    def slot(self, word: str, selected: bool = False) -> int:
        column, part = (word, None) if word in self.search.star else part_of(word)
        if not is_built_in(column):
            source: _Source = _Pick(self.search.pick_of(column, selected), part, life_event_of(column))
        elif part:
            raise malformed(f"{column} has no {part}")
        else:
            source = word.lower()
        return self._slots.setdefault(source, len(self._slots))

    @property
    def sql(self) -> str:
        """A `SELECT` of the rows that meet the condition and hold the keywords. It also has their `readings`."""
        return f"{self.unfiltered_sql} WHERE {self.condition.sql}"

    @property
    def unfiltered_sql(self) -> str:
        measured = {
            *map(self.slot, self.condition.measured),
            *(slot for slot, by_value, _ in self.sorted_by if by_value),
        }
        slots = [(slot, source) for source, slot in self._slots.items()]
        # A keyword that is not in a table's surroundings has to be in the row itself.
        around = "".join(f", {keyword_test(AROUND, word)} AS around_{n}" for n, word in enumerate(self._keywords))
        holds = "".join(f" AND (around_{n} OR {keyword_test('line', word)})" for n, word in enumerate(self._keywords))
        lines = ", unnest(lines) AS line" if self._keywords or ROW_TEXT in self._slots else ""
        # The cells are most of what there is to read, so a query that names none leaves them unread.
        picks = [source for source in self._slots if isinstance(source, _Pick)]
        links = ", unnest(links) AS targets" if any(pick.part == "link" for pick in picks) else ""
        return f"""
            WITH by_table AS (
                SELECT * {around} {"".join(_of_table(*slot) for slot in slots)} FROM tables JOIN found USING (table_id)
            ), by_row AS (
                SELECT *, unnest(range(len({"rows" if picks else "lines"}))) AS row_index, unnest(in_topic) AS is_kept
                    {", unnest(rows) AS cells" if picks else ""} {lines} {links}
                FROM by_table
            ), texts AS (
                SELECT * {"".join(_text(*slot) for slot in slots)} FROM by_row WHERE is_kept IS NOT false {holds}
            ), valued AS (
                SELECT * {"".join(_value(*slot) for slot in slots)} FROM texts
            ), measured AS (
                SELECT * {"".join(map(_reading, sorted(measured)))} FROM valued
            )
            FROM measured
        """


def readings(slot: int) -> Readings:
    reading = f"reading_{slot}"
    return Readings(f"text_{slot}", number_of(reading), day_of(reading), unit_in(reading))


def _of_table(slot: int, source: _Source) -> str:
    if isinstance(source, str):
        return f", false AS yearly_{slot}, {PAGE_FIELDS.get(source, 'NULL')} AS field_{slot}"
    pick = f"abs(pick_{source.number})"
    column_type = f"if(pick_{source.number} < 0, 'string', coalesce(columns[{pick}].type, 'integer'))"
    values = column_values(f"list_transform(rows, lambda r: r[{pick}])", f"type_{slot}")
    concept = f"columns[{pick}].concept"
    return f""", {column_type} AS type_{slot}, type_{slot} = 'integer' AS integers_{slot},
        if({pick} BETWEEN 1 AND len(columns), {values}, NULL) AS values_{slot},
        type_{slot} = 'string' AND {concept} IN {MEASURED_CONCEPTS} AS mixed_{slot},
        {concept} IN {YEARLY_CONCEPTS} AS yearly_{slot}"""


def _text(slot: int, source: _Source) -> str:
    if isinstance(source, str):
        return f", {'line' if source == ROW_TEXT else f'field_{slot}'} AS text_{slot}"
    pick = f"pick_{source.number}"
    if source.part == "link":
        return f", targets[abs({pick})] AS text_{slot}"
    if source.part == "unit":
        of_cell = unit_in(f"read_loosely(cells[{pick}], language, yearly_{slot})")
        unit = f"coalesce(columns[{pick}].unit, if(type_{slot} = 'string', {of_cell}, NULL))"
        return f", if({pick} > 0 AND cells[{pick}] NOTNULL, {unit}, NULL) AS text_{slot}"
    of_life = f"WHEN {pick} < 0 THEN life_date(cells[-{pick}], '{source.event}', language)" if source.event else ""
    implied = f"WHEN {pick} = 0 THEN positions[row_index + 1]::VARCHAR WHEN {pick} = {FROM_TITLE} THEN page_title"
    return f", CASE {implied} {of_life} ELSE cells[{pick}] END AS text_{slot}"


def _value(slot: int, source: _Source) -> str:
    """One `2010–12` makes a column of years text, but its other cells are still numbers."""
    text = f"text_{slot}"
    if isinstance(source, str) or source.part:
        return f""", {f"'n' || {text}" if source == "confidence" else "NULL::VARCHAR"} AS value_{slot}"""
    return f""", CASE
        WHEN {text} IS NULL THEN NULL
        WHEN (integers_{slot} OR mixed_{slot}) AND try_cast({text} AS UINTEGER)::VARCHAR = {text} THEN 'n' || {text}
        WHEN pick_{source.number} = 0 THEN 'n' || {text}
        ELSE {cell_value(text, f"integers_{slot}", f"values_{slot}")} END AS value_{slot}"""


def _reading(slot: int) -> str:
    loose = f"read_loosely(text_{slot}, language, yearly_{slot})"
    return f""", CASE WHEN value_{slot} NOTNULL THEN value_{slot}
        WHEN regexp_matches(text_{slot}, '[0-9]') THEN {loose} END AS reading_{slot}"""
