import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from listcrawl.core.identity import titled_article
from listcrawl.core.model import Article, Page
from listcrawl.search.reader import open_index
from listcrawl.search.writer import Tally, add_pages
from listcrawl.sources import read_pages
from tests.sources.archives import fill, html


@pytest.mark.parametrize("has_aliases", [True, False])
def test_a_file_that_is_moved_and_then_edited_stays_one_page(folder, tmp_path, has_aliases):
    add_pages(folder, read_pages([fill(tmp_path / "a/in", {"page": html(0)})]))
    if not has_aliases:
        with closing(sqlite3.connect(folder / "index-1.sqlite")) as index:
            index.executescript("DROP TABLE aliases; DROP INDEX by_fingerprint")
    moved = shutil.move(tmp_path / "a/in", tmp_path / "moved")
    assert add_pages(folder, read_pages([moved])) == Tally(known=1)
    assert add_pages(folder, read_pages([fill(moved, {"page": html(1)})])) == Tally(replaced=1)
    assert add_pages(folder, read_pages([fill(tmp_path / "b/moved", {"page": html(2)})])) == Tally(added=1)


@pytest.mark.parametrize("step", [1, -1])
def test_an_article_from_a_zim_and_a_dump_is_one_page(folder, step):
    url = "https://wiki.example/wiki/Rio"
    zim = Page(b"<p>older", "zim", url, "Rio", article=titled_article("wiki.example", "Rio", "60"))
    dump = Page(b"<p>newer", "dump", url, "7", article=Article("wiki.example", "7", "70"))
    add_pages(folder, [zim, dump][::step] * 2)
    with closing(open_index(folder)) as index:
        assert (index.page_count(), index.count(["newer"])) == (1, 1)


def test_a_cut_capture_neither_blocks_nor_replaces_a_whole_one(folder):
    whole = Page(html(), "crawl", "https://site.example/")
    cut = replace(whole, body=whole.body[:-40], truncated=True)
    assert add_pages(folder, [cut, whole, cut]) == Tally(added=1, replaced=1, known=1)
