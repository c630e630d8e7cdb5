"""Queries over many small tables that share no schema: `select year, title from filmography`."""

import logging
from collections.abc import Iterable

import pyarrow as pa

from listcrawl.dataset.query.answering import answer
from listcrawl.dataset.query.filters import Filters
from listcrawl.dataset.query.parsing import parse
from listcrawl.dataset.query.views import run_sql
from listcrawl.dataset.reader import Location, open_dataset

_log = logging.getLogger("listcrawl")


def query(
    dataset: Location,
    text: str | None = None,
    *,
    keywords: str | Iterable[str] = (),
    min_confidence: float = 0.0,
    language: str | None = None,
    sql: bool = False,
    all_revisions: bool = False,
) -> pa.Table:
    """The matching rows of all matching tables as one Arrow table, each row once, with the list of its `sources`.

    With `sql`, the text is plain DuckDB SQL over the views `tables`, `columns`, `cells` and `pages`.
    Where nothing matches, the table is empty and a logged warning says why. A malformed query raises a ValueError.
    """
    filters = Filters((keywords,) if isinstance(keywords, str) else tuple(keywords), min_confidence, language)
    statement = None if sql else parse(text)
    with open_dataset(dataset, all_revisions) as opened:
        if statement is None:
            with run_sql(opened, text or "", filters) as relation:
                return relation.to_arrow_table()
        result, remarks = answer(opened, statement, filters)
        for remark in remarks:
            _log.warning("%s", remark)
        found = opened.connection.sql(result.sql).to_arrow_table()
        for position, kind in enumerate(result.types):
            if kind == "duration":
                found = found.set_column(position, found.column_names[position], _durations(found.column(position)))
        return found


def _durations(intervals: pa.ChunkedArray) -> pa.Array:
    """DuckDB's intervals could hold months, and so would reach pandas as objects."""
    milliseconds = [None if value is None else value.nanoseconds // 10**6 for value in intervals.to_pylist()]
    return pa.array(milliseconds, pa.duration("ms"))
