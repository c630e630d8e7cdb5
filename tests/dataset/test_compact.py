import pytest

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.dataset.compact import copy_dataset
from listcrawl.dataset.storage import Storage
from tests.dataset.samples import contents, count_in_every_reader, keys, page, records, reports, start, store, unread


@pytest.fixture
def source(tmp_path):
    output = tmp_path / "source"
    store(output, page("a"), page("b", tables=2), page("c"), unread("d", "timeout"), part_bytes=0)
    store(output, page("a", "2", tables=3), page("c", "2", tables=0), page("d"), part_bytes=0)
    return output


def test_the_copy_has_the_same_records_in_one_part_after_the_empty_one(source, tmp_path, listcrawl):
    before, copy = contents(source), tmp_path / "copy"
    done = listcrawl("compact", source, "--output", copy)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", f"Copied 8 tables from 7 pages to {copy}.\n")
    assert all(records(copy, kind) == records(source, kind) for kind in ("tables", "history", "pages"))
    assert len(Storage(copy).batches()) == 2
    assert reports(copy)[:2] == reports(source)
    assert contents(source) == before
    assert store(copy, page("a"), page("e")).log.skipped == 1


def test_latest_keeps_each_pages_newest_record_even_one_without_tables(source, tmp_path):
    copy_dataset(source, tmp_path / "copy", latest=True)
    assert keys(tmp_path / "copy", "pages") == [("a", "2"), ("b", "1"), ("c", "2"), ("d", "1")]
    assert keys(tmp_path / "copy") == [("a", "2")] * 3 + [("b", "1")] * 2 + [("d", "1")]


def test_a_dataset_that_is_being_written_is_copied_as_committed(source, tmp_path):
    with start(source) as run:
        run.add(page("e"))
        assert copy_dataset(source, tmp_path / "copy").stored.pages == 7


@pytest.mark.parametrize("latest", [False, True])
def test_an_empty_dataset_gives_an_empty_copy(tmp_path, latest):
    store(tmp_path / "source")
    copy_dataset(tmp_path / "source", tmp_path / "copy", latest=latest)
    assert count_in_every_reader(tmp_path / "copy") == 0


def test_a_rewrite_sees_one_page_at_a_time(source, tmp_path):
    copy_dataset(source, tmp_path / "copy", rewrite=lambda page: [{**one, "parent": str(len(page))} for one in page])
    assert "".join(record["parent"] for record in records(tmp_path / "copy")) == "223331"
    assert [record["parent"] for record in records(tmp_path / "copy", "history")] == ["1", "1"]


def test_a_copy_that_was_cut_short_is_finished_by_the_same_call(source, tmp_path):
    def interrupt(page):
        if page[0]["page_id"] == "c":
            raise KeyboardInterrupt
        return page

    with pytest.raises(KeyboardInterrupt):
        copy_dataset(source, tmp_path / "copy", rewrite=interrupt, part_bytes=0)
    assert count_in_every_reader(tmp_path / "copy") == 2
    copy_dataset(source, tmp_path / "copy")
    assert records(tmp_path / "copy") == records(source)
    assert keys(tmp_path / "copy", "pages") == keys(source, "pages")


def test_a_used_output_is_refused(source, tmp_path):
    store(tmp_path / "other", page("z"))
    copy_dataset(source, tmp_path / "copy")
    for output in (tmp_path / "other", tmp_path / "copy"):
        before = contents(output)
        with pytest.raises(ListcrawlError, match="holds a dataset already"):
            copy_dataset(source, output)
        assert contents(output) == before
    with pytest.raises(UsageError, match="must not be"):
        copy_dataset(source, source / "tables" / "..")


def test_a_source_that_is_no_dataset_is_named_and_nothing_is_made(tmp_path):
    with pytest.raises(ListcrawlError, match="nowhere is not a listcrawl dataset"):
        copy_dataset(tmp_path / "nowhere", tmp_path / "copy")
    assert not (tmp_path / "copy").exists()


def test_the_copied_report_of_an_unfinished_run_keeps_its_counts(tmp_path):
    with start(tmp_path / "source") as run:
        run.add(page("a"))
        run.commit()
        copy_dataset(tmp_path / "source", tmp_path / "copy")
    store(tmp_path / "copy")
    assert reports(tmp_path / "copy")[0]["counts"]["tables"] == 1
