"""A shop's pages, read with no recipe, become one table."""

import csv
import json
from dataclasses import replace

import pytest

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.model import Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.export import lining
from tests.explore.corpus import listing, page, store
from tests.forms import card_pages as cards

CARD = (
    '<div class="card"><img src="a.jpg"><h3><a href="/p">{0}</a></h3><p class="brand">{1}</p>'
    '<p class="fw-bold">[[<s class="muted">${2}</s> <span class="red">${3}</span>]][[<span>${4}</span>]]</p>'
    '[[<p class="star-rating">Rated {5} out of 5</p>]]<button>Add to cart</button></div>'
)
# Name, brand, former price, price, rating. The pages have a sale, none, nothing else, one brand, and one product.
LISTINGS = [
    [
        ("Oak Board", "Norrland", None, "19.99", "4.7"),
        ("Copper Kettle", "Casa Vela", "70.00", "65.00", "4.5"),
        ("Tea Towel", "Norrland", None, "8.25", None),
        ("Iron Skillet", "Hearth", None, "39.95", "3.8"),
    ],
    [
        ("Pepper Mill", "Hearth", None, "24.00", None),
        ("Enamel Mug", "Norrland", None, "4.50", None),
        ("Bread Knife", "Casa Vela", None, "12.00", None),
    ],
    [
        ("Milk Pan", "Hearth", "19.50", "14.50", "4.0"),
        ("Egg Timer", "Casa Vela", "9.00", "6.00", None),
        ("Pie Dish", "Hearth", "22.00", "17.00", "5.0"),
    ],
    [("Cake Stand", "Hearth", None, "28.00", None), ("Soup Ladle", "Hearth", None, "9.99", "4.7")],
    [("Salt Pig", "Norrland", "15.00", "11.00", "4.1")],
]


def listed(products, address):
    rows = [(name, brand, was, was and now, None if was else now, stars) for name, brand, was, now, stars in products]
    html = cards.page(f'<div class="grid">{cards.fill(CARD, rows)}</div>', "Kitchen")
    return extract(Page(html.encode(), "site", f"https://shop.example/{address}"), Options())


@pytest.fixture
def stacked(run, tmp_path):
    def export(*pages, flags=()):
        said = run("export", store(tmp_path / "data", *pages), tmp_path / "all.csv", *flags).stderr
        header, *rows = (row[:-2] for row in csv.reader((tmp_path / "all.csv").read_text("utf-8").splitlines()))
        return header, rows, said

    return export


def test_each_product_is_one_row_under_one_header(stacked):
    pages = [listed(products, f"?page={k}") for k, products in enumerate(LISTINGS, 1)]
    header, rows, said = stacked(*pages, listed(LISTINGS[0], ""))
    assert header[1:6] == ["brand", "original price", "original price_unit", "price", "price_unit"]
    assert rows == [
        [name, brand, was or "", "$" * bool(was), now, "$", f"Rated {stars} out of 5" * bool(stars)]
        for products in LISTINGS
        for name, brand, was, now, stars in products
    ]
    assert "Left out 1 duplicate" in said


def guessed(title, columns, *rows, form="cards", **more):
    return page(title, "en", listing("", columns, *rows, form=form), **more)


TEAS = "«Assam» «4 cups» «€2»", "«Sencha» «2 cups» «€3»", "«Rooibos» «4 cups» «€2»"


@pytest.mark.parametrize(
    ("columns", "row", "more", "header"),
    [
        ("title:work, note:number, price:money", "«Mate» «9 cups» «€5»", {}, ["name", "size"]),
        ("name:term, note:term, price:money", "«Mate» «Sold out» «€5»", {}, ["name", "note", "size"]),
        ("name:term, price:money, note:number", "«Mate» «€5» «9 cups»", {}, ["name", "size", "note"]),
        ("name:term, note:number, price:money", "«Mate» «9 cups» «€5»", {"form": "list"}, ["name", "note", "size"]),
        ("name:term, note:, price:money", "«Mate» «9 cups» «€5»", {"url": "http://b/"}, ["name", "note", "size"]),
    ],
)  # fmt: skip
def test_unlike_names_meet_only_at_one_place_of_one_layout_with_like_values(stacked, columns, row, more, header):
    found, rows, _ = stacked(
        guessed("A", "name:term, size:number, price:money", *TEAS), guessed("B", columns, row, **more)
    )
    assert ([name for name in found if not name.endswith(("price", "unit"))], len(rows)) == (header, 4)


def test_a_column_that_could_be_either_of_two_stays_apart(stacked):
    plain = guessed("A", "name:term, price:money", "«Assam» «€2»", "«Sencha» «€3»")
    header, _, _ = stacked(plain, guessed("B", "name:term, was:money, now:money", "«Mate» «€6» «€5»"))
    assert {"price", "was", "now"} <= set(header)


def test_stack_takes_unlike_tables_up_to_a_limit(stacked, monkeypatch):
    films = page("A", "en", listing("Films", "year:year, film:work", "«1994» «Salt»"))
    plays = page("B", "en", listing("Plays", "Year:year, play:work", "«2001» «Tide»"))
    header, rows, _ = stacked(films, plays, flags=["--stack"])
    assert [header, *rows] == [
        ["year", "play", "film", "source_section"],
        ["1994", "", "Salt", "Films"],
        ["2001", "Tide", "", "Plays"],
    ]
    monkeypatch.setattr(lining, "MAX_COLUMNS", 2)
    with pytest.raises(UsageError, match="over 2 columns"):
        stacked(flags=["--stack", "--overwrite"])


def test_three_guesses_at_one_name_meet_though_a_banner_moves_the_cards(stacked):
    def shown(number, name, *rows):
        place = f"main > div:nth-child({number}) > :nth-child(n+1)"
        return page(name, "en", listing("", f"{name}:term, price:money", *rows, form="cards", selector=place))

    teas = [f"«Tea {letter}» «€2»" for letter in "abcdef"]
    flags = ["--stack"]
    header, rows, _ = stacked(
        shown(1, "name", *teas[:3]), shown(1, "title", *teas[3:5]), shown(2, "item", teas[5]), flags=flags
    )
    assert (header[:2], [row[0] for row in rows]) == (["name", "price"], [f"Tea {letter}" for letter in "abcdef"])


@pytest.mark.parametrize(
    ("addresses", "kept"),
    [
        (["shop?page=1", "shop/", "shop/page/1", "shop/index.php"], ["shop/"]),
        (["?sort=new&page=2", "?page=2"], ["?page=2"]),
        (["stores/leeds", "stores/york"], ["stores/leeds", "stores/york"]),
        (["?store=1", "?store=10"], ["?store=1", "?store=10"]),
    ],
)
def test_like_rows_are_left_out_only_at_another_address_of_their_page(run, tmp_path, addresses, kept):
    pages = [guessed("Teas", "name:term, size:, price:", TEAS[0], url=f"http://a/{address}") for address in addresses]
    run("export", store(tmp_path / "data", *pages), tmp_path / "all.csv")
    rows = csv.DictReader((tmp_path / "all.csv").read_text("utf-8").splitlines())
    assert [row["source_url"].removeprefix("http://a/") for row in rows] == kept


def test_a_recipes_cards_are_one_file_wherever_they_stand(run, tmp_path, stacked):
    pages = [listed(LISTINGS[0], ""), listed(LISTINGS[0], "?page=1"), listed(LISTINGS[0][:3], "?page=2")]
    pages = [replace(one, tables=(replace(one.tables[0], segmenter="recipe"),)) for one in pages]
    assert len(stacked(*pages)[1]) == 7
    assert "1 table with 7 rows" in run("export", tmp_path / "data", tmp_path / "all.xlsx").stderr


def test_a_stack_tells_the_states_of_a_page_apart(stacked):
    states = [guessed("A", "name:term, price:", f"«Assam» «{price}»", revision=price) for price in "23"]
    header, rows, _ = stacked(*states, flags=["--all-revisions"])
    assert (header[-1], sorted(rows)) == ("source_revision", [["Assam", "2", "2"], ["Assam", "3", "3"]])


def test_a_lists_numbers_do_not_join_a_column_of_their_name(run, tmp_path):
    squad = listing("Squad", "name:person, position:role", "«Ana» «Goalkeeper»")
    data = store(tmp_path / "data", page("A", "en", squad, listing("Best", "name:person", "«Bo»", positions=(1,))))
    run("export", data, tmp_path / "all.jsonl", "--stack")
    rows = list(map(json.loads, (tmp_path / "all.jsonl").read_text("utf-8").splitlines()))
    assert [(row["position"], row["position_2"], row["source_section"]) for row in rows] == [
        ("Goalkeeper", None, "Squad"),
        (None, 1, "Best"),
    ]


def test_a_folder_that_is_named_like_a_file_stays_a_folder(run, tmp_path):
    data, folder = store(tmp_path / "data", guessed("A", "name:term, size:, price:", *TEAS)), tmp_path / "teas.csv"
    run("export", data, f"{folder}/")
    run("export", data, folder, "--overwrite")
    assert (folder / "index.json").is_file()
    (folder / "mine.txt").write_text("notes")
    with pytest.raises(ListcrawlError, match="holds other files"):
        run("export", data, folder, "--overwrite", "--stack")
    assert len(list(folder.iterdir())) == 3
