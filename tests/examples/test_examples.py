"""Examples pick a table and fix its columns."""

import warnings
from itertools import pairwise

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from listcrawl import ListcrawlError, Recipe, learn, read_lists

pytestmark = pytest.mark.filterwarnings("error")


def ul(*rows):
    return "<ul>" + "".join(f"<li>{row}</li>" for row in rows) + "</ul>"


def rows_of(html, *examples, **options):
    (table,) = read_lists(html, examples=examples, **options)
    return table.rows


FILMS = "<h2>Films</h2>" + ul(
    "1994 – <i>Quiet Harbour</i> (Ana Reis)",
    "1998 – <i>Paper Moons: The Return</i> (Rui Costa)",
    "2003 – <i>Salt Road</i>",
    "2007: <i>Goodbye, Oslo</i> (Eva van der Lind)",
)
AWARDS = "<h2>Awards</h2>" + ul("Golden Gull, best film, 1995", "Silver Oar, best score, 1999", "Tin Cup, jury, 2004")
SHOP = "<div class='grid'>{}</div>".format(
    "".join(
        f"<div class='item'><a href='/p/{k}'><img src='x'></a><h3>{name}</h3><p class='price'>{price}</p>"
        f"<span class='where'>{where}</span><button>Add to cart</button></div>"
        for k, (name, price, where) in enumerate(
            [
                ("Oak stool", "$40.00", "Leeds · 3 left"),
                ("Ash table", "<del>$300.00</del> <ins>$250.00</ins>", "New York · 12 left"),
                ("Pine shelf", "$19.50", "Porto · 1 left"),
            ]
        )
    )
)


def test_an_example_picks_its_table_and_names_its_columns():
    example = ["1994", "Quiet Harbour", "Ana Reis"]
    tables = read_lists(AWARDS + FILMS, examples=[example], columns=["year", "film", "by"])
    (table,) = tables

    assert table.rows == [
        example,
        ["1998", "Paper Moons: The Return", "Rui Costa"],
        ["2003", "Salt Road", None],
        ["2007", "Goodbye, Oslo", "Eva van der Lind"],
    ]
    assert [(c.name, c.type, c.evidence) for c in table.columns[:2]] == [
        ("year", "integer", "user"),
        ("film", "string", "user"),
    ]
    assert [(one.reason, one.section) for one in tables.rejected] == [("not_chosen", ("Awards",))]


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        (
            ["Ana Reis (1950–2001)", "Rui Costa (1961–2010)"],
            [["Ana", "Reis", "1950", "2001"], ["Rui", "Costa", "1961", "2010"]],
        ),
        (["1. Fog – 3:55", "2. Low Tide – 12:07"], [["Fog", "3", "55"], ["Low Tide", "12", "07"]]),
        (
            ["Eva Lind, Oslo, Norway", "Rui Melo, Porto, Portugal"],
            [["Eva Lind", "Oslo, Norway"], ["Rui Melo", "Porto, Portugal"]],
        ),
        (["Tea – $4.20 (large)", "Flat white – $13.00 (small)"], [["Tea", "4.20"], ["Flat white", "13.00"]]),
        (["Flour 12kg", "Brown sugar 3kg"], [["Flour", "12", "kg"], ["Brown sugar", "3", "kg"]]),
        (["Fog (1994)", "Low Tide (2001)"], [["Fog", "(1994)"], ["Low Tide", "(2001)"]]),
        (["Fog ★★★", "Low Tide ★"], [["Fog", "★★★"], ["Low Tide", "★"]]),
        (["Fog, directed by Ana Reis", "Low Tide, directed by Rui Melo"], [["Ana Reis"], ["Rui Melo"]]),
        (["Rent: $900", "Fuel: -$4.20", "Gifts: < $5"], [["Rent", "$900"], ["Fuel", "-$4.20"], ["Gifts", "< $5"]]),
        (["red", "dark blue"], [["red"], ["dark blue"]]),
    ],
)
def test_examples_split_join_and_drop(rows, wanted):
    assert rows_of(ul(*rows), wanted[0]) == wanted


@pytest.mark.parametrize(
    "html",
    [
        "<p>Ana Reis – piano<br>Rui Melo – double bass<br>Eva Lind – drums</p>",
        "<p>Ana Reis – piano</p><p>Rui Melo – double bass</p><p>Eva Lind – drums</p>",
        "<dl><dt>Ana Reis<dd>piano<dt>Rui Melo<dd>double bass<dt>Eva Lind<dd>drums</dl>",
        "<nav>" + ul("Ana Reis – piano", "Rui Melo – double bass", "Eva Lind – drums") + "</nav>",
        "<h3>Ana Reis</h3><p>piano</p><h3>Rui Melo</h3><p>double bass</p><h3>Eva Lind</h3><p>drums</p>",
        "<table><tr><td>Ana Reis<td>piano<tr><td>Rui Melo<td>double bass<tr><td>Eva Lind<td>drums</table>",
    ],
)
def test_every_form_follows_an_example(html):
    wanted = [["Ana", "Reis", "piano"], ["Rui", "Melo", "double bass"], ["Eva", "Lind", "drums"]]
    assert rows_of(html, wanted[0]) == wanted


def test_a_cards_fields_are_split_dropped_and_reordered():
    (table,) = read_lists(SHOP, examples=[["40.00", "Oak stool", "Leeds", "3"]], base_url="https://shop.example/")

    assert table.rows[1:] == [["250.00", "Ash table", "New York", "12"], ["19.50", "Pine shelf", "Porto", "1"]]
    assert table.links[2][1] == "https://shop.example/p/2"
    assert rows_of(SHOP, ["Oak stool $40.00"])[2] == ["Pine shelf $19.50"]


YEARS = "<h2>Films</h2><h3>1994</h3>" + ul("Fog (Ana Reis)", "Salt (Rui Melo)") + "<h3>1995</h3>" + ul("Tide (Eva Luz)")


@pytest.mark.parametrize("group", [True, False])
def test_a_heading_may_be_a_cell(group):
    wanted = [["1994", "Fog", "Ana Reis"], ["1994", "Salt", "Rui Melo"], ["1995", "Tide", "Eva Luz"]]
    assert rows_of(YEARS + AWARDS, wanted[0], group=group) == wanted


def test_context_may_be_dropped_or_joined():
    assert rows_of(YEARS, ["Fog", "Ana Reis"])[2] == ["Tide", "Eva Luz"]
    assert rows_of(YEARS, ["1994 Fog"])[2] == ["1995 Tide"]


def test_an_example_may_be_typed_loosely_and_comes_out_as_the_page_has_it():
    html = ul("1994–95: “L’Été  indien” – José Reis", "1998–99: “Fog” – Rui Melo")
    rows = rows_of(html, [" 1994 - 95", "l'ete indien", "JOSE  REIS"])
    assert rows == [["1994–95", "L’Été indien", "José Reis"], ["1998–99", "Fog", "Rui Melo"]]


@pytest.mark.parametrize("year", [1994.0, "1994.0"])
def test_a_whole_number_may_be_written_as_a_float(year):
    html = ul("1994 – Fog (4.0)", "1998 – Salt (3.5)")
    assert rows_of(html, [year, "Fog", 4.0]) == [["1994", "Fog", "4.0"], ["1998", "Salt", "3.5"]]


def test_examples_may_be_numbers_mappings_or_a_frame():
    for examples in (
        [{"year": 1994, "film": "Quiet Harbour"}],
        pd.DataFrame({"year": [1994], "film": ["Quiet Harbour"]}),
    ):
        (table,) = read_lists(FILMS, examples=examples)
        assert table.to_pandas().iloc[2].to_dict() == {"year": 2003, "film": "Salt Road"}


def test_columns_may_be_wanted_in_another_order():
    recipe = Recipe.from_json(learn(FILMS, examples=[["Ana Reis", "Quiet Harbour", "1994"]]).to_json())
    (table,) = read_lists(FILMS, recipe=recipe)
    assert table.rows[1:3] == [["Rui Costa", "Paper Moons: The Return", "1998"], [None, "Salt Road", "2003"]]
    assert table.lines[2] == "Salt Road 2003"


def test_a_column_that_no_example_fills_is_still_a_column():
    assert rows_of(FILMS, ["2003", "Salt Road", None])[0] == ["1994", "Quiet Harbour", "Ana Reis"]
    assert rows_of(SHOP, ["Oak stool", None, "$40.00"])[2] == ["Pine shelf", None, "$19.50"]


def test_a_row_that_does_not_fit_is_left_out_and_named():
    html = FILMS.replace("</ul>", "<li>See the main article for all the others, and for the shorts.</li></ul>")
    with pytest.warns(UserWarning, match="1 row left out.*See the main article"):
        tables = read_lists(html, examples=[["1994", "Quiet Harbour", "Ana Reis"]])

    assert len(tables[0].rows) == 4
    assert [(one.reason, one.first_line[:7]) for one in tables.rejected] == [("misfit", "See the")]


def test_an_extra_field_stays_out_of_the_cells_and_is_named():
    with pytest.warns(UserWarning, match="3 rows with text that no column takes, such as 'Ana Reis"):
        rows = rows_of(FILMS, ["2003", "Salt Road"])
    assert rows[:2] == [["1994", "Quiet Harbour"], ["1998", "Paper Moons: The Return"]]


def test_other_pages_of_a_folder_are_read_by_the_same_examples(tmp_path):
    (tmp_path / "a.html").write_text(FILMS.replace("Quiet", "Loud"), "utf-8")
    (tmp_path / "b.html").write_text(FILMS, "utf-8")
    (tmp_path / "c.html").write_text(AWARDS, "utf-8")
    tables = read_lists(tmp_path, examples=[["Quiet Harbour", "Ana Reis"]])
    assert [table.rows[0][0] for table in tables] == ["Loud Harbour", "Quiet Harbour"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (
            {"examples": [["1994", "Quiet Harbor"]]},
            r"nearest row is '1994 – Quiet Harbour \(Ana Reis\)', which lacks 'Quiet Harbor'",
        ),
        ({"examples": [["Oak stol", "$40.00"]]}, "nearest row is 'Oak stool"),
        ({"examples": [["Quiet Harbour", "1994"], ["2003", "Salt Road"]]}, "column 1 comes before column 2 in one row"),
        (
            {"examples": [["1994", "Quiet Harbour"], ["1994", "Quiet"]]},
            "contradict each other: they cut the row .* in two ways",
        ),
        (
            {"examples": [["1994", "Quiet Harbour", None], [None, "1998", "Paper Moons: The Return"]]},
            "'1994' is in column 1, but '1998'",
        ),
        ({"examples": [["Oak stool", "$40.00"], ["$19.50", "Pine shelf"]]}, "contradict each other"),
        ({"examples": [["1994", "Quiet Harbour"], ["Golden Gull", "1995"]]}, "two tables.*'Films'.*'Awards'"),
        ({"examples": [["1994", "Quiet Harbour"], ["1998"]]}, "has 1 cells?, but example 1 has 2"),
        ({"examples": [["1994", "Quiet Harbour"]], "columns": ["year"]}, "has 2 cells, but there are 1"),
        ({"examples": [["1994", "Quiet Harbour"]], "columns": ["a", "A"]}, "two columns are named 'a'"),
        ({"examples": ["1994", "Quiet Harbour"]}, "each example must be a list of cells"),
        ({"examples": []}, "1 to 100 rows"),
        ({"examples": [[None, " "]]}, "example 1 is empty"),
        ({"columns": ["year"]}, "give examples too"),
        ({"select": "ul["}, "must be a CSS selector"),
        ({"match": "(19"}, "must be a regular expression"),
    ],
)
def test_bad_examples_get_errors_that_say_how(arguments, said):
    with pytest.raises(ListcrawlError, match=said):
        read_lists(FILMS + AWARDS + SHOP, **arguments)


def test_an_example_in_preformatted_text_is_not_a_table_of_one_row():
    with pytest.raises(ListcrawlError, match="is in a <pre> element"):
        read_lists("<pre>Ana  31\nRui  44</pre>", examples=[["Ana", "31"]])


def test_a_time_of_day_is_no_duration_unless_its_name_says_so():
    html, example = ul("Fog – 07:15", "Salt – 09:41"), [["Fog", "07:15"]]
    types = [
        read_lists(html, examples=example, columns=["a", name])[0].columns[1].type for name in ("departs", "length")
    ]
    assert types == ["string", "duration"]


def test_a_cell_may_reach_from_a_rows_lead_into_its_text():
    html = "<dl><dt>Fog<dd>a film, 1994<dt>Salt<dd>a play, 1998<dt>Tide<dd>a song, 2001</dl>"
    assert rows_of(html, ["Fog a film", "1994"])[2] == ["Tide a song", "2001"]


_WORDS = st.sampled_from(["Ana", "1994", "de", "3:55", "$4", "O'Neil", "東京", "Ünal", "A.", "x²", "★", "–"])
_GAPS = st.sampled_from([" ", ", ", " – ", " (", ") ", ": ", "/", " <i>", "</i> ", "<br>"])
_ROWS = st.lists(st.tuples(_WORDS, _GAPS).map("".join), min_size=1, max_size=6).map("".join)


@settings(max_examples=40, deadline=None, derandomize=True, phases=[Phase.generate], database=None)
@given(st.lists(_ROWS, min_size=1, max_size=4), st.data())
def test_an_example_always_comes_out_as_given(rows, data):
    html = ul(*(f"Row{k} {row}" for k, row in enumerate(rows)))
    words = read_lists(html, keep_all=True, forms="list")[0].lines[0].split()
    cuts = sorted(data.draw(st.sets(st.integers(1, len(words)))) | {0, len(words)})
    example = [" ".join(words[a:b]) for a, b in pairwise(cuts)]
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        recipe = Recipe.from_json(learn(html, examples=[example]).to_json())
        rows = rows_of(html, example)
        assert rows[0] == example
        assert read_lists(html, recipe=recipe)[0].rows == rows
