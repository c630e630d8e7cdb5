"""A product that is alone on the last page of a listing is not lost, and a product alone anywhere else is no table."""

import pytest

from listcrawl import read_lists
from tests.forms.card_pages import NAV, PRODUCTS, fill

GRIDS = [
    (
        '<ul class="products">{}</ul>',
        '<li class="product"><a href="/p"><img src="a.jpg"><h2>{0}</h2><span class="price">{1}</span></a>'
        '<a class="button" href="?add=1">Add to basket</a></li>',
    ),
    (
        '<ol class="row">{}</ol>',
        '<li><article><div><a href="/p"><img src="a.jpg"></a></div><h3><a href="/p">{0}</a></h3>'
        '<div><p class="cost">{1}</p><form><button>Buy now</button></form></div></article></li>',
    ),
    (
        '<div class="grid">{}</div>',
        '<div class="tile"><img src="a.jpg"><div class="hover">View details</div><a class="name" href="/p">{0}</a>'
        '<span class="price">{1}</span></div>',
    ),
]
PAGER = '<nav class="pagination"><a rel="prev" href="/range/b">Back</a></nav>'
LAST = "https://shop.example/range?page=3"


def shop(count=1, grid=GRIDS[0], before="", after=""):
    holder, card = grid
    listing = holder.format(fill(card, PRODUCTS[:count]))
    return f"{NAV}<main><h1>Our range</h1><p>Made in the valley.</p>{before}{listing}{after}</main>"


@pytest.mark.parametrize("grid", GRIDS)
def test_it_is_read_as_it_would_be_among_others(grid):
    (full,), (last,) = (read_lists(shop(count, grid), base_url=LAST) for count in (3, 1))
    assert last.rows == full.rows[:1] == [["Enamel Mug", "$12.00"]]
    assert last.links == [["https://shop.example/p", full.links[0][1]]]
    assert last.confidence < full.confidence


@pytest.mark.parametrize(
    ("address", "after", "found"),
    [
        ("range/page/12/", "", 1),
        ("catalogue/page-2.html", "", 1),
        ("range/c", PAGER, 1),
        ("range", "", 0),
        ("range?page=1", "", 0),
        ("homepage-2024", "", 0),
    ],
)
def test_only_a_later_page_counts(address, after, found):
    assert len(read_lists(shop(after=after), base_url=f"https://shop.example/{address}")) == found


def test_a_suggestion_is_no_table():
    assert read_lists(shop(before="<h2>You may also like</h2>"), base_url=LAST) == []


def test_it_counts_as_two_rows():
    assert [len(read_lists(shop(), base_url=LAST, min_rows=rows)) for rows in (1, 2, 3)] == [1, 1, 0]
