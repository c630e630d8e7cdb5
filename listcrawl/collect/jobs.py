"""The units of work that pass between a run and its workers."""

import gc
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from time import monotonic
from typing import Generic, Protocol, TypeVar

from listcrawl.core.lockstep import AnyShare
from listcrawl.core.model import Page, Status

Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)

_JOB_BYTES = 1024 * 1024
"""Of pages that are dealt out. Larger jobs would leave workers idle at the end."""
_LOT_BYTES = 4 * _JOB_BYTES
"""Of pages that a process reads for itself, and takes through each stage together."""
_JOB_ITEMS = 64
# Pages that come slowly, as from a network, are not held back for a full job.
_JOB_SECONDS = 2.0
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Task(Protocol[Result_co]):
    """What a worker does with each page. It is pickled, and sent to each worker once."""

    def prepare(self) -> None:
        """Load what the pages will need, so that no page is blamed for the time or for a failure."""

    def read(self, page: Page) -> Iterator[Result_co | AnyShare | None]:
        """Works on the page, with the pauses that `in_lockstep` takes. The result is what it yields last, or None."""

    def refuse(self, page: Page, status: Status, detail: str) -> Result_co:
        """The result for a page that `read` could not get through."""


@dataclass(slots=True)
class Job:
    """Either pages that the run has read, or small files that the worker reads itself."""

    pages: list[Page] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    size: int = 0
    """The bytes of those pages or files."""
    progress: int = 0
    """The bytes of stored input that are behind us when this job is done."""

    def is_full(self, most_bytes: int) -> bool:
        return self.size >= most_bytes or len(self.pages) + len(self.files) >= _JOB_ITEMS

    def __iter__(self) -> Iterator[Page]:
        yield from self.pages
        if self.files:
            from listcrawl.sources import read_file

            for path in self.files:
                yield from read_file(path, skipped=True)


@dataclass(frozen=True, slots=True)
class Reply(Generic[Result]):
    """One result for each of a job's pages, in order. If it is not `whole`, the later pages are handed back."""

    results: list[Result]
    whole: bool = True


def page_jobs(pages: Iterable[Page], progress: Callable[[], int] = int, most_bytes: int = _JOB_BYTES) -> Iterator[Job]:
    """The pages in jobs that are worth a trip to a worker. `progress` gives the bytes read since it was last asked.

    If reading fails, the pages before the failure still come first.
    """
    job, began = Job(), monotonic()
    try:
        for page in pages:
            job.pages.append(page)
            job.size += len(page.body)
            if job.is_full(most_bytes) or monotonic() - began > _JOB_SECONDS:
                job.progress = progress()
                yield job
                job, began = Job(), monotonic()
    except Exception:
        if job.pages:
            yield job
        raise
    if job.pages:
        job.progress = progress()
        yield job


def page_lots(pages: Iterable[Page]) -> Iterator[Job]:
    """The pages in jobs for this process."""
    return page_jobs(pages, most_bytes=_LOT_BYTES)


def settle_collector() -> None:
    """Pages leave next to no cycles, yet at its usual pace the garbage collector takes up to an eighth of the time."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
