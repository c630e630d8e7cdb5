"""A recipe reads its table from like pages, and nothing else."""

import json
import pickle
from pathlib import Path

import pytest
from click.testing import CliRunner

from benchmarks.recipes import measure
from benchmarks.sites import SITES
from listcrawl import ListcrawlError, Recipe, learn, read_lists
from listcrawl.cli.main import cli
from tests.examples.test_examples import AWARDS, FILMS, SHOP, YEARS, ul

EXAMPLES = [["1994", "Quiet Harbour", "Ana Reis"], ["2003", "Salt Road", None]]
ONE_FILM = ul("2011 – <i>Night Ferry</i> (Mei Tanaka)")


@pytest.fixture(scope="module")
def recipe():
    return learn(FILMS + AWARDS, examples=EXAMPLES, columns=["year", "film", "by"])


def sailings(*rows):
    html = "<h2>Sailings</h2>" + ul("10:30–11:10 to Little Skerry, MV Tern, €5.20", *rows)
    return read_lists(html, recipe=Path(__file__).with_name("recipe-1.json"))


@pytest.mark.parametrize(
    "notice", ["Please note that the office is closed.", "Tickets are sold on board", "Closed in winter", "Cancelled"]
)
def test_a_notice_is_not_put_in_a_column_of_figures(notice):
    with pytest.warns(UserWarning, match="fit"):
        tables = sailings(notice)
    assert [row[0] for row in tables[0].rows] == ["10:30"]
    assert [one.reason for one in tables.rejected] == ["misfit"]


def test_a_row_with_a_word_for_its_figure_is_no_notice():
    assert sailings("TBA to Gull Island")[0].rows[1] == ["TBA", None, "Gull Island", None]


def test_a_recipe_of_version_1_still_reads_its_table():
    """0.2.0 wrote the file. If this fails, mend the code and leave the file."""
    (table,) = sailings()
    assert [column.name for column in table.columns] == ["departs", "arrives", "to", "fare"]
    assert table.rows == [["10:30", "11:10", "Little Skerry", "€5.20"]]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", SITES)
def test_like_pages_are_read_exactly(name):
    counts = measure(SITES[name], seed=2)
    assert counts["exact"] >= 9
    assert counts["empty"] == counts["without"]


def test_a_recipe_is_the_same_after_its_file_and_a_pickle(recipe, tmp_path):
    recipe.save(path := tmp_path / "films.json")

    assert Recipe.load(path) == recipe == pickle.loads(pickle.dumps(recipe))
    assert json.loads(path.read_text("utf-8"))["examples"][0][0]["cells"] == EXAMPLES[0]
    assert path.stat().st_size < 1500
    assert read_lists(f"{AWARDS}<h2>FILMS</h2>{ONE_FILM}", recipe=path)[0].rows == [
        ["2011", "Night Ferry", "Mei Tanaka"]
    ]


def test_the_columns_are_the_same_where_one_is_empty(recipe):
    (table,) = read_lists("<h2>Films</h2>" + ul("2011 – <i>Night Ferry</i>"), recipe=recipe)
    assert [(column.name, column.type) for column in table.columns] == [
        ("year", "integer"),
        ("film", "string"),
        ("by", "string"),
    ]


def test_like_rows_under_another_heading_are_not_taken(recipe):
    tables = read_lists(f"<title>Mei</title><h2>Television</h2>{ONE_FILM}", recipe=recipe)
    assert (tables, [one.reason for one in tables.rejected]) == ([], ["not_chosen"])


def test_a_redesign_is_noticed(recipe):
    html = "<h2>Films</h2>" + ul("Mei Tanaka | Night Ferry | 2011", "Rui Melo | Low Tide | 2013")
    with pytest.warns(UserWarning, match="2 rows left out"):
        assert read_lists(html, recipe=recipe) == []


def test_a_cards_renamed_field_is_noticed():
    recipe = learn(SHOP, examples=[["Oak stool", "$40.00", "Leeds"]])
    with pytest.warns(UserWarning, match=r"no column takes, such as '\$40.00"):
        read_lists(SHOP.replace("<p class='price'>", "<p class='cost'>"), recipe=recipe)


def test_a_heading_is_a_cell_also_where_it_has_no_siblings():
    recipe = learn(YEARS, examples=[["1994", "Fog", "Ana Reis"]])
    (table,) = read_lists("<h2>Films</h2><h3>2011</h3>" + ul("Night Ferry (Mei Tanaka)"), recipe=recipe)
    assert table.rows == [["2011", "Night Ferry", "Mei Tanaka"]]


def test_a_headings_number_counts_only_where_it_tells_two_tables_apart():
    def page(*years):
        return "<title>Ana</title>" + "".join(f"<h2>Cast of {y}</h2>{ul(f'Fog – {y}', f'Salt – {y}')}" for y in years)

    def read(learned_on, other):
        recipe = learn(page(*learned_on), examples=[["Fog", "1991"]], group=False)
        return [row[1] for table in read_lists(page(*other), recipe=recipe) for row in table.rows]

    assert read([1991], [2005]) == ["2005", "2005"]
    assert read([1990, 1991], [1991, 1990, 1992]) == ["1991", "1991"]


def test_a_table_that_grouping_only_guessed_to_go_on_is_not_learned_with_its_neighbour():
    assert measure(SITES["mayors"], seed=106)["exact"] == 10


def test_of_two_lists_that_nothing_tells_apart_the_same_one_is_taken():
    def page(*years):
        return "<hr>Some words between the two of them.".join(
            ul(f"{y} – Fog (Ana Reis)", f"{y} – Salt (Rui Melo)") for y in years
        )

    recipe = learn(page(1990, 1991), examples=[["1991", "Fog", "Ana Reis"]], group=False)
    assert [row[0] for row in read_lists(page(2000, 2001), recipe=recipe)[0].rows] == ["2001", "2001"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("{", "", "is not a recipe, which is JSON"),
        ('"version": 1', '"version": 2', "its version is 2"),
        ('"version": 1,', "", "it has no version"),
        ('"rows"', '"rowz"', "no field 'rowz'"),
        ('"form": "list"', '"form": "cards"', "cards need their css"),
        ('"form": "list"', '"form": "cards", "css": "div["', "css must be a CSS selector"),
        ('"form": "list"', '"form": "list", "match": "("', "match must be a regular expression"),
        ('"name": "film"', '"name": "year"', "two columns have one name"),
        ('"name": "film"', '"name": 7', "name must be text"),
        ('["1994",', '["1066",', "the cell '1066' is not in"),
        ('["1994",', "[", "must be 3 each"),
        ('"italic", 7', '"italic", 700', "a mark must be"),
    ],
)
def test_bad_recipes_get_errors_that_name_the_cause(recipe, tmp_path, old, new, said):
    (path := tmp_path / "bad.json").write_text(recipe.to_json().replace(old, new, 1), "utf-8")
    with pytest.raises(ListcrawlError, match=said):
        read_lists(FILMS, recipe=path)


def test_a_missing_recipe_and_one_beside_examples_are_errors(recipe, tmp_path):
    with pytest.raises(ListcrawlError, match=r"cannot read the recipe .*No such file"):
        read_lists(FILMS, recipe=tmp_path / "none.json")
    with pytest.raises(ListcrawlError, match="not both"):
        read_lists(FILMS, recipe=recipe, examples=EXAMPLES)


@pytest.mark.parametrize(
    "text",
    [
        "year,film\n1994,Quiet Harbour\n",
        "\ufeffyear;film\r\n\r\n1994;quiet harbour\r\n;\r\n",
        "My films\n\nyear\tfilm\n1994\tQuiet Harbour",
        ",year,film\n0,1994,Quiet Harbour\n",
    ],
)
def test_a_file_of_examples_may_be_saved_in_any_usual_way(tmp_path, text):
    (tmp_path / "rows.csv").write_text(text, "utf-8")
    (tmp_path / "a.html").write_text(FILMS, "utf-8")
    (tmp_path / "b.html").write_text(f"<h2>Films</h2>{ONE_FILM}", "utf-8")
    pages = [str(tmp_path / name) for name in ("a.html", "b.html")]
    done = CliRunner().invoke(cli, ["extract", *pages, "--examples", str(tmp_path / "rows.csv"), "--format", "csv"])

    lines = done.stdout.splitlines()
    assert (lines[:2], lines[4:]) == (["year,film", "1994,Quiet Harbour"], ['2007,"Goodbye, Oslo"', "2011,Night Ferry"])


def test_collect_reads_pages_again_for_a_changed_recipe_and_tells_of_misfits(recipe, listcrawl, tmp_path):
    (pages := tmp_path / "pages").mkdir()
    (pages / "a.html").write_text(FILMS, "utf-8")
    (pages / "b.html").write_text("<h2>Films</h2>" + ul("Mei Tanaka | Night Ferry | 2011"), "utf-8")

    def collect(text):
        (tmp_path / "r.json").write_text(text, "utf-8")
        return listcrawl("collect", pages, "--output", "out", "--workers", 1, "--recipe", "r.json", cwd=tmp_path).stderr

    said = collect(recipe.to_json())
    assert "1 row left out for not fitting the examples:\n  pages/b.html: Mei Tanaka | Night Ferry | 2011" in said
    assert "Skipped 2 pages" in collect(recipe.to_json())
    assert "Stored 1 table from 2 pages" in collect(recipe.to_json().replace('"by"', '"director"'))


def goods(*names, price="$5.00"):
    return "".join(
        f"<div class='product'><h3>{name}</h3><span class='price'>{price}</span><a href='/{name}'>Buy</a></div>"
        for name in names
    )


def shop(*parts):
    return f"<title>Shop</title><h1>Shop</h1><div class='products'>{''.join(parts)}</div>"


@pytest.mark.parametrize(
    ("between", "count"),
    [
        ("<div class='offer'><h2>Join our club</h2><p>Members pay no postage</p></div>", 4),
        (f"<div><h2>Customers also bought</h2><p>{'A rug and a mat. ' * 5}</p></div>", 4),
        ("<div><h2>You may also like</h2><p>For you</p></div>", 2),
        ("<h2>Customers also bought</h2>", 2),
    ],
)
def test_a_tile_with_a_heading_does_not_end_a_grid(between, count):
    recipe = learn(shop(goods("Mug", "Jug", "Pan")), examples=[["Mug", "$5.00"]])
    (table,) = read_lists(shop(goods("Cup", "Pot"), between, goods("Lid", "Tray")), recipe=recipe)
    assert [row[0] for row in table.rows] == ["Cup", "Pot", "Lid", "Tray"][:count]


def test_a_list_of_one_card_teaches_cards():
    one = goods("Mug").replace("div", "li")
    on_sale = goods("Cup") + goods("Pot", price="<del>$9.00</del> <ins>$7.00</ins>")
    recipe = learn(f"<ul>{one}</ul>", examples=[["Mug", "$5.00"]])
    (table,) = read_lists(f"<ul>{on_sale.replace('div', 'li')}</ul>", recipe=recipe)
    assert table.rows == [["Cup", "$5.00"], ["Pot", "$7.00"]]


def test_no_comma_is_added_that_the_example_lacks():
    card = "<div class='job'><h3>{}</h3><p>We cook.</p><p>We serve.</p><div class='note'>{}</div></div>".format
    page = card("Kitchen", "Bring soap, salt and a hat") + card("Hall", "Come early") + card("Yard", "Wear boots")
    (table,) = read_lists(page, examples=[["Kitchen", "We cook. We serve. Bring soap, salt and a hat"]])
    assert table.rows[1] == ["Hall", "We cook. We serve. Come early"]


def test_the_head_of_a_grids_next_section_is_no_tile():
    head = "<div class='head'><h2>{}</h2><p>Made in our own workshop</p></div>".format
    recipe = learn(shop(head("Kitchen"), goods("Mug", "Jug", "Pan")), examples=[["Mug", "$5.00"]])
    (table,) = read_lists(shop(head("Kitchen"), goods("Cup", "Pot"), head("Garden"), goods("Hoe")), recipe=recipe)
    assert [row[0] for row in table.rows] == ["Cup", "Pot"]


def test_a_subsection_is_read_though_its_list_is_wrapped_otherwise(recipe):
    late = ul("2015 – <i>Cod</i> (Al Marsh)", "2017 – <i>Eel</i> (Jo Marsh)")
    page = f"<h2>Films</h2><h3>Early</h3>{ONE_FILM}<h3>Late</h3><div class='div-col'>{late}</div>{AWARDS}"
    assert [row[1] for row in read_lists(page, recipe=recipe)[0].rows] == ["Night Ferry", "Cod", "Eel"]
