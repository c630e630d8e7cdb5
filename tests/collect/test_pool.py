import os
import pickle
import signal
import threading
from concurrent.futures import CancelledError
from itertools import chain, count

import pytest

from listcrawl.collect.child import send
from listcrawl.collect.jobs import Job
from listcrawl.collect.plan import SMALL_FILE_BYTES, plan_jobs
from listcrawl.collect.pool import LocalPool, extraction_pool, worker_count
from listcrawl.collect.stopping import Stopping
from listcrawl.collect.worker import Worker, pack
from listcrawl.core.errors import ListcrawlError
from listcrawl.core.model import Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from tests.collect.samples import FAULTS, OPTIONS, bundle, has_ended, html, worker_at
from tests.collect.tasks import Echo


def page(number, fault=""):
    return Page(html(number, fault).encode(), "sample", f"http://films.test/{number}", str(number))


def test_extractions_come_back_in_order():
    pages = [page(number) for number in range(70)]
    with extraction_pool(OPTIONS, workers=2) as pool:
        assert list(chain(*pool.map(pages))) == [extract(one, OPTIONS) for one in pages]


@pytest.mark.parametrize(("size", "most"), [(10, 2 * 16 * 64), (4_000_000, 5)])
def test_work_in_flight_is_bounded(size, most):
    numbers = count()
    endless = (Page(bytes(size), "sample", doc_id=str(number)) for number in numbers)
    with LocalPool(Echo(), 2) as pool:
        assert next(pool.map(endless))[0] == "0"
    assert next(numbers) <= most


def test_a_fault_in_a_later_stage_costs_its_own_page_only():
    with LocalPool(Echo("late"), 1) as pool:
        assert list(chain(*pool.map(map(page, range(5))))) == ["0", "crashed", "2", "crashed", "4"]


def test_closing_from_another_thread_ends_a_hung_worker(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(FAULTS)
    gate, workers = tmp_path / "gate", []
    with extraction_pool(OPTIONS, workers=1) as pool:
        closer = threading.Thread(target=lambda: (workers.append(worker_at(gate)), pool.close()))
        closer.start()
        with pytest.raises((ListcrawlError, CancelledError)):
            list(pool.map([page(0, f"hang {gate}")]))
        closer.join()
    assert has_ended(workers[0])


def test_a_worker_that_hangs_in_c_with_no_run_to_watch_it_ends_by_itself():
    worker = Worker(pack(Echo("hang"), 0.1), 60)
    try:
        worker.do(Job(), {})
        send(worker._process.stdin, pickle.dumps((Job([page(0)]), {})))
        assert worker._process.wait(60) == 1
    finally:
        worker.close()


@pytest.mark.parametrize(
    ("fault", "message"),
    [("start", "could not start: KeyError"), ("exit", "keep failing.*exit status 7"), ("index", "^the index is gone$")],
)
def test_a_failure_that_is_no_pages_fault_stops_the_run(fault, message):
    with LocalPool(Echo(fault), 1) as pool, pytest.raises(ListcrawlError, match=message):
        list(pool.map([page(0)]))


def test_a_file_that_holds_much_work_is_handed_back_and_dealt_out(tmp_path):
    jobs = [Job(files=[str(bundle(tmp_path / str(first), range(first, first + 5)))], progress=1) for first in (0, 5)]
    with LocalPool(Echo("impatient"), 2) as pool:
        lots = list(pool.do(jobs))
    assert lots == [(["D0"], 1), (["D1", "D2", "D3", "D4"], 0), (["D5"], 1), (["D6", "D7", "D8", "D9"], 0)]


def test_workers_read_small_files_but_not_large_or_last_ones(tmp_path):
    files = [str(bundle(tmp_path / str(number), [number])) for number in range(4)]
    jobs = plan_jobs(files, [9, SMALL_FILE_BYTES + 1, 9, 9], workers=2, shares_files=True)
    assert [(job.files, [page.doc_id for page in job.pages]) for job in jobs] == [
        (files[:1], []),
        ([], ["D1"]),
        (files[2:3], []),
        ([], ["D3"]),
    ]


def test_only_one_worker_searches_wikimedia():
    assert worker_count(8, Options(search_wiki="https://pt.wikipedia.org")) == 1
    assert worker_count(8, Options(search_wiki="http://127.0.0.1:1")) == 8


def test_a_signal_waits_for_the_page_that_is_being_stored():
    steps = []
    with Stopping() as stopping, pytest.raises(KeyboardInterrupt, match="SIGTERM"), stopping.held():
        os.kill(os.getpid(), signal.SIGTERM)
        os.kill(os.getpid(), signal.SIGTERM)
        steps.append("stored")
    assert steps == ["stored"]
