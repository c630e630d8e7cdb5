"""Runs a query on a dataset, and gives its answer as one Arrow table."""

import logging

import pyarrow as pa

from listcrawl.core.errors import UsageError
from listcrawl.dataset.reader import Location, open_dataset
from listcrawl.dataset.snapshot import again_if_replaced
from listcrawl.query.answering import answer
from listcrawl.query.filters import Filters
from listcrawl.query.finding import Search
from listcrawl.query.matches import matches_sql
from listcrawl.query.parsing import parse
from listcrawl.query.views import run_sql

_log = logging.getLogger("listcrawl")


@again_if_replaced
def run_query(
    dataset: Location, text: str | None, filters: Filters, sql: bool, all_revisions: bool, explain: bool
) -> pa.Table:
    if sql and explain:
        raise UsageError("explain is for a query of words; plain SQL matches nothing")
    statement = None if sql else parse(text)
    with open_dataset(dataset, all_revisions) as opened:
        if statement is None:
            with run_sql(opened, text or "", filters) as relation:
                return relation.to_arrow_table()
        search = Search(opened, statement, filters)
        return opened.connection.sql(matches_sql(search)).to_arrow_table() if explain else _rows(search)


def _rows(search: Search) -> pa.Table:
    result, remarks = answer(search)
    for remark in remarks:
        _log.warning("%s", remark)
    found = search.dataset.connection.sql(result.sql).to_arrow_table()
    for position, (kind, unit) in enumerate(zip(result.types, result.units, strict=True)):
        field, values = found.field(position), found.column(position)
        if kind == "duration":
            found = found.set_column(position, field.name, _durations(values))
        elif unit:
            found = found.set_column(position, field.with_metadata({"unit": unit}), values)
    return found


def _durations(intervals: pa.ChunkedArray) -> pa.Array:
    """DuckDB's intervals could hold months, and so would reach pandas as objects."""
    milliseconds = [None if value is None else value.nanoseconds // 10**6 for value in intervals.to_pylist()]
    return pa.array(milliseconds, pa.duration("ms"))
