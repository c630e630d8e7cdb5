import gzip
import os
import pickle
import tracemalloc
from pathlib import Path

import pytest

from listcrawl import ListcrawlError
from listcrawl.core.hashing import digest
from listcrawl.core.identity import FileMarks, identify
from listcrawl.core.model import MAX_PAGE_BYTES
from listcrawl.sources import file_size, find_files, is_skipped, random_walk, read_file, read_pages, walk
from tests.sources.archives import ARC_HEADER, arc, dump_line, fill, html, outline, response, trec, warc, zipped

NOT_PAGES = {
    "README": b"These are the pages.\n",
    "README.md": b"# Pages\n\nEach has a list:\n\n```html\n<html>\n<ul><li>a</li></ul>\n```\n",
    "logo.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9,
    "logo.svg": b'<?xml version="1.0"?>\n<svg><title>Logo</title><style></style></svg>',
    "feed": b"<rss><title>News</title><![CDATA[<ul><li>a</li></ul>]]></rss>",
    "site.css.gz": gzip.compress(b"li > a { color: red }"),
    "menu.js": b'document.write("<ul><li>a</li></ul>");',
    "data.json": b'{"html": "<ul><li>a</li></ul>"}',
    "empty": b"",
    ".git/page.html": html(9),
}


def test_formats_are_told_by_content_and_read_in_the_order_of_names(tmp_path):
    files = {
        "f.html": dump_line(5),
        "e.txt": ARC_HEADER + arc(4),
        "d/z.png": gzip.compress(warc(3)),
        "d/a/b.warc": trec(2),
        "c": gzip.compress(gzip.compress(html(1))),
        "b.gz": html(0),
    }
    assert outline(read_pages([fill(tmp_path, files | NOT_PAGES)])) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "content",
    [
        b"<LI>a<LI>b",
        b"My links (John's): <ul><li>a</ul>",
        b"<!-- saved -->" * 9 + html(),
        b"<!--" + b"licence " * 20_000 + b"-->" + html(),
        b" " * 100_000 + html(),
        b'<?xml version="1.0"?>\n<!DOCTYPE html>\n' + html(),
        b"<my-app><ul><li>a</ul></my-app>",
        b'---\ntitle: "{a}"\n---\n' + html(),
        *(html().decode().encode(charset) for charset in ("utf-16", "utf-8-sig")),
    ],
    ids=len,
)
def test_unusual_pages_in_a_folder_are_not_passed_over(tmp_path, content):
    assert [page.body for page in read_pages([fill(tmp_path, {"page": content})])] == [content]


def test_a_page_saved_with_its_http_header(read):
    (page,) = read(response(html(), headers='Content-Type: text/html; charset=utf-8\r\nReport-To: {"a": 1}'))
    assert (page.body, page.content_type) == (html(), "text/html; charset=utf-8")


def test_a_named_file_that_holds_no_page_is_reported(read):
    assert outline(read(NOT_PAGES["logo.png"]) + read(NOT_PAGES["README"])) == ["not_html", "not_html"]
    assert "7z file; unpack it first" in read(b"7z\xbc\xaf")[0].detail
    assert "one article a line" in read(b'[{\n "article_body": {\n "html": "<ul><li>a</ul>"}}]')[0].detail


def test_info_is_skipped_in_a_trec_collection_only(tmp_path):
    collection = fill(tmp_path / "a", {"wtx001/b01": trec(0), "WTX002/B01.GZ": trec(1), "Info/sample": trec(2)})
    site = fill(tmp_path / "b", {"index.html": html(0), "info/about.html": html(1)})
    assert sorted(outline(read_pages([collection]))) == outline(read_pages([site])) == [0, 1]


def test_every_file_with_no_pages_is_named(tmp_path):
    folder = fill(tmp_path / "in", {"a.zip": zipped({"a": html(), "b.pdf": b"%PDF-1.4"}), **NOT_PAGES})
    skipped = [page.detail for page in read_pages([folder], skipped=True) if is_skipped(page.status, page.detail)]
    names = {f"in/{name}" for name in ("a.zip/b.pdf", *NOT_PAGES) if not name.startswith(".")}
    assert sorted(detail.partition(":")[0] for detail in skipped) == sorted(names)


def test_a_file_is_read_once_however_it_is_reached(tmp_path, monkeypatch):
    monkeypatch.chdir(fill(tmp_path / "in", {"a/page": html(0), "b/page": html(1)}))
    (tmp_path / "link").symlink_to(tmp_path / "in")
    pages = list(read_pages(["a/page", "./a", "b/../a/page", ".", tmp_path / "link"]))
    assert [page.source for page in pages] == ["page", "in/b/page"]
    assert list(map(identify, read_pages([tmp_path / "link"]))) == list(map(identify, pages))


@pytest.mark.parametrize("pack", [bytes, lambda page: zipped({"x/page": page})], ids=["file", "member"])
def test_a_moved_file_keeps_its_alias_and_an_edited_one_its_id(tmp_path, pack):
    (first,) = read_pages([fill(tmp_path / "in", {"a/page": pack(html(0))})])
    (edited,) = read_pages([fill(tmp_path / "in", {"a/page": pack(html(1))})])
    (moved,) = read_pages([(tmp_path / "in").rename(tmp_path / "moved")])
    (other,) = read_pages([fill(tmp_path / "other/moved", {"a/page": pack(html(2))})])
    assert identify(first) == identify(edited)
    copies = [FileMarks.of(page.alias).copy for page in (first, edited, moved, other)]
    assert copies[0] != copies[1] == copies[2] != copies[3]
    assert other.source == moved.source
    assert identify(other) != identify(moved)


def test_a_page_behind_a_link_knows_the_id_that_format_1_gave_it(tmp_path):
    (tmp_path / "link").symlink_to(fill(tmp_path / "in", {"page": html()}))
    (page,) = read_pages([tmp_path / "link"])
    assert page.former_id == digest("key", str(tmp_path / "link/page"))


def test_links_pipes_and_odd_names_in_a_folder(tmp_path):
    fill(tmp_path, {os.fsdecode(b"caf\xe9.html"): html(0)})
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "broken").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe")
    (page,) = read_pages([tmp_path])
    assert page.source == rf"{tmp_path.name}/caf\xe9.html"


def test_a_file_that_cannot_be_read_is_counted_and_the_rest_is_read(tmp_path):
    files = pickle.loads(pickle.dumps(find_files([fill(tmp_path, {"a": html(0), "b": html(1), **NOT_PAGES})])))
    (tmp_path / "a").unlink()
    assert outline(page for file in files for page in read_file(file)) == ["damaged", 1]


def test_wrong_inputs_fail_at_once(tmp_path):
    with pytest.raises(ListcrawlError, match="missing: No such file"):
        read_pages([tmp_path / "missing"])
    with pytest.raises(ListcrawlError, match="no pages in"):
        random_walk(fill(tmp_path, NOT_PAGES), 1)
    with pytest.raises(ListcrawlError, match="expected a file"):
        find_files(["ftp://site.example/a"])


def test_progress_adds_up_to_each_files_size(tmp_path):
    for file in find_files([fill(tmp_path, {"a": trec(0) * 3000, "b": bytes(900_000), "c": gzip.compress(html())})]):
        steps = []
        list(read_file(file, steps.append))
        assert sum(steps) == file_size(file) == Path(file).stat().st_size


def test_endless_packing_is_refused(read):
    content = html()
    for _ in range(50):
        content = gzip.compress(content)
    assert outline(read(content)) == ["damaged"]


FILLING = gzip.compress(b"x" * 10_000_000) * 20
HUGE = response(b"<p>")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (b"<p>", b"", ["too_large"]),
        (trec(0) + trec(1, b"<p>")[:-7], b"</DOC>\n" + trec(2), [0, "too_large", 2]),
        (trec(0) + trec(1, b"<p>")[:-7], b"", [0, "too_large"]),
        (warc(0) + warc(1, HUGE, length=len(HUGE) + 200_000_000)[:-4], b"\r\n\r\n" + warc(2), [0, "too_large", 2]),
        (dump_line(0) + b'{"name": "', b'"}\n' + dump_line(2), [0, "too_large", 2]),
    ],
    ids=["html", "trec", "trec with no end", "warc", "dump"],
)
def test_a_huge_record_is_refused_in_bounded_memory(read, before, after, expected):
    tracemalloc.start()
    try:
        assert outline(read(gzip.compress(before) + FILLING + gzip.compress(after))) == expected
        assert tracemalloc.get_traced_memory()[1] < 5 * MAX_PAGE_BYTES
    finally:
        tracemalloc.stop()


def test_a_bomb_inside_a_response_is_refused(read):
    block = response(FILLING, headers="Content-Type: text/html\r\nContent-Encoding: gzip")
    assert outline(read(warc(1, block) + warc(2))) == ["too_large", 2]


@pytest.fixture
def collection(tmp_path):
    bundles = {f"WTX00{n % 4}/B{n:02}": b"".join(trec(5 * n + k) for k in range(5)) for n in range(40)}
    return fill(tmp_path, bundles)


def test_the_walk_gives_each_page_once_in_the_order_of_its_seed(collection):
    first = outline(random_walk(collection, 1))
    assert sorted(first) == list(range(200))
    assert first == outline(random_walk(collection, 1)) != outline(random_walk(collection, 2))
    assert len({number // 5 for number in first[:20]}) > 8


def test_the_walk_reads_each_bundle_once(collection, monkeypatch):
    opened = []
    monkeypatch.setattr(walk, "read_file", lambda path, **_: opened.append(path) or read_file(path))
    assert len(set(map(identify, random_walk(collection, 1)))) == 200
    assert sorted(opened) == find_files([collection])


def test_the_walk_draws_the_folder_first(tmp_path):
    fill(tmp_path, {"small/only": html(0), **{f"large/{n}": html(n) for n in range(1, 30)}})
    assert 15 < sum(outline([next(random_walk(tmp_path, seed))]) == [0] for seed in range(60)) < 45


def test_the_walk_covers_a_bundle_larger_than_its_window(tmp_path, monkeypatch):
    monkeypatch.setattr(walk, "_WINDOW_BYTES", 10_000)
    order = outline(random_walk(fill(tmp_path, {"B01": b"".join(map(trec, range(100)))}) / "B01", 1))
    assert order != sorted(order) == list(range(100))
