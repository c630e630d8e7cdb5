import csv
import json
import zipfile
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal

import openpyxl
import pyarrow.parquet as pq
import pytest

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.export import chosen, layout, workbook
from tests.explore.corpus import LICENCE, PAGES, SHOP, listing, page, store

ILHAS = PAGES[6].tables[0].table_id
SOURCE = {"source_url": "https://pt.example.org/wiki/Ilhas", "source_license": LICENCE}


def index(folder):
    return json.loads((folder / "index.json").read_text("utf-8"))


def csv_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def exported(run, tmp_path):
    """Each table of an export as CSV rows, without the two columns of its source."""

    def export(dataset, *flags):
        out = tmp_path / "out"
        run("export", dataset, out, "--overwrite", *flags)
        return [[row[:-2] for row in csv_rows(out / entry["file"])] for entry in index(out)]

    return export


def test_parquet_has_real_names_types_and_its_source(dataset, tmp_path, run):
    assert "Exported 12 tables with 25 rows" in run("export", dataset, tmp_path, "--format", "parquet").stderr
    assert sorted(entry["file"] for entry in index(tmp_path)) == sorted(p.name for p in tmp_path.glob("*.parquet"))
    table = pq.read_table(tmp_path / f"{ILHAS}.parquet")
    first = {"position": 5, "ilha": "Grande", "área": Decimal("1234.5"), "data": date(1994, 3, 12), **SOURCE}
    assert table.to_pylist()[0] == first
    about = json.loads(table.schema.metadata[b"listcrawl.table"])
    assert (about["page_title"], about["revision"], about["columns"][2]["type"]) == ("Ilhas", "1", "decimal")
    tracks = pq.read_table(tmp_path / f"{PAGES[8].tables[0].table_id}.parquet")
    assert tracks["length"][0].as_py() == timedelta(seconds=235)


def test_csv(dataset, tmp_path, run):
    run("export", dataset, tmp_path / "new" / "out")
    assert csv_rows(tmp_path / "new" / "out" / f"{ILHAS}.csv")[:2] == [
        ["position", "ilha", "área", "data", *SOURCE],
        ["5", "Grande", "1234.5", "1994-03-12", *SOURCE.values()],
    ]


def test_a_folder_named_like_a_file_is_explained(dataset, tmp_path, run):
    assert "is a folder" in run("export", dataset, tmp_path / "films.csv").stderr
    assert "is a folder" not in run("export", dataset, tmp_path / "films").stderr


def test_jsonl_as_a_folder_and_as_one_file(dataset, tmp_path, run):
    run("export", dataset, tmp_path / "out", "--format", "jsonl")
    run("export", dataset, tmp_path / "all.jsonl")
    row = {"position": 5, "ilha": "Grande", "área": 1234.5, "data": "1994-03-12", **SOURCE}
    assert json.loads((tmp_path / "out" / f"{ILHAS}.jsonl").read_text("utf-8").splitlines()[0]) == row
    rows = list(map(json.loads, (tmp_path / "all.jsonl").read_text("utf-8").splitlines()))
    assert len(rows) == 25
    assert row | {"table_id": ILHAS, "source_title": "Ilhas", "source_section": "Maiores ilhas"} in rows
    assert [row["length"] for row in rows if "length" in row] == ["00:03:55", "00:12:04"]


def test_a_workbook_has_an_index_and_a_sheet_a_table(dataset, tmp_path, run):
    run("export", dataset, tmp_path / "all.xlsx")
    book = openpyxl.load_workbook(tmp_path / "all.xlsx")
    assert [row[0] for row in book["Index"].values][1:] == book.sheetnames[1:]
    assert len(book.sheetnames) == 13
    assert list(book["9 Maiores ilhas"].values)[1:] == [
        (5, "Grande", 1234.5, datetime(1994, 3, 12), *SOURCE.values()),
        (4, "Rasa", 999.25, "1889-05-01", *SOURCE.values()),
    ]
    assert book["11 Track listing"]["C2"].value == timedelta(seconds=235)


def test_many_tables_go_into_several_workbooks(dataset, tmp_path, run, monkeypatch):
    monkeypatch.setattr(layout, "TABLES_PER_WORKBOOK", 5)
    monkeypatch.setattr(layout, "MAX_TABLES_IN_ONE_WORKBOOK", 5)
    with pytest.raises(UsageError, match="name a folder"):
        run("export", dataset, tmp_path / "all.xlsx")
    assert not list(tmp_path.iterdir())
    run("export", dataset, tmp_path, "--format", "xlsx")
    assert [len(openpyxl.load_workbook(path).sheetnames) for path in sorted(tmp_path.glob("*.xlsx"))] == [6, 6, 3]
    assert (index(tmp_path)[-1]["file"], index(tmp_path)[-1]["sheets"]) == ("tables-0003.xlsx", ["2 Cast"])


def test_excels_limits(tmp_path, run, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    rows = [f"«{'𝄞' * 20_000}» «12345678901234567»", "«b» «1»", "«c» «2»"]
    store(tmp_path / "data", page("A", "en", listing("'History' [a/b\\c]: *?" + "𠀀" * 40, "t:work, n:number", *rows)))
    assert "1 text had to be cut" in run("export", tmp_path / "data", tmp_path / "out.xlsx").stderr
    _, first, second = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert first.title == "1 History a b c " + "𠀀" * 7
    assert (first["A2"].value, first["B2"].value) == ("𝄞" * 16_383, "12345678901234567")
    assert [row[:2] for row in second.values] == [("t", "n"), ("c", 2)]


@pytest.mark.parametrize("file_format", ["parquet", "csv", "xlsx", "jsonl"])
def test_a_pages_text_is_never_a_formula_or_a_path(tmp_path, run, file_format):
    texts = ["=1+1", "+A1", "-A1", "@SUM(A1)", "{=1+1}", "<r><t>x</t></r>", "https://example.org/"]
    made = listing("../../up", "=2+2:work, /etc:term", *(f"«{text}» «x»" for text in texts))
    store(tmp_path / "data", page("../out", "en", made, url="=3+3"))
    run("export", tmp_path / "data", tmp_path / "out", "--format", file_format)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "out"]
    assert all(layout.EXPORTED_NAME.fullmatch(path.name) for path in (tmp_path / "out").iterdir())
    [path] = (tmp_path / "out").glob(f"*.{file_format}")
    if file_format == "csv":
        assert not [cell for row in csv_rows(path) for cell in row if cell[0] in "=+-@"]
    if file_format == "xlsx":
        assert [row[0] for row in openpyxl.load_workbook(path).worksheets[1].values] == ["=2+2", *texts]
        with zipfile.ZipFile(path) as archive:
            assert not any(b"<f" in archive.read(name) for name in archive.namelist() if "worksheets/" in name)


def test_the_same_filters_choose_the_tables(dataset, exported):
    assert len(exported(dataset, "--query", "select * from filmography")) == 6
    assert len(exported(dataset, "--query", "select director")) == 1
    assert len(exported(dataset, "--min-confidence", 0.5, "--language", "pt")) == 2
    assert exported(dataset, "--keyword", "gaivota") == [
        [["ano", "prêmio"], ["1995", "Concha de Ouro"], ["2002", "Gaivota"]]
    ]
    assert exported(dataset, "--query", "select ilha where area < 1000 and data < 1900") == [
        [["position", "ilha", "área", "data"], ["4", "Rasa", "999.25", "1889-05-01"]]
    ]


def test_no_match_writes_nothing(dataset, tmp_path, run):
    with pytest.raises(ListcrawlError, match="no table holds the keyword"):
        run("export", dataset, tmp_path / "out", "--keyword", "walrus")
    with pytest.raises(UsageError, match="order by and limit"):
        run("export", dataset, tmp_path / "out", "--query", "select * limit 1")
    assert not list(tmp_path.iterdir())


def test_names_that_clash_with_ours_stay_apart(tmp_path, exported):
    made = listing("", "Position:role, source_url:code", "«keeper» «x»", positions=(1,))
    assert exported(store(tmp_path / "data", page("A", "en", made))) == [
        [["position_2", "Position", "source_url_2"], ["1", "keeper", "x"]]
    ]


def test_siblings_join_under_their_heading_or_parent_row(tmp_path, exported):
    first = page(
        "A",
        "pt",
        listing("Obra > Cinema", "ano:year, filme:work", "«1990» «Sal»"),
        listing("Obra > Prêmios", "ano:year, prêmio:event", "«1991» «Concha»"),
        listing("Obra > Televisão", "ano:year, série:work", "«1992–93» «Cais»"),
        listing("Taças", "ano:year, nota:number", "«2000» «7»", parent="Clube A"),
        listing("Taças", "ano:year, nota:number", "«2001» «7,5»", parent="Clube B"),
        listing("Discos", "ano:year, álbum:work", "«1980» «Alga»"),
        listing("Livros", "ano:year, livro:work", "«1981» «Areia»"),
    )
    second = page("B", "pt", listing("Obra > Cinema", "ano:year, filme:work", "«1999» «Ilha»"))
    assert exported(store(tmp_path / "data", first, second), "--join-siblings") == [
        [["section", "ano", "título"], ["Cinema", "1990", "Sal"], ["Televisão", "1992–93", "Cais"]],
        [["ano", "prêmio"], ["1991", "Concha"]],
        [["parent", "ano", "nota"], ["Clube A", "2000", "7"], ["Clube B", "2001", "7.5"]],
        [["ano", "álbum"], ["1980", "Alga"]],
        [["ano", "livro"], ["1981", "Areia"]],
        [["ano", "filme"], ["1999", "Ilha"]],
    ]
    assert index(tmp_path / "out")[0]["table_ids"] == [first.tables[0].table_id, first.tables[2].table_id]


def test_key_value_lists_become_records(tmp_path, exported):
    facts, town = "campo:term, valor:description, nota:description", "campo:term, valor:description"
    made = page(
        "A",
        "pt",
        listing("Ficha", facts, "«Área»: «1.234,5»«»", "«Rio» : «Azul» («seco»)", "«Sem chave»«»«»"),
        listing("Vilas > Norte", town, "«População»: «1.200»", "«Fundação»: «3 de maio de 1901»"),
        listing("Vilas > Sul", town, "«População»: «85»", "«Fundação»: «4 de maio de 1902»"),
        listing("História", "ano:year, evento:event", "«1901»: «Fundação»", "«1950»: «Cheia»"),
        listing("Termos", "termo:term, descrição:description", "«Cais» – «onde se atraca»"),
    )
    dataset = store(tmp_path / "data", made)
    tables = exported(dataset, "--records")
    assert tables[0] == [["Área", "Rio", "note"], ["1234.5", "Azul (seco)", "Sem chave"]]
    assert [table[0] for table in tables[3:]] == [["ano", "evento"], ["termo", "descrição"]]
    assert exported(dataset, "--records", "--join-siblings")[1] == [
        ["section", "População", "Fundação"],
        ["Norte", "1200", "1901-05-03"],
        ["Sul", "85", "1902-05-04"],
    ]


def test_nothing_is_overwritten_unasked_and_only_an_export_when_asked(dataset, tmp_path, run):
    out, one_file = tmp_path / "out", tmp_path / "all.jsonl"
    for target in (out, one_file):
        run("export", dataset, target)
        with pytest.raises(ListcrawlError, match="--overwrite"):
            run("export", dataset, target)
        run("export", dataset, target, "--overwrite", "--language", "fr")
    assert (len(list(out.iterdir())), len(one_file.read_text("utf-8").splitlines())) == (2, 2)
    (out / "thesis.txt").write_text("mine")
    with pytest.raises(ListcrawlError, match="other files"):
        run("export", dataset, out, "--overwrite")
    assert len(list(out.iterdir())) == 3


def test_wrong_outputs_are_refused(dataset, tmp_path, run):
    (tmp_path / "file").write_text("mine")
    for arguments, message in [
        ([dataset], "belongs to the dataset"),
        ([dataset / "tables" / "out"], "belongs to the dataset"),
        ([dataset / "unchanged" / "out.jsonl"], "belongs to the dataset"),
        ([tmp_path / "file"], "is a file"),
        ([tmp_path / "file" / "out"], "cannot write"),
        ([tmp_path / "a.xlsx", "--format", "csv"], "ends in .xlsx"),
    ]:
        with pytest.raises(ListcrawlError, match=message):
            run("export", dataset, *arguments)


@pytest.mark.parametrize("name", ["deep/out", "all.xlsx", "all.jsonl", "earlier"])
def test_a_failed_write_leaves_the_output_as_it_was(dataset, tmp_path, run, listcrawl, name):
    resource = pytest.importorskip("resource")
    run("export", dataset, tmp_path / "earlier", "--language", "fr")
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def allow_only_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    done = listcrawl("export", dataset, tmp_path / name, "--overwrite", preexec_fn=allow_only_small_files)
    assert (done.returncode, done.stderr) == (1, f"listcrawl: cannot write {tmp_path / name}: File too large\n")
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_units_context_forms_and_the_users_fields_are_exported(tmp_path, exported):
    assert exported(store(tmp_path / "data", SHOP)) == [
        [
            ["aisle", "product", "price", "price_unit", "shop", "price_2"],
            ["Tea", "Sea Fog", "4.20", "EUR", "Cais", "low"],
            ["Tea", "Low Tide", "", "", "Cais", "low"],
        ]
    ]
    [entry] = index(tmp_path / "out")
    assert (entry["form"], entry["selector"]) == ("cards", "#sale > div")
    assert [(one["context"], one["unit"]) for one in entry["columns"][:3]] == [
        (True, None),
        (False, None),
        (False, "EUR"),
    ]


def test_siblings_with_different_units_join_as_the_page_spells_them(tmp_path, exported):
    lists = [listing(f"Prices > {n}", "a:term, price:number", f"«x» «{price}»") for n, price in enumerate(["€4", "£5"])]
    assert exported(store(tmp_path / "data", page("A", "en", *lists)), "--join-siblings") == [
        [["section", "a", "price"], ["0", "x", "€4"], ["1", "x", "£5"]]
    ]


def test_a_revision_that_came_back_is_exported_once(tmp_path, exported):
    for revision in ("aa", "bb", "aa", "bb"):
        store(tmp_path / "data", page("A", "en", listing("", "a:term, b:term", f"«{revision}» «x»"), revision=revision))
    assert [table[1][0] for table in exported(tmp_path / "data", "--all-revisions")] == ["bb", "aa"]


def test_a_recipes_tables_are_one_table_and_alone_one_file(tmp_path, run):
    def shop(name, price, **more):
        made = page(name, "en", listing(name, "item:product, price:number", f"«{name}»: «{price}»"), **more)
        return replace(made, tables=(replace(made.tables[0], segmenter="recipe"),))

    data = store(tmp_path / "data", shop("Tea", "€4", extra=(("aisle", "7"),)), shop("Salt", "€0.50", license=None))
    run("export", data, tmp_path / "shop.csv", "--records", "--join-siblings")
    assert csv_rows(tmp_path / "shop.csv") == [
        ["item", "price", "price_unit", "aisle", *SOURCE],
        ["Tea", "4", "EUR", "7", "https://en.example.org/wiki/Tea", LICENCE],
        ["Salt", "0.50", "EUR", "", "https://en.example.org/wiki/Salt", ""],
    ]
    run("export", data, tmp_path / "shop.parquet")
    assert pq.read_table(tmp_path / "shop.parquet")["price"].to_pylist() == [Decimal(4), Decimal("0.5")]
    store(data, PAGES[2])
    assert "is a folder" in run("export", data, tmp_path / "mixed.csv").stderr
    assert [(entry["rows"], entry["page_title"]) for entry in index(tmp_path / "mixed.csv")] == [
        (2, "Cruz Ola"),
        (2, None),
    ]


def test_only_parts_with_a_chosen_table_are_read(tmp_path, exported, monkeypatch):
    for section in ("Films", "Plays", "Songs"):
        store(tmp_path / "three", page(section, "en", listing(section, "year:year, title:title", "«1994» «Salt»")))
    visited, take = [], chosen._take
    monkeypatch.setattr(chosen, "_take", lambda dataset, part: visited.append(part) or take(dataset, part))
    assert exported(tmp_path / "three", "--query", "select * from plays") == [[["year", "title"], ["1994", "Salt"]]]
    assert len(visited) == 1
