"""The global phase during a crawl."""

import threading

from tests.crawl.conftest import wait_until

# Names each table's first column after the number of indexed pages that hold a word.
COUNT_AS_NAME = """
import dataclasses, listcrawl.core.pipeline as stages
def label(found, options, lookups):
    for table in found.tables:
        table.columns[0] = dataclasses.replace(table.columns[0], name=str(lookups.search.count(["puffin"])))
    yield from ()
    return found
stages.labelling = label
"""


def test_a_crawl_sees_the_index_as_it_was_at_the_start(crawl, output, wiki, tmp_path):
    def add_to_index(name):
        (tmp_path / name).write_text(f"<html><p>A puffin called {name}</p></html>")
        crawl.other("index", tmp_path / name, "--output", tmp_path / "index")

    indexed = threading.Event()
    wiki.fill(1).routes["/wiki/A1"] = lambda visit: indexed.wait(200) and wiki.article(visit)
    add_to_index("first.html")
    given = {"LISTCRAWL_INDEX": "index", "DOWNLOAD_TIMEOUT": 250}
    process = crawl.start("wikipedia_random", wiki=wiki.url, setup=COUNT_AS_NAME, **given)
    wait_until(lambda: wiki.visits)
    add_to_index("second.html")
    indexed.set()
    process.finish(0)

    assert output.tables[0]["columns"][0]["name"] == "1"


def test_a_wiki_that_cannot_be_searched_fails_the_crawl(crawl, output, wiki, site):
    given = {"LISTCRAWL_SEARCH_WIKI": site.url, "LISTCRAWL_LABELLER": "c1"}
    line = crawl.fails("wikipedia_random", wiki=wiki.fill(3).url, setup=COUNT_AS_NAME, **given)

    assert site.visits and str(site.port) in line
    assert output.pages == []
