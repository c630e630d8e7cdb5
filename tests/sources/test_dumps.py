import gzip
import sys
import tarfile
from datetime import UTC, datetime

import pytest

from listcrawl import ListcrawlError
from listcrawl.core.find import parse_page
from listcrawl.core.identity import identify, title_id
from listcrawl.core.model import Article
from listcrawl.sources import read_pages
from tests.sources.archives import dump_line, fill, html, outline, tar


def lines(*numbers):
    return b"".join(map(dump_line, numbers))


def test_an_article_says_what_its_line_says(read):
    (page,) = read(dump_line(1))
    assert (page.article, page.doc_id) == (Article("pt.wiki.example", "101", "901"), "101")
    assert (page.url, page.title, page.language) == ("https://pt.wiki.example/wiki/Page_1", "Page 1", "pt")
    assert page.license == "https://creativecommons.org/licenses/by-sa/4.0/"
    assert (page.body, page.fetched_at) == (html(1), datetime(2023, 1, 2, 3, 4, 5, tzinfo=UTC))


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(lines(0, 1, 2)),
        b"\xef\xbb\xbf" + lines(0, 1, 2).replace(b"\n", b"\r\n\r\n").strip(),
        gzip.compress(tar({"pt_0.ndjson": lines(0, 1), "README": b"About this dump", "pt_1.ndjson": lines(2)})),
        tar({"long/" * 40 + "a": lines(0, 1), "b.gz": gzip.compress(lines(2))}, tarfile.GNU_FORMAT),
    ],
    ids=["gzip", "windows", "tar.gz", "tar"],
)
def test_a_dump_may_be_packed_in_any_way(read, content):
    assert outline(read(content)) == [0, 1, 2]


@pytest.mark.parametrize("line", [dump_line(1)[:99] + b"\n", b"[1]\n", b"\xff\xfe\n", b"[" * 100_000 + b"\n"], ids=len)
def test_a_damaged_line_costs_only_itself(read, line):
    assert outline(read(lines(0) + line + lines(2))) == [0, "damaged", 2]
    assert outline(read(line[-99:] + lines(2))) == ["damaged", 2]


def test_missing_and_odd_fields_are_no_failure(read):
    odd = dump_line(1, name="\ud800", version=None, license=[], in_language="pt", date_modified=7, url=[])
    pages = read(lines(0) + odd + dump_line(2, article_body=None))
    assert outline(pages) == [0, 1, "not_html"]
    assert (pages[1].title, pages[1].article, pages[2].article) == ("?", None, None)


def test_a_truncated_dump_names_its_member(read):
    pages = read(gzip.compress(tar({"pt_0.ndjson": lines(0, 1, 2)}), 0)[: 512 + len(lines(0, 1)) + 200])
    assert outline(pages) == [0, 1, "damaged"]
    assert "input/pt_0.ndjson" in pages[2].detail


def test_a_corrupt_tar_header_costs_only_its_member(read):
    packed = bytearray(tar({"a": html(0), "b": html(1), "c": html(2)}))
    packed[1024 + 5] ^= 1
    pages = read(packed)
    assert outline(pages) == [0, "damaged", 2]
    assert len(set(map(identify, pages))) == 3


@pytest.mark.parametrize(
    ("name", "count", "language"),
    [
        ("crwiki-NS0-20220301-ENTERPRISE-HTML.json.tar.gz", 180, "cr"),
        ("articles.ndjson", 3, "ru"),
        ("wikibooks_be_all_nopic_2017-02.withns.zim", 66, "be"),
        ("wikipedia_en_ray_charles_maxi_2023-09.zim", 139, "en"),
    ],
)
def test_real_dumps(shared, name, count, language):
    if name.endswith(".zim"):
        pytest.importorskip("libzim")
    pages = list(read_pages([shared / "formats" / name]))
    assert [page.status for page in pages] == ["ok"] * count
    assert pages[-1].url.startswith(f"https://{language}.wik")
    assert (pages[-1].language, pages[-1].article.revision.isdigit()) == (language, True)
    assert "creativecommons.org/licenses/by-sa" in pages[-1].license


@pytest.fixture(scope="module")
def zim(tmp_path_factory):
    writer = pytest.importorskip("libzim.writer")
    footer = (
        '<!--htdig_noindex--><a href="https://pt.wiki.example/wiki/?title=S%C3%A3o_Brás&amp;oldid=77">From</a>'
        '<a href="https://creativecommons.org/licenses/by-sa/4.0/">CC</a><!--/htdig_noindex-->'
    )
    band = '<link rel="canonical" href="https://pt.wiki.example/wiki/AC%2FDC"><ul><li><a href="../Rio">Rio</a></ul>'
    entries = {
        "Plain": ("text/html", html(0).decode()),
        "São_Brás": ("text/html", html(1).decode() + footer),
        "Moved": ("text/html", '<html><meta http-equiv="refresh" content="0;URL=Plain#Films">'),
        "AC/DC": ("text/html", band),
        "style.css": ("text/css", "li {}"),
    }

    class Item(writer.Item):
        def __init__(self, path):
            super().__init__()
            self.get_path = self.get_title = lambda: path
            self.get_mimetype = lambda: entries[path][0]
            self.get_contentprovider = lambda: writer.StringProvider(entries[path][1])
            self.get_hints = dict

    path = tmp_path_factory.mktemp("zim") / "sample.zim"
    with writer.Creator(path).config_nbworkers(1) as creator:
        for name in entries:
            creator.add_item(Item(name))
        creator.add_redirection("Alias", "Alias", "Plain", {})
        for name, value in {"Name": "sample", "Language": "por", "Date": "2024-03-04"}.items():
            creator.add_metadata(name, value)
    return path.read_bytes()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_zim_gives_its_articles_and_nothing_else(read, zim, pack):
    band, plain, article = sorted(read(pack(zim)), key=lambda page: page.title)
    assert parse_page(band).lists[0].rows[0].first_link((0, 1)) == "https://pt.wiki.example/wiki/Rio"
    assert identify(article)[0] == title_id("https://pt.wiki.example/wiki/São_Brás")
    assert (plain.body, plain.url, plain.key, plain.language) == (html(0), None, "sample/Plain", "pt")
    assert (article.url, article.article.revision) == ("https://pt.wiki.example/wiki/S%C3%A3o_Br%C3%A1s", "77")
    assert (article.title, article.fetched_at) == ("São_Brás", datetime(2024, 3, 4, tzinfo=UTC))


@pytest.mark.parametrize("names", [["."], ["a.zim"], ["a.zimaa"], ["a.zimaa", "a.zimab", "a.zimac"]])
def test_a_zim_in_parts_is_one_file(read, zim, tmp_path, names):
    cuts = [0, len(zim) // 2, len(zim) - 100, len(zim)]
    folder = fill(tmp_path / "in", {f"a.zima{end}": zim[cuts[k] : cuts[k + 1]] for k, end in enumerate("abc")})
    pages = read_pages([folder / name for name in names], skipped=True)
    assert [page.body for page in pages] == [page.body for page in read(zim)]


def test_a_truncated_zim_is_damaged(read, zim):
    assert outline(read(zim[: len(zim) // 2])) == outline(read(zim[:20])) == ["damaged"]


def test_without_libzim_the_message_names_the_extra(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "libzim.reader", None)
    with pytest.raises(ListcrawlError, match="extra `zim`"):
        read(b"ZIM\x04" + bytes(100))
