"""`listcrawl query`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from listcrawl.cli.filters import filter_flags
from listcrawl.core.errors import UsageError
from listcrawl.core.text.plurals import counted
from listcrawl.dataset.snapshot import again_if_replaced
from listcrawl.terminal import say

if TYPE_CHECKING:
    from listcrawl.dataset.reader import Dataset
    from listcrawl.query.filters import Filters
    from listcrawl.query.parsing import Statement

ROWS_IN_A_TABLE = 1000


@click.command("query", short_help="Get rows from all the tables that fit a query.")
@click.argument("dataset")
@click.argument("text", metavar="[QUERY]", required=False)
@click.option("--sql", is_flag=True, help="QUERY is plain DuckDB SQL over the views tables, columns, cells and pages.")
@click.option("--explain", is_flag=True, help="List the tables that match, and the column taken for each word.")
@click.option("--format", "form", type=click.Choice(["table", "csv", "jsonl"]), default="table", show_default=True)
@filter_flags
def command(
    dataset: str, text: str | None, sql: bool, explain: bool, form: str, filters: Filters, all_revisions: bool
) -> None:
    """Get rows from all the tables of DATASET that fit QUERY, each row once, with its sources.

    \b
      listcrawl query output "select year, title from filmography"
      listcrawl query output "select page_title, album where year > 1990 order by year limit 20"
      listcrawl query output --keyword kubrick
      listcrawl query output --sql "select name, count(*) from columns group by 1 order by 2 desc"

    The words after `from` are looked for in headings, lead-ins and page titles. Words and columns match across
    languages: `year` finds `ano`. Every table also has the columns page_title, page_language, section, parent_row,
    lead_in, row_text, table_id, confidence, form and selector. link(title) and unit(price) give a cell's link and unit.
    """
    from listcrawl.dataset.reader import open_dataset
    from listcrawl.query.parsing import malformed, parse

    if text is None and (sql or not filters.keywords):
        raise UsageError("--sql needs a query") if sql else malformed("there is none, and no --keyword")
    if sql and explain:
        raise UsageError("--explain is for a query of words; plain SQL matches nothing")
    statement = None if sql else parse(text)

    def ask() -> None:
        with open_dataset(dataset, all_revisions) as opened:
            if statement is None:
                _run_sql(opened, text or "", filters, form)
            elif explain:
                _explain(opened, statement, filters, form)
            else:
                _run_query(opened, statement, filters, form)

    # Plain SQL prints as it reads, and so cannot start over.
    (ask if sql else again_if_replaced(ask))()


def _run_sql(dataset: Dataset, sql: str, filters: Filters, form: str) -> None:
    from listcrawl.cli.results import print_result
    from listcrawl.query.views import run_sql

    with run_sql(dataset, sql, filters) as relation:
        any_row = print_result(dataset.connection, relation, form, with_sources=False)
    if not dataset.has_tables():
        say(dataset.explain_emptiness())
    elif not any_row:
        say("no rows")


def _explain(dataset: Dataset, statement: Statement, filters: Filters, form: str) -> None:
    from listcrawl.cli.results import print_result
    from listcrawl.query.explaining import explain_no_match
    from listcrawl.query.finding import Search
    from listcrawl.query.matches import matches_sql

    search = Search(dataset, statement, filters)
    if not print_result(dataset.connection, dataset.connection.sql(matches_sql(search)), form, with_sources=False):
        say(explain_no_match(search))


def _run_query(dataset: Dataset, statement: Statement, filters: Filters, form: str) -> None:
    from listcrawl.cli.results import print_result
    from listcrawl.query.answering import answer
    from listcrawl.query.finding import Search
    from listcrawl.query.matches import summarise_matches

    is_capped = form == "table" and statement.limit is None
    search = Search(dataset, replace(statement, limit=ROWS_IN_A_TABLE) if is_capped else statement, filters)
    result, remarks = answer(search)
    remarks += (f"{label} is in {unit}" for label, unit in zip(result.labels, result.units, strict=True) if unit)
    print_result(dataset.connection, dataset.connection.sql(result.sql), form, with_sources=True)
    if is_capped and statement.offset + result.height < result.total and result.height:
        more = "a limit, --format csv or --format jsonl gives more"
        remarks.append(f"{result.height:,} of {counted(result.total, 'row')}; {more}")
    elif form == "table" and result.height:
        remarks.append(counted(result.height, "row"))
    if form == "table" and result.height:
        remarks.append(summarise_matches(search))
    for remark in remarks:
        say(remark)
