import os
from pathlib import Path

import pytest

from listcrawl.demo.output import empty_folder, mark
from tests.crawl.conftest import Dataset


def test_the_demo_shows_named_tables_that_its_suggested_query_finds(listcrawl, tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit('the folder shadows a module')")
    env = {**os.environ, "LISTCRAWL_OUTPUT": "corpus", "LISTCRAWL_MIN_ROWS": "99", "PYTHONSAFEPATH": "1"}
    shown = listcrawl("demo", cwd=tmp_path, env=env)
    dataset = Dataset(tmp_path / "demo-output")

    assert shown.returncode == 0, shown.stderr
    assert not (tmp_path / "corpus").exists()
    assert "Helena Marulho > Filmografia" in shown.stdout and "Sardinhas ao Luar" in shown.stdout
    assert {table["language"] for table in dataset.tables} == {"pt", "en"}
    rows = {table["section"][-1]: table["rows"] for table in dataset.tables if table["section"]}
    assert rows["Stage"][2] == ["2001", "Waiting for the Ferry", "Second Passenger"]
    assert rows["Rainwear"][1] == ["Pilot's hat", "Mizzle Mills", "£18.00", None]
    assert dataset.reports[0]["rejections"].keys() >= {"menu", "citation"}

    query = "select year, title from filmografia"
    assert f'query demo-output "{query}"' in shown.stderr
    assert "Sardinhas ao Luar" in listcrawl("query", dataset.path, query).stdout


@pytest.fixture
def earlier_demo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    folder = empty_folder()
    (folder / "sample.parquet").touch()
    mark(folder)
    return folder


def test_a_second_demo_replaces_the_first(earlier_demo):
    assert empty_folder() == earlier_demo == Path("demo-output")
    assert list(earlier_demo.iterdir()) == []


def test_a_folder_that_a_user_has_added_to_is_left_alone(earlier_demo):
    (earlier_demo / "mine.parquet").touch()

    assert empty_folder().name.startswith("listcrawl-demo-")
    assert (earlier_demo / "mine.parquet").exists()
