import shutil
from datetime import date

import pytest

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.dataset.connection import connect
from listcrawl.query import query


def rows(dataset, sql, **options):
    return [tuple(row.values()) for row in query(dataset, sql, sql=True, **options).to_pylist()]


def test_the_views(dataset):
    assert rows(dataset, "select count(*), sum(len(rows)) from tables") == [(12, 25)]
    assert rows(dataset, "select count(*) from pages") == [(9,)]
    assert rows(dataset, "select column_index, name, concept, type from columns where page_title = 'Cruz Ola'") == [
        (0, "año", "year", "integer"),
        (1, "película", "work", "string"),
    ]
    cells = (
        "select column_index, value, number, date from cells where page_title = 'Ilhas' and row_index = 0 order by 1"
    )
    assert rows(dataset, cells) == [
        (0, "Grande", None, None),
        (1, "1.234,5", 1234.5, None),
        (2, "12 de março de 1994", None, date(1994, 3, 12)),
    ]


def test_the_filters_narrow_the_views(dataset):
    assert rows(dataset, "select distinct page_title from cells", keywords="zebra") == [("Ana Maré",)]
    assert rows(dataset, "select count(*) from tables", min_confidence=0.8, language="en") == [(3,)]


@pytest.mark.parametrize(
    "sql",
    [
        "describe cells",
        "summarize pages",
        "from tables select fetched_at limit 1;",
        "pivot (select language, type from columns) on type using count(*)",
    ],
)
def test_duckdbs_own_forms_of_select_work(dataset, sql):
    assert rows(dataset, sql)


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("selct 1", "syntax error"),
        ("select nothing from cells", "nothing"),
        ("select * from films", "the views are tables, columns, cells and pages"),
        ("", "one select"),
        ("select 1; select 2", "one select"),
        ("drop view tables", "never changes"),
        ("set autoinstall_known_extensions = true", "never changes"),
    ],
)
def test_wrong_sql_is_explained_in_one_line(dataset, sql, message):
    with pytest.raises(UsageError, match=message) as caught:
        rows(dataset, sql)
    assert "\n" not in str(caught.value)


def test_a_failure_while_fetching_is_explained(dataset):
    with pytest.raises(ListcrawlError, match=r"the query failed.*convert"):
        rows(dataset, "select value::integer from cells")


def test_sql_neither_writes_nor_reads_files(dataset, tmp_path):
    dataset = shutil.copytree(dataset, tmp_path / "copy")
    part = max((dataset / "tables").iterdir())
    before = part.read_bytes()
    (tmp_path / "own.csv").write_text("a\n1\n")
    for sql in (f"copy (select 1) to '{part}'", f"explain analyze copy (select 1) to '{part}'"):
        with pytest.raises(UsageError, match="never changes"):
            rows(dataset, sql)
    with pytest.raises(UsageError, match="no other file"):
        rows(dataset, f"with copied as (copy (select 1) to '{part}') select * from copied")
    with pytest.raises(UsageError, match="no other file"):
        rows(dataset, f"select * from read_csv('{tmp_path / 'own.csv'}')")
    assert part.read_bytes() == before


def test_duckdb_fetches_no_extension():
    with connect() as connection:
        settings = (
            "SELECT current_setting('autoinstall_known_extensions'), current_setting('autoload_known_extensions')"
        )
        assert connection.execute(settings).fetchall() == [(False, False)]
