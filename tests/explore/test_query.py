from datetime import date, timedelta

import pytest

from listcrawl.core.errors import UsageError
from listcrawl.query import query
from listcrawl.query.readings import read_loosely
from tests.explore.corpus import first, listing, page, rows, store

FILMS = ["Маяк", "Ёлки", "Die Straße", "Ebbe", "Écume", "Quai", "La Bruma", "Sal"]
FILMS += ["Água Fria", "O Farol", "Low Water", "Zebra"]


@pytest.mark.parametrize(
    "text",
    [
        "select title, year from filmography order by year",
        "SELECT Título, ANO FROM Filmografia ORDER BY 2;",
        "select titulos, años from movie order by jahr",
        "select название, год from фильмы order by année asc",
        "select work, year as y from 'films' order by y",
        "select film from movies order by year",
    ],
)
def test_words_and_columns_match_across_six_languages(dataset, text):
    assert first(dataset, text) == FILMS


def test_a_row_on_several_pages_comes_once_with_all_its_sources(dataset):
    assert query(dataset, "select year, title from filmografia where year = 1994").to_pylist() == [
        {
            "year": 1994,
            "title": "O Farol",
            "sources": ["https://en.example.org/wiki/Bo_Tide", "https://pt.example.org/wiki/Ana_Maré"],
        }
    ]


def test_rows_merge_by_value_however_their_pages_spell_it(dataset):
    found = query(dataset, "select island, area, date where area > 1000").to_pylist()
    assert [(*row.values(),)[:3] for row in found] == [("Grande", 1234.5, date(1994, 3, 12))]
    assert len(found[0]["sources"]) == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("select title from bo tide filmography", ["O Farol", "Low Water"]),
        ('select title from "Filmografia de Ana Mare"', ["Água Fria", "O Farol", "Zebra"]),
        ("select title from discografia, track listing", ["Kelp", "1984", "Drift", "Holdfast"]),
        ("select award from awards", ["Concha de Ouro", "Gaivota"]),
        ("select ator from elenco", ["Bo Tide", "Ana Maré"]),
        ("select cast from cast", ["Bo Tide", "Ana Maré"]),
        ("select title from disco graphy", []),
        ("select title from grafia", []),
    ],
)
def test_from_takes_whole_words_of_titles_and_headings(dataset, text, expected):
    assert first(dataset, text) == expected


def test_a_specific_name_does_not_match_every_column_of_its_concept(dataset):
    assert first(dataset, "select director") == ["Ida Sall", "José Brume"]
    assert first(dataset, "select album") == ["Kelp", "1984"]
    assert first(dataset, "select person from ana") == ["Rita", "Dona Inês"]
    assert rows(dataset, "select person, actor from cast") == [("Keeper", "Bo Tide"), ("Gull", "Ana Maré")]
    assert first(dataset, "select name from cast") == ["Bo Tide", "Ana Maré"]
    assert first(dataset, "select name from filmography") == []


def test_only_a_lists_own_headings_say_what_its_titles_are(tmp_path):
    store(
        tmp_path,
        page("Heat (film)", "en", listing("Music", "title:work, year:year", "«Theme» «1995»")),
        page("List of films", "en", listing("", "title:work, year:year", "«Heat» «1995»")),
    )
    assert first(tmp_path, "select film") == ["Heat"]


def test_false_friends_are_told_apart_by_concept(tmp_path):
    store(
        tmp_path,
        page("A", "fr", listing("", "course:event, an:year", "«Tour» «1990»")),
        page("B", "en", listing("", "course:work, room:place", "«Algebra» «B2»")),
    )
    assert first(tmp_path, "select race") == ["Tour"]
    assert first(tmp_path, "select curso") == ["Algebra"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("select title from films where year > 1990", ["O Farol", "Zebra", "Low Water"]),
        ("select title from films where 1990 < year and not year >= '1999'", ["O Farol"]),
        (
            "select title where year between 1941 and 1950 or (year in (1960, 1970))",
            ["La Bruma", "Écume", "Die Straße", "Ёлки"],
        ),
        ("select title where year not between 1941 and 2001", ["1984", "Маяк"]),
        ("select album where year > 2000", ["1984"]),
        ("select island where area < 1000.5", ["Rasa", "Skerry"]),
        ("select island where area = '1.234,5'", ["Grande"]),
        ("select island where area > -1 and area != 20", ["Grande", "Rasa"]),
        ("select island where date > 1990", ["Grande", "Skerry"]),
        ("select island where date < '1994-03-13'", ["Grande", "Rasa"]),
        ("select island where date > date '1994-03-12'", ["Skerry"]),
        ("select island where data = '12 de março de 1994'", ["Grande"]),
        ("select title from films where year > '1995-06-01'", ["Zebra", "Low Water"]),
        ("select island where area > position", ["Grande", "Rasa"]),
        ("select title where length > '4:00'", ["Holdfast"]),
        ("select title where length < 240", ["Drift"]),
        ("select title where director = 'jose brume'", ["Low Water"]),
        ("select title where title like 'AGUA%'", ["Água Fria"]),
        ("select title from bo where title not like '%a%'", ["Kelp", "1984"]),
        ("select title where title = 1984", ["1984"]),
        ("select title where role is null", ["Zebra"]),
        ("select title where page_language = 'es'", ["La Bruma", "Sal"]),
        ("select title where title = 'x'' or 1=1 --'", []),
    ],
)
def test_conditions(dataset, text, expected):
    assert first(dataset, text) == expected


@pytest.mark.parametrize(
    ("text", "language", "yearly", "number"),
    [
        ("1991–1995", "en", True, "1991"),
        ("c. 850", "en", True, "850"),
        ("44 a.C.", "pt", True, "-44"),
        ("early 90s", "en", True, None),
        ("US$ 2,7 milhões", "pt", False, "2700000|USD"),
        ("2 mil milhões de euros", "pt", False, "2000000000|EUR"),
        ("$1.5m", "en", False, "1500000|$"),
        ("3.776 m", "de", False, "3776|m"),
        ("3.776 m", "en", False, "3.776|m"),
        ("3.776 m", None, False, None),
        ("1 200 тыс. чел.", "ru", False, "1200000|inhabitant"),
        ("−5 °C", "en", False, "-5|°C"),
        ("0,5%", "fr", False, "0.5|%"),
        ("about 30 km away", "en", False, "30|km"),
        ("07", "en", False, "7"),
        ("10–20", "en", False, None),
    ],
)
def test_the_value_in_a_text(text, language, yearly, number):
    assert read_loosely(text, language, yearly) == (number and f"n{number}")


def test_an_ambiguous_date_is_read_as_its_column_shows(tmp_path):
    store(tmp_path, page("A", "en", listing("", "date:date, event:event", "«03/04/2005» «a»", "«25/04/2005» «b»")))
    assert first(tmp_path, "select date where event = 'a'") == [date(2005, 4, 3)]


def test_parts_of_dates_sort_and_compare_as_far_as_they_go(tmp_path):
    ordered = [
        "1993–95",
        "2 de janeiro de 1994",
        "março de 1994",
        "5 de maio de 1994",
        "20 de fevereiro",
        "10 de março",
    ]
    cells = [*ordered, "sem data"]
    store(tmp_path, page("A", "pt", listing("", "data:date", *(f"«{cell}»" for cell in reversed(cells)))))
    assert first(tmp_path, "select date order by date") == cells
    assert sorted(first(tmp_path, "select date where date < 2000")) == sorted(ordered[:4])


def test_a_column_is_typed_only_where_nothing_is_lost(dataset):
    assert first(dataset, "select year from discography") == ["1991", "2010–12"]
    assert first(dataset, "select year from discography where year < 2000") == [1991]
    assert first(dataset, "select length") == [timedelta(seconds=235), timedelta(seconds=724)]
    assert str(query(dataset, "select length").to_pandas()["length"].dtype).startswith("timedelta64")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("select title from bo order by title", ["1984", "Kelp", "Low Water", "O Farol"]),
        ("select title from ana order by title desc", ["Zebra", "O Farol", "Água Fria"]),
        ("select title from bo order by year desc limit 2", ["1984", "Low Water"]),
        ("select title from films order by year limit 2 offset 1", ["Ёлки", "Die Straße"]),
        ("select title from bo order by director desc, title", ["Low Water", "O Farol", "1984", "Kelp"]),
        ("select island order by area", ["Skerry", "Rasa", "Grande"]),
        ("select island order by date desc nulls last", ["Skerry", "Grande", "Rasa"]),
        ("select distinct position from ilhas order by 1", [4, 5]),
        ("select title limit 0", []),
    ],
)
def test_order_and_limit(dataset, text, expected):
    assert first(dataset, text) == expected


@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ("ines", ["O Farol"]),
        ("STRASSE", ["Die Straße"]),
        ("маяки", ["Маяк"]),
        ("low-water", ["Low Water"]),
        ("zebras", ["Zebra"]),
        ("cruz", ["La Bruma", "Sal"]),
        (["cruz", "sal"], ["Sal"]),
        ("zeb", []),
        (".*", []),
        ("it's (", []),
    ],
)
def test_keywords(dataset, keywords, expected):
    assert first(dataset, "select title", keywords=keywords) == expected


def test_keywords_in_scripts_without_spaces_and_with_signs(tmp_path):
    store(
        tmp_path,
        page("A", "ja", listing("", "title:work", "«灯台のガイド»", "«C++ guide»", "«C guide»", "«한국 영화»")),
    )
    assert first(tmp_path, "select title", keywords="ガイド") == ["灯台のガイド"]
    assert first(tmp_path, "select title", keywords="영화") == ["한국 영화"]
    assert first(tmp_path, "select title", keywords="c++") == ["C++ guide"]


def test_keywords_alone_give_the_rows_that_hold_them(dataset):
    assert rows(dataset, keywords="gaivota") == [("Ana Maré", "Prêmios", "2002: Gaivota")]


def test_minimum_confidence_and_language(dataset):
    assert first(dataset, "select director", min_confidence=0.7) == ["Ida Sall", "José Brume"]
    assert first(dataset, "select director", min_confidence=0.71) == []
    assert first(dataset, "select actor", min_confidence=0.01) == []
    assert first(dataset, "select title", language="FR") == ["Écume", "Quai"]
    with pytest.raises(UsageError, match="between 0 and 1"):
        query(dataset, "select title", min_confidence=80)


def test_star_lines_up_one_name_in_several_languages(dataset):
    assert query(dataset, "select * from islands").column_names == ["ilha", "area", "data", "sources"]
    assert len(first(dataset, "select * from islands")) == 3
    assert rows(dataset, "select * where director like 'ida%'") == [("O Farol", 1994, "Ida Sall")]


def test_star_says_when_it_leaves_columns_out(dataset, caplog):
    assert len(query(dataset, "select *").columns) == 13
    assert "12 commonest" in caplog.text


def test_names_of_several_words_need_no_quotes(tmp_path):
    store(tmp_path, page("A", "pt", listing("", "título original:work, fontes:work, group:term", "«x» «y» «z»")))
    found = query(tmp_path, "select original title, sources, group")
    assert found.to_pylist() == [
        {"original title": "x", "sources_2": "y", "group": "z", "sources": ["https://pt.example.org/wiki/A"]}
    ]


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("select title from filmogarphy", {}, "did you mean 'filmography'"),
        ("select titel2, year from ana", {}, "a column 'titel2'; the commonest columns are ano"),
        ("select director, award", {}, "1 have director, 1 have award"),
        ("select title where year > 3000", {}, "meets `year > 3000`"),
        ('select title where title = "Zebra"', {}, "single quotes"),
        ("select title", {"min_confidence": 0.99}, "the highest is 0.900"),
        ("select title", {"language": "it"}, "the commonest languages are en, pt"),
        ("select title", {"keywords": "walrus"}, "no table holds the keyword 'walrus'"),
        ("select title from awards", {"keywords": "kelp"}, "try without one of these"),
        ("select title from ana order by weight", {}, "not sorted by it"),
    ],
)
def test_no_match_is_explained(dataset, caplog, text, options, reason):
    query(dataset, text, **options)
    assert reason in caplog.text


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "start with select"),
        ("selct year frm films", "start with select"),
        ("drop table films", "start with select"),
        ("select", "nothing follows select"),
        ("select from films", "nothing follows select"),
        ("select year from", "nothing follows from"),
        ("select year, from films", "missing beside a comma"),
        ("select year,, title", "cannot read the query"),
        ("select year from films where", "nothing follows where"),
        ("select year from films where year >", "goes wrong at '>'"),
        ("select year where title = 'x", "not closed"),
        ("select year where year", "not a comparison"),
        ("select year where date > 1994-03-12", "single quotes"),
        ("select year where date > '1994-13-45'", "not a date"),
        ("select count(*) from films", "--sql"),
        ("select year from films group by year", "group is not part"),
        ("select year from a join b on x = y", "--sql"),
        ("select year from (select 1)", "--sql"),
        ("select year; select title", "one select"),
        ("select year, year", "twice"),
        ("select year order by 2", "no selected column"),
        ("select year limit -1", "whole number"),
        ("select year limit many", "whole number"),
        ("select year from ,", "needs a word"),
        ("select year where " + "(" * 500 + "year = 1" + ")" * 500, "cannot read the query"),
    ],
    ids=lambda value: value[:40],
)
def test_a_malformed_query_is_refused_with_an_example(dataset, text, problem):
    with pytest.raises(UsageError, match="A query looks like") as caught:
        query(dataset, text)
    assert problem in str(caught.value)
