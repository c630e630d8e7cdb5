import socket

import psutil
import pytest

from listcrawl.collect import cluster
from listcrawl.core.errors import ListcrawlError, UsageError
from tests.collect.samples import (
    FAULTS,
    bundle,
    collect,
    collecting,
    expected_tables,
    has_ended,
    open_gate,
    stored_tables,
    unread_pages,
    wait_until,
    worker_at,
)
from tests.collect.tasks import Echo
from tests.dataset.samples import records, reports

distributed = pytest.importorskip("distributed", reason="needs the dask extra")

# With any address left to its default, Dask looks for the machine's public one.
LOOPBACK = {
    "processes": True,
    "host": "127.0.0.1",
    "protocol": "tcp://",
    "dashboard_address": "127.0.0.1:0",
    "worker_dashboard_address": "127.0.0.1:0",
}


@pytest.fixture(scope="module")
def scheduler():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(FAULTS)
        with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as running:
            yield running.scheduler_address


def test_a_bad_page_costs_that_page_only_and_a_second_run_reads_it(scheduler, tmp_path):
    source, output = bundle(tmp_path / "in", range(100), {3: "segfault", 90: "hang"}), tmp_path / "output"
    assert collect(source, "--output", output, "--scheduler", scheduler, "--page-timeout", 2)[0] == 0
    assert (unread_pages(output), len(records(output))) == ({"D3": "crashed", "D90": "timeout"}, 98)
    status, messages = collect(bundle(source, range(100)), "--output", output, "--scheduler", scheduler)
    assert (status, "Skipped 98 pages" in messages) == (0, True)
    assert sorted(stored_tables(output)) == sorted(expected_tables(source))


def test_a_dask_worker_killed_mid_run_costs_nothing(scheduler, tmp_path):
    gate, output = tmp_path / "gate", tmp_path / "output"
    source = bundle(tmp_path / "in", range(400), {150: f"gate {gate}"})
    with collecting(source, "--output", output, "--scheduler", scheduler) as process:
        ours = worker_at(gate)
        ours.parent().kill()
        wait_until(lambda: has_ended(ours))
        open_gate(gate)
        assert process.wait(120) == 0
    assert stored_tables(output) == expected_tables(source)
    successor = int(gate.read_text())
    assert successor != ours.pid
    wait_until(lambda: not psutil.pid_exists(successor))


def test_a_cluster_without_workers_is_given_up(monkeypatch):
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 0)
    monkeypatch.setattr(cluster, "_LOOK_SECONDS", 0.01)
    with (
        distributed.LocalCluster(n_workers=0, **LOOPBACK) as empty,
        cluster.connect(empty.scheduler_address) as client,
        cluster.DaskPool(client, Echo(), 60) as pool,
        pytest.raises(ListcrawlError, match="no worker"),
    ):
        pool.submit(cluster.Job()).result()


def test_a_scheduler_that_goes_away_fails_the_run_in_one_line(tmp_path):
    source, output = bundle(tmp_path / "in", range(3)), tmp_path / "output"
    with (
        distributed.LocalCluster(n_workers=0, **LOOPBACK) as empty,
        collecting(source, "--output", output, "--scheduler", empty.scheduler_address) as process,
    ):
        wait_until(lambda: len(empty.scheduler.tasks) == 2)
        empty.close()
        messages = process.communicate(timeout=120)[1]
    assert (process.returncode, messages.count("\n"), reports(output)[0]["outcome"]) == (1, 1, "failed")
    assert messages.startswith("listcrawl: the Dask cluster failed")


def test_a_scheduler_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ListcrawlError, match=r"cannot reach a Dask scheduler at tcp://127\.0\.0\.1"):
            cluster.connect(f"tcp://127.0.0.1:{closed.getsockname()[1]}")


@pytest.mark.parametrize("address", ["nonsense://127.0.0.1:1", "127.0.0.1", "tcp://127.0.0.1:port"])
def test_a_malformed_address_is_wrong_usage(address):
    with pytest.raises(UsageError, match="tcp://HOST"):
        cluster.connect(address)
