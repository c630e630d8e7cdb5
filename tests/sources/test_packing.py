import bz2
import gzip
import io
import lzma
import random
import tracemalloc
import zipfile

import pytest

from listcrawl import read_lists
from listcrawl.core.identity import identify
from listcrawl.sources import CORRUPT, compression, origin, read_pages, stream, zips
from listcrawl.sources.given import pages_in
from tests.sources.archives import FILMS, fill, html, mhtml, outline, tar, trec, warc, zipped

try:
    from compression import zstd
except ImportError:
    from backports import zstd

PACKERS = {
    "gzip": lambda data: gzip.compress(data, mtime=0),
    "bzip2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zstd": lambda data: zstd.compress(data, options={zstd.CompressionParameter.checksum_flag: 1}),
    "zip": lambda data: zipped({"member": data}),
}
BUNDLE = b"".join(map(trec, range(40)))


@pytest.fixture
def small_buffers(monkeypatch):
    """A small file then takes the path of one that does not fit in memory."""
    for module in (stream, compression, zips):
        monkeypatch.setattr(module, "HELD_BYTES", 256)
    monkeypatch.setattr(stream, "_AHEAD_BYTES", 64)


@pytest.mark.parametrize("name", PACKERS)
def test_any_format_may_be_packed_in_any_way(tmp_path, name):
    files = {"a": html(0), "b": trec(1), "c": tar({"x": warc(2)}), "d": mhtml(html(3))}
    folder = fill(tmp_path, {file: PACKERS[name](content) for file, content in files.items()})
    assert outline(read_pages([folder])) == [0, 1, 2, 3]


@pytest.mark.parametrize("name", ["gzip", "bzip2", "xz", "zstd"])
def test_a_corrupt_member_costs_only_itself(read, name):
    members = [bytearray(PACKERS[name](warc(number))) for number in range(3)]
    assert outline(read(b"".join(members))) == [0, 1, 2]
    members[1][len(members[1]) // 2] ^= 1
    assert outline(read(b"".join(members))) == [0, "damaged", 2]


@pytest.mark.parametrize("buffers", [None, "small_buffers"])
@pytest.mark.parametrize("name", PACKERS)
def test_no_flipped_bit_gives_a_garbled_page(read, request, name, buffers):
    if buffers:
        request.getfixturevalue(buffers)
    packed, draw = PACKERS[name](BUNDLE), random.Random(1)
    whole = {(page.doc_id, page.url, page.body) for page in read(packed)}
    assert len(whole) == 40
    for _ in range(25):
        changed = bytearray(packed)
        changed[draw.randrange(40, len(packed))] ^= 1 << draw.randrange(8)
        pages = read(changed)
        found = {(page.doc_id, page.url, page.body) for page in pages if page.status == "ok"}
        assert found <= whole
        assert found == whole or any(page.status == "damaged" for page in pages)


@pytest.mark.parametrize("content", [BUNDLE, tar({"a": BUNDLE}), html()], ids=["trec", "tar", "html"])
def test_a_failed_checksum_gives_nothing_but_its_report(read, content):
    packed = bytearray(gzip.compress(content))
    packed[-6] ^= 1
    (page,) = read(packed)
    assert (page.status, page.detail) == ("damaged", f"input, byte 0: {CORRUPT}")


@pytest.mark.parametrize("is_piped", [False, True])
def test_a_large_member_is_checked_in_flat_memory(tmp_path, monkeypatch, is_piped):
    for module in (stream, compression):
        monkeypatch.setattr(module, "HELD_BYTES", 1 << 18)
    record = trec(1, b"<p>" + random.Random(1).randbytes(50_000).hex().encode())
    sound = gzip.compress(record * 100, 0)
    (tmp_path / "input").write_bytes(sound + sound[:-8] + b"checksum" + sound)
    with (tmp_path / "input").open("rb") as file:
        tracemalloc.start()
        statuses = [page.status for page in pages_in(file if is_piped else tmp_path / "input")]
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert statuses == ["ok"] * 100 + ["damaged"] + ["ok"] * 100
    assert peak < len(sound) / 2


@pytest.mark.parametrize("pack", [bz2.compress, lambda data: gzip.compress(zipped({"a": data}))], ids=["bzip2", "zip"])
def test_a_bomb_is_refused(read, monkeypatch, pack):
    monkeypatch.setattr(origin, "FREE_UNPACKED_BYTES", 1 << 20)
    (page,) = read(pack(trec(0) + bytes(3 << 20)))
    assert (page.status, "500 times its size" in page.detail) == ("too_large", True)


def test_a_zip_reads_like_a_folder(read):
    pages = read(zipped({"b/a.html": html(1), "a.html": html(0), "__MACOSX/b/._a.html": b"\0\5", ".git/a": html(2)}))
    assert (outline(pages), [page.source for page in pages]) == ([0, 1], ["input/a.html", "input/b/a.html"])
    assert len(set(map(identify, pages))) == 2


def test_a_wacz_gives_the_pages_of_its_archives():
    files = {"datapackage.json": b"{}", "pages/about.html": html(9), "archive/data.warc.gz": gzip.compress(warc(1))}
    assert outline(pages_in(io.BytesIO(zipped(files, zipfile.ZIP_STORED)))) == [1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a": html()})[:-30], "cut short"),
        (zipped({"a": html()}, zipfile.ZIP_BZIP2), "unpack the zip file first"),
        (zipped({"[Content_Types].xml": b"<Types/>", "word/document.xml": b"<p>"}), "an office document"),
    ],
    ids=["cut", "method", "office"],
)
def test_a_zip_that_cannot_be_read_says_why(read, content, cause):
    (page,) = read(content)
    assert cause in page.detail


@pytest.mark.parametrize("encoding", ["quoted-printable", "base64", "binary"])
def test_mhtml_gives_the_page_with_its_address(encoding):
    page = html().replace(b"Ana Reis", '<a href="joão">João Reis</a>'.encode())
    (table,) = read_lists(mhtml(page, encoding))
    assert table.rows == [["1994", "Quiet Harbour", "João Reis"], *FILMS[1:]]
    assert (table.page.url, table.page.fetched_at.year) == ("https://site.example/films/", 2024)
    assert table.candidate.rows[0].first_link(table.cells[0][2]) == "https://site.example/films/joão"


def test_mhtml_of_a_local_file_has_no_address(read):
    assert read(mhtml(html(), location="file:///C:/Users/ana/a.html"))[0].url is None


@pytest.mark.parametrize("encoding", ["quoted-printable", "base64"])
def test_mhtml_is_truncated_only_if_it_is_cut_within_the_page(read, encoding):
    saved = mhtml(html(), encoding)
    assert not read(saved[:-20])[0].truncated
    for lost in range(60, 64):
        (page,) = read(saved[: saved.rindex(b"----Part\r") - lost])
        assert page.truncated
        assert html().startswith(page.body.replace(b"\r", b"")[:-3])
