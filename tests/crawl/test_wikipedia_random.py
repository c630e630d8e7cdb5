import json
from dataclasses import replace
from itertools import cycle

import pytest

from listcrawl.core.errors import UsageError
from listcrawl.crawl.spiders.wikipedia_random import WikipediaRandomSpider
from listcrawl.net.wikis import api_candidates
from tests.crawl.conftest import Dataset
from tests.crawl.server import FILMS, Reply, redirect


def test_by_default_it_stops_on_the_page_that_reaches_50_tables(crawl, output, wiki):
    wiki.fill(60, tables=3).batch = 7
    said = crawl("wikipedia_random", wiki=wiki.url, LISTCRAWL_CONTACT="me@fastmail.com")

    assert (len(output.tables), len(output.pages)) == (51, 17)
    assert "Stored 51 tables from 17 pages" in said and "17 menu" in said
    assert len(said.splitlines()) < 10
    (report,) = output.reports
    assert (report["outcome"], report["arguments"]["max_tables"]) == ("finished", 50)

    call = wiki.visits[0].query
    assert (call["generator"], call["grnnamespace"], call["maxlag"]) == ("random", "0", "5")
    for visit in wiki.visits:
        assert visit.headers["User-Agent"].startswith("listcrawl-bot/")
        assert " (me@fastmail.com) Scrapy/" in visit.headers["User-Agent"]
        assert "gzip" in visit.headers["Accept-Encoding"]
        assert "Cookie" not in visit.headers
        assert visit.path == "/w/api.php" or not visit.query


def test_limits_count_what_is_new_and_a_small_wiki_runs_out(crawl, output, wiki):
    wiki.fill(12).batch = 5
    wiki.routes["/robots.txt"] = "User-agent: fast\nDisallow: /\n\nUser-agent: *\nDisallow: /w/\n"
    given = {"wiki": wiki.url, "LISTCRAWL_CONTACT": "me@fastmail.com", "JOBDIR": "job"}

    crawl("wikipedia_random", max_pages=3, **given)
    assert len(output.pages) == len(wiki.paths("/wiki/")) == 3
    crawl("wikipedia_random", max_tables=4, **given)
    assert len(output.tables) == 7
    crawl("wikipedia_random", max_tables=0, **given)
    assert len(set(output.table_ids)) == len(output.tables) == 12

    wiki.visits.clear()
    said = crawl("wikipedia_random", LISTCRAWL_MIN_ROWS=3, **given)
    assert wiki.paths("/wiki/") == []
    assert "Nothing new" in said and "Skipped 12 pages" in said and "LISTCRAWL_OUTPUT" in said


def test_a_title_that_now_redirects_is_stored_as_the_article_that_it_shows(crawl, output, wiki):
    wiki.fill(2).routes["/wiki/A2"] = lambda visit: wiki.article(replace(visit, path="/wiki/A1"))
    crawl("wikipedia_random", wiki=wiki.url)

    assert [page["doc_id"] for page in output.pages] == ["1"]


def test_a_page_that_does_not_say_its_revision_gets_the_apis(crawl, output, wiki, tmp_path):
    wiki.fill(1).routes["/wiki/A1"] = Reply(
        f"<div class=mw-body>{FILMS}".encode("cp1252"), headers={"Content-Type": "text/html; charset=cp1252"}
    )
    wiki.revisions[1] = 77
    crawl("wikipedia_random", wiki=wiki.url, env={"LISTCRAWL_ARCHIVE": "1"})
    crawl.other("collect", output.path / "archive", "--output", tmp_path / "again", "--workers", 1)

    (table,), (again,) = output.tables, Dataset(tmp_path / "again").tables
    assert (table["doc_id"], table["revision"]) == ("1", "77")
    for field in ("table_id", "rows", "columns", "url", "fetched_at"):
        assert again[field] == table[field]


def test_the_random_link_fetches_each_article_once_and_runs_out(crawl, output, wiki):
    draws = cycle([1, 1, 2, 1, 3, 2, 4])
    wiki.fill(4).routes["/wiki/Special:Random"] = redirect("/wiki/Especial:Aleatoria")
    wiki.routes["/wiki/Especial:Aleatoria"] = lambda visit: redirect(f"/wiki/A{next(draws)}")
    crawl("wikipedia_random", wiki=wiki.url, via="link")

    assert sorted(wiki.paths("/wiki/A")) == ["/wiki/A1", "/wiki/A2", "/wiki/A3", "/wiki/A4"]
    assert len(output.tables) == 4
    assert wiki.paths("/w/") == []


def test_an_api_in_an_unusual_place_is_found_through_a_page(crawl, output, wiki):
    wiki.routes["/engine/api.php"] = wiki.fill(2).routes.pop("/w/api.php")
    wiki.routes["/"] = '<link rel="EditURI" href="/engine/api.php?action=rsd">'
    crawl("wikipedia_random", wiki=wiki.url)

    assert len(output.pages) == 2


def test_loopback_needs_no_contact_and_a_title_may_end_in_a_semicolon(crawl, output, wiki):
    wiki.fill(0).routes |= {"/wiki/A%3B": redirect("/wiki/B;"), "/wiki/B%3B": FILMS}
    wiki.routes["/w/api.php"] = json.dumps({"query": {"pages": [{"pageid": 1, "fullurl": f"{wiki.url}/wiki/A;"}]}})

    assert "Warning" not in crawl("wikipedia_random", wiki=wiki.url)
    assert len(output.tables) == 1


def test_an_edit_that_is_reverted_is_stored_as_the_wiki_has_it_now(crawl, output, wiki):
    wiki.fill(1)
    for revision, tables in ((1, 1), (2, 2), (3, 1)):
        wiki.revisions[1], wiki.tables = revision, tables
        crawl("wikipedia_random", wiki=wiki.url)
        assert [table["revision"] for table in output.tables] == [str(revision)] * tables


def test_not_even_a_debug_log_has_a_pages_text(crawl, wiki):
    said = crawl("wikipedia_random", wiki=wiki.fill(2).url, LOG_LEVEL="DEBUG")

    assert "/wiki/A2" in said
    assert "SECRET PROSE" not in said and "Salt Roads" not in said
    assert "TelnetConsole" not in said and "RemoteControl" not in said


def test_pages_that_are_too_large_or_deep_are_counted_and_the_rest_is_read(crawl, output, wiki):
    wiki.fill(3).routes |= {"/wiki/A1": "<p>" + " " * (33 << 20), "/wiki/A2": "<div>" * 6000}
    crawl("wikipedia_random", wiki=wiki.url)

    assert sorted(page["status"] for page in output.pages) == ["ok", "too_deep", "too_large"]


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ({"/w/api.php": "<html>A blog</html>"}, "found no MediaWiki API"),
        ({"/w/api.php": json.dumps({"error": {"code": "readapidenied", "info": "\x1b[2J"}})}, "readapidenied"),
        ({"/robots.txt": "User-agent: *\nDisallow: /\n"}, "robots.txt forbids the articles"),
    ],
)
def test_a_wiki_that_cannot_be_crawled_is_a_failure(crawl, output, wiki, routes, cause):
    wiki.fill(3).routes |= routes
    line = crawl.fails("wikipedia_random", wiki=wiki.url)

    assert cause in line and "\x1b" not in line
    assert wiki.paths("/wiki/") == []
    assert output.reports[0]["outcome"] == "failed"


def test_lang_picks_the_wikipedia():
    assert WikipediaRandomSpider().wiki == "https://pt.wikipedia.org"
    assert WikipediaRandomSpider(lang="zh-min-nan").wiki == "https://zh-min-nan.wikipedia.org"


@pytest.mark.parametrize(
    "given", [{"lang": "example.org/"}, {"lang": ""}, {"wiki": "file:///etc"}, {"wiki": ""}, {"via": "rss"}]
)
def test_wrong_arguments(given):
    with pytest.raises(UsageError, match=next(iter(given))):
        WikipediaRandomSpider(**given)


@pytest.mark.parametrize(
    ("wiki", "first"),
    [
        ("http://w.example", "http://w.example/w/api.php"),
        ("http://w.example/wiki/Main_Page", "http://w.example/w/api.php"),
        ("http://w.example/pt/", "http://w.example/pt/w/api.php"),
        ("http://w.example/mw/api.php?action=help", "http://w.example/mw/api.php"),
        ("http://w.example/wiki/index.php/Main_Page", "http://w.example/wiki/api.php"),
    ],
)
def test_any_address_of_a_wiki_leads_to_its_api(wiki, first):
    assert api_candidates(wiki)[0] == first
