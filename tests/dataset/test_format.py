"""`format1/` is a dataset as the first release wrote it. It must never be made again: users have ones like it."""

import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from listcrawl.core.model import Article, Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.dataset.compact import copy_dataset
from listcrawl.dataset.records import table_from_record, table_record
from listcrawl.dataset.schema import PAGES, TABLES
from tests.dataset.samples import count_in_every_reader, day, page, records, store

OPTIONS = Options(segmenter="ccsp", labeller="none")
BODY = """<meta charset="utf-8"><nav><ul><li><a href="/">Home</a><li><a href="/news">News</a></ul></nav>
<h2>Films</h2><ol><li>1994 – <a href="/tide">Maré Alta</a> (Ana Reis)<li>1997 – Salt Roads (Bia Melo)</ol>""".encode()
SAMPLE = [
    Page(BODY, "sample", "https://wiki.test/wiki/Films", article=Article("wiki.test", "7", "70"), fetched_at=day(1)),
    Page(BODY, "sample", "http://films.test/old", "WTX001-B01-1", key="WTX001-B01-1"),
    Page(BODY, "sample", "http://films.test/films"),
    Page(BODY, "sample", key="/pages/films.html"),
    Page(b"", "sample", "http://films.test/poster", status="not_html"),
    Page(b"", "sample", "http://films.test/slow", status="timeout"),
]
IDS = ("table_id", "page_id", "revision", "content_hash", "list_index")


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format1"), tmp_path / "stored")


def test_every_stored_field_keeps_its_name_place_and_type(stored):
    for kind, schema in (("tables", TABLES), ("pages", PAGES)):
        fields = list(pq.read_schema(max((stored / kind).iterdir())))
        assert fields == list(schema)[: len(fields)]


def test_stored_tables_are_read(stored):
    tables = [table_from_record(record) for record in records(stored)]
    assert [table.rows[0] for table in tables] == [["1994", "Maré Alta", "Ana Reis"]] * 4
    assert (tables[0].page.revision, tables[0].page.fetched_at, tables[0].section) == ("70", day(1), ["Films"])


def test_the_same_pages_get_the_same_ids(stored):
    fresh = [table_record(table) for one in SAMPLE for table in extract(one, OPTIONS).tables]
    assert [[one[name] for name in IDS] for one in fresh] == [[one[name] for name in IDS] for one in records(stored)]


def test_a_run_knows_the_stored_pages_and_adds_to_them(stored, tmp_path):
    run = store(stored, *(extract(one, OPTIONS) for one in SAMPLE), page("new"))
    assert (run.log.outcome, run.log.stored.pages, count_in_every_reader(stored)) == ("finished", 1, 5)
    assert copy_dataset(stored, tmp_path / "copy", latest=True).stored.pages == 7
