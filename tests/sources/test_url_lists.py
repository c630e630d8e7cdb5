import gzip

import pytest

from listcrawl import ListcrawlError, read_lists
from listcrawl.sources import is_url_list, read_pages
from tests.sources.archives import fill, html, outline, zipped


@pytest.fixture
def site(serve):
    robots = (200, {"Content-Type": "text/plain"}, b"User-agent: *\nDisallow: /2")
    return serve({"/robots.txt": robots, **{f"/{number}": (200, {}, html(number)) for number in range(3)}})


@pytest.mark.parametrize(
    ("text", "charset"),
    [
        ("{0}/0\n{0}/1", "utf-8"),
        ("# Films\r\n\r\n  {0}/0 # first\r\n{0}/1\tsecond\r\n{0}/0\r\n", "utf-8-sig"),
        ('"url"\r"{0}/0"\r"{0}/1"\r', "utf-16"),
    ],
)
def test_a_list_gives_each_page_once_however_it_was_saved(tmp_path, site, text, charset):
    path = fill(tmp_path, {"urls": text.format(site.url).encode(charset)}) / "urls"
    assert is_url_list(str(path))
    assert outline(read_pages([path], fetch=True)) == [0, 1]


def test_what_is_forbidden_missing_or_no_address_costs_only_itself(tmp_path, site):
    lines = [f"{site.url}/2", f"{site.url}/9", "file:///films.html", f"{site.url}/0"]
    pages = list(read_pages([fill(tmp_path, {"urls": "\n".join(lines).encode()}) / "urls"], fetch=True))
    assert outline(pages) == ["unfetched", "unfetched", "unfetched", 0]
    assert "robots.txt" in pages[0].detail
    assert "/2" not in [request.path for request in site.requests]


def test_only_a_list_that_the_user_names_is_fetched(tmp_path, site):
    urls = f"{site.url}/0\n".encode()
    folder = fill(
        tmp_path, {"a.html": html(1), "urls": urls, "b.zip": zipped({"urls": urls}), "c": gzip.compress(urls)}
    )
    assert outline(read_pages([folder], fetch=True)) == [1]
    assert outline(read_pages([folder / "b.zip", folder / "c"], fetch=True)) == ["not_html"]
    with pytest.raises(ListcrawlError, match="a list of addresses"):
        read_lists(urls)
    assert not site.requests


def test_a_table_of_addresses_and_more_is_refused(tmp_path, site):
    path = fill(tmp_path, {"urls": f"url,title\n{site.url}/0,Films\n".encode()}) / "urls"
    assert "one a line" in next(read_pages([path], fetch=True)).detail
