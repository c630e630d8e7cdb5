import errno
import os
import time

import pyarrow.parquet as pq
import pytest

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.options import Options
from listcrawl.dataset.run import PART_SECONDS, Run
from listcrawl.dataset.schema import PAGES, TABLES
from listcrawl.dataset.storage import Storage
from tests.dataset.samples import count_in_every_reader, day, keys, page, records, reports, start, store, unread


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def fill_the_disk(monkeypatch):
    def fsync(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)


def test_a_dataset_opens_from_the_start_and_during_a_run(tmp_path):
    with start(tmp_path) as run:
        assert count_in_every_reader(tmp_path) == count_in_every_reader(tmp_path, "pages") == 0
        run.add(page("a", tables=0))
        run.commit()
        assert count_in_every_reader(tmp_path) == 0
        run.add(page("b", tables=2))
        run.commit()
        run.add(page("c"))
        assert count_in_every_reader(tmp_path) == 2
    assert count_in_every_reader(tmp_path) == count_in_every_reader(tmp_path, "pages") == 3


def test_every_part_has_the_declared_schema_and_the_format_version(tmp_path):
    store(tmp_path, page("a", tables=0), page("b"), part_bytes=0)
    for kind, schema in (("tables", TABLES), ("pages", PAGES)):
        parts = list((tmp_path / kind).iterdir())
        assert len(parts) == 3
        for part in parts:
            assert pq.read_schema(part).equals(schema)
            assert pq.read_metadata(part).metadata[b"listcrawl.format_version"] == b"2"


def test_each_part_is_synced_and_the_tables_are_durable_before_the_commit(tmp_path, monkeypatch):
    steps, fsync, rename = [], os.fsync, os.replace
    with start(tmp_path) as run:
        run.add(page("a"))
        monkeypatch.setattr(os, "fsync", lambda file: (steps.append("sync"), fsync(file)))
        monkeypatch.setattr(os, "replace", lambda old, new: (steps.append(new.parent.name), rename(old, new)))
        run.commit()
    assert steps[:6] == ["sync", "tables", "sync", "sync", "pages", "sync"]


def test_an_idle_run_closes_its_part_on_time(tmp_path):
    assert PART_SECONDS < 30
    with start(tmp_path, part_seconds=0.02) as run:
        run.add(page("a"))
        wait_until(lambda: reports(tmp_path)[0]["counts"]["pages"] == 1)
        assert keys(tmp_path) == [("a", "1")]
    assert len(Storage(tmp_path).batches()) == 2


def test_a_part_is_closed_when_it_is_large(tmp_path):
    with start(tmp_path, part_bytes=1_000_000) as run:
        for number in range(40):
            run.add(page(str(number), tables=100))
        assert 0 < len(records(tmp_path)) < 4000
    assert len(records(tmp_path)) == 4000


def test_a_page_is_stored_once_for_each_revision(tmp_path):
    first = store(tmp_path, page("a"), page("a"), page("b"))
    second = store(tmp_path, page("a"), page("b", "2"))
    assert keys(tmp_path, "pages") == [("a", "1"), ("b", "1"), ("b", "2")]
    assert (keys(tmp_path), keys(tmp_path, "history")) == ([("a", "1"), ("b", "2")], [("b", "1")])
    assert [(run.log.stored.tables, run.log.skipped) for run in (first, second)] == [(2, 1), (1, 1)]


def test_nothing_new_is_a_success_that_adds_no_part(tmp_path):
    store(tmp_path, page("a"))
    before = sorted(tmp_path.rglob("*.parquet"))
    run = store(tmp_path, page("a"))
    assert run.log.outcome == "finished"
    assert run.summary() == f"Nothing new was stored in {tmp_path}.\nSkipped 1 page already in the dataset."
    assert sorted(tmp_path.rglob("*.parquet")) == before


@pytest.mark.parametrize("status", ["timeout", "crashed", "damaged"])
def test_a_lost_page_is_read_by_a_later_run(tmp_path, status):
    store(tmp_path, unread("a", status, fetched_at=day(2)))
    again = store(tmp_path, unread("a", status))
    assert (again.log.lost, again.log.skipped, again.log.outcome) == (1, 0, "failed")
    for one in (page("a", fetched_at=day(1)), unread("a", status), page("a")):
        assert store(tmp_path, one).log.outcome == "finished"
    assert keys(tmp_path) == [("a", "1")]
    assert [record["status"] for record in records(tmp_path, "pages")] == [status, "ok"]


def test_the_report_and_the_summary_tell_what_happened(tmp_path):
    with Run(tmp_path, "site", {"url": "http://ana:secret@films.test/"}, Options(min_rows=3)) as run:
        for one in (page("a", tables=2), page("b"), unread("c", "not_html"), unread("d", "damaged", detail="\x1b[2J")):
            run.add(one)
        run.lose("http://films.test/e", "HTTP 500")
    (report,) = reports(tmp_path)
    assert report["counts"] == {"pages": 4, "lists": 5, "tables": 3, "skipped": 0, "lost": 2}
    assert (report["statuses"], report["rejections"]) == ({"ok": 2, "not_html": 1, "damaged": 1}, {"menu": 2})
    assert (report["outcome"], report["options"]["min_rows"], report["versions"]["format"]) == ("finished", 3, 2)
    assert report["arguments"]["url"] == "http://films.test/"
    assert [error["page"] for error in report["errors"]] == ["http://films.test/d", "http://films.test/e"]
    assert run.summary().splitlines()[1:6] == [
        "Lists rejected: 2 menu.",
        "Pages refused: 1 not_html.",
        "Pages lost: 1 damaged, 1 unfetched.",
        "  http://films.test/d: \ufffd[2J",
        "  http://films.test/e: HTTP 500",
    ]


@pytest.mark.parametrize(("max_lost", "outcome"), [(0.25, "finished"), (0.2, "failed")])
def test_losing_more_than_the_set_share_fails(tmp_path, max_lost, outcome):
    store(tmp_path, page("a"), page("b"), unread("c", "too_deep"), unread("d", "crashed"), max_lost=max_lost)
    (report,) = reports(tmp_path)
    assert report["outcome"] == outcome
    assert report["failure"] == (None if outcome == "finished" else "lost 1 of 4 pages, more than the 20% allowed")
    assert len(records(tmp_path)) == 2


def test_pages_that_were_not_fetched_again_do_not_hide_failed_fetches(tmp_path):
    with start(tmp_path) as run:
        for _ in range(100):
            run.skip(read=False)
        run.lose("http://films.test/a", "HTTP 500")
    assert run.log.outcome == "failed"


@pytest.mark.parametrize("share", [-0.1, 5, float("nan")])
def test_a_wrong_share_is_refused_before_anything_is_made(tmp_path, share):
    with pytest.raises(UsageError, match="max_lost"):
        start(tmp_path / "new", max_lost=share)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(("error", "outcome"), [(KeyboardInterrupt(), "interrupted"), (KeyError("bug"), "failed")])
def test_a_run_that_raises_keeps_its_pages(tmp_path, error, outcome):
    with pytest.raises(type(error)), start(tmp_path) as run:
        run.add(page("a"))
        raise error
    assert (keys(tmp_path), reports(tmp_path)[0]["outcome"]) == ([("a", "1")], outcome)


def test_other_options_and_releases_leave_stored_pages_alone_and_say_how_to_extract_again(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("listcrawl.dataset.runlog.__version__", "0.0.9")
        store(tmp_path, page("a"))
    run = store(tmp_path, page("a", tables=2), page("b"), options=Options(min_rows=5))
    assert (run.log.outcome, len(records(tmp_path))) == ("finished", 2)
    assert run.summary().splitlines()[1:4] == [
        "Skipped 1 page already in the dataset.",
        "Stored pages stay as they are, and some were extracted with listcrawl 0.0.9, min_rows=2.",
        "To extract them again, run this with a new dataset as --output.",
    ]


def test_a_second_writer_is_refused_until_the_first_closes(tmp_path):
    with start(tmp_path) as run:
        run.add(page("a"))
        with pytest.raises(ListcrawlError, match="another run is writing"):
            start(tmp_path)
    assert store(tmp_path, page("a")).log.skipped == 1
    assert [report["outcome"] for report in reports(tmp_path)] == ["finished", "finished"]


def test_a_timed_commit_that_fails_stops_the_run_and_counts_only_what_is_stored(tmp_path, monkeypatch):
    run = start(tmp_path, part_seconds=0.02)
    with pytest.raises(ListcrawlError, match="No space left"), monkeypatch.context() as patch:
        fill_the_disk(patch)
        run.add(page("a"))
        wait_until(run.check)
    with pytest.raises(ListcrawlError, match="No space left"):
        run.add(page("b"))
    assert run.close() == "failed"
    assert (reports(tmp_path)[0]["counts"]["pages"], keys(tmp_path)) == (0, [])


def test_the_hook_runs_before_its_batch_is_committed(tmp_path):
    seen = []
    store(tmp_path, page("a"), before_commit=lambda name: seen.append((name, keys(tmp_path))))
    assert seen == [(Storage(tmp_path).batches()[-1].name, [])]


@pytest.mark.parametrize(
    ("output", "message"),
    [("file", "not a folder"), ("file/below", "not a folder"), ("gs://bucket/x", "s3://"), ("s3://", "no bucket")],
)
def test_a_wrong_output_is_named(tmp_path, monkeypatch, output, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").write_text("mine")
    with pytest.raises(ListcrawlError, match=message):
        start(output)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize("inside", ["tables", "pages", "history", "tables/copy"])
def test_no_dataset_is_made_among_the_parts_of_another(tmp_path, inside):
    store(tmp_path, page("a"))
    with pytest.raises(UsageError, match="among the parts"):
        start(tmp_path / inside)

    assert count_in_every_reader(tmp_path) == count_in_every_reader(tmp_path, "pages") == 1


@pytest.mark.parametrize("moved", ["output", "output/.lock"])
def test_a_run_whose_lock_was_taken_away_does_not_write_beside_the_next(tmp_path, moved):
    output = tmp_path / "output"
    with start(output) as first:
        first.add(page("a"))
        (tmp_path / moved).rename(tmp_path / "elsewhere")
        store(output, page("a"))

    assert first.log.outcome == "failed"
    assert "during the run" in first.log.failure
    assert keys(output) == [("a", "1")]


def test_a_report_that_was_edited_out_of_shape_is_passed_over(tmp_path):
    store(tmp_path, page("a"))
    (tmp_path / "runs/x.json").write_text('{"run_id": "x", "versions": {}, "options": 3, "counts": {"pages": 1}}')

    assert store(tmp_path, page("b")).log.outcome == "finished"


def test_a_tilde_that_names_no_user_is_part_of_the_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store("~no-such-user", page("a"))

    assert keys(tmp_path / "~no-such-user") == [("a", "1")]
