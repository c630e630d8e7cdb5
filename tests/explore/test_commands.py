"""The commands as processes: what goes to which stream, and the exit status."""

import csv
import io
import json

import pytest

from listcrawl.cli import query as query_command
from tests.explore.corpus import listing, page, store

FAROL = "select year, title from filmography where title = 'o farol'"
SOURCES = ["https://en.example.org/wiki/Bo_Tide", "https://pt.example.org/wiki/Ana_Maré"]


def test_from_a_page_to_an_answer(tmp_path, listcrawl):
    rows = "".join(
        f"<li>{1987 + 3 * n} – <i>{title}</i></li>" for n, title in enumerate(["Sal", "A Ilha", "O Cais", "Maré"])
    )
    (tmp_path / "ana.html").write_text(f'<html lang="pt"><h1>Ana</h1><h2>Filmografia</h2><ul>{rows}</ul>', "utf-8")
    assert listcrawl("collect", tmp_path / "ana.html", "--output", tmp_path / "data", "--workers", 1).returncode == 0
    done = listcrawl("query", tmp_path / "data", "select year, title from movie where year > 1990", "--format", "csv")
    assert (done.returncode, done.stderr) == (0, "")
    assert [row[:2] for row in csv.reader(io.StringIO(done.stdout))] == [
        ["year", "title"],
        ["1993", "O Cais"],
        ["1996", "Maré"],
    ]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["query", "selct"], 2), (["query"], 2), (["query", "select title from walruses"], 0), (["show", "ffffffff"], 1)],
)
def test_a_message_is_one_line_on_standard_error(dataset, listcrawl, arguments, status):
    done = listcrawl(arguments[0], dataset, *arguments[1:])
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)


def test_the_three_formats(dataset, run):
    lines = [line.split() for line in run("query", dataset, FAROL).stdout.splitlines()]
    assert (lines[0], lines[2:]) == (["year", "title", "sources"], [["1994", "O", "Farol", SOURCES[0]], [SOURCES[1]]])
    assert (
        run("query", dataset, FAROL, "--format", "csv").stdout
        == f"year,title,sources\n1994,O Farol,{' '.join(SOURCES)}\n"
    )
    line = run("query", dataset, FAROL, "--format", "jsonl").stdout
    assert json.loads(line) == {"year": 1994, "title": "O Farol", "sources": SOURCES}


def test_values_are_printed_in_one_spelling(dataset, run):
    assert "1234.5,1994-03-12," in run("query", dataset, "select area, date", "--format", "csv").stdout
    assert '"length":"00:03:55"' in run("query", dataset, "select length", "--format", "jsonl").stdout


def test_sql_prints_any_type_and_repeated_names(dataset, run):
    sql = "select 1 as a, -1.5 as a, [1, 2] as list, timestamptz '2020-01-02 03:04:05' as at"
    assert run("query", dataset, "--sql", sql, "--format", "csv").stdout.splitlines() == [
        "a,a,list,at",
        '1,-1.5,"[1, 2]",2020-01-02 03:04:05+00',
    ]
    assert list(json.loads(run("query", dataset, sql, "--sql", "--format", "jsonl").stdout).values())[:2] == [1, -1.5]


def test_a_long_table_is_cut_and_says_so(dataset, run, monkeypatch):
    monkeypatch.setattr(query_command, "ROWS_IN_A_TABLE", 2)
    assert "2 of 12 rows" in run("query", dataset, "select title from films").stderr
    assert run("query", dataset, "select title from films limit 5").stderr.startswith(
        "5 rows\nfrom 6 tables on 6 pages; "
    )
    assert len(run("query", dataset, "select title from films", "--format", "jsonl").stdout.splitlines()) == 12


def test_a_pages_text_is_neither_a_control_nor_a_formula(tmp_path, run):
    odd = "=1+1\x1b[2J\x9b\u202e"
    made = page(odd, "en", listing(odd, f"{odd}:work, year:year", f"«{odd}» «1990»"))
    store(tmp_path, made)
    outputs = [run("show", tmp_path, *more).output for more in ([], [made.tables[0].table_id], ["--format", "json"])]
    outputs += [run("query", tmp_path, "select *", "--format", form).output for form in ("table", "jsonl", "csv")]
    assert all("1+1" in output and not set("\x1b\x9b\u202e") & set(output) for output in outputs)
    assert [row[0][:2] for row in csv.reader(io.StringIO(outputs[-1]))] == ["'=", "'="]
