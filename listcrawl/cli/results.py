"""Prints a query's result. DuckDB spells the lines of CSV and JSON, since there may be millions."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from duckdb import DuckDBPyRelation as Relation

from listcrawl.core.text.escape import for_spreadsheet, for_terminal
from listcrawl.dataset.connection import Connection, add_function, literal
from listcrawl.terminal import data_output, json_for_terminal, print_rows

_SOURCES_IN_A_TABLE = 5
_ROWS_AT_ONCE = 10_000
_NUMBER_TYPES = ("tinyint", "smallint", "integer", "bigint", "hugeint", "float", "double", "decimal")
_MAY_NEED_CARE = r"^[^\pL\pN]|[\pC\p{Zl}\p{Zp}]"


def print_result(connection: Connection, relation: Relation, form: str, with_sources: bool) -> bool:
    """Whether there was any row. `with_sources` says that the last column is a list of them."""
    if form == "table":
        return _print_table(relation, with_sources)
    if form == "csv":
        return _print_csv(connection, relation, with_sources)
    lines = _lines(relation.set_alias("listcrawl_row").project("to_json(listcrawl_row)"))
    return _write(map(json_for_terminal, lines))


def _print_table(relation: Relation, with_sources: bool) -> bool:
    cells = _texts(relation)
    rows = relation.project(", ".join([*cells[:-1], f"#{len(cells)}"] if with_sources else cells)).fetchall()
    if rows:
        print_rows(relation.columns, [line for row in rows for line in _source_lines(row)] if with_sources else rows)
    return bool(rows)


def _source_lines(row: tuple[Any, ...]) -> Iterator[tuple[str | None, ...]]:
    """The row with its first source, then a line for each other one."""
    cells, sources = row[:-1], row[-1]
    if (more := len(sources) - _SOURCES_IN_A_TABLE) > 1:
        sources = [*sources[:_SOURCES_IN_A_TABLE], f"and {more:,} more"]
    for position, source in enumerate(sources):
        yield (*(cells if position == 0 else [None] * len(cells)), source)


def _print_csv(connection: Connection, relation: Relation, with_sources: bool) -> bool:
    add_function(connection, "as_inert_text", lambda text: for_spreadsheet(for_terminal(text)), ["VARCHAR"], "VARCHAR")
    cells = _texts(relation)
    if with_sources:
        cells[-1] = f"array_to_string(#{len(cells)}, ' ')"
    fields = [
        f"#{position}" if kind.id in _NUMBER_TYPES else _csv_field(f"#{position}")
        for position, kind in enumerate(relation.types, 1)
    ]
    lines = _lines(relation.project(", ".join(cells)).project(_csv_line(fields)))
    _write(_lines(connection.sql(f"SELECT {_csv_line([_csv_field(literal(name)) for name in relation.columns])}")))
    return _write(lines)


def _csv_line(fields: list[str]) -> str:
    return "concat(" + ", ',', ".join(fields) + ")"


def _csv_field(text: str) -> str:
    inert = f"if(regexp_matches({text}, '{_MAY_NEED_CARE}'), as_inert_text({text}), {text})"
    return f"""if(contains({text}, ',') OR contains({text}, '"'), '"' || replace({inert}, '"', '""') || '"', {inert})"""


def _texts(relation: Relation) -> list[str]:
    return [f"#{position}::VARCHAR" for position in range(1, len(relation.columns) + 1)]


def _lines(relation: Relation) -> Iterator[str]:
    """The one column of the relation, many lines at a time."""
    rows = relation.iter_rows(_ROWS_AT_ONCE)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        yield "".join([f"{line}\n" for (line,) in batch])


def _write(pieces: Iterator[str]) -> bool:
    output = data_output()
    return sum(map(output.write, pieces)) > 0
