"""Maps pages to results on many workers, in the order of the input, with a bounded amount of work in flight."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, Generic, Protocol, Self

from listcrawl.collect.jobs import Job, Reply, Result, Task, page_jobs
from listcrawl.collect.tasks import Extracting, Stages
from listcrawl.collect.worker import Supervisor, pack
from listcrawl.core.errors import UsageError
from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.model import Extraction, Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import steps
from listcrawl.net.addresses import is_wikimedia

PAGE_TIMEOUT = 60.0
_SEARCHING_PAGE_TIMEOUT = 900.0
_JOBS_A_WORKER = 16
_BYTES_A_WORKER = 8 * 1024 * 1024
_MAX_BYTES = 128 * 1024 * 1024


class Pending(Protocol):
    def done(self) -> bool: ...

    def result(self) -> Reply[Any]: ...


class Pool(Generic[Result]):
    """The order and the bounds. A subclass says where the jobs are done."""

    workers: int
    shares_files: bool
    """Whether a worker can read the run's input for itself."""

    def submit(self, job: Job) -> Pending:
        raise NotImplementedError

    def close(self) -> None:
        """End all work at once. Any thread may call this, and a `map` that is waiting raises."""
        raise NotImplementedError

    def map(self, pages: Iterable[Page]) -> Iterator[list[Result]]:
        """One result for each page, in lots as they come. No lot is empty."""
        return (results for results, _ in self.do(page_jobs(pages)) if results)

    def do(self, jobs: Iterable[Job]) -> Iterator[tuple[list[Result], int]]:
        """The results as they come, each lot with the bytes of input that it puts behind us."""
        flight: deque[tuple[Job, Pending]] = deque()
        for job in jobs:
            flight.append((job, self.submit(job)))
            while flight and (flight[0][1].done() or self._is_full(flight)):
                yield from self._land(*flight.popleft())
        while flight:
            yield from self._land(*flight.popleft())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _is_full(self, flight: deque[tuple[Job, Pending]]) -> bool:
        if len(flight) <= self.workers:
            return False
        size = sum(job.size for job, _ in flight)
        return len(flight) >= _JOBS_A_WORKER * self.workers or size >= min(_BYTES_A_WORKER * self.workers, _MAX_BYTES)

    def _land(self, job: Job, pending: Pending) -> Iterator[tuple[list[Result], int]]:
        reply = pending.result()
        yield reply.results, job.progress
        if not reply.whole:
            yield from self.do(page_jobs(islice(job, len(reply.results), None)))


class LocalPool(Pool[Result]):
    """Worker processes on this machine, started as they are needed. It sets no signal handler."""

    shares_files = True

    def __init__(self, task: Task[Result], workers: int, page_timeout: float = PAGE_TIMEOUT) -> None:
        self.workers = workers
        self._supervisor = Supervisor(pack(task, page_timeout), page_timeout)
        self._threads = ThreadPoolExecutor(workers, "listcrawl-worker")

    def submit(self, job: Job) -> Pending:
        return self._threads.submit(self._supervisor.do, job)

    def close(self) -> None:
        self._supervisor.close()
        self._threads.shutdown(cancel_futures=True)


def extraction_pool(
    options: Options, lookups: Lookups = NO_LOOKUPS, workers: int | None = None, stages: Stages = steps
) -> LocalPool[Extraction]:
    """A pool whose `map` gives each page's Extraction, with status `timeout` or `crashed` where it came to that."""
    return LocalPool(
        Extracting(options, lookups, stages), worker_count(workers, options), default_page_timeout(options)
    )


def worker_count(asked: int | None, options: Options) -> int:
    """As many as asked for, or else one for each core that this process may use."""
    if asked is not None and asked < 0:
        raise UsageError(f"workers must be 0 (every core) or more, not {asked}")
    if searches_wikimedia(options):
        return 1
    return asked or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def searches_wikimedia(options: Options) -> bool:
    """Wikimedia allows an operator one API request at a time, and each worker keeps only its own pace."""
    return options.search_wiki is not None and is_wikimedia(options.search_wiki)


def default_page_timeout(options: Options) -> float:
    """A page that waits for a wiki's rate limit has not hung."""
    return _SEARCHING_PAGE_TIMEOUT if options.search_wiki else PAGE_TIMEOUT
