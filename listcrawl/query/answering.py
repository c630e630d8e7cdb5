"""The steps of a query in order, for its rows or for the tables that hold them."""

from dataclasses import replace

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.dataset.reader import Dataset
from listcrawl.query.explaining import explain_no_match
from listcrawl.query.filters import Filters
from listcrawl.query.finding import Search
from listcrawl.query.matching import MAX_STAR_COLUMNS
from listcrawl.query.merging import Result, merge
from listcrawl.query.parsing import Selected, Statement
from listcrawl.query.rows import Rows
from listcrawl.query.units import check_comparisons, sorting_units


def answer(search: Search) -> tuple[Result, list[str]]:
    """The result, and what the user should be told about it."""
    rows = Rows(search, search.filters.keywords)
    check_comparisons(rows)
    units = sorting_units(rows)
    result = merge(search, rows, units)
    if not result.height:
        return result, [] if search.statement.limit == 0 else [explain_no_match(search)]
    remarks = [
        f"no table found has a column {word!r}, so the rows are not sorted by it"
        for word in search.words
        if not search.matches[word]
    ]
    remarks += (f"{word} is sorted within each of its units: {', '.join(each)}" for word, each in units.items())
    if len(search.star) > MAX_STAR_COLUMNS:
        remarks.append(f"* stands for the {MAX_STAR_COLUMNS} commonest of {len(search.star):,} columns; name others")
    return result, remarks


def choose_tables(dataset: Dataset, statement: Statement | None, filters: Filters) -> int:
    """Leaves the temporary table `chosen`, and says how many tables it has. Raises, with the reason, if none.

    It has each `table_id`, and the indices of the rows `kept`, which are null where no condition drops any.
    """
    if statement and (statement.order or statement.limit is not None or statement.offset):
        raise UsageError("tables are exported in their own order and whole; `listcrawl query` has order by and limit")
    search = statement and _search(dataset, statement, filters)
    if not search:
        chosen = f"SELECT table_id, NULL::BIGINT[] AS kept FROM tables WHERE {filters.sql}"
    elif search.statement.condition:
        check_comparisons(rows := Rows(search, ()))
        chosen = f"SELECT table_id, list_sort(list(row_index)) AS kept FROM ({rows.sql}) GROUP BY 1"
    else:
        chosen = "SELECT table_id, list_where(range(len(in_topic)), in_topic) AS kept FROM found"
    dataset.connection.execute(f"CREATE TEMP TABLE chosen AS {chosen}")
    if count := dataset.count("chosen"):
        return count
    raise ListcrawlError(explain_no_match(search or _search(dataset, Statement(), filters)))


def _search(dataset: Dataset, statement: Statement, filters: Filters) -> Search:
    """Here `*` asks for no column in particular."""
    return Search(dataset, replace(statement, selected=statement.selected or (Selected("table_id", ""),)), filters)
