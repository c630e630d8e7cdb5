import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import pytest

from listcrawl.core.errors import ListcrawlError
from listcrawl.dataset import lease
from listcrawl.net import s3 as store_client
from listcrawl.query import query
from tests.dataset.samples import page, start, store

BUCKETS = (f"locks-{number}" for number in count())


@pytest.fixture
def output(s3):
    s3.create_bucket(Bucket=(bucket := next(BUCKETS)))
    return f"s3://{bucket}/data"


def stored(output):
    return query(output, "select page_id, revision from tables order by 1", sql=True).to_pydict()


def test_a_second_writer_is_refused_until_the_first_closes(output, s3):
    with start(output) as run:
        run.add(page("a"))
        with pytest.raises(ListcrawlError, match="another run is writing"):
            start(output)
    with start(output) as run:
        run.add(page("a", "2"))
        run.commit()
        assert stored(output) == {"page_id": ["a"], "revision": ["2"]}
    names = [one["Key"] for one in s3.list_objects_v2(Bucket=output.split("/")[2])["Contents"]]
    assert "data/.lock" not in names
    assert sum(name.endswith(".1.parquet") for name in names) == 2


def test_of_writers_that_start_together_one_gets_the_lock(output):
    leases = [lease.Lease(f"{output}/.lock") for _ in range(4)]
    store_client.read_tagged(f"{output}/.lock")
    with ThreadPoolExecutor(4) as threads:
        assert sum(threads.map(lease.Lease.acquire, leases)) == 1
    for one in leases:
        one.release()


def test_a_lock_lasts_while_its_writer_lives_and_ends_by_itself_after(output, monkeypatch):
    monkeypatch.setattr(lease, "LEASE_SECONDS", 3)
    first = start(output)
    first.add(page("a"))
    time.sleep(3.5)
    with pytest.raises(ListcrawlError, match="another run is writing"):
        start(output)

    first.storage.folder._lease._released.set()  # As if its machine had been suspended.
    second, deadline = None, time.monotonic() + 60
    while not second and time.monotonic() < deadline:
        time.sleep(0.5)
        with suppress(ListcrawlError):
            second = store(output, page("a"))
    assert (first.close(), second.log.outcome) == ("failed", "finished")
    assert "its lock ran out" in first.log.failure
    assert stored(output) == {"page_id": ["a"], "revision": ["1"]}


def test_a_write_whose_reply_was_lost_keeps_the_lock(output, monkeypatch):
    put_if = store_client.put_if
    monkeypatch.setattr(store_client, "put_if", lambda *request: put_if(*request) and put_if(*request))
    assert store(output, page("a")).log.outcome == "finished"
