"""The whole of `listcrawl collect`: files in, a run on the dataset out."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from listcrawl.collect.gaps import InputGaps
from listcrawl.collect.plan import plan_jobs
from listcrawl.collect.pool import LocalPool, Pool, default_page_timeout, searches_wikimedia, worker_count
from listcrawl.collect.stopping import Stopping
from listcrawl.collect.tasks import Collecting
from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.lookups import Lookups
from listcrawl.core.options import Options
from listcrawl.dataset import MAX_LOST
from listcrawl.dataset.records import PageEntry
from listcrawl.dataset.run import Run, outcome_of
from listcrawl.search import open_lookups
from listcrawl.sources import file_size, find_files, folder_samples, is_url_list, require_pages

OnProgress = Callable[[float | None, int, int], None]
"""Told the share of the input that is done (None if its size is unknown), the pages read and the tables stored."""


@dataclass(frozen=True, slots=True)
class Collection:
    """What to collect, where to, and with what."""

    inputs: Sequence[str]
    output: str
    options: Options
    workers: int | None = None
    scheduler: str | None = None
    page_timeout: float | None = None
    max_lost: float = MAX_LOST

    def __post_init__(self) -> None:
        if self.page_timeout is not None and not self.page_timeout > 0:
            raise UsageError(f"page_timeout must be a number of seconds above 0, not {self.page_timeout}")
        if self.scheduler and searches_wikimedia(self.options):
            raise UsageError("Wikimedia allows one search at a time, so --search-wiki cannot go with --scheduler")


def collect(asked: Collection, on_progress: OnProgress = lambda *_: None) -> Run:
    """The closed run, whose log says how it ended. What is wrong from the start raises, with the output untouched."""
    files, lookups = require_pages(find_files(asked.inputs)), open_lookups(asked.options)
    with ExitStack() as stack:
        client = stack.enter_context(_connect(asked.scheduler)) if asked.scheduler else None
        stopping = stack.enter_context(Stopping())
        run = Run(asked.output, "collect", _arguments(asked), asked.options, max_lost=asked.max_lost)
        gaps = InputGaps()
        error: BaseException | None = None
        try:
            run.follow_moves(folder_samples(files))
            pool = stack.enter_context(_pool(asked, lookups, run, client))
            _store_all(files, pool, run, gaps, stopping, on_progress)
            if gaps.failure:
                raise ListcrawlError(gaps.failure)
        except BaseException as raised:
            error = raised
        stopping.hold()
        for warning in gaps.warnings:
            run.warn(warning)
        run.close(*outcome_of(error))
        if error and not isinstance(error, ListcrawlError | OSError | KeyboardInterrupt):
            raise error
    return run


def _store_all(
    files: list[str],
    pool: Pool[PageEntry | None],
    run: Run,
    gaps: InputGaps,
    stopping: Stopping,
    on_progress: OnProgress,
) -> None:
    # A file of no known size is read by the run itself, so a list of URLs is fetched at one pace.
    sizes = [0 if is_url_list(path) else file_size(path) for path in files]
    total, done = sum(sizes), 0
    for entries, progress in pool.do(plan_jobs(files, sizes, pool.workers, pool.shares_files)):
        with stopping.held():
            run.check()
            for entry in entries:
                _store(entry, run, gaps)
        done += progress
        # Readers run ahead of their pages, so only the end of the work says that all is done.
        on_progress(min(done / total, 0.99) if total else None, run.log.pages_seen, run.log.stored.tables)


def _store(entry: PageEntry | None, run: Run, gaps: InputGaps) -> None:
    if entry is None:
        run.skip()
    elif entry.page["status"] == "unfetched":
        run.lose(url := entry.page["url"], (entry.detail or "").removeprefix(f"{url}: "))
    elif not gaps.note(entry.page["status"], entry.detail):
        run.add(entry)


def _pool(asked: Collection, lookups: Lookups, run: Run, client: Any) -> Pool[PageEntry | None]:
    task = Collecting(asked.options, lookups, run.id, run.known)
    page_timeout = asked.page_timeout or default_page_timeout(asked.options)
    if client is None:
        return LocalPool(task, worker_count(asked.workers, asked.options), page_timeout)
    from listcrawl.collect.cluster import DaskPool

    return DaskPool(client, task, page_timeout)


def _connect(address: str) -> Any:
    from listcrawl.collect.cluster import connect

    return connect(address)


def _arguments(asked: Collection) -> dict[str, Any]:
    return {name: getattr(asked, name) for name in ("inputs", "output", "workers", "scheduler", "page_timeout")}
