import gzip
from datetime import UTC, datetime

import pytest

from listcrawl.core.find.decode import decode
from listcrawl.core.identity import identify
from listcrawl.sources import read_pages
from tests.sources.archives import html, outline, trec


def bundle(middle):
    return trec(0) + middle + trec(2)


def test_a_record_says_what_its_header_says(read):
    (page,) = read(trec(1, content_type="text/html;charset=koi8-r"))
    assert (page.doc_id, page.key, page.url) == ("WTX-1", "WTX-1", "http://site.example:80/1")
    assert (page.body, page.content_type) == (html(1), "text/html;charset=koi8-r")
    assert (page.fetched_at, page.source) == (datetime(1997, 1, 2, 3, 4, 5, tzinfo=UTC), "input")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"\n", b"\r\n"),
        (b"<DOCNO>WTX-1<", b"<DOCNO>  WTX-1\n<"),
        (b">\n<DOC", b"><DOC"),
        (b"<DOCHDR>\n", b"<DOCHDR>"),
        (b"<DOCHDR>\n", b"<DOCHDR>\n\n\n"),
        (b"\n</DOCHDR>\n", b"</DOCHDR>"),
        (b"\n</DOC>\n", b"</DOC>"),
        (b"OK\n", b"OK\n\nServer:\n: \n"),
        (b"<DOCOLDNO>OLD-1</DOCOLDNO>\n", b""),
        (b" 192.0.2.1 19970102030405 text/html 7", b""),
        (b"192.0.2.1 19970102030405", b" 19979999999999"),
        (b"text/html 7", b"text/html 99999"),
        (b"</DOC>\n", b""),
        (b"</DOC>\n", b"</DOC>\n<!-- a note -->\n\0\0"),
        pytest.param(b"</DOC>\n", b"</DOC>" + bytes(6000), id="padding"),
        (b"<DOC>\n", b""),
        (b"<DOCNO>", b""),
        (b"</DOCNO>", b""),
    ],
)
def test_untidy_records_are_read(read, old, new):
    pages = read(bundle(trec(1).replace(old, new)))
    assert outline(pages) == [0, 1, 2]
    assert (pages[1].doc_id, pages[1].url) == ("WTX-1", "http://site.example:80/1")


def test_tags_may_be_in_lower_case(read):
    text = bundle(trec(1))
    for tag in (b"DOCOLDNO>", b"DOCNO>", b"DOCHDR>", b"DOC>"):
        text = text.replace(tag, tag.lower())
    assert outline(read(text)) == [0, 1, 2]


def test_a_record_with_no_docno_is_known_by_its_url_or_its_place(read):
    no_id = trec(1).replace(b"<DOCNO>WTX-1</DOCNO>\n", b"")
    bare = b"<DOC>\n" + html(3) + b"</DOC>\n"
    pages = read(bundle(no_id + bare + bare))
    assert outline(pages) == [0, 1, 3, 3, 2]
    assert (pages[1].key, pages[1].url) == (None, "http://site.example:80/1")
    assert len(set(map(identify, pages))) == 5


def test_a_record_needs_no_header(read):
    (page,) = read(b"<DOC>\n<DOCNO>A</DOCNO>\n" + html() + b"</DOC>")
    assert (page.doc_id, page.url, page.body) == ("A", None, html())


def test_the_last_record_needs_no_end(read):
    assert outline(read(trec(0) + trec(1).removesuffix(b"</DOC>\n"))) == [0, 1]


@pytest.mark.parametrize("text", [b"<pre>\n<DOC>\nan example\n</DOC>\n</pre>", b"<p>\0\0</DOC> and </DOCX>"])
def test_a_page_may_hold_nuls_and_the_bundles_own_tags(read, text):
    pages = read(bundle(trec(1, text + html(1))))
    assert [page.body for page in pages] == [html(0), text + html(1), html(2)]


@pytest.mark.parametrize("charset", ["utf-16", "cp1252"])
def test_a_page_may_be_in_any_charset(read, charset):
    pages = read(bundle(trec(1, html(1).decode().encode(charset) + b"\n")))
    assert decode(pages[1].body).strip() == html(1).strip()


def test_a_body_is_judged_by_its_content_where_the_header_does_not_say_html(read):
    records = (
        trec(0, b"GIF89a\0\1", "image/gif") + trec(1, b"Plain words.\n", "text/plain") + trec(2, None, "text/plain")
    )
    assert outline(read(records)) == ["not_html", "not_html", 2]


@pytest.mark.parametrize(
    "middle",
    [trec(1).replace(b"</DOCHDR>", b""), trec(1)[:80] + b"\n", b"\x8f garbage \xfe\n", b"lost" + trec(1)[70:]],
    ids=["no header end", "cut in the header", "garbage", "lost start"],
)
def test_a_damaged_record_costs_only_itself(read, middle):
    pages = read(bundle(middle))
    assert outline(pages) == [0, "damaged", 2]
    assert "input" in pages[1].detail


def test_a_damaged_first_record_does_not_hide_the_format(read):
    assert outline(read(b"\x8f\x01 garbage\n" + bundle(b""))) == ["damaged", 0, 2]


@pytest.mark.parametrize("pack", [lambda data: data[:-70], lambda data: gzip.compress(data, 0)[:-70]])
def test_a_truncated_bundle_names_the_record_that_was_cut(read, pack):
    pages = read(pack(bundle(trec(1))))
    assert outline(pages) == [0, 1, "damaged"]
    assert pages[2].detail.endswith("input, WTX-2, http://site.example:80/2: the file is cut short")


def test_records_are_found_across_buffers(read):
    bodies = [b"<p>" + b"x" * (number * 997 % 9000) for number in range(400)]
    assert [page.body for page in read(b"".join(map(trec, range(400), bodies)))] == bodies


def test_the_real_collection_is_read_whole(shared):
    pages = list(read_pages([shared / "corpus/wt10g"]))
    assert len({page.doc_id for page in pages}) == len(pages) == 3000
    assert all(page.url and page.fetched_at and page.status in ("ok", "not_html") for page in pages)
