"""The SQL that gets cells' values, in the tagged spelling of `readings`, and takes them apart again."""

from functools import lru_cache

from listcrawl.core.vocabulary.lives import life_date
from listcrawl.dataset.connection import Connection, add_function
from listcrawl.query.readings import BEFORE_UNIT, read_column, read_loosely


def add_readers(connection: Connection) -> None:
    """Let SQL call the converters that typed the columns, so that both read a cell the same way."""
    add_function(connection, "read_column", read_column, ["VARCHAR[]", "VARCHAR", "VARCHAR"], "VARCHAR[]")
    remembered = lru_cache(maxsize=100_000)(read_loosely)
    add_function(connection, "read_loosely", remembered, ["VARCHAR", "VARCHAR", "BOOLEAN"], "VARCHAR")
    add_function(connection, "life_date", life_date, ["VARCHAR", "VARCHAR", "VARCHAR"], "VARCHAR")


def column_values(cells: str, column_type: str) -> str:
    """The values of a column that has to be read whole, since one cell can settle how the others are read."""
    is_plain = f"list_bool_and(list_transform({cells}, lambda cell: regexp_full_match(cell, '[0-9][0-9., ]*')))"
    return f"""CASE WHEN {column_type} = 'string' THEN NULL WHEN {column_type} = 'integer' AND {is_plain} THEN NULL
        ELSE read_column({cells}, {column_type}, language) END"""


def cell_value(text: str, is_integer: str, values: str) -> str:
    """The value at `row_index` of a typed column. Most are plain integers, which are just their digits."""
    digits = f"regexp_replace({text}, '[^0-9]', '', 'g')"
    return f"if({is_integer} AND {values} IS NULL, 'n' || try_cast({digits} AS BIGINT), {values}[row_index + 1])"


def number_of(value: str) -> str:
    """A number, a date's year or a duration's seconds."""
    return f"if({_is_date(value)}, nullif({value}[2:5], '0000'), {digits_in(value)})::DOUBLE"


def digits_in(value: str) -> str:
    return f"split_part({value}[2:], '{BEFORE_UNIT}', 1)"


def unit_in(value: str) -> str:
    return f"nullif(split_part({value}, '{BEFORE_UNIT}', 2), '')"


def calendar_order(value: str) -> str:
    """What sorts the dates, whole or not, of one year."""
    return f"if({_is_date(value)}, {value}[7:], if({value} NOTNULL, '', NULL))"


def _is_date(value: str) -> str:
    return f"({value} ^@ 'd' OR {value} ^@ 'p')"


def day_of(value: str) -> str:
    return f"if({value} ^@ 'd', {value}[2:], NULL)::DATE"
