"""`listcrawl query`."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from listcrawl.cli.filters import filter_flags
from listcrawl.cli.terminal import counted, data_output, json_for_terminal, print_rows, say
from listcrawl.core.errors import UsageError
from listcrawl.core.escape import for_spreadsheet, for_terminal

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation as Relation

    from listcrawl.dataset.query.filters import Filters

ROWS_IN_A_TABLE = 1000
_SOURCES_IN_A_TABLE = 5
_ROWS_AT_ONCE = 10_000
_NUMBER_TYPES = ("tinyint", "smallint", "integer", "bigint", "hugeint", "float", "double", "decimal")


@click.command("query", short_help="Get rows from all the tables that fit a query.")
@click.argument("dataset")
@click.argument("text", metavar="[QUERY]", required=False)
@click.option("--sql", is_flag=True, help="QUERY is plain DuckDB SQL over the views tables, columns, cells and pages.")
@click.option("--format", "form", type=click.Choice(["table", "csv", "jsonl"]), default="table", show_default=True)
@filter_flags
def command(dataset: str, text: str | None, sql: bool, form: str, filters: Filters, all_revisions: bool) -> None:
    """Get rows from all the tables of DATASET that fit QUERY, each row once, with its sources.

    \b
      listcrawl query output "select year, title from filmography"
      listcrawl query output "select page_title, album where year > 1990 order by year limit 20"
      listcrawl query output --keyword kubrick
      listcrawl query output --sql "select name, count(*) from columns group by 1 order by 2 desc"

    The words after `from` are looked for in page titles and headings. Words and columns match across English,
    Portuguese, Spanish, French, German and Russian: `year` finds `ano`. Every table also has the columns page_title,
    page_language, section, parent_row, row_text and table_id.
    """
    from listcrawl.dataset.query.answering import answer
    from listcrawl.dataset.query.parsing import malformed, parse
    from listcrawl.dataset.query.views import run_sql
    from listcrawl.dataset.reader import open_dataset

    if text is None and (sql or not filters.keywords):
        raise UsageError("--sql needs a query") if sql else malformed("there is none, and no --keyword")
    statement = None if sql else parse(text)
    with open_dataset(dataset, all_revisions) as opened:
        if statement is None:
            with run_sql(opened, text or "", filters) as relation:
                printed = _print(relation, form, None, with_sources=False)
            remarks = [] if printed else ["no rows" if opened.count("stored_tables") else opened.explain_emptiness()]
        else:
            result, remarks = answer(opened, statement, filters)
            shown = statement.limit or ROWS_IN_A_TABLE
            _print(opened.connection.sql(result.sql), form, shown, with_sources=True)
            if form == "table" and result.height:
                remarks.append(_tally(result.height, shown))
    for remark in remarks:
        say(remark)


def _tally(height: int, shown: int) -> str:
    if height <= shown:
        return counted(height, "row")
    return f"the first {shown:,} of {counted(height, 'row')}; a limit, --format csv or --format jsonl gives more"


def _print(relation: Relation, form: str, table_limit: int | None, with_sources: bool) -> bool:
    """Whether there was any row."""
    if form == "jsonl":
        return _print_json(relation)
    if form == "csv":
        return _print_csv(relation, with_sources)
    return _print_table(relation if table_limit is None else relation.limit(table_limit), with_sources)


def _print_table(relation: Relation, with_sources: bool) -> bool:
    rows = _as_text(relation, "{}" if with_sources else None).fetchall()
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


def _print_csv(relation: Relation, with_sources: bool) -> bool:
    writer, any_row = csv.writer(data_output(), lineterminator="\n"), False
    batches = _batches(_as_text(relation, "array_to_string({}, ' ')" if with_sources else None))
    is_number = [kind.id in _NUMBER_TYPES for kind in relation.types]
    writer.writerow(map(_safe, relation.columns))
    for rows in batches:
        columns = zip(zip(*rows, strict=True), is_number, strict=True)
        writer.writerows(zip(*(cells if number else map(_safe, cells) for cells, number in columns), strict=True))
        any_row = True
    return any_row


def _safe(text: str | None) -> str | None:
    is_plain = not text or (text[0].isalnum() and text.isprintable())
    return text if is_plain else for_spreadsheet(for_terminal(text or ""))


def _print_json(relation: Relation) -> bool:
    output, any_row = data_output(), False
    for rows in _batches(relation.set_alias("listcrawl_row").project("to_json(listcrawl_row)")):
        output.write("".join(f"{line if line.isprintable() else json_for_terminal(line)}\n" for (line,) in rows))
        any_row = True
    return any_row


def _as_text(relation: Relation, last: str | None) -> Relation:
    """Every column as DuckDB spells it, but for the last if `last` has other SQL for it."""
    columns = [f"#{position}::VARCHAR" for position in range(1, len(relation.columns) + 1)]
    return relation.project(", ".join([*columns[:-1], last.format(f"#{len(columns)}")] if last else columns))


def _batches(relation: Relation) -> Iterator[list[tuple[Any, ...]]]:
    rows = relation.iter_rows()
    return iter(lambda: list(islice(rows, _ROWS_AT_ONCE)), [])
