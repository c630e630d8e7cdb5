import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from listcrawl.cli.label import command
from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.sources.cell_files import read_data

WINES = [
    ["Quinta Velha Reserva", "São João, Douro", "Touriga", "14"],
    ["Vale Escuro", "Évora, Alentejo", "Aragonez", "13"],
    ["Pedra Alta Branco", "Viseu, Dão", "Encruzado", "12"],
]
CSV = "".join(f'{name},"{place}",{grape},{strength}\n' for name, place, grape, strength in WINES)
LAYOUTS = {
    "inline": "<h1>{0}</h1><p>Appellation: {1} | Grape: {2} | Strength: {3}</p>",
    "bold": "<h1>{0}</h1><p><b>Appellation</b>: <a href=/a>{1}</a><br><b>Grape</b> {2}<br><span>Strength:</span> {3}",
    "definitions": "<h1>{0}</h1><dl><dt>Appellation<dd>{1}<dt>Grape<dd>{2}<dt>Strength<dd>{3}</dl>",
    "rows": "<h1>{0}</h1><table><tr><th>Appellation<td>{1}<tr><th>Grape<td>{2}<tr><th>Strength (%)<td>{3}</table>",
    "blocks": "<h1>{0}</h1><div><p>Appellation<p>{1}</div><div><p>Grape<p>{2}</div><div><p>Strength<p>{3}</div>",
    "plain rows": "<h1>{0}</h1><table><tr><td>Appellation<td>{1}<tr><td>Grape<td>{2}<tr><td>Strength<td>{3}</table>",
}


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def columns(*arguments):
    return json.loads(run(*arguments, "--format", "json").stdout)


def names(*arguments):
    return [column["name"] for column in columns(*arguments)]


@pytest.fixture
def data(tmp_path):
    (tmp_path / "wines.csv").write_text(CSV, "utf-8")
    return tmp_path / "wines.csv"


def write_pages(folder, bodies, language="en"):
    folder.mkdir()
    for number, body in enumerate(bodies):
        (folder / f"{number}.html").write_text(f"<html lang={language}><meta charset=utf-8><body>{body}", "utf-8")
    return folder


@pytest.mark.parametrize(
    "content",
    [
        CSV.encode("utf-8-sig"),
        CSV.encode("utf-16"),
        CSV.encode("cp1252"),
        CSV.replace("\n", "\r\n").encode(),
        CSV.replace("\n", "\r").encode(),
        ("\n" + CSV.replace("\n", "\n,,,\n\n")).encode(),
        ("Our wines\n" + CSV.replace("\n", ",\n")).encode(),
        ("Our wines,,,\n" + CSV + "Three in all\n").encode(),
        "\n".join(map(";".join, WINES)).encode(),
        ("sep=;\n" + "\n".join(map(";".join, WINES))).encode(),
        "\n".join(map("\t".join, WINES)).encode("utf-16"),
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "data").write_bytes(content)
    assert read_data(str(tmp_path / "data")).columns == [list(column) for column in zip(*WINES, strict=True)]


@pytest.mark.parametrize(
    ("text", "first_row"),
    [
        ("1,5;2,5\n3,5;4,5\n", ["1,5", "2,5"]),
        ("Knopf; first edition,12\nFaber; reprint,13\n", ["Knopf; first edition", "12"]),
        ("1,2\n3,4\n", ["1", "2"]),
        ("Lima, Ana;1,5\nReis, Rui;2,5\n", ["Lima, Ana", "1,5"]),
        ("a\tb, c, d\ne\tf, g, h\n", ["a", "b, c, d"]),
        ("#1,b\nc,d,e\nf,g,h\n", ["#1", "b", None]),
        ('a,  "b, c" ,"d\n""e"""\nf,g,h\n', ["a", "b, c", 'd "e"']),
        ('"Blue" Monday\t12\nTuesday\t13\n', ['"Blue" Monday', "12"]),
        ("Porto\nLyon\nLima, Peru\n", ["Porto", None]),
    ],
)
def test_the_delimiter_is_told_from_punctuation(tmp_path, text, first_row):
    (tmp_path / "data").write_text(text)
    assert [column[0] for column in read_data(str(tmp_path / "data")).columns] == first_row


@pytest.mark.parametrize(
    "text",
    [
        "Douro,14.5,1250\nDão,12.5,980\nTotal,27,2230\n",
        'Douro,14.5,"1,250"\nDão,12.5,980\n',
        "Douro,1.45E+01,1250.0\nDão,1.25E+01,980.0\n",
    ],
)
def test_numbers_read_the_same_however_they_were_exported(tmp_path, text):
    (tmp_path / "data").write_text(text, "utf-8")
    assert read_data(str(tmp_path / "data")).columns == [["Douro", "Dão"], ["14.5", "12.5"], ["1250", "980"]]


def test_numbers_that_may_be_dates_are_pointed_out(tmp_path):
    (tmp_path / "data").write_text("Douro,43538\nMinho,44160\n")
    assert "column 2" in run(tmp_path / "data").stderr


def test_a_file_in_doubt_needs_its_delimiter(tmp_path):
    (tmp_path / "data").write_text("Lima,Ana;1994\nReis,Rui;1998\n")
    with pytest.raises(ListcrawlError, match="parted by ';' or ',': give --delimiter"):
        run(tmp_path / "data")
    assert columns(tmp_path / "data", "--delimiter", ";")[1]["type"] == "integer"
    with pytest.raises(UsageError, match="one character"):
        run(tmp_path / "data", "--delimiter", "semicolon")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_pages_name_the_columns(tmp_path, data, layout):
    pages = write_pages(tmp_path / "pages", (LAYOUTS[layout].format(*wine) for wine in WINES))
    found = names(data, "--pages", pages)
    assert found[0] in ("name", "title")
    assert found[1:] == ["appellation", "grape", "strength"]


@pytest.mark.parametrize("labeller", ["auto", "c2"])
def test_one_page_with_a_table_names_the_columns(tmp_path, data, labeller):
    rows = "".join("<tr><td>" + "<td>".join(wine) for wine in WINES)
    pages = write_pages(tmp_path / "pages", [f"<table><tr><th>Vinho<th>Origem<th>Casta<th>Teor{rows}</table>"], "pt")
    found = columns(data, "--pages", pages, "--labeller", labeller)
    assert [column["name"] for column in found] == ["vinho", "origem", "casta", "teor"]
    assert {column["evidence"] for column in found} == {"table_header"}


def test_queries_name_a_column(tmp_path, data):
    (tmp_path / "queries.json").write_text('{"Grape variety": ["touriga", "encruzado"]}')
    column = columns(data, "--queries", tmp_path / "queries.json")[2]
    assert (column["name"], column["evidence"]) == ("grape variety", "form")


def test_parquet_keeps_its_own_types_and_an_empty_column_its_place(tmp_path):
    arrays = [["ana@example.org", "rui@example.org"], [None, None], [1.234, 5.678], ["Brazil", "Japan"]]
    pq.write_table(pa.table(arrays, names=list("abcd")), tmp_path / "data")
    found = columns(tmp_path / "data")
    assert [found[k]["name"] for k in (0, 1, 3)] == ["email", "column_2", "country"]
    assert [column["type"] for column in found] == ["string", "string", "decimal", "string"]
    assert list(found[0]) == ["name", "concept", "type", "evidence", "confidence", "unit"]


def test_the_table_keeps_control_characters_from_the_terminal(tmp_path):
    (tmp_path / "data.csv").write_text("\x1b[31mAna Lima of the long and winding road,1994\nPeter Holm,1997\n")
    shown = run(tmp_path / "data.csv").stdout
    assert "year" in shown
    assert "\x1b" not in shown


def test_pages_that_lack_the_data_are_pointed_out(tmp_path, data):
    assert "no value" in run(data, "--pages", write_pages(tmp_path / "pages", ["<p>Closed today"])).stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no data"),
        (b",,\n\n", "holds no data"),
        (b"PAR1\0\0\0PAR1", "damaged Parquet"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a text file"),
        (b"<!DOCTYPE html><p>a,b", "web page"),
        (b'a,b\nc,"d\ne,f\n', "line 2"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "data").write_bytes(content)
    with pytest.raises(ListcrawlError, match=cause):
        run(tmp_path / "data")


@pytest.mark.parametrize("text", ["{", "[1]", '{"a": {"b": 1}}'])
def test_bad_queries_are_refused(tmp_path, data, text):
    (tmp_path / "queries.json").write_text(text)
    with pytest.raises(ListcrawlError, match=r"queries\.json"):
        run(data, "--queries", tmp_path / "queries.json")


def test_a_dataset_gets_a_relabelled_copy(tmp_path, listcrawl):
    rows = "<li>1994 – <i>Low Tide</i><li>1997 – <i>Salt and Silver</i><li>2003 – <i>The Long Road</i>"
    pages = write_pages(tmp_path / "pages", [f"<h2>Discografia</h2><ul>{rows}</ul>"], "pt")
    options = ("--labeller", "none", "--segmenter", "ccsp", "--workers", 1)
    assert listcrawl("collect", pages, "--output", tmp_path / "old", *options).returncode == 0
    with pytest.raises(UsageError, match="--output"):
        run(tmp_path / "old")
    run(tmp_path / "old", "--output", tmp_path / "new")
    (old,), (new,) = (pq.read_table(tmp_path / name / "tables").to_pylist() for name in ("old", "new"))
    assert [column["name"] for column in old.pop("columns")] == ["column_1", "column_2"]
    assert [column["name"] for column in new.pop("columns")] == ["ano", "álbum"]
    assert new == old


def test_a_relabelled_copy_keeps_what_only_the_page_could_say(tmp_path, listcrawl):
    rows = "<li>Ana Lima (1990)<li>Eva Holm (2004)<li>Rui Costa (2011)"
    pages = write_pages(tmp_path / "pages", [f"<table class=infobox><tr><th>Patrons<td><ul>{rows}</ul></table>"])
    assert listcrawl("collect", pages, "--output", tmp_path / "old", "--keep-all", "--workers", 1).returncode == 0
    run(tmp_path / "old", "--output", tmp_path / "new")
    column = pq.read_table(tmp_path / "new/tables").to_pylist()[0]["columns"][0]
    assert (column["name"], column["evidence"]) == ("patrons", "table_header")


def test_a_header_row_is_pointed_out(data):
    assert "header" not in run(data).stderr
    data.write_text(f"Name,Region,Grape,Rating\n{CSV}", "utf-8")
    assert "looks like a header" in run(data).stderr
