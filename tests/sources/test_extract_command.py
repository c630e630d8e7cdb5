import csv
import gzip
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from rich.cells import cell_len

from listcrawl import terminal
from listcrawl.cli.main import cli
from listcrawl.core.model import Page
from listcrawl.sources import read_file
from tests.sources.archives import FILMS, fill, html, response, trec, warc

MENU = b"<nav><ul><li><a href='/'>Home</a><li><a href='/a'>About</a></ul></nav><ul><li>Only one</ul>"


def run(*arguments, page=None):
    result = CliRunner().invoke(cli, ["extract", *map(str, arguments)], input=page, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


def test_the_table_format():
    result = run("-", "--labeller", "none", page=html())
    title, _, _, *rows = result.stdout.strip().splitlines()
    assert title.startswith("Page 0 > Films (list 0, 3 rows")
    assert [re.split("  +", row) for row in rows] == FILMS
    assert result.stderr == "1 table from 1 page\n"


def test_jsonl_has_a_record_for_each_table_in_the_order_of_the_inputs(tmp_path, serve):
    (tmp_path / "bundle").write_bytes(trec(1) + trec(2))
    url = serve({"/": (200, {}, html(3))}).url
    result = run(tmp_path, url, "-", "--format", "jsonl", page=html(4))
    records = list(map(json.loads, result.stdout.splitlines()))
    assert [record["page_title"] for record in records] == ["Page 1", "Page 2", "Page 3", "Page 4"]
    assert [record["rows"] for record in records] == [FILMS] * 4
    assert result.stderr == ""


def test_csv_has_a_header_for_each_table_and_a_blank_line_between():
    rows = list(csv.reader(io.StringIO(run("-", "--format", "csv", page=trec(1) + trec(2)).stdout)))
    assert rows == [rows[0], *FILMS, [], rows[0], *FILMS]


def test_csv_holds_no_formula():
    page = "<ul><li>=SUM(A1)<li>@SUM(A1)<li>+A1*2<li>-A1*2</ul>"
    output = run("-", "--format", "csv", "--keep-all", page=page).stdout
    assert "A1" in output
    assert not [cell for row in csv.reader(io.StringIO(output)) for cell in row if cell.startswith(tuple("=+-@"))]


def test_keep_all_prints_every_list():
    lines = run("-", "--format", "jsonl", "--keep-all", page=MENU).stdout.splitlines()
    assert [json.loads(line)["lines"] for line in lines] == [["Home", "About"], ["Only one"]]


def test_rejected_lists_are_counted_and_can_be_shown():
    assert "2 lists rejected (--show-rejected says why)" in run("-", page=MENU).stderr
    result = run("-", "--show-rejected", "--format", "jsonl", page=MENU)
    assert re.search(r"list 0 +menu +Home\n +list 1 +too_few_rows +Only one", result.stderr)
    assert result.stdout == ""


@pytest.mark.parametrize("form", ["table", "jsonl", "csv"])
def test_control_characters_never_reach_the_terminal(form, tmp_path):
    evil = "\x1b[2J\x1b]0;x\x07\x9b1m\x7f\x08\u202e&#27;[1m"
    page = f"<title>{evil}</title><h2>{evil}</h2><ul><li>1 – <a href='http://a.example/{evil}'>{evil}</a><li>2 – b</ul>"
    (tmp_path / "\x1b[2J\x9b").write_text(page + f"<ul><li>{evil}</ul>", encoding="utf-8")
    (tmp_path / "\x1b[1m").write_text("<div>" * 6000)
    for flag in ("--keep-all", "--show-rejected"):
        output = run(tmp_path, "--format", form, flag).output
        assert "[2J" in output
        assert not re.search("[\0-\t\v-\x1f\x7f-\x9f\u202e]", output)


def test_refused_pages_are_named_and_counted_and_the_rest_is_read():
    bundle = trec(0, b"<div>" * 6000) + trec(1) + trec(2, b"GIF89a", "image/gif") + trec(3)[:-70]
    result = run("-", "--format", "jsonl", page=bundle)
    deep, cut, summary = result.stderr.splitlines()
    assert ("/0" in deep, "too_deep" in deep, "WTX-3" in cut) == (True, True, True)
    assert summary == "1 table from 1 page; pages skipped: 1 damaged, 1 not_html, 1 too_deep"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["good", "missing"], 1, "missing: No such file or directory"),
        (["empty"], 1, "no pages in empty"),
        (["deep"], 1, "deep: the page is nested over 5,000 deep (too_deep)"),
        (["good", "--min-rows", "-1"], 2, "min_rows must be 0 or more"),
    ],
)
def test_bad_input_is_one_line_and_no_output(listcrawl, tmp_path, arguments, status, message):
    (tmp_path / "good").write_bytes(html())
    (tmp_path / "deep").write_text("<div>" * 50_000)
    (tmp_path / "empty").mkdir()
    result = listcrawl("extract", *arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (status, "", 1)
    assert message in result.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line(listcrawl):
    with Path("/dev/full").open("w") as full:
        result = listcrawl(
            "extract", "-", input=html().decode(), capture_output=False, stdout=full, stderr=subprocess.PIPE
        )
    assert (result.returncode, result.stderr) == (
        1,
        "listcrawl: cannot write to standard output: No space left on device\n",
    )


def test_a_closed_pipe_ends_the_command_quietly(listcrawl):
    reading, writing = os.pipe()
    os.close(reading)
    result = listcrawl(
        "extract", "-", input=html().decode(), capture_output=False, stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert result.stderr == ""


@pytest.mark.parametrize(("form", "expected"), [("table", "Caf?"), ("csv", "Café"), ("jsonl", "Café")])
def test_an_ascii_terminal_gets_marks_and_data_stays_utf8(listcrawl, form, expected):
    page, environment = html().decode().replace("Salt", "Café"), os.environ | {"PYTHONIOENCODING": "ascii"}
    assert expected in listcrawl("extract", "-", "--format", form, input=page, env=environment).stdout


def test_cells_wrap_to_fit_a_terminal_and_nothing_is_cut(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    terminal.print_rows(["year", "title"], [[1994, "静かな港" * 9 + " and a long tail of words"], [None, "b"]])
    output = capsys.readouterr().out
    assert max(map(cell_len, output.splitlines())) <= 30
    assert "静かな港" * 9 + "andalongtailofwords" in "".join(output.split())


def test_files_with_no_pages_are_named_and_counted(tmp_path):
    result = run(fill(tmp_path / "in", {"a.html": html(), "b.pdf": b"%PDF-1.4", "c": b"7z\xbc\xaf"}))
    assert result.stderr.splitlines() == [
        "listcrawl: skipped in/b.pdf: holds no pages",
        "listcrawl: skipped in/c: holds no pages (a 7z file; unpack it first)",
        "1 table from 1 page; 2 files with no pages skipped",
    ]


def test_a_failed_checksum_fails_the_command_after_the_rest_is_printed(tmp_path):
    fill(tmp_path, {"a": gzip.compress(trec(1) + trec(2))[:-8] + b"checksum", "b": trec(3)})
    result = CliRunner().invoke(cli, ["extract", str(tmp_path), "--format", "jsonl"])
    assert [json.loads(line)["page_title"] for line in result.stdout.splitlines()] == ["Page 3"]
    assert (result.exit_code, "/a, byte 0: the compressed data is corrupt" in str(result.exception)) == (1, True)


def test_a_cut_capture_counts_as_read_and_is_pointed_out():
    result = run("-", page=warc(1, response(html()[:-30]), extra="WARC-Truncated: length\r\n"))
    assert "/1 is cut short" in result.stderr
    assert ("Paper Moons" in result.stdout, "Salt Road" in result.stdout) == (True, False)


def test_the_tables_before_a_failure_are_printed(tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / f"{name}.html").write_bytes(html())

    def read(path, **options):
        if path.endswith("b.html"):
            raise OSError("the disk has failed")
        return read_file(path, **options)

    monkeypatch.setattr("listcrawl.cli.extract.read_file", read)
    result = CliRunner().invoke(cli, ["extract", str(tmp_path), "--format", "jsonl"])
    assert isinstance(result.exception, OSError)
    assert [json.loads(line)["rows"] for line in result.stdout.splitlines()] == [FILMS]


def test_a_table_is_printed_before_the_next_page_is_fetched(tmp_path, monkeypatch):
    (tmp_path / "a.html").write_bytes(html())
    events = []
    monkeypatch.setattr("listcrawl.cli.extract.fetch_page", lambda url: events.append("fetch") or Page(html(), url))
    monkeypatch.setattr("listcrawl.cli.extract.print_table", lambda table: events.append("print"))
    run(tmp_path, "http://127.0.0.1/a", "http://127.0.0.1/b")
    assert events == ["print", "fetch", "print", "fetch", "print"]
