"""What every reader sees: committed parts, latest revisions, and a clear word where there is nothing to see."""

import json
import shutil

import pyarrow.parquet as pq
import pytest

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.options import Options
from listcrawl.dataset.run import Run
from listcrawl.dataset.schema import FORMAT_KEY
from listcrawl.query import query
from tests.explore.corpus import PAGES, SHOP, listing, page, store


def films(title, *, revision="1", name="Page", **more):
    return page(name, "en", listing("Films", "year:year, title:work", f"«1990» «{title}»"), revision=revision, **more)


def titles(dataset, **options):
    return query(dataset, "select title", **options)["title"].to_pylist()


def readers(dataset, scratch):
    return [
        ("show", dataset),
        ("query", dataset, "select title"),
        ("query", dataset, "--sql", "from cells"),
        ("export", dataset, scratch / "export"),
        ("report", dataset, "--output", scratch / "report.html"),
    ]


def test_only_the_latest_revision_shows_by_default(tmp_path, run):
    old = films("Old", revision="9")
    dataset = store(store(tmp_path / "data", films("New", revision="10")), old)
    assert titles(dataset) == ["New"]
    assert sorted(titles(dataset, all_revisions=True)) == ["New", "Old"]
    assert "1, with 1 row (1 more in earlier revisions)" in run("show", dataset).stdout
    assert "earlier revision" in run("show", dataset, old.tables[0].table_id).stderr
    assert "Exported 1 table " in run("export", dataset, tmp_path / "latest").stderr
    assert "Exported 2 tables" in run("export", dataset, tmp_path / "all", "--all-revisions").stderr
    assert run("query", dataset, "--sql", "select count(*) n from tables", "--format", "jsonl").stdout == '{"n":1}\n'


def test_a_page_that_lost_its_lists_has_no_tables_but_one_that_timed_out_keeps_them(tmp_path):
    store(tmp_path, films("Gone", name="A"), films("Kept", name="B"))
    store(tmp_path, page("A", "en", revision="2"), page("B", "en", revision="2", status="timeout"))
    assert titles(tmp_path) == ["Kept"]


def test_a_part_without_its_commit_is_not_read(tmp_path):
    store(store(tmp_path, films("Committed")), films("Orphan", name="Other"))
    max((tmp_path / "pages").iterdir()).unlink()
    assert titles(tmp_path) == ["Committed"]


def test_reading_works_while_a_run_writes(tmp_path):
    with Run(tmp_path, "collect", {}, Options()) as writing:
        writing.add(films("First", name="A"))
        assert titles(tmp_path) == []
        writing.commit()
        writing.add(films("Second", name="B"))
        assert titles(tmp_path) == ["First"]
    assert titles(tmp_path) == ["First", "Second"]


def test_readers_change_nothing(dataset, tmp_path, run, monkeypatch):
    def state():
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in [dataset, *dataset.rglob("*")]}

    before = state()
    monkeypatch.chdir(dataset)
    for arguments in readers(".", tmp_path):
        assert run(*arguments).exit_code == 0
    assert state() == before


def test_a_newer_format_is_refused(dataset, tmp_path, run):
    newer = shutil.copytree(dataset, tmp_path / "newer")
    part = max((newer / "pages").iterdir())
    pq.write_table(pq.read_table(part).replace_schema_metadata({FORMAT_KEY: b"99"}), part)
    for arguments in readers(newer, tmp_path):
        with pytest.raises(ListcrawlError, match=r"newer format.*upgrade"):
            run(*arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["newer"]


def test_a_part_damaged_inside_gives_one_line(dataset, tmp_path, run):
    damaged = shutil.copytree(dataset, tmp_path / "damaged")
    part = max((damaged / "tables").iterdir())
    content = part.read_bytes()
    footer = len(content) - 8 - int.from_bytes(content[-8:-4], "little")
    part.write_bytes(content[:4] + b"\xff" * (footer - 4) + content[footer:])
    for arguments in readers(damaged, tmp_path):
        with pytest.raises(ListcrawlError) as caught:
            run(*arguments)
        assert "\n" not in str(caught.value)


@pytest.mark.parametrize("name", ["it's [a] *?", "language=pt", "données 表"])
def test_any_folder_name_will_do(tmp_path, name):
    dataset = store(tmp_path / name, *PAGES)
    assert titles(dataset, language="fr") == ["Écume", "Quai"]
    assert query(dataset, "select max(number) n from cells", sql=True).to_pylist() == [{"n": 2002}]


@pytest.mark.parametrize("made_by", ["a run", "mkdir"])
def test_an_empty_dataset_is_explained(tmp_path, run, made_by):
    empty = tmp_path / "empty"
    store(empty) if made_by == "a run" else empty.mkdir()
    for arguments in readers(empty, tmp_path):
        if arguments[0] == "export":
            with pytest.raises(ListcrawlError, match="is empty"):
                run(*arguments)
        else:
            assert "is empty, with no tables yet; `listcrawl crawl`" in run(*arguments).stderr


def test_pages_without_tables_are_explained(tmp_path, run):
    shown = run("show", store(tmp_path, page("A", "en", rejected=["menu"])))
    assert "menu (1)" in shown.stdout
    assert "no list was kept" in shown.stderr


def test_what_is_no_dataset_is_named(dataset, tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    for path in (tmp_path / "missing", tmp_path / "notes.txt", tmp_path):
        with pytest.raises(ListcrawlError, match="no listcrawl dataset at"):
            titles(path)
    with pytest.raises(ListcrawlError, match="the folder that holds tables/"):
        titles(dataset / "tables")


def test_the_summary(dataset, run):
    summary = json.loads(run("show", dataset, "--format", "json").stdout)
    assert [summary[name] for name in ("pages", "lists", "tables", "rows")] == [9, 15, 12, 25]
    assert summary["languages"] == {"en": 5, "pt": 3, "de": 1, "es": 1, "fr": 1, "ru": 1}
    assert summary["rejections"] == {"menu": 2, "citation": 1}
    assert list(summary["columns"].items())[:2] == [("ano", 2), ("year", 2)]
    assert [(run["outcome"], run["tables"]) for run in summary["runs"]] == [("finished", 12)]
    text = run("show", dataset).stdout
    assert all(part in text for part in ("12, with 25 rows", "en (5), pt (3)", "3 of 15 lists: menu (2)", "finished"))


def test_one_table_by_its_id_or_the_start_of_it(dataset, run):
    table_id = PAGES[6].tables[0].table_id
    text = run("show", dataset, table_id[:8].upper()).stdout
    assert "5  Grande  1.234,5  12 de março de 1994" in text
    assert all(part in text for part in (table_id, "https://pt.example.org/wiki/Ilhas", "CC BY-SA", "decimal  model"))
    record = json.loads(run("show", dataset, table_id, "--format", "json").stdout)
    assert (record["positions"], record["confidence"]) == ([5, 4], 0.9)


def test_a_tables_form_selector_context_and_units_are_shown(tmp_path, run):
    store(tmp_path, SHOP, films("Cut", status="truncated"))
    assert all(part in run("show", tmp_path).stdout for part in ("cards (1), list (1)", "2 (cut short: 1)"))
    text = " ".join(run("show", tmp_path, SHOP.tables[0].table_id).stdout.split())
    facts = ("Form cards Selector #sale > div", "shop=Cais", "aisle term string model 0.75 yes", "decimal EUR model")
    assert [fact for fact in facts if fact not in text] == []


@pytest.mark.parametrize("table_id", ["0123456789", "' or true --", "z", ""])
def test_an_unknown_id_says_where_ids_are_found(dataset, run, table_id):
    with pytest.raises(ListcrawlError, match=r"no table with the id .*select table_id"):
        run("show", dataset, table_id)
