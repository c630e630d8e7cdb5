import json
from urllib.parse import parse_qsl

import pytest
from scrapy.http import HtmlResponse

from listcrawl.crawl.forms import search_fields
from listcrawl.crawl.links import Link, Search, links_of
from tests.crawl.conftest import Dataset
from tests.crawl.server import FILMS, Reply, Server, redirect

FORM = """<form action="/find" method="{}"><input type="hidden" name="token" value="7">
<label for="who">Performer:</label> <input id="who" name="q"> <button>Go</button></form>"""


def links(*targets):
    return "".join(f'<a href="{target}">link</a>' for target in targets)


def songs(artist, page):
    rows = (f"<li>{artist} – {title} {page}</li>" for title in ("Low Tide", "Salt Roads", "The Long Pier"))
    return f"<html lang=en><ul>{''.join(rows)}</ul>"


def write_queries(folder, queries):
    (folder / "queries.json").write_text(json.dumps(queries))
    return "queries.json"


def test_each_page_of_the_host_is_fetched_once(crawl, output, site):
    with Server() as other:
        site.routes = {
            "/robots.txt": "User-agent: *\nDisallow: /private\n",
            "/": links("/a", "/a#top", "b?x=1&y=2", "/b?y=2&x=1", "/private", "/gone", "/away", "/back", "/notes")
            + links(other.url, "mailto:a@example.org", "javascript:go()", "file:///etc/hosts", "http://[", "/a.zip"),
            "/a": FILMS + links("/", "/frames"),
            "/b": FILMS + '<meta http-equiv="refresh" content="5; url=/b?x=1&y=2">',
            "/frames": '<frameset><frame src="/framed"></frameset>',
            "/framed": '<base href="http://[">' + FILMS + links("/a"),
            "/away": redirect(other.url),
            "/back": redirect("/a"),
            "/notes": Reply(b"%PDF-1.4\0\1\2", headers={"Content-Type": "application/pdf"}),
        }
        crawl("site", url=site.url, LISTCRAWL_MAX_LOST=0)

    assert other.visits == []
    assert sorted(site.paths()) == sorted({*site.routes, "/gone"})
    assert sorted(table["url"].removeprefix(site.url) for table in output.tables) == ["/a", "/b?x=1&y=2", "/framed"]
    assert output.reports[0]["statuses"] == {"ok": 5, "not_html": 1}


def test_follow_chooses_links_and_a_second_run_gets_past_what_is_stored(crawl, output, site):
    site.routes = {f"/film/{number}": FILMS + links(f"/film/{number + 1}", "/shop") for number in range(9)}
    site.routes["/"] = links("/film/0", "/shop")

    crawl("site", url=site.url, follow=r"/film/\d", max_pages=3)
    assert site.paths() == ["/robots.txt", "/", "/film/0", "/film/1"]
    crawl("site", url=site.url, follow=r"/film/\d", max_tables=3)
    assert sorted(table["url"][-1] for table in output.tables) == list("01234")


@pytest.mark.parametrize("head", ["", '<script>{"wgArticleId":7,"wgRevisionId":70}</script>'], ids=["pages", "article"])
def test_an_endless_site_ends_at_a_limit_and_says_so(crawl, site, head):
    site.routes["/"] = lambda visit: head + links(f"/?day={int(visit.query.get('day', 0)) + 1}")
    setup = "from listcrawl.crawl.spiders.site import SiteSpider; SiteSpider.default_max_pages //= 200"

    assert "stopped at the limit of 5 pages, with 1 link not yet followed" in crawl("site", url=site.url, setup=setup)
    assert len(site.visits) <= 7


def test_a_page_that_changes_and_changes_back_is_stored_as_it_is_now(crawl, output, site):
    for artist in ("Ana Reis", "Rui Melo", "Ana Reis"):
        site.routes |= {"/": links("a;"), "/a%3B": songs(artist, 1)}
        assert "limit" not in crawl("site", url=site.url)
        assert [table["rows"][0][0] for table in output.tables] == [artist]


def test_the_first_page_may_move_to_another_host(crawl, output, site):
    with Server() as old:
        old.routes["/"] = redirect(site.url)
        site.routes = {"/": links("/a", f"{old.url}/b"), "/a": FILMS}
        crawl("site", url=old.url)

    assert (old.paths(), len(output.tables)) == (["/robots.txt", "/"], 1)


def test_the_forms_label_names_the_column_of_the_terms(crawl, output, site, tmp_path):
    def results(visit):
        artist, page = visit.query["q"], int(visit.query.get("page", 1))
        more = f'<a href="/find?q={artist}&page=2">more</a>' if page == 1 else ""
        return songs(artist, page) + more + links("/find?q=Someone+Else")

    site.routes = {"/": FORM.format("get"), "/find": results}
    queries = write_queries(tmp_path, {"q": ["Ana Reis", "João Luz"]})
    crawl("site", url=site.url, queries=queries, follow="nothing", LISTCRAWL_ARCHIVE=1)

    asked = sorted(tuple(visit.query.values()) for visit in site.visits if visit.query)
    assert asked == [("7", "Ana Reis"), ("7", "João Luz"), ("Ana Reis", "2"), ("João Luz", "2")]
    named = [(table["columns"][0]["name"].lower(), table["columns"][0]["evidence"]) for table in output.tables]
    assert named == [("performer", "form")] * 4

    crawl.other("collect", output.path / "archive", "--output", tmp_path / "again", "--workers", 1)
    again = Dataset(tmp_path / "again")
    assert {t["table_id"]: t["columns"] for t in again.tables} == {t["table_id"]: t["columns"] for t in output.tables}


def test_a_posted_form_is_sent_in_the_pages_charset_and_each_term_is_a_page(crawl, output, site, tmp_path):
    site.routes = {
        "/": links("/search"),
        "/search": Reply(FORM.format("post").encode(), headers={"Content-Type": "text/html; charset=iso-8859-1"}),
        "/find": lambda visit: songs(dict(parse_qsl(visit.body.decode(), encoding="latin-1"))["q"], 1),
    }
    crawl("site", url=site.url, queries=write_queries(tmp_path, {"performer": ["Ana Reis", " Joa\u0303o\xa0Luz", ""]}))

    assert sorted(table["rows"][0][0] for table in output.tables) == ["Ana Reis", "João Luz"]
    assert len({table["page_id"] for table in output.tables}) == 2


def test_a_field_that_no_form_has_is_named_with_those_there_are(crawl, site, tmp_path):
    site.routes["/"] = FORM.format("get")
    said = crawl("site", url=site.url, queries=write_queries(tmp_path, {"album": "Fog"}), status=1)

    assert "'album'; the fields found are q (Performer)" in said.splitlines()[-1]


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ({}, "HTTP 404"),
        ({"/": redirect("/")}, "max redirections"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "robots.txt forbids"),
    ],
)
def test_a_first_page_that_cannot_be_read_is_a_failure(crawl, site, routes, cause):
    site.routes = routes

    assert cause in crawl.fails("site", url=site.url)


def field_in(html):
    (field,) = search_fields(HtmlResponse("http://site.example/", body=html, encoding="utf-8"))
    return field


@pytest.mark.parametrize(
    ("html", "label"),
    [
        ("<label for=a>Artist *</label><form>Find: <input id=a name=q></form>", "Artist"),
        ("<form><label>Genre <select name=q><option>Fado</select></label></form>", "Genre"),
        ("<form><table><tr><td><b>Intérprete:</b><td><input name=q></table></form>", "Intérprete"),
        ("<h1>Welcome</h1><form><input name=q placeholder='Song title...'></form>", "Song title"),
        ("<form><input name=q aria-label=Author><input type=submit name=go></form>", "Author"),
        ("<form><input name=user><input type=PASSWORD name=word></form><form><input name=q></form>", "q"),
    ],
)
def test_a_fields_label_is_what_a_visitor_sees(html, label):
    assert field_in(html).label == label


def test_a_term_picks_the_option_that_shows_it():
    field = field_in("<form action=/s><select name=g><option value=1>Rock<option value=2>Fado</select></form>")

    assert field.submit("fado", "utf-8") == {"url": "http://site.example/s?g=2"}


@pytest.mark.parametrize(
    ("url", "pager", "continues"),
    [
        ("/s?q=jo%E3o&p=2", False, True),
        ("/s?p=2", False, True),
        ("/results/2", True, True),
        ("/s?q=ana", True, False),
        ("/about", False, False),
    ],
)
def test_which_links_lead_to_more_results(url, pager, continues):
    assert Search("q", "Artist", "João").continues("/s?q=Jo%C3%A3o", Link(url, pager)) is continues


def test_links_that_fill_a_basket_are_not_followed():
    orders = ["?add-to-cart=7", "p?id=7&action=add_to_wishlist", "cart/add?id=7", "AddToBasket.aspx?id=7"]
    orders += ["shop/add-to-cart/7/", "en/cart/change?line=1", "cart/add/oak-board"]
    pages = ["?page=2", "blog/add-to-cart-buttons", "cart/adders", "help/add-to-cart/", "wiki/Add_to_cart"]
    pages += ["?q=add-to-cart&page=2", "tag/add-to-cart?page=2", "docs/cart/add", "w?title=Add_to_cart"]
    html = "".join(f'<a href="/{path}">Go</a>' for path in orders + pages)
    links = links_of(HtmlResponse("http://127.0.0.1/", body=html.encode()))
    assert [link.url.removeprefix("http://127.0.0.1/") for link in links] == pages


def test_a_page_that_ends_in_a_meta_tag_does_not_hold_up_the_crawl(crawl, output, site):
    stump = Reply("<html><head><meta", headers={"Content-Type": "text/html"})
    site.routes |= {"/": '<a href="/stump">1</a> <a href="/films">2</a>', "/stump": stump, "/films": FILMS}
    crawl("site", url=site.url)
    assert (len(output.pages), len(output.tables)) == (3, 1)
