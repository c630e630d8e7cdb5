"""Plain SQL over the views `tables`, `columns`, `cells` and `pages`. It can read those and do nothing else."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.dataset.reader import Dataset
from listcrawl.query.filters import Filters
from listcrawl.query.values import add_readers, cell_value, column_values, day_of, number_of

_VIEWS = "the views are tables, columns, cells and pages, and `describe cells` lists the fields of one"
_PAGE = "url, page_title, language, section"


@contextmanager
def run_sql(dataset: Dataset, sql: str, filters: Filters) -> Iterator[duckdb.DuckDBPyRelation]:
    """The result of one `SELECT`. What goes wrong while it is fetched is explained too."""
    dataset.forbid_files()
    _create_views(dataset, filters)
    try:
        statements = dataset.connection.extract_statements(sql.encode("utf-8", "replace").decode())
        if len(statements) != 1 or not _only_reads(statements[0]):
            raise UsageError(f"--sql takes one select, and never changes anything; {_VIEWS}")
        yield dataset.connection.sql(statements[0].query)
    except duckdb.PermissionException:
        raise UsageError(f"--sql reads and writes no other file or address; {_VIEWS}") from None
    except (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException) as error:
        raise UsageError(f"cannot read the query: {_one_line(error)}; {_VIEWS}") from None
    except duckdb.Error as error:
        raise ListcrawlError(f"the query failed: {_one_line(error)}") from None


def _only_reads(statement: duckdb.Statement) -> bool:
    # A PIVOT is several statements to DuckDB: it first makes a temporary type of the values.
    pivots = statement.type.name == "MULTI" and re.match(r"[\s(]*(?:pivot|with|select|from)\b", statement.query, re.I)
    return statement.type == duckdb.StatementType.SELECT or bool(pivots)


def _one_line(error: duckdb.Error) -> str:
    return " ".join(str(error).partition("\n\nLINE ")[0].split())


def _create_views(dataset: Dataset, filters: Filters) -> None:
    add_readers(dataset.connection)
    dataset.connection.execute(f"""
        CREATE OR REPLACE TEMP VIEW tables AS {dataset.shown("tables")} WHERE {filters.sql};
        CREATE TEMP VIEW columns AS
        SELECT table_id, unnest(range(len(columns))) AS column_index, unnest(columns, recursive := true), {_PAGE}
        FROM tables;
        CREATE TEMP VIEW cells AS
        WITH by_column AS (
            SELECT table_id, rows, links, unnest(range(len(columns))) AS column_index, unnest(columns) AS header,
                {_PAGE}
            FROM tables
        ), sliced AS (
            SELECT *, list_transform(rows, lambda r: r[column_index + 1]) AS texts FROM by_column
        ), converted AS (
            SELECT *, {column_values("texts", "header.type")} AS all_values, header.type = 'integer' AS is_integer
            FROM sliced
        ), by_cell AS (
            SELECT *, unnest(range(len(texts))) AS row_index, unnest(texts) AS value FROM converted
        ), valued AS (
            SELECT *, {cell_value("value", "is_integer", "all_values")} AS tagged FROM by_cell
        )
        SELECT table_id, row_index, column_index, header.name, header.concept, header.type, header.unit, value,
            if(header.type = 'date', NULL, {number_of("tagged")}) AS number, {day_of("tagged")} AS date,
            links[row_index + 1][column_index + 1] AS link, {_PAGE}
        FROM valued
    """)
