"""`format1/` has datasets as the first release wrote them. They must never be made again: users have ones like them.

`library` is of SAMPLE, and `collected` is what `listcrawl collect` made of `write_format1_inputs` in "/tmp/ana reis".
"""

import json
import shutil
from itertools import count
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from listcrawl.cli.main import cli
from listcrawl.core.model import Article, Page
from listcrawl.core.pipeline import extract
from listcrawl.dataset.compact import copy_dataset
from listcrawl.dataset.records import table_from_record, table_record
from listcrawl.dataset.schema import PAGES, TABLES
from listcrawl.query import query
from tests.dataset.inputs import article, capture, films, write_format1_inputs
from tests.dataset.samples import (
    QUICK,
    collect,
    contents,
    count_in_every_reader,
    day,
    killed_at,
    page,
    records,
    reports,
    store,
    tags,
)

FORMAT1 = Path(__file__).with_name("format1")
BODY = """<meta charset="utf-8"><nav><ul><li><a href="/">Home</a><li><a href="/news">News</a></ul></nav>
<h2>Films</h2><ol><li>1994 – <a href="/tide">Maré Alta</a> (Ana Reis)<li>1997 – Salt Roads (Bia Melo)</ol>""".encode()
SAMPLE = [
    Page(
        BODY, "sample", "https://wiki.test/wiki/Films", "7", article=Article("wiki.test", "7", "70"), fetched_at=day(1)
    ),
    Page(BODY, "sample", "http://films.test/old", "WTX001-B01-1", key="WTX001-B01-1"),
    Page(BODY, "sample", "http://films.test/films"),
    Page(BODY, "sample", key="/pages/films.html"),
    Page(b"", "sample", "http://films.test/poster", status="not_html"),
    Page(b"", "sample", "http://films.test/slow", status="timeout"),
]


@pytest.fixture
def library(tmp_path):
    return shutil.copytree(FORMAT1 / "library", tmp_path / "library")


@pytest.fixture
def collected(tmp_path):
    return shutil.copytree(FORMAT1 / "collected", tmp_path / "collected")


def shown(dataset, view="tables", **options):
    return query(dataset, f"from {view} order by page_id, revision", sql=True, **options).to_pylist()


def test_every_stored_field_keeps_its_name_and_place(library):
    for kind, schema in (("tables", TABLES), ("pages", PAGES)):
        names = pq.read_schema(max((library / kind).iterdir())).names
        assert names == schema.names[: len(names)]


def test_the_same_pages_get_the_same_ids_and_are_not_stored_again(library):
    ids = ("page_id", "content_hash", "list_index")
    fresh = [table_record(table) for one in SAMPLE for table in extract(one, QUICK).tables]
    assert [[one[name] for name in ids] for one in fresh] == [[one[name] for name in ids] for one in records(library)]
    run = store(library, *(extract(one, QUICK) for one in SAMPLE), page("new"))
    assert (run.log.outcome, count_in_every_reader(library)) == ("finished", 5)
    assert [table_from_record(one).rows[0] for one in records(library)][:4] == [["1994", "Maré Alta", "Ana Reis"]] * 4


def test_readers_see_format_1_as_its_upgrade_and_change_nothing(collected):
    before = contents(collected)
    views = [shown(collected), shown(collected, all_revisions=True), shown(collected, "pages")]
    assert contents(collected) == before
    assert "upgraded to format 2" in store(collected).summary()
    assert [shown(collected), shown(collected, all_revisions=True), shown(collected, "pages")] == views
    assert list(map(len, views)) == [3, 6, 5]
    assert "upgraded" not in store(collected).summary()


def test_the_upgrade_keeps_every_value_but_paths_and_licences(collected):
    old = {record["table_id"]: record for record in records(collected)}
    store(collected)
    assert (tags(collected), tags(collected, "history")) == (["New", "Saved", "Wiki71"], ["Old", "Oldest", "Wiki70"])
    new = records(collected) + records(collected, "history")
    for record in new:
        was = old.pop(record["table_id"])
        columns = [{**column, "unit": None} for column in was["columns"]]
        added = {"form": "list", "selector": None, "context_columns": 0, "extra": None, "columns": columns}
        assert record == {**was, **added, "source": record["source"], "license": record["license"]}
    assert not old
    assert {one["source"] for one in new} == {"saved pages/1990s/films.html", "first.warc", "second.warc", "third.warc"}
    assert {one["license"] for one in new} == {None, "CC-BY-SA-4.0"}
    assert reports(collected)[0]["errors"][0]["detail"] == "saved pages/broken.html.gz: the compressed data is corrupt"
    assert "ana reis" not in str([reports(collected), records(collected, "pages")])


def test_no_reader_of_format_1_shows_a_local_path(collected, tmp_path):
    copy_dataset(collected, tmp_path / "copy")
    for arguments in (
        ["show", collected, "--format", "json"],
        ["query", collected, "select *", "--all-revisions"],
        ["query", collected, "--sql", "from pages", "--format", "jsonl"],
        ["export", collected, tmp_path / "out" / "export"],
        ["report", collected, "--output", tmp_path / "out" / "report.html"],
    ):
        done = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert (done.exit_code, "ana reis" in done.stdout) == (0, False)
    assert not any(b"ana reis" in content for content in contents(tmp_path / "out").values())
    assert "ana reis" not in json.dumps(reports(tmp_path / "copy"))
    assert str(tmp_path) not in json.dumps(reports(tmp_path / "copy"))
    assert records(tmp_path / "copy")[0]["source"] == "saved pages/1990s/films.html"


def test_an_upgrade_that_is_killed_at_any_step_reads_the_same_and_is_finished_by_the_next_run(tmp_path):
    whole = shutil.copytree(FORMAT1 / "collected", tmp_path / "whole")
    store(whole)
    expected, everything = (
        [records(whole, kind) for kind in ("tables", "history", "pages")],
        shown(whole, all_revisions=True),
    )
    for step in count():
        dataset = shutil.copytree(FORMAT1 / "collected", tmp_path / str(step))
        with killed_at(step) as kill:
            store(dataset)
        if not kill.has_come:
            break
        assert step % 5 or shown(dataset, all_revisions=True) == everything
        assert not store(dataset).log.warnings
        assert [records(dataset, kind) for kind in ("tables", "history", "pages")] == expected
    assert step > 20


def test_the_old_inputs_double_nothing_though_they_have_moved_and_newer_captures_replace(collected, tmp_path):
    runs = write_format1_inputs(tmp_path / "inputs")
    collect(collected, *runs[0], *runs[1], *runs[2])
    assert tags(collected) == ["New", "Saved", "Wiki71"]
    later = capture("https://wiki.test/wiki/Films", article("Wiki72", 7, 72), 5)
    (tmp_path / "later.warc").write_bytes(later + capture("http://shop.test/films", films("Old"), 5))
    collect(collected, tmp_path / "later.warc")
    assert tags(collected) == ["Old", "Saved", "Wiki72"]
