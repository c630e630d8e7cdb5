"""A shop's pages, read with no recipe, become one table."""

import csv

import pytest

from listcrawl.core.errors import UsageError
from listcrawl.core.model import Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.export import lining
from tests.explore.corpus import listing, page, store
from tests.forms import test_cards as cards

CARD = (
    '<div class="card"><img src="a.jpg"><h3><a href="/p">{0}</a></h3><p class="brand">{1}</p>'
    '<p class="fw-bold">[[<s class="muted">${2}</s> <span class="red">${3}</span>]][[<span>${4}</span>]]</p>'
    '[[<p class="star-rating">Rated {5} out of 5</p>]]<button>Add to cart</button></div>'
)
# Name, brand, former price, price, rating. The pages have a sale, none, nothing else, and two products of one brand.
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
