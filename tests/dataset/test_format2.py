"""`format2/` is a dataset as 0.2.0 wrote it, of two pages, one of which changed. It must never be made again."""

import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from listcrawl.dataset.schema import PAGES, TABLES
from listcrawl.query import query
from tests.dataset.samples import count_in_every_reader, page, store


@pytest.fixture
def dataset(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format2"), tmp_path / "dataset")


def cells(dataset, name, **options):
    text = f"select value, unit from cells where name = '{name}' and row_index = 0 order by value"
    return [tuple(row.values()) for row in query(dataset, text, sql=True, **options).to_pylist()]


def test_every_stored_field_keeps_its_name_and_place(dataset):
    for kind, schema in (("tables", TABLES), ("history", TABLES), ("pages", PAGES)):
        names = pq.read_schema(max((dataset / kind).iterdir())).names
        assert names == schema.names[: len(names)]


@pytest.mark.parametrize("added", [[], ["new"]])
def test_it_opens_whole_and_grows(dataset, added):
    if added:
        store(dataset, *map(page, added))
    assert count_in_every_reader(dataset) == 2 + len(added)
    assert cells(dataset, "title") == [("Maré Alta", None)]
    assert cells(dataset, "price") == [("€14.00", "EUR")]
    assert cells(dataset, "price", all_revisions=True) == [("€12.50", "EUR"), ("€14.00", "EUR")]
