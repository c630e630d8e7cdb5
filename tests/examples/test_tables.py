"""What a user does with a table, and with the list of them."""

import json
import pickle

import pandas as pd
import pytest
from scrapy.http import HtmlResponse

from listcrawl import ListcrawlError, read_lists
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.crawl.item import PageItem
from listcrawl.dataset.records import table_record
from tests.examples.test_examples import AWARDS, YEARS, ul

PAGE = "<title>Ana</title><h2>Films</h2>" + ul(
    "1994 – <a href='/fog'>Fog</a> (Ana Reis)",
    "1998 – <a href='/salt'>Salt &lt;b&gt;</a> (Rui Melo)",
    "2003 – Tide (Eva Luz)",
)
URL = "https://a.example/ana"


@pytest.fixture
def table():
    return read_lists(PAGE, base_url=URL, examples=[["1994", "Fog", "Ana Reis"]], columns=["year", "film", "by"])[0]


def test_rows_are_plain_lists(table):
    assert type(table.rows) is type(table.rows[0]) is list
    assert json.loads(json.dumps(table.rows)) == pd.DataFrame(table.rows).to_numpy().tolist() == table.rows


def test_edits_take_effect(table):
    table.rows[0][0] = "1895"
    del table.rows[1]
    table.rows.append([None, "New", ""])

    assert table.to_pandas()["year"].tolist() == [1895, 2003, pd.NA]
    assert table.lines == ["1895 Fog Ana Reis", "2003 – Tide (Eva Luz)", "New"]
    assert table.links[0] == [None, "https://a.example/fog", None]
    assert pickle.loads(pickle.dumps(table)).rows == table.rows
    table.rows = []
    assert (table.rows, table.to_pandas(links=True, source=True).shape) == ([], (0, 5))


def test_edits_that_cannot_take_effect_are_refused(table):
    with pytest.raises(AttributeError, match="columns cannot be set, only its rows"):
        table.columns = ["a", "b", "c"]
    with pytest.raises(ValueError, match="row 0 of the table must be a list of 3 cells"):
        table.rows = [["1994"]]
    table.rows[1][0] = 1998
    with pytest.raises(ValueError, match="text or None, and row 1 has 1998"):
        table.to_pandas()


def test_a_frame_can_have_the_links_and_the_source(table):
    frame = table.to_pandas(links=True, source=True)
    assert list(frame) == ["year", "film", "by", "film_url", "source_url", "source_section"]
    assert frame.iloc[0].tolist()[3:] == ["https://a.example/fog", URL, "Films"]


def test_a_notebook_shows_the_pages_text_as_text(table):
    html = table._repr_html_()
    assert (html.count("<tr>"), "<b>" in html, "Salt &lt;b&gt;" in html) == (4, False, True)


def test_a_section_is_found_also_where_grouping_has_made_it_context():
    assert len(read_lists(YEARS)[0].rows) == 3
    (table,) = read_lists(YEARS, section="1994")
    assert (table.section, table.lines[1]) == (["Films", "1994"], "Salt (Rui Melo)")
    assert table.rows == [["Fog", "Ana Reis"], ["Salt", "Rui Melo"]]


def test_an_empty_result_says_why():
    tables = pickle.loads(pickle.dumps(read_lists("<nav>" + ul("Home", "Help") + "</nav>" + AWARDS, section="Films")))
    assert (tables, isinstance(tables, list)) == ([], True)
    assert [one.reason for one in tables.rejected] == ["menu", "no_match"]
    assert str(tables.rejected[0]).split() == ["list", "0", "menu", "Home"]


def test_a_page_item_has_its_selector_its_fields_and_its_edits():
    response = HtmlResponse(URL, body=f"<div id=a>{PAGE}</div><div id=b>{AWARDS}</div>", encoding="utf-8")
    items = [PageItem.from_response(response, select=css, genre="drama", tags=["x"]) for css in ("#a", "#b")]
    for item in items:
        item.extraction = extract(item.page, Options())
    items[1].tables[0].rows[0][0] = "Brass Gull"
    items[1].extra["rank"] = 2
    first, second = (table_record(table) for item in items for table in item.extraction.tables)

    assert (first["rows"][0][0], first["extra"]) == ("1994", {"genre": "drama", "tags": '["x"]'})
    assert (second["lines"][0][:10], second["offsets"][0][:2], second["extra"]["rank"]) == ("Brass Gull", [0, 11], "2")
    assert first["page_id"] != second["page_id"]
    with pytest.raises(ListcrawlError, match="must be a CSS selector"):
        PageItem.from_response(response, select="ul[")


def test_an_edited_row_never_takes_the_link_of_another():
    rows = [("1994", "Fog"), ("1998", "Salt"), ("2003", "Tide"), ("2003", "Tide")]
    page = ul(*(f"{year} – <i>{film}</i> (<a href='/{k}'>PDF</a>)" for k, (year, film) in enumerate(rows)))
    (table,) = read_lists(page, base_url=URL, examples=[["1994", "Fog", "PDF"]])
    table.rows[0][1] = "Mist"
    table.rows.append(["2020", "New", "PDF"])

    assert [row[2] for row in table.links] == [*(f"https://a.example/{k}" for k in range(4)), None]
