"""The SQL that gets cells' values, in the tagged spelling of `readings`, and takes them apart again."""

from functools import lru_cache

from listcrawl.dataset.connection import Connection, add_function
from listcrawl.query.readings import read_column, read_loosely


def add_readers(connection: Connection) -> None:
    """Let SQL call the converters that typed the columns, so that both read a cell the same way."""
    add_function(connection, "read_column", read_column, ["VARCHAR[]", "VARCHAR", "VARCHAR"], "VARCHAR[]")
    remembered = lru_cache(maxsize=100_000)(read_loosely)
    add_function(connection, "read_loosely", remembered, ["VARCHAR", "VARCHAR", "BOOLEAN"], "VARCHAR")


def column_values(cells: str, column_type: str) -> str:
    """The values of a column that has to be read whole, since one cell can settle how the others are read."""
    return (
        f"CASE WHEN {column_type} NOT IN ('string', 'integer') THEN read_column({cells}, {column_type}, language) END"
    )


def cell_value(text: str, is_integer: str, values: str) -> str:
    """The value at `row_index` of a typed column. Integers are most of them, and any language's is just its digits."""
    digits = f"regexp_replace(replace({text}, '−', '-'), '[^-0-9]', '', 'g')"
    return f"if({is_integer}, 'n' || try_cast({digits} AS BIGINT), {values}[row_index + 1])"


def number_of(value: str) -> str:
    """A number, a date's year or a duration's seconds."""
    return f"if({_is_date(value)}, nullif({value}[2:5], '0000'), {value}[2:])::DOUBLE"


def calendar_order(value: str) -> str:
    """What sorts the dates, whole or not, of one year."""
    return f"if({_is_date(value)}, {value}[7:], if({value} NOTNULL, '', NULL))"


def _is_date(value: str) -> str:
    return f"({value} ^@ 'd' OR {value} ^@ 'p')"


def day_of(value: str) -> str:
    return f"if({value} ^@ 'd', {value}[2:], NULL)::DATE"
