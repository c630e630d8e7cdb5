import gzip
import io
import zlib
from datetime import UTC, datetime

import brotli
import pytest
from warcio.archiveiterator import ArchiveIterator
from warcio.warcwriter import WARCWriter

from listcrawl.core.identity import identify
from listcrawl.core.model import Article, FormQuery
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.sources import read_pages
from tests.sources.archives import ARC_HEADER, arc, html, outline, response, warc

try:
    from compression import zstd
except ImportError:
    from backports import zstd


def chunked(data):
    pieces = [data[start : start + 50] for start in range(0, len(data), 50)]
    return b"".join(b"%x;note\r\n%s\r\n" % (len(piece), piece) for piece in pieces) + b"0\r\n\r\n"


def test_a_response_says_what_its_record_says(read):
    (page,) = read(warc(1, response(html(1), headers="content-type: text/html; charset=utf-8")))
    assert (page.url, page.doc_id, page.key) == ("http://site.example/1", "<urn:uuid:1>", None)
    assert (page.body, page.content_type) == (html(1), "text/html; charset=utf-8")
    assert page.fetched_at == datetime(2024, 5, 6, 7, 8, 9, tzinfo=UTC)


def test_only_successful_responses_and_web_resources_are_pages(read):
    others = [warc(9, kind=kind) for kind in ("warcinfo", "request", "metadata", "revisit", "conversion")]
    others += [warc(9, response(html(9), status)) for status in (206, 301, 404, 500)]
    others += [warc(9).replace(b"http://site", b"dns:site")]
    resource = warc(1, html(1), "resource", extra="Content-Type: text/html\r\n")
    image = warc(2, response(b"\x89PNG", headers="Content-Type: image/png"))
    interim = warc(3, b"HTTP/1.1 100 Continue\r\n\r\n" + response(html(3)))
    assert outline(read(b"".join([*others, warc(0), resource, image, interim]))) == [0, 1, "not_html", 3]


@pytest.mark.parametrize(
    ("headers", "pack"),
    [
        ("Transfer-Encoding: chunked", chunked),
        ("Content-Encoding: gzip", gzip.compress),
        ("Content-Encoding: GZIP\r\nTransfer-Encoding: chunked", lambda data: chunked(gzip.compress(data))),
        ("Content-Encoding: deflate", zlib.compress),
        ("Content-Encoding: deflate", lambda data: zlib.compress(data, wbits=-15)),
        ("Content-Encoding: br", brotli.compress),
        ("Content-Encoding: zstd", zstd.compress),
        *((f"Content-Encoding: {name}\r\nTransfer-Encoding: chunked", bytes) for name in ("gzip", "br", "zstd")),
    ],
)
def test_codings_are_undone_where_the_archiver_has_not(read, headers, pack):
    assert outline(read(warc(1, response(pack(html(1)), headers=f"Content-Type: text/html\r\n{headers}")))) == [1]


def test_a_body_that_cannot_be_unpacked_is_damaged(read):
    block = response(
        gzip.compress(html(1))[:-8] + b"checksum", headers="Content-Type: text/html\r\nContent-Encoding: gzip"
    )
    assert outline(read(warc(1, block) + warc(2))) == ["damaged", 2]


CUT = html().partition(b"a Lind")[0]


@pytest.mark.parametrize(
    "record",
    [
        warc(1, response(CUT), extra="WARC-Truncated: length\r\n"),
        warc(1, CUT, "resource", extra="WARC-Truncated: time\r\nContent-Type: text/html\r\n"),
        warc(1, response(CUT), extra="WARC-Segment-Number: 1\r\n"),
        warc(1, response(CUT, headers=f"Content-Type: text/html\r\nContent-Length: {len(html())}")),
        warc(1, response(gzip.compress(html(), 0)[: 15 + len(CUT)], headers="Content-Encoding: gzip")),
        response(CUT, headers=f"Content-Type: text/html\r\nContent-Length: {len(html())}"),
        warc(1, response(CUT.replace(b"<ul>", b"<table><tr><ul>")), extra="WARC-Truncated: length\r\n"),
    ],
    ids=["declared", "resource", "segment", "short", "gzip", "saved response", "outside a table's cells"],
)
def test_a_cut_capture_gives_its_whole_rows_only(read, record):
    (page,) = read(record)
    extraction = extract(page, Options(keep_all=True))
    assert extraction.status == "truncated"
    assert extraction.tables[0].lines == ["1994 – Quiet Harbour (Ana Reis)", "1998 – Paper Moons (Rui Costa)"]


def test_a_clueweb_record_has_its_document_id(read):
    (page,) = read(warc(1, extra="WARC-TREC-ID: clueweb09-en0000-00-00001\r\n"))
    assert (page.doc_id, identify(page)) == ("clueweb09-en0000-00-00001", identify(read(warc(1))[0]))


def test_an_arc_record_may_have_spaces_in_its_url_and_have_lost_its_crs(read):
    (page,) = read(ARC_HEADER + arc(1).replace(b"example/1", b"example/a b?c=d e").replace(b"\r", b""))
    assert (page.url, outline([page])) == ("http://site.example/a%20b?c=d%20e", [1])


@pytest.mark.parametrize("length", [0, 100, 500, 5000, 10**12, -5, "many"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_wrong_length_costs_only_its_record(read, length, pack):
    pages = read(b"".join(map(pack, [warc(0), warc(1, length=length), warc(2), warc(3)])))
    assert outline(pages) == [0, "damaged", 2, 3]
    assert "<urn:uuid:1>, http://site.example/1" in pages[1].detail


@pytest.mark.parametrize("middle", [b"\0\x8f garbage\n", warc(1)[:60], warc(1)[:-90], b"WA" + warc(1)[9:]])
def test_reading_goes_on_after_something_that_is_no_record(read, middle):
    assert outline(read(warc(0) + middle + warc(2))) == [0, "damaged", 2]


def test_a_page_may_quote_a_record(read):
    body = b"<pre>\r\n\r\n" + warc(9)
    assert [page.body for page in read(warc(1, response(body)))] == [body]


@pytest.mark.parametrize("broken", [0, 1, 2])
def test_any_corrupt_byte_of_a_gzip_member_costs_only_that_member(read, broken):
    members = [gzip.compress(warc(number), mtime=0) for number in range(3)]
    for place in range(10, len(members[broken]), 7):
        changed = [bytearray(member) for member in members]
        changed[broken][place] ^= 0x55
        seen = outline(read(b"".join(changed)))
        assert [entry for entry in seen if entry not in ("damaged", broken)] == sorted({0, 1, 2} - {broken}), place
        assert "damaged" in seen or broken in seen


def test_a_file_cut_anywhere_keeps_what_came_before_and_reports_the_cut_once(read):
    first, second = gzip.compress(warc(0)), gzip.compress(warc(1))
    for size in range(1, len(second), 5):
        pages = read(first + second[:size])
        assert outline(pages) in ([0, "damaged"], [0, 1, "damaged"]), size
        assert list(map(identify, read(first + second[:size]))) == list(map(identify, pages))


def test_what_our_own_crawl_knew_comes_back(read):
    extra = 'Listcrawl-Article: wiki.example 7 70\r\nListcrawl-Queries: [["T\\u00edtulo", ["mar"]]]\r\n'
    ours, odd = read(warc(0, extra=extra) + warc(1, extra="Listcrawl-Article: x\r\nListcrawl-Queries: [1]\r\n"))
    assert (ours.article, ours.queries) == (Article("wiki.example", "7", "70"), (FormQuery("Título", ("mar",)),))
    assert (odd.status, odd.article, odd.queries) == ("ok", None, ())


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_what_warcio_writes_is_read(read, version):
    packed = io.BytesIO()
    writer = WARCWriter(packed, warc_version=version)
    payload = io.BytesIO(response(html(1)))
    writer.write_record(writer.create_warc_record("http://site.example/", "response", payload, len(payload.getvalue())))
    (page,) = read(packed.getvalue())
    assert page.body == html(1)
    assert page.fetched_at.tzinfo == UTC


@pytest.mark.parametrize("more", ["", "200 - - 0 a.arc "], ids=["version 1", "version 2"])
def test_arc(read, more):
    pages = read(b"".join(map(gzip.compress, [ARC_HEADER, arc(0, more=more), arc(1, more=more)])))
    assert outline(pages) == [0, 1]
    assert (pages[1].url, pages[1].fetched_at) == ("http://site.example/1", datetime(2001, 2, 3, 4, 5, 6, tzinfo=UTC))


@pytest.mark.parametrize("middle", [arc(1, length=70), arc(1, length=9000), b"garbage\n"])
def test_a_damaged_arc_record_costs_only_itself(read, middle):
    assert outline(read(ARC_HEADER + arc(0) + middle + arc(2) + arc(3)[:-50])) == [0, "damaged", 2, "damaged"]


@pytest.mark.parametrize(
    "name",
    [
        "formats/commoncrawl-whirlwind.warc.gz",
        "formats/iipc-IAH-urls-wget.warc.gz",
        "formats/warcio-example-iana.org-chunked.warc",
        "formats/warcio-example.arc.gz",
        "corpus/wikipedia/00.warc.gz",
    ],
)
def test_other_tools_files_read_as_warcio_reads_them(shared, name):
    with (shared / name).open("rb") as file:
        expected = [
            (record.rec_headers["WARC-Target-URI"], record.content_stream().read())
            for record in ArchiveIterator(file, arc2warc=True)
            if record.rec_type == "response"
            and record.http_headers.get_statuscode() == "200"
            and "html" in record.http_headers["Content-Type"]
        ]
    assert expected
    assert [(page.url, page.body) for page in read_pages([shared / name]) if page.status != "not_html"] == expected
