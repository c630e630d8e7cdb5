"""What is in `tables` is what the pages say now, once."""

import gzip
import shutil
from dataclasses import replace
from itertools import count, permutations

import pytest

from listcrawl.core.errors import ListcrawlError
from listcrawl.dataset.parts import rows_of
from listcrawl.dataset.reader import open_dataset
from listcrawl.dataset.snapshot import again_if_replaced, snapshot
from listcrawl.dataset.storage import Storage
from listcrawl.query import query
from tests.dataset.inputs import capture, films
from tests.dataset.samples import (
    collect,
    contents,
    count_in_every_reader,
    day,
    keys,
    killed_at,
    page,
    records,
    start,
    store,
    tags,
    unread,
)


def ours(dataset, view="tables", **options):
    found = query(dataset, f"select page_id, revision from {view}", sql=True, **options)
    return sorted((record["page_id"], record["revision"]) for record in found.to_pylist())


def cut(extraction):
    return replace(extraction, status="truncated")


def with_info(extraction, **fields):
    info = replace(extraction.page, **fields)
    return replace(extraction, page=info, tables=tuple(replace(table, page=info) for table in extraction.tables))


@pytest.mark.parametrize("dated", [True, False])
def test_a_page_that_goes_back_is_current_again(tmp_path, dated):
    for number, revision in enumerate(["aa", "bb", "aa", "aa"], 1):
        store(tmp_path, page("a", revision, fetched_at=day(number) if dated else None))
    assert keys(tmp_path) == ours(tmp_path) == ours(tmp_path, "pages") == [("a", "aa")]
    assert keys(tmp_path, "history") == ours(tmp_path, all_revisions=True) == [("a", "aa"), ("a", "bb")]
    assert [record["sequence"] for record in records(tmp_path, "pages")] == [1, 2, 3]


@pytest.mark.parametrize("in_one_run", [True, False])
def test_the_latest_capture_counts_in_whatever_order_they_are_collected(tmp_path, in_one_run):
    captures = [page("a", revision, fetched_at=day(number)) for number, revision in enumerate(["aa", "bb", "aa"], 1)]
    for number, order in enumerate(permutations(captures)):
        output = tmp_path / str(number)
        for some in [order] if in_one_run else zip(order):
            store(output, *some)
        assert keys(output) == [("a", "aa")]
        assert store(output, *order).log.skipped == 3


def test_a_wikis_numbers_count_before_the_clock_and_before_a_reply_without_one(tmp_path):
    store(tmp_path, page("wiki", "10", fetched_at=day(1)))
    store(tmp_path, page("wiki", "9", fetched_at=day(2)), page("wiki", "back soon", tables=0, fetched_at=day(3)))
    assert (keys(tmp_path), keys(tmp_path, "history")) == ([("wiki", "10")], [("wiki", "9")])


def test_two_undated_copies_in_one_input_do_not_take_turns(tmp_path):
    copies = [page("a", "aa"), with_info(page("a", "bb"), source="other")]
    store(tmp_path, copies[0])
    assert [store(tmp_path, *copies).log.stored.pages for _ in range(3)] == [1, 0, 0]


@pytest.mark.parametrize("reply", [b"", b"<html><h1>Back soon</h1></html>"])
def test_tables_return_after_an_empty_reply(tmp_path, reply):
    for number, body in enumerate([films("A"), reply, films("A")], 1):
        (tmp_path / "in.warc").write_bytes(capture("http://shop.test/", body, number))
        collect(tmp_path / "out", tmp_path / "in.warc")
    assert tags(tmp_path / "out") == ["A"]


def test_an_empty_reply_does_not_use_up_a_wikis_revision(tmp_path):
    empty = replace(page("a", "7", tables=0), rejections=())
    store(tmp_path, empty)
    with start(tmp_path) as run:
        assert not run.has("a", "7")
        assert [run.add(one) for one in (empty, page("a", "7"), empty)] == [False, True, False]
    assert keys(tmp_path) == [("a", "7")]


@pytest.mark.parametrize(("whole", "short"), [("7", "7"), ("7", "8"), ("aa", "aa"), ("aa", "bb")])
@pytest.mark.parametrize("order", [1, -1])
def test_a_cut_capture_neither_replaces_nor_blocks_a_whole_one(tmp_path, whole, short, order):
    both = [page("a", whole, tables=2, fetched_at=day(1)), cut(page("a", short, fetched_at=day(2)))][::order]
    for one in both:
        store(tmp_path, one)
        assert records(tmp_path)
    assert keys(tmp_path) == ours(tmp_path) == [("a", whole)] * 2
    assert store(tmp_path, *both).log.skipped == 2


def test_a_cut_capture_is_not_known_and_is_named_in_the_summary(tmp_path):
    assert "Pages cut short: 1." in store(tmp_path, cut(page("a", "7"))).summary()
    with start(tmp_path) as run:
        assert (("a", "7") in run.known, page("a", "7").page in run.known) == (False, False)


def test_a_refusal_is_a_newer_record_but_a_loss_is_not(tmp_path):
    store(tmp_path, page("a"), page("b"))
    store(tmp_path, unread("a", "too_large", "2"), unread("b", "timeout", "2"))
    assert (keys(tmp_path), ours(tmp_path, "pages")) == ([("b", "1")], [("a", "2"), ("b", "1")])


@pytest.mark.parametrize("revision", ["7", "aa"])
def test_a_page_is_read_again_with_another_fingerprint_or_other_fields(tmp_path, revision):
    for read_with, tables in (("", 1), ("a recipe", 3), ("", 2)):
        one = page("a", revision, tables=tables, fetched_at=day(1))
        with start(tmp_path, read_with=read_with) as run:
            assert (one.page in run.known, run.has("a", revision), run.add(one)) == (False, False, True)
        with start(tmp_path, read_with=read_with) as run:
            assert (one.page in run.known, run.has("a", revision), run.add(one)) == (True, True, False)
        assert keys(tmp_path) == ours(tmp_path, all_revisions=True) == [("a", revision)] * tables
    tagged = with_info(one, extra=(("shop", "Cais"),))
    assert [store(tmp_path, tagged).log.stored.pages for _ in range(2)] == [1, 0]
    assert [record["extra"] for record in records(tmp_path)] == [[("shop", "Cais")]] * 2


def test_a_folder_that_moves_is_the_same_pages_and_another_in_its_place_is_not(tmp_path):
    output, old, new = tmp_path / "out", tmp_path / "site", tmp_path / "elsewhere"
    old.mkdir()
    (old / "index.html").write_bytes(films("A"))
    collect(output, old)
    old.rename(new)
    assert collect(output, new).log.skipped == 1
    (new / "index.html").write_bytes(films("B"))
    old.mkdir()
    (old / "index.html").write_bytes(films("A"))
    assert collect(output, new, old).log.stored.pages == 2
    assert (tags(output), tags(output, "history")) == (["A", "B"], ["A"])
    assert len({record["table_id"] for record in records(output) + records(output, "history")}) == 3
    assert collect(output, old, new).log.skipped == 2


def save(folder, **tagged):
    for name, tag in tagged.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / name / "index.html").write_bytes(films(tag))
    return folder


def test_files_that_move_within_the_input_are_the_same_pages(tmp_path):
    output, site = tmp_path / "out", save(tmp_path / "all" / "site", a="A", b="B", twin="B")
    collect(output, site)
    (site / "a").rename(site / "z")
    (site / "b/index.html").rename(site / "b/films.html")
    assert collect(output, site).log.skipped == 3
    assert collect(output, site.rename(site.with_name("old")).parent).log.skipped == 3
    assert tags(output) == ["A", "B", "B"]


def test_a_file_that_is_edited_as_its_folder_moves_replaces_itself(tmp_path):
    output, site = tmp_path / "out", save(tmp_path / "site", a="A", b="B", c="C")
    collect(output, site)
    moved = save(site.rename(tmp_path / "moved"), a="X", d="D")
    collect(output, moved)
    assert (tags(output), tags(output, "history")) == (["B", "C", "D", "X"], ["A"])
    assert collect(output, moved).log.skipped == 4


def test_a_run_between_a_move_and_an_edit_keeps_the_page_one(tmp_path):
    output, site = tmp_path / "out", save(tmp_path / "site", a="A")
    collect(output, site)
    (site / "a").rename(site / "b")
    collect(output, site)
    collect(output, save(site, b="B"))
    copy = shutil.copytree(site, tmp_path / "other disk")
    collect(output, copy)
    collect(output, save(copy, b="C"))
    assert (tags(output), tags(output, "history")) == (["C"], ["A", "B"])


def test_neither_a_copy_nor_another_site_with_its_inode_is_a_moved_folder(tmp_path):
    output, site = tmp_path / "out", save(tmp_path / "site", a="A", b="B", c="C")
    collect(output, site)
    collect(output, save(site.rename(tmp_path / "other"), a="X", b="Y"))
    collect(output, save(shutil.copytree(tmp_path / "other", tmp_path / "copy"), a="Z"))
    assert tags(output) == ["A", "B", "C", "X", "Y", "Z"]


def test_the_last_of_three_captures_in_one_second_counts(tmp_path):
    (tmp_path / "in.warc").write_bytes(b"".join(capture("http://a.test/", films(tag), 1) for tag in "ABA"))
    for _ in range(2):
        collect(tmp_path / "out", tmp_path / "in.warc")
        assert tags(tmp_path / "out") == ["A"]


@pytest.mark.parametrize("order", [1, -1])
def test_an_article_is_one_page_by_id_and_by_title_but_two_ids_are_two(tmp_path, order):
    by_id, by_title = with_info(page("id 7", "70"), alias="title"), with_info(page("title", "69"), alias="title")
    for one in [by_id, by_title][::order]:
        store(tmp_path, one)
    [(page_id, revision)] = keys(tmp_path)
    assert (revision, records(tmp_path)[0]["table_id"]) == ("70", page(page_id, "70").tables[0].table_id)
    with start(tmp_path) as run:
        assert (run.has("id 7", "70"), run.has("title", "69")) == (True, True)
        run.add(with_info(page("id 9", "90"), alias="title"))
    assert len(keys(tmp_path)) == 2


def test_a_page_is_found_under_the_id_that_format_1_gave_it(tmp_path):
    store(tmp_path, page("path", "aa"))
    store(tmp_path, with_info(page("url", "bb"), former_id="path"))
    store(tmp_path, page("url", "cc"))
    assert keys(tmp_path) == [("path", "cc")]


def test_notes_of_unchanged_pages_do_not_pile_up(tmp_path):
    for number in range(1, 14):
        store(tmp_path, page("a", "aa", fetched_at=day(number)), page("b", "aa", fetched_at=day(min(number, 3))))
    assert len(list((tmp_path / "unchanged").iterdir())) < 9
    store(tmp_path, page("a", "bb", fetched_at=day(12)), page("b", "bb", fetched_at=day(2)))
    assert keys(tmp_path) == [("a", "aa"), ("b", "aa")]


def test_only_the_parts_of_changed_pages_are_rewritten(tmp_path):
    store(tmp_path, *(page(str(number)) for number in range(8)), part_bytes=0)
    before = contents(tmp_path)
    store(tmp_path, page("3", "2"))
    after = contents(tmp_path)
    assert [path.parent.name for path in before if before[path] != after.get(path)] == ["tables"]
    assert sorted(path.parent.name for path in after.keys() - before) == [
        "history",
        "pages",
        "runs",
        "tables",
        "tables",
    ]
    assert (count_in_every_reader(tmp_path), count_in_every_reader(tmp_path, "history")) == (8, 1)


def test_a_run_killed_at_any_step_leaves_each_page_once_and_the_next_moves_the_rest(tmp_path):
    store(tmp_path / "start", page("a"), page("b"), page("c"))
    store(tmp_path / "start", page("c", "2"), page("d"))
    changes = [page("a", "2"), page("a", "3"), page("d", "2")]
    for step in count():
        output = shutil.copytree(tmp_path / "start", tmp_path / str(step))
        with killed_at(step) as kill:
            store(output, *changes)
        if not kill.has_come:
            break
        with snapshot(Storage(output)) as (batches, _):
            parts = (some for batch in batches for some in batch.tables.read())
            seen = sorted(key for some in parts for key in rows_of(some, "page_id", "revision"))
        assert [page_id for page_id, _ in seen] == list("abcd")
        assert not store(output).log.warnings
        assert keys(output) == seen
        store(output, *changes)
        assert keys(output, "history") == [("a", "1"), ("a", "2"), ("c", "1"), ("d", "1")]
    assert step > 10


def test_history_can_be_deleted(tmp_path):
    store(tmp_path, page("a"), page("b"))
    store(tmp_path, page("a", "2"))
    shutil.rmtree(tmp_path / "history")
    assert ours(tmp_path, all_revisions=True) == [("a", "2"), ("b", "1")]
    assert store(tmp_path, page("b", "2")).log.outcome == "finished"


def test_a_page_whose_batch_was_removed_is_collected_again_even_as_it_was_before(tmp_path):
    store(tmp_path, page("a", "aa"))
    store(tmp_path, page("a", "bb"))
    for part in Storage(tmp_path).batches()[-1][:2]:
        part.remove()
    store(tmp_path, page("a", "aa"))
    assert keys(tmp_path) == [("a", "aa")]


def test_a_reader_that_loses_a_part_to_a_run_says_so_or_starts_again(tmp_path):
    store(tmp_path, page("a"), page("b"))
    changes = [page("a", "2"), page("a", "3")]

    def read():
        with open_dataset(tmp_path) as dataset:
            if changes:
                store(tmp_path, changes.pop(0))
            return dataset.fetch("SELECT revision, len(lines) FROM tables ORDER BY page_id")

    with pytest.raises(ListcrawlError, match="a run replaced tables"):
        read()
    assert again_if_replaced(read)() == [("3", 2), ("1", 2)]


@pytest.mark.parametrize("kind", ["Content-Type: text/html\r\n", ""], ids=["typed", "untyped"])
@pytest.mark.parametrize(
    ("field", "body"),
    [
        ("Content-Length: 900", films("B")),
        ("Content-Encoding: gzip", gzip.compress(films("B"))),
        ("Transfer-Encoding: chunked", b"384\r\n" + films("B")),
    ],
    ids=["length", "gzip", "chunks"],
)
def test_wherever_a_reply_is_cut_the_whole_capture_stays(tmp_path, kind, field, body):
    reply = f"HTTP/1.1 200 OK\r\n{kind}{field}\r\n\r\n".encode() + body
    head = b"WARC/1.1\r\nWARC-Type: response\r\nWARC-Date: 2024-03-02\r\nWARC-Target-URI: http://a.test/\r\n"
    cuts = (head + b"Content-Length: %d\r\n\r\n%s\r\n\r\n" % (end, reply[:end]) for end in range(120))
    (tmp_path / "in.warc").write_bytes(capture("http://a.test/", films("A"), 1) + b"".join(cuts))
    collect(tmp_path / "out", tmp_path / "in.warc")
    assert tags(tmp_path / "out") == ["A"]
    assert [page["status"] for page in records(tmp_path / "out", "pages") if page["sequence"]] == ["ok"]
