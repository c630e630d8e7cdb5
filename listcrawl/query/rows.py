"""The rows of the tables found, with the text and the value of each cell that a query names."""

from listcrawl.query.conditions import Condition, Readings
from listcrawl.query.filters import AROUND
from listcrawl.query.finding import PAGE_FIELDS, ROW_TEXT, Search, is_built_in
from listcrawl.query.patterns import keyword_test
from listcrawl.query.readings import MEASURED_CONCEPTS, YEARLY_CONCEPTS
from listcrawl.query.values import add_readers, cell_value, column_values, day_of, number_of


class Rows:
    """Builds the SQL for the rows. Each column that the query names has a slot N, with `text_N` and `value_N`."""

    def __init__(self, search: Search, keywords: tuple[str, ...]) -> None:
        self._search, self._keywords = search, keywords
        statement = search.statement
        self._slots: dict[str | int, int] = {}
        self.selected = [self.slot(column.word, selected=True) for column in statement.selected]
        self._condition = Condition(statement.condition, lambda word: readings(self.slot(word)))
        self.sorted_by = [(self.slot(word), search.is_measured(word), down) for word, down in statement.order]
        """Each slot to sort by, whether by value and not by text, and whether it descends."""
        add_readers(search.dataset.connection)

    def slot(self, word: str, selected: bool = False) -> int:
        source = word.lower() if is_built_in(word) else self._search.pick_of(word, selected)
        return self._slots.setdefault(source, len(self._slots))

    @property
    def sql(self) -> str:
        """A `SELECT` of the rows that meet the condition and hold the keywords. It also has their `readings`."""
        measured = {
            *map(self.slot, self._condition.measured),
            *(slot for slot, by_value, _ in self.sorted_by if by_value),
        }
        slots = [(slot, source) for source, slot in self._slots.items()]
        # A keyword that is not in a table's surroundings has to be in the row itself.
        around = "".join(f", {keyword_test(AROUND, word)} AS around_{n}" for n, word in enumerate(self._keywords))
        holds = "".join(f" AND (around_{n} OR {keyword_test('line', word)})" for n, word in enumerate(self._keywords))
        lines = ", unnest(lines) AS line" if self._keywords or ROW_TEXT in self._slots else ""
        # The cells are most of what there is to read, so a query that names none leaves them unread.
        cells = any(isinstance(source, int) for _, source in slots)
        return f"""
            WITH by_table AS (
                SELECT * {around} {"".join(_of_table(*slot) for slot in slots)} FROM tables JOIN found USING (table_id)
            ), by_row AS (
                SELECT *, unnest(range(len({"rows" if cells else "lines"}))) AS row_index
                    {", unnest(rows) AS cells" if cells else ""} {lines}
                FROM by_table
            ), texts AS (
                SELECT * {"".join(_text(*slot) for slot in slots)} FROM by_row WHERE true {holds}
            ), valued AS (
                SELECT * {"".join(_value(*slot) for slot in slots)} FROM texts
            ), measured AS (
                SELECT * {"".join(map(_reading, sorted(measured)))} FROM valued
            )
            FROM measured WHERE {self._condition.sql}
        """


def readings(slot: int) -> Readings:
    return Readings(f"text_{slot}", number_of(f"reading_{slot}"), day_of(f"reading_{slot}"))


def _of_table(slot: int, source: str | int) -> str:
    if isinstance(source, str):
        return f", false AS yearly_{slot}, {PAGE_FIELDS.get(source, 'NULL')} AS field_{slot}"
    pick = f"pick_{source}"
    column_type = f"if({pick} = 0, 'integer', columns[{pick}].type)"
    values = column_values(f"list_transform(rows, lambda r: r[{pick}])", column_type)
    concept = f"columns[{pick}].concept"
    return f""", {column_type} = 'integer' AS integers_{slot}, {values} AS values_{slot},
        {column_type} = 'string' AND {concept} IN {MEASURED_CONCEPTS} AS mixed_{slot},
        {concept} IN {YEARLY_CONCEPTS} AS yearly_{slot}"""


def _text(slot: int, source: str | int) -> str:
    if isinstance(source, str):
        return f", {'line' if source == ROW_TEXT else f'field_{slot}'} AS text_{slot}"
    return f", if(pick_{source} = 0, positions[row_index + 1]::VARCHAR, cells[pick_{source}]) AS text_{slot}"


def _value(slot: int, source: str | int) -> str:
    """One `2010–12` makes a column of years text, but its other cells are still numbers."""
    if isinstance(source, str):
        return f", NULL::VARCHAR AS value_{slot}"
    text = f"text_{slot}"
    return f""", CASE
        WHEN {text} IS NULL THEN NULL
        WHEN (integers_{slot} OR mixed_{slot}) AND try_cast({text} AS UINTEGER)::VARCHAR = {text} THEN 'n' || {text}
        ELSE {cell_value(text, f"integers_{slot}", f"values_{slot}")} END AS value_{slot}"""


def _reading(slot: int) -> str:
    loose = f"read_loosely(text_{slot}, language, yearly_{slot})"
    return f""", CASE WHEN value_{slot} NOTNULL THEN value_{slot}
        WHEN regexp_matches(text_{slot}, '[0-9]') THEN {loose} END AS reading_{slot}"""
