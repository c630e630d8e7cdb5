import pytest

from listcrawl import read_lists
from listcrawl.core.find import parse_page
from listcrawl.core.identity import identify, title_id, titled_article
from listcrawl.core.licenses import spdx, terms_of
from listcrawl.core.model import Article, Page
from tests.sources.archives import html

LINKED = html().replace(b"<i>Quiet Harbour</i>", b'<i><a href="../harbour">Quiet Harbour</a></i>')


def links(table):
    return [mark.target for row in table.candidate.rows for mark in row.marks if mark.target]


@pytest.mark.parametrize(
    ("stated", "name"),
    [
        ("https://creativecommons.org/licenses/by-sa/4.0/", "CC-BY-SA-4.0"),
        ("http://creativecommons.org/licenses/by-sa/4.0/deed.pt", "CC-BY-SA-4.0"),
        ("//creativecommons.org/licenses/by-sa/3.0", "CC-BY-SA-3.0"),
        ("https://creativecommons.org/licenses/by-sa/3.0/de/legalcode", "CC-BY-SA-3.0-DE"),
        ("https://creativecommons.org/licenses/by-nd-nc/1.0/", "CC-BY-NC-ND-1.0"),
        ("CC BY-NC-SA 4.0 International", "CC-BY-NC-SA-4.0"),
        ("https://creativecommons.org/publicdomain/zero/1.0/", "CC0-1.0"),
        ("https://www.gnu.org/copyleft/fdl.html", "GFDL-1.3-or-later"),
    ],
)
def test_a_licence_has_one_spelling(stated, name):
    assert spdx(stated) == spdx(name) == name


@pytest.mark.parametrize(
    "stated",
    ["https://site.example/terms", "https://creativecommons.org/licenses/by-sa/3.0/br/", "CC BY-SA", "permit"],
)
def test_a_licence_with_no_id_stays_as_stated(stated):
    assert (spdx(stated), terms_of(stated)) == (stated, None)


def test_a_licence_says_what_it_requires():
    assert terms_of("CC-BY-NC-SA-4.0")[1:] == (True, True, False, True)
    assert terms_of("CC0-1.0")[1:] == (False, False, True, True)


def test_a_table_has_its_pages_licence():
    link = b'<link rel="license" href="//creativecommons.org/licenses/by/4.0/deed.fr">'
    assert read_lists(link + html())[0].page.license == "CC-BY-4.0"


@pytest.mark.parametrize(
    "note",
    [
        b"<!DOCTYPE html>\n<!-- saved from url=(0032)https://site.example/films/all/a -->\n",
        b"<html><!--\n Page saved with SingleFile \n url: https://site.example/films/all/a \n saved date: today\n-->",
    ],
)
def test_a_saved_page_has_its_own_address(note):
    (table,) = read_lists(note + LINKED)
    assert (table.page.url, links(table)) == (
        "https://site.example/films/all/a",
        ["https://site.example/films/harbour"],
    )


@pytest.mark.parametrize(
    "head",
    [
        b"<!-- saved from url=(0024)file:///home/ana/a.html -->",
        b'<base href="file:///home/ana/">',
        b'<link rel="canonical" href="file:///home/ana/a.html"><link rel="license" href="C:\\Users\\ana\\terms">',
    ],
)
def test_a_local_path_is_no_address(head):
    (table,) = read_lists(head + LINKED)
    assert (table.page.url, table.page.license, links(table)) == (None, None, [])


def test_an_article_has_one_alias_in_every_source():
    settings = b'<script>{"wgPageName":"S\\u00e3o_Br\\u00e1s/A","wgRevisionId":70,"wgArticleId":7}</script>'
    url = "https://zh.wiki.example/wiki/S%C3%A3o_Br%C3%A1s/A"
    zim = Page(html(), "zim", url, "A", article=titled_article("zh.wiki.example", "São Brás/A", "60"))
    dump = Page(html(), "dump", url, "7", article=Article("zh.wiki.example", "7", "70"))
    redirected = Page(settings + html(), "crawl", "https://zh.m.wiki.example/zh-tw/Other")
    assert {parse_page(page).page.alias for page in (zim, dump, redirected)} == {title_id(url), identify(zim)[0]}
    assert identify(dump) == identify(redirected)
    assert title_id(url) == identify(zim)[0] == title_id("http://zh.wiki.example/w/index.php?title=São+Brás%2FA")
    assert title_id("https://site.example/films?title=A") is None


@pytest.mark.parametrize("body", [b"", b"<h1>Back soon</h1><ul><li>Status<li>Help</ul>"])
def test_a_notice_does_not_take_the_revision_of_the_article_that_was_asked_for(body):
    article = Article("wiki.example", "7", "70")
    real = identify(Page(b'<div id="mw-content-text">' + html(), "crawl", article=article))
    assert (identify(Page(body, "crawl", article=article)), real[1]) == ((real[0], None), "70")
