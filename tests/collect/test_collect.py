import gzip
import os
import pty
import re
import signal
from contextlib import suppress

import psutil
import pytest

from listcrawl.collect.progress import describe
from listcrawl.dataset.records import json_line
from tests.collect.samples import (
    bundle,
    collect,
    collecting,
    expected_tables,
    has_ended,
    html,
    open_gate,
    stored_tables,
    unread_pages,
    wait_until,
    worker_at,
)
from tests.crawl.server import Server
from tests.dataset.samples import count_in_every_reader, records, reports


def heed_ctrl_c():
    """A shell starts its background jobs, and so perhaps these tests, with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "output"


@pytest.mark.parametrize("workers", [1, 3])
def test_any_number_of_workers_gives_the_tables_of_extract_in_order(tmp_path, output, workers):
    folder = tmp_path / "in"
    bundle(folder / "a", range(20))
    for number in range(70):
        (folder / f"b{number:02d}.html").write_text(html(number), "utf-8")
    bundle(folder / "c", range(20, 170))
    expected = expected_tables(folder)
    bundle(folder / "d", range(5))
    status, messages = collect(folder, "--output", output, "--workers", workers)
    assert (status, len(expected), stored_tables(output)) == (0, 240, expected)
    assert "100%, 245 pages, 240 tables" in messages
    assert "Skipped 5 pages" in messages


def test_files_of_other_tools_give_the_tables_of_extract(shared, output):
    pytest.importorskip("libzim")
    inputs = [path for path in sorted((shared / "formats").iterdir()) if path.stat().st_size < 200_000]
    inputs = [path for path in inputs if path.suffix in (".gz", ".warc", ".zim")]
    status, _ = collect(*inputs, "--output", output)
    replaced = [json_line({**record, "run_id": None}) for record in records(output, "history")]
    assert (status, sorted(stored_tables(output) + replaced)) == (0, sorted(expected_tables(*inputs)))
    assert {page["source"] for page in records(output, "pages")} == {path.name for path in inputs}


def test_a_second_run_adds_only_what_changed(tmp_path, output):
    source = bundle(tmp_path / "in", range(3))
    collect(source, "--output", output)
    source.write_text(source.read_text("utf-8").replace("Harbour 1", "Quay 1").replace("<body>", "<body>9:41"), "utf-8")
    status, messages = collect(source, "--output", output, "--min-rows", 3)
    assert (status, [record["doc_id"] for record in records(output)]) == (0, ["D0", "D2", "D1"])
    assert "Skipped 2 pages" in messages
    assert "extracted with min_rows=2" in messages


def test_a_stored_wiki_revision_is_not_even_parsed(tmp_path, output):
    head = '<link rel="canonical" href="http://wiki.test/wiki/A"><script>{"wgArticleId":7,"wgRevisionId":70}</script>'
    source = tmp_path / "a.html"
    source.write_text(head + html(0, "kill"), "utf-8")
    collect(source, "--output", output, faults=False)
    status, messages = collect(source, "--output", output)
    assert (status, [page["revision"] for page in records(output, "pages")]) == (0, ["70"])
    assert "Skipped 1 page " in messages


def test_a_page_that_hangs_or_crashes_costs_that_page_only_until_a_run_reads_it(tmp_path, output):
    source = bundle(tmp_path / "in", range(100), {0: "segfault", 5: "raise", 70: "kill", 99: "hang"})
    status, messages = collect(source, "--output", output, "--workers", 1, "--page-timeout", 1)
    assert (status, len(records(output))) == (0, 96)
    assert unread_pages(output) == {"D0": "crashed", "D5": "crashed", "D70": "crashed", "D99": "timeout"}
    assert "Pages lost: 3 crashed, 1 timeout." in messages
    details = [error["detail"] for error in reports(output)[0]["errors"]]
    assert "Segmentation fault" in details[0]
    assert "ZeroDivisionError" in details[1]
    assert collect(source, "--output", output, faults=False)[0] == 0
    assert sorted(stored_tables(output)) == sorted(expected_tables(source))


def test_a_worker_killed_from_outside_costs_nothing(tmp_path, output):
    gate = tmp_path / "gate"
    source = bundle(tmp_path / "in", range(10), {5: f"gate {gate}"})
    with collecting(source, "--output", output) as process:
        worker = worker_at(gate)
        assert worker.environ()["OPENBLAS_NUM_THREADS"] == "1"
        worker.kill()
        open_gate(gate)
        assert process.wait(120) == 0
    assert stored_tables(output) == expected_tables(source)


def test_one_file_is_shared_among_the_workers(tmp_path, output):
    gates = tmp_path / "first", tmp_path / "last"
    source = bundle(tmp_path / "in", range(100), {0: f"gate {gates[0]}", 99: f"gate {gates[1]}"})
    with collecting(source, "--output", output, "--workers", 2):
        assert worker_at(gates[0]) != worker_at(gates[1])


@pytest.mark.parametrize(
    ("stop", "status", "outcome"),
    [(signal.SIGTERM, 1, "interrupted"), (signal.SIGINT, 1, "interrupted"), (signal.SIGKILL, -9, "killed")],
)
def test_a_stopped_run_leaves_no_worker_or_lock_and_the_same_command_completes_it(
    tmp_path, output, stop, status, outcome
):
    gate = tmp_path / "gate"
    source = bundle(tmp_path / "in", range(200), {130: f"{'gate' if stop == signal.SIGKILL else 'hang'} {gate}"})
    arguments = (source, "--output", output, "--workers", 2)
    with collecting(*arguments, env={"TEST_PART_SECONDS": "0.05"}, preexec_fn=heed_ctrl_c) as process:
        worker_at(gate)
        wait_until(lambda: len(records(output, "pages")) == 128)
        workers = psutil.Process(process.pid).children()
        process.send_signal(stop)
        assert process.wait(60) == status
        wait_until(lambda: all(map(has_ended, workers)))
        assert "Traceback" not in process.stderr.read()
    assert count_in_every_reader(output) == 128
    assert collect(*arguments, faults=False)[0] == 0
    assert stored_tables(output) == expected_tables(source)
    assert [(one["outcome"], one["counts"]["pages"]) for one in reports(output)] == [(outcome, 128), ("finished", 72)]


def test_a_second_run_stops_at_once_and_the_first_goes_on(tmp_path, output):
    gate = tmp_path / "gate"
    source = bundle(tmp_path / "in", range(3), {1: f"gate {gate}"})
    with collecting(source, "--output", output) as first:
        worker_at(gate)
        status, messages = collect(source, "--output", output)
        open_gate(gate)
        assert first.wait(120) == 0
    assert (status, messages.count("\n"), len(records(output))) == (1, 1, 3)
    assert "another run is writing" in messages


def test_a_disk_that_takes_no_more_fails_in_one_line_and_a_later_run_completes(tmp_path, output):
    source = bundle(tmp_path / "in", range(400))
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (16_000, 16_000))"
    status, messages = collect(source, "--output", output, setup=limit)
    lines = [line for line in messages.splitlines() if "pages/s" not in line]
    assert (status, lines) == (1, [f"listcrawl: cannot write {output}: File too large"])
    assert (count_in_every_reader(output), reports(output)[0]["outcome"]) == (0, "failed")
    assert collect(source, "--output", output)[0] == 0
    assert stored_tables(output) == expected_tables(source)


def test_losing_too_many_pages_fails_and_names_them(tmp_path, output):
    source = bundle(tmp_path / "in", range(4), {2: "raise"})
    for _ in range(2):
        status, messages = collect(source, "--output", output, "--max-lost", 0.2)
        assert status == 1
        assert "http://films.test/2: ZeroDivisionError" in messages
        assert messages.endswith("listcrawl: lost 1 of 4 pages, more than the 20% allowed\n")
    assert len(records(output, "pages")) == 4


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing"], 1, "missing: No such file"),
        (["empty"], 1, "no pages in empty"),
        (["in", "--index", "missing"], 1, "missing"),
        (["in", "--workers", "-1"], 2, "--workers"),
        (["in", "--page-timeout", "nan"], 2, "page_timeout"),
    ],
)
def test_a_wrong_argument_is_named_and_makes_no_output(tmp_path, output, arguments, status, message):
    bundle(tmp_path / "in", range(1))
    (tmp_path / "empty").mkdir()
    done = collect(*arguments, "--output", output, cwd=tmp_path, faults=False)
    assert (done[0], message in done[1], output.exists()) == (status, True, False)


def test_a_terminal_shows_the_rate_and_the_time_left(tmp_path, output):
    ours, theirs = pty.openpty()
    shown = b""
    with collecting(bundle(tmp_path / "in", range(3)), "--output", output, stderr=theirs, env={"TERM": "xterm"}):
        os.close(theirs)
        with suppress(OSError), os.fdopen(ours, "rb", 0) as terminal:
            while chunk := terminal.read(4096):
                shown += chunk
    assert re.search(rb"pages/s, 0:00:\d\d left", shown)
    assert b"Stored 3 tables" in shown


def test_no_call_is_needed_that_another_system_lacks(tmp_path, output):
    env = {"TEST_PLAIN_SYSTEM": "1"}
    with collecting(bundle(tmp_path / "in", range(3), {1: "kill"}), "--output", output, env=env) as process:
        assert process.wait(120) == 0, process.stderr.read()
    assert (len(records(output)), unread_pages(output)) == (2, {"D1": "crashed"})


def test_time_left_follows_the_share_done():
    assert describe(0.25, 3000, 1, 30) == "25%, 3,000 pages, 1 table, 100 pages/s, 0:01:30 left"
    assert describe(None, 10, 2, 5) == "10 pages, 2 tables, 2 pages/s"


def test_pages_piped_in_under_one_name_are_not_revisions_of_one_page(tmp_path):
    for number in range(2):
        pipe = f"import os; out, into = os.pipe(); os.write(into, {html(number)!r}.encode()); os.close(into)"
        collect("/dev/stdin", "--output", tmp_path, setup=f"{pipe}; os.dup2(out, 0)")

    assert len({page["page_id"] for page in records(tmp_path, "pages")}) == 2


def test_corrupt_data_fails_the_run_skipped_files_are_named_and_a_repaired_file_is_read(tmp_path, output):
    folder = tmp_path / "in"
    packed = gzip.compress(bundle(folder / "a", range(5)).read_bytes())
    (folder / "a").write_bytes(packed[:-8] + bytes(4) + packed[-4:])
    bundle(folder / "b", range(5, 15))
    for number in range(12):
        (folder / f"paper{number:02d}.pdf").write_bytes(b"%PDF-1.4" + bytes(1000))
    status, messages = collect(folder, "--output", output)

    assert (status, len(records(output)), list(unread_pages(output).values())) == (1, 10, ["damaged"])
    assert re.search(r"skipped 12 files: in/paper00.pdf.*paper09.pdf.*; and 2 more", messages)
    assert re.match(r"listcrawl: in/a.*corrupt.*the rest was read", messages.splitlines()[-1])
    (folder / "a").write_bytes(packed)
    assert (collect(folder, "--output", output)[0], len(records(output))) == (0, 15)


def test_a_list_of_urls_keeps_one_pace_over_all_workers(tmp_path, output):
    with Server() as site:
        site.routes = {f"/{number}": html(number) for number in range(4)}
        site.routes["/robots.txt"] = "User-agent: *\nDisallow: /3\nCrawl-delay: 0.2"
        (tmp_path / "urls.txt").write_text("".join(f"{site.url}/{number}\n" for number in range(4)))
        inputs = tmp_path / "urls.txt", bundle(tmp_path / "more", range(10, 20))
        status, messages = collect(*inputs, "--output", output, "--workers", 2, env={"no_proxy": "*"})

    assert (status, len(records(output, "pages")), sorted(site.paths())) == (0, 13, ["/0", "/1", "/2", "/robots.txt"])
    assert site.visits[-1].at - site.visits[0].at >= 0.6
    assert f"{site.url}/3: robots.txt forbids it" in messages and "1 unfetched" in messages


def test_a_file_of_another_kind_fails_alone_and_is_counted_among_pages(tmp_path):
    paper, output = tmp_path / "paper.pdf", tmp_path / "output"
    paper.write_bytes(b"%PDF-1.4" + bytes(1000))
    status, messages = collect(paper, "--output", output)

    assert (status, len(messages.splitlines()), output.exists()) == (1, 1, False)
    assert collect(paper, bundle(tmp_path / "bundle", [1]), "--output", output)[0] == 0
    assert unread_pages(output) == {None: "not_html"}
