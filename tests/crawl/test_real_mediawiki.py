from collections import Counter

from tests.crawl.conftest import Dataset
from tests.mediawiki.server import filmography

ARTICLES = {f"/wiki/Atriz_{number}" for number in range(1, 7)} | {
    "/wiki/São_Tomé_&_Cia?",
    "/wiki/Sem_listas",
    "/wiki/Página_principal",
}


def test_a_wiki_is_crawled_once_and_then_only_what_changed(crawl, output, mediawiki, tmp_path):
    before = len(mediawiki.requests())
    crawl("wikipedia_random", wiki=mediawiki.url, LISTCRAWL_ARCHIVE=1, DOWNLOAD_TIMEOUT=100)
    asked = mediawiki.requests()[before:]

    # Neither the article that robots.txt forbids nor the redirect was fetched.
    assert Counter(path for path in asked if not path.startswith("/w/api.php?")) == Counter({"/robots.txt", *ARTICLES})
    assert len(output.pages) == len(ARTICLES)
    (table,) = [table for table in output.tables if table["page_title"] == "Atriz 3"]
    assert table["rows"][0] == ["1953", "Maré Alta", "Rui Prado"]
    assert (table["section"], table["language"], table["source"]) == (["Filmografia"], "pt", "wikipedia_random")
    assert table["url"] == f"{mediawiki.url}/wiki/Atriz_3"
    assert table["license"] == "CC-BY-SA-4.0"
    assert table["revision"].isdigit() and table["doc_id"].isdigit()

    mediawiki.edit("Atriz 2", filmography(22))
    before, tables = len(mediawiki.requests()), len(output.tables)
    said = crawl("wikipedia_random", wiki=f"{mediawiki.url}/wiki/Atriz_1", LISTCRAWL_ARCHIVE=1, DOWNLOAD_TIMEOUT=100)

    assert [path for path in mediawiki.requests()[before:] if path.startswith("/wiki/")] == ["/wiki/Atriz_2"]
    assert len(output.tables) == tables
    assert "Skipped 8 pages" in said

    again = Dataset(tmp_path / "again")
    crawl.other("collect", output.path / "archive", "--output", again.path, "--workers", 1)
    assert again.table_ids == output.table_ids


def test_the_random_link_is_not_followed_against_robots_txt(crawl, mediawiki):
    before = len(mediawiki.requests())
    line = crawl.fails("wikipedia_random", wiki=mediawiki.url, via="link", DOWNLOAD_TIMEOUT=100)

    assert "robots.txt forbids" in line and "via=api" in line
    assert mediawiki.requests()[before:] == ["/robots.txt"]


def test_the_random_link_works_by_way_of_its_translated_name(crawl, output, mediawiki):
    before = len(mediawiki.requests())
    crawl("wikipedia_random", wiki=mediawiki.url, via="link", max_pages=2, ROBOTSTXT_OBEY=0, DOWNLOAD_TIMEOUT=100)
    fetched = Counter(mediawiki.requests()[before:])

    assert len(output.pages) == 2
    assert fetched.pop("/wiki/Special:Random") == fetched.pop("/wiki/Especial:Aleatória")
    assert list(fetched.values()) == [1, 1]
