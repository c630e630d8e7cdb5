"""Which parts of a page are taken for cards: not its sidebars, furniture or layout."""

# A card's markup reads best unbroken.
# ruff: noqa: E501

import pytest

from listcrawl import read_lists
from tests.forms.card_pages import (
    CARDS,
    POSTS,
    SALE,
    fill,
    only_table,
    page,
)

SIDE_LIST = "<ul>" + "".join(f'<li><a href="/{k}">{k}</a></li>' for k in "abcdefghijklmn") + "</ul>"


def test_cards_in_a_sidebar_come_out_only_if_selected():
    rows, template = CARDS["bootstrap"]
    html = page(f'<div class="sidebar"><h2>Offers</h2><div id="offers">{fill(template, rows)}</div>{SIDE_LIST}</div>')
    assert read_lists(html) == []
    assert [table.rows for table in read_lists(html, select="#offers")] == [rows]


@pytest.mark.parametrize("options", [{"keep_all": True}, {"select": ".sidebar"}])
def test_asking_for_a_sidebar_gives_its_cards_beside_its_list(options):
    rows, template = CARDS["bootstrap"]
    html = page(f'<div class="sidebar"><h2>Offers</h2><div>{fill(template, rows)}</div>{SIDE_LIST * 2}</div>')
    assert rows in [table.rows for table in read_lists(html, **options)]


def test_each_card_keeps_its_own_sidebar():
    template = (
        f'<article><div class="sidebar s{{3}}"><h4>{{0}}</h4>{SIDE_LIST}</div><time>{{1}}</time><p>{{2}}</p></article>'
    )
    posts = [[name, f"{k} May 2024", f"Post number {k} of the thread."] for k, name in enumerate(["Ada", "Bram", "Cleo", "Dov"], 1)]  # fmt: skip
    (table,) = read_lists(page(fill(template, [[*post, k] for k, post in enumerate(posts)])), forms="cards")
    assert table.rows == posts


@pytest.mark.parametrize("content", ["<main>{}</main>", '<div id="post-content">{}</div>'])
def test_the_content_is_searched_inside_a_wrapper_called_sidebar(content):
    rows, template = CARDS["bootstrap"]
    assert only_table(f'<div class="sidebar">{SIDE_LIST}{content.format(fill(template, rows))}</div>').rows == rows


def test_cards_behind_show_more_are_rows():
    template = '<div class="item"><h3>{1}</h3><span class="price">{3}</span></div>'
    html = page(fill(template, SALE[:3]) + fill(template.replace("item", "item d-none"), SALE[3:]))
    assert len(only_table(html).rows) == len(SALE)


def test_a_numbered_article_gives_its_titles_and_paragraphs():
    lead, more = (
        "{0} is the one that we reached for most often, in all weathers and on every kind of road.",
        "It lasted well.",
    )
    names = ["Alder Tourer", "Birch Racer", "Cedar Folder", "Damson Cargo", "Elm Roadster"]
    sections = (
        f"<h2>{k}. {name}</h2><p>{lead.format(name)}</p>" + f"<p>{more * 20}</p>" * k for k, name in enumerate(names, 1)
    )
    table = only_table(
        page(f"<p>We rode them all.</p>{''.join(sections)}<h2>Verdict</h2><p>Ride.</p>", "The 5 best bicycles")
    )
    assert [row[:2] for row in table.rows] == [[f"{k}. {name}", lead.format(name)] for k, name in enumerate(names, 1)]


PROSE = "<p>" + "The valley was farmed long before the road was built, and the old walls show it still. " * 5 + "</p>"
LINKS = [["Shop", "Mugs", "Trays"], ["Help", "Returns", "Delivery"], ["About", "Story", "Press"]]
FURNITURE = {
    "sections": fill("<h2>{0}</h2>" + PROSE * 2, [["History"], ["Farming today"], ["Getting there"], ["Conclusion"]]),
    "boxed sections": fill("<section><h2>{0}</h2>" + PROSE * 2 + "</section>", [["History"], ["Farming"], ["Travel"]]),
    "link columns": fill('<div class="col"><h4>{0}</h4><ul><li><a href="/">{1}</a></li><li><a href="/">{2}</a></li></ul></div>', LINKS),
    "related": "<h2>Related articles</h2>" + fill('<div class="post"><a href="/p"><h3>{0}</h3></a><time>{2}</time></div>', POSTS),
    "cookies": '<div class="cookie-consent">' + fill("<div><h4>{0}</h4><p>These cookies help us.</p><label>{1}</label></div>", LINKS) + "</div>",
    "sharing": fill('<a class="share" href="/s"><span class="name">{0}</span><span class="count">{1}</span></a>', [["Facebook", 12], ["Email", 3], ["Reddit", 8]]),
    "tag cloud": fill('<a class="tag" href="/t"><span>{0}</span> <span>({1})</span></a>', [["walls", 12], ["sheep", 3], ["rain", 8], ["tea", 5]]),
    "form": "<form>" + fill('<div class="field"><label>{0}</label><input><small>{1}</small></div>', [["Name", "In full"], ["Email", "Kept private"], ["Town", "Optional"]]) + "</form>",
}  # fmt: skip


@pytest.mark.parametrize("name", FURNITURE)
def test_furniture_and_layout_give_no_table(name):
    assert read_lists(page(f"{PROSE * 3}<div>{FURNITURE[name]}</div>", "The valley"), forms="cards") == []
