"""A query takes the tables and columns that mean what was asked, and keeps units apart."""

import pytest

from listcrawl.core.errors import UsageError
from listcrawl.query import query
from listcrawl.query.matching import choose_columns, headers_of
from tests.explore.corpus import first, listing, page, rows, store


@pytest.fixture(scope="module")
def lives(tmp_path_factory):
    days = "date:date, name:person, died:year"
    return store(
        tmp_path_factory.mktemp("lives"),
        page("1884", "en", listing("Births", days, "«May 2» – «Ada Reef» (d. «1920»)")),
        page("2 de maio", "pt", listing("Mortes", "morte:year, nome:person, nascimento_2:year", "«1970» «Rui» «1901»")),
        page("Death of a Tide", "en", listing("Cast", "name:person, year:year", "«Bo Tide» «1999»")),
        page("Bo Tide", "en", listing("Death", "name:person, year:year", "«Ida Sall» «2001»")),
        page("Deaths in 1990", "en", listing("May", "name:person, year:year", "«Ole Kelp» «1990»")),
        page(
            "Skerry",
            "en",
            listing("History", "name:person, year:year", "«Eva» «1850»", lead_in="The storms caused these deaths:"),
            listing(
                "People",
                "name:person, lifespan:period, description:description",
                "«Al» «1901–80» «pilot»",
                "«Bea» «born 3 May 1950» «diver»",
                "«Cy» «d. 1920» «keeper»",
                "«Dion» «c. 80 – 44 BC» «sailor»",
                link="https://example.org/a",
            ),
        ),
    )


def test_a_year_is_not_taken_from_a_column_that_is_something_else(lives):
    assert rows(lives, "select person, year from births") == [("Ada Reef", 1884)]
    assert rows(lives, "select person, born, died from births") == [("Ada Reef", "May 2", 1920)]
    assert rows(lives, "select name, year, born from maio") == [("Rui", 1970, 1901)]
    assert rows(lives, "select name, year from people") == []


def test_a_heading_or_a_lead_in_outranks_a_title_and_a_loose_match_is_none(lives):
    assert first(lives, "select name from deaths") == ["Rui", "Eva", "Ole Kelp"]
    assert first(lives, "select name from death of a tide cast") == ["Bo Tide"]
    assert first(lives, "select name from tides") == []


def test_a_lifespan_gives_a_birth_and_a_death(lives):
    assert rows(lives, "select born, died, occupation from people") == [
        ("1901", "1980", "pilot"),
        ("3 May 1950", None, "diver"),
        (None, "1920", "keeper"),
        ("c. 80 BC", "44 BC", "sailor"),
    ]
    assert first(lives, "select name from people where died < 1950 order by died") == ["Dion", "Cy"]


def test_what_every_table_has_and_a_cells_link_can_be_selected(lives):
    found = query(lives, "select lead_in, confidence, form, selector from history where confidence > 0.8")
    assert [*found.to_pylist()[0].values()][:4] == ["The storms caused these deaths:", 0.9, "list", None]
    assert query(lives, "select name, link(name) where link(name) is not null").to_pylist()[0] == {
        "name": "Al",
        "name_link": "https://example.org/a",
        "sources": ["https://en.example.org/wiki/Skerry"],
    }
    assert first(lives, "select link(full name) as url from people") == ["https://example.org/a"]


def test_a_query_shows_what_it_matched(lives, run):
    found = query(lives, "select person, year from deaths", explain=True).drop_columns("table_id")
    assert [tuple(row.values()) for row in found.to_pylist()] == [
        ("2 de maio", "Mortes", "heading", 1, "nome", "morte"),
        ("Skerry", "History", "heading", 1, "name", "year"),
        ("Deaths in 1990", "May", "title", 1, "name", "year"),
    ]
    assert (
        "from 3 tables on 3 pages; year: year (2), morte (1)" in run("query", lives, "select year from deaths").stderr
    )
    assert "the page's title" in run("query", lives, "select year from births", "--explain").stdout


def test_from_finds_a_subheading_that_has_become_a_context_cell(tmp_path, run):
    lines = ("«Albums» «Kelp»", "«Singles» «Drift»", "«Albums» «Wrack»")
    store(tmp_path / "d", page("Bo", "en", listing("Works", "type:category, title:work", *lines, context=1)))
    assert first(tmp_path / "d", "select title from bo singles") == ["Drift"]
    assert first(tmp_path / "d", "select title from works") == ["Kelp", "Drift", "Wrack"]
    run("export", tmp_path / "d", tmp_path / "out", "--format", "csv", "--query", "select title from albums")
    exported = "".join(file.read_text("utf-8") for file in (tmp_path / "out").rglob("*.csv"))
    assert "Wrack" in exported
    assert "Drift" not in exported


def test_singles_in_a_discography_are_no_albums(tmp_path):
    tables = (listing(f"Discography > {kind}", "title:work", f"«{kind} 1»") for kind in ("Singles", "Live"))
    assert first(store(tmp_path, page("Bo", "en", *tables)), "select album") == ["Live 1"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    columns = "product:term, price:money"
    return store(
        tmp_path_factory.mktemp("shop"),
        page("Lisboa", "pt", listing("", columns, "«Rope» «12,50 €»", "«Boat» «2,5 milhões €»", "«Refund» «–5 €»")),
        page("Leeds", "en", listing("", columns, "«Rope» «£12.50»", "«Net» «£40»")),
        page("Cork", "en", listing("", columns, "«Rope» «€12.50»", "«Oar» «about €30»")),
    )


def test_a_column_is_a_number_only_in_one_unit(shop):
    found = query(shop, "select price from lisboa")
    assert found["price"].to_pylist() == [12.5, 2_500_000, -5]
    assert found.schema.field("price").metadata == {b"unit": b"EUR"}
    assert rows(shop, "select price, unit(price) from lisboa, leeds where product = 'rope'") == [
        ("£12.50", "GBP"),
        ("12,50 €", "EUR"),
    ]


def test_values_are_compared_and_sorted_only_within_a_unit(shop, caplog):
    assert first(shop, "select product where price > '20 EUR'") == ["Oar", "Boat"]
    assert first(shop, "select product where price > '£20'") == ["Net"]
    assert first(shop, "select product from leeds where price > 20") == ["Net"]
    with pytest.raises(UsageError, match=r"price is in EUR, GBP.*'20 EUR'"):
        query(shop, "select product where price > 20")
    assert first(shop, "select product where product != 'rope' order by price desc") == ["Boat", "Oar", "Refund", "Net"]
    assert "within each of its units: EUR, GBP" in caplog.text


def test_a_narrow_topic_does_not_find_all_of_a_wide_one(tmp_path):
    headings = ("Bibliografia", "Romances", "Integrantes", "Ex-integrantes", "Álbuns ao vivo")
    store(tmp_path, page("Bo", "pt", *(listing(heading, "nome:term", f"«{heading}»") for heading in headings)))
    assert first(tmp_path, "select name from novels, former members, live albums") == [*headings[1:2], *headings[3:]]


@pytest.mark.parametrize("word", ["name", "title", "product"])
@pytest.mark.parametrize("column", [("name", "term"), ("title", "term"), ("title", "work"), ("produto", "term")])
def test_goods_are_found_whatever_their_page_has_called_them(word, column):
    headers = headers_of([("status", "category"), column, ("price", "money")], 0)
    assert choose_columns(headers, [word, "price"], frozenset(), 2) == [1, 2]
