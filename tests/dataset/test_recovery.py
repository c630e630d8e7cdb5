import shutil
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from listcrawl.core.errors import ListcrawlError
from listcrawl.dataset.storage import Storage
from tests.dataset import cut_short
from tests.dataset.samples import contents, keys, page, reports, start, store

BOTH = [("a", "1"), ("b", "1")]


def last_part(output, kind):
    return max((output / kind).iterdir())


def assert_refused_untouched(output, message):
    before = contents(output)
    with pytest.raises(ListcrawlError, match=message):
        start(output)
    assert contents(output) == before


@pytest.mark.parametrize("fault", ["kill", "full"])
def test_a_run_cut_short_at_any_step_opens_and_is_completed_by_the_next(tmp_path, fault):
    subprocess.run([sys.executable, "-P", cut_short.__file__, tmp_path, fault], check=True, timeout=240)
    outputs = sorted(tmp_path.iterdir())
    assert len(outputs) > 30
    for output in outputs:
        if any(output.glob("tables/*")):
            assert len(keys(output)) == len(set(keys(output)))
        assert fault == "kill" or not any(output.glob(".*.tmp"))
        assert cut_short.whole_run(output).log.outcome == "finished"
        assert keys(output) == keys(output, "pages") == BOTH
        assert len(Storage(output).parts("tables")) == len(Storage(output).parts("pages"))
        assert sorted(path.name for path in output.iterdir()) == [".lock", "history", "pages", "runs", "tables"]
        assert sum(report["counts"]["tables"] for report in reports(output)) == 2
        assert {report["outcome"] for report in reports(output)} <= {"killed", "finished"}


def test_a_part_that_no_crash_explains_is_set_aside_and_not_deleted(tmp_path):
    store(tmp_path, page("a"), page("b"), part_bytes=0)
    orphan = last_part(tmp_path, "tables")
    content = orphan.read_bytes()
    last_part(tmp_path, "pages").unlink()
    run = store(tmp_path, page("a"), page("b"))
    assert keys(tmp_path) == BOTH
    assert (tmp_path / "uncommitted" / orphan.name).read_bytes() == content
    assert "moved to uncommitted/" in run.summary()


def test_a_stray_copy_of_a_part_does_not_double_its_tables(tmp_path):
    store(tmp_path, page("a"))
    shutil.copy(last_part(tmp_path, "tables"), tmp_path / "tables" / "copy.parquet")
    store(tmp_path)
    assert keys(tmp_path) == [("a", "1")]


def test_tables_are_kept_when_pages_was_moved_away(tmp_path):
    store(tmp_path, page("a"))
    (tmp_path / "pages").rename(tmp_path / "elsewhere")
    assert_refused_untouched(tmp_path, "pages/ parts are gone")


def test_tables_are_kept_when_pages_was_emptied(tmp_path):
    store(tmp_path, page("a"), page("b"), part_bytes=0)
    (tmp_path / "pages").rename(tmp_path / "elsewhere")
    (tmp_path / "pages").mkdir()
    assert_refused_untouched(tmp_path, "pages/ parts are gone")


def test_a_committed_batch_without_its_tables_is_refused(tmp_path):
    store(tmp_path, page("a"))
    last_part(tmp_path, "tables").unlink()
    assert_refused_untouched(tmp_path, "is missing; put it back")


@pytest.mark.parametrize("kind", ["tables", "pages"])
def test_a_damaged_part_is_named(tmp_path, kind):
    store(tmp_path, page("a"))
    part = last_part(tmp_path, kind)
    part.write_bytes(part.read_bytes()[:-20])
    assert_refused_untouched(tmp_path, f"{kind}/{part.name} is damaged")


def test_other_peoples_files_are_left_alone(tmp_path):
    store(tmp_path, page("a"))
    theirs = ["notes.txt", ".notes.tmp", "tables/.x.tmp", "tables/x.parquet", "runs/x.json", "pages/x.html"]
    for name in theirs:
        (tmp_path / name).write_text('{"outcome": "running"}')
    run = store(tmp_path, page("b"))
    assert [(tmp_path / name).read_text() for name in theirs] == ['{"outcome": "running"}'] * len(theirs)
    assert run.log.warnings == ["tables/x.parquet was not written by listcrawl, and was left alone"]


@pytest.mark.parametrize("kind", ["tables", "pages"])
def test_a_folder_of_other_parquet_files_does_not_become_a_dataset(tmp_path, kind):
    (tmp_path / kind).mkdir()
    pq.write_table(pa.table({"sales": [1]}), tmp_path / kind / "sales.parquet")
    assert_refused_untouched(tmp_path, "sales.parquet .*not written by listcrawl")


@pytest.mark.parametrize("kind", ["tables", "pages"])
def test_a_newer_format_is_refused_untouched(tmp_path, kind):
    store(tmp_path, page("a"))
    part = last_part(tmp_path, kind)
    pq.write_table(pq.read_table(part).replace_schema_metadata({"listcrawl.format_version": "3"}), part)
    shutil.copy(min((tmp_path / "tables").iterdir()), tmp_path / "tables" / "orphan.parquet")
    (tmp_path / ".lock").unlink()
    assert_refused_untouched(tmp_path, r"newer format \(version 3\)")
