import gzip
import io
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest
from parsel import Selector

import listcrawl
from listcrawl import ListcrawlError, Table, read_lists
from tests.sources.archives import FILMS, html, trec

TEXT = html().decode()
ROWS = "<ul><li>1994 – <a href='a'>Harbour</a><li>1998 – <a href='/b'>Moons</a></ul>"


def rows_of(source, **arguments):
    return [table.rows for table in read_lists(source, **arguments)]


def test_every_kind_of_source_gives_the_same_table(tmp_path):
    path = tmp_path / "page"
    path.write_bytes(gzip.compress(TEXT.encode("cp1252")))
    selector = Selector(TEXT)
    sources = [TEXT, html(), path, str(path), tmp_path, io.StringIO(TEXT), io.BytesIO(html())]
    for source in [*sources, selector, selector.css("ul"), selector.css("ul")[0], selector.css("li")]:
        assert rows_of(source) == [FILMS], source


def test_responses_bring_their_address_and_charset(serve):
    import requests
    from scrapy.http import HtmlResponse

    body = TEXT.encode("macintosh")
    url = serve({"/": (200, {"Content-Type": "text/html; charset=macintosh"}, body)}).url + "/"
    scrapy_response = HtmlResponse(url, body=body, encoding="macintosh")
    with urlopen(url) as opened:
        for response in (scrapy_response, scrapy_response.css("ul"), requests.get(url), opened):
            (table,) = read_lists(response)
            assert (table.rows, table.page.url) == (FILMS, url)


def test_a_string_is_not_decoded_again():
    assert rows_of('<meta charset="koi8-r">' + TEXT) == [FILMS]


@pytest.mark.parametrize("source", ["<p>No lists.</p>", b"", Selector(TEXT).css("table")])
def test_a_page_with_no_lists_gives_none(source):
    assert read_lists(source) == []


def test_section_is_any_heading_above_the_list():
    page = f"<h2>Vida</h2>{ROWS}<h2>Discografia</h2><h3>Álbuns</h3>{ROWS}<h3>Singles</h3>{ROWS}"
    found = {
        section: [table.candidate.index for table in read_lists(page, section=section, keep_all=True)]
        for section in ("Discografia", " a\u0301lbuns", "Disco")
    }
    assert found == {"Discografia": [1, 2], " a\u0301lbuns": [1], "Disco": []}


def test_base_url_resolves_links():
    (table,) = read_lists(ROWS, base_url="https://site.example/films/", keep_all=True)
    targets = [mark.target for row in table.candidate.rows for mark in row.marks]
    assert targets == ["https://site.example/films/a", "https://site.example/b"]


def test_options_reach_the_stages():
    assert read_lists(TEXT, min_rows=4) == []
    assert read_lists(TEXT, segmenter="csp", keep_all=True)[0].segmenter == "csp"


@pytest.mark.parametrize(
    ("source", "arguments", "message"),
    [
        ("missing.html", {}, "missing.html: No such file"),
        ("", {}, "No such file"),
        ("a\0b", {}, "null byte"),
        (None, {}, "not NoneType"),
        (["a.html"], {}, "not list"),
        ("http://", {}, "not a valid"),
        (b"\x89PNG\r\n", {}, "not HTML"),
        ("<div>" * 6000, {}, "nested over 5,000 deep"),
        (TEXT, {"min_row": 2}, "unknown option 'min_row'"),
        (TEXT, {"section": 2}, "section must be text"),
        (TEXT, {"base_url": "site.example"}, "base_url"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_raises_the_root_error(source, arguments, message):
    with pytest.raises(ListcrawlError, match=message):
        read_lists(source, **arguments)


def test_a_damaged_page_among_others_is_a_warning():
    with pytest.warns(UserWarning, match="WTX-1.*cut short"):
        assert rows_of(trec(0) + trec(1)[:-70]) == [FILMS]


def test_the_public_names():
    assert " ".join(dir(listcrawl)) == "Column ListcrawlError Recipe Rejection Table __version__ learn query read_lists"
    assert callable(listcrawl.query)
    assert isinstance(read_lists(TEXT)[0], Table)


def test_one_page_needs_no_heavy_library():
    heavy = {"scrapy", "pandas", "pyarrow", "duckdb", "chardet", "ssl"}
    script = f"import sys, listcrawl.cli.extract; listcrawl.read_lists({TEXT!a}); print(sys.modules.keys() & {heavy})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[2] / "docs/extracting.md").read_text(encoding="utf-8")
    names = {}
    exec(manual.split("```python")[1].split("```")[0], names)
    assert names["frame"].shape == (3, 3)
