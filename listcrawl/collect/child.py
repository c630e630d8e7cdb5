"""The inside of a worker process. `worker.Worker` starts it, and watches its position."""

import gc
import mmap
import pickle
import select
import signal
import socket
import sys
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from io import BufferedRWPair
from pathlib import Path
from typing import Any

from listcrawl.collect.jobs import Job, Reply, Task, in_lockstep, page_jobs
from listcrawl.core.errors import ListcrawlError
from listcrawl.core.model import Page, Status

Verdicts = Mapping[int, tuple[Status, str]]
"""The pages of a job, by position, that hung or crashed an earlier worker."""

IDLE_SECONDS = 120
# A small file that proves to hold much work goes back to the run, which shares its other pages among all workers.
_FILE_JOB_SECONDS = 10
_FILE_JOB_BYTES = 64 * 1024 * 1024
_PR_SET_PDEATHSIG = 1


class Position:
    """How far a worker is in its job, in shared memory, which outlives a crash and costs no system call to write."""

    SIZE = 8

    def __init__(self, descriptor: int) -> None:
        self._cell = memoryview(mmap.mmap(descriptor, self.SIZE)).cast("q")

    @property
    def step(self) -> int:
        return self._cell[0]

    @property
    def page(self) -> int | None:
        """The page that is being extracted, if one is."""
        return self.step // 2 if self.step % 2 else None

    def before(self, page: int) -> None:
        self._cell[0] = 2 * page

    def within(self, page: int) -> None:
        self._cell[0] = 2 * page + 1


def send(stream: BufferedRWPair, message: object) -> None:
    pickle.dump(message, stream, pickle.HIGHEST_PROTOCOL)
    stream.flush()


def main() -> None:
    _die_with_parent()
    connection, position = socket.socket(fileno=int(sys.argv[1])), Position(int(sys.argv[2]))
    connection.setblocking(True)
    with suppress(EOFError, ConnectionError, pickle.UnpicklingError), connection.makefile("rwb") as stream:
        try:
            _serve(connection, stream, position)
        except ListcrawlError as error:
            send(stream, ListcrawlError(str(error)))


def _serve(connection: socket.socket, stream: BufferedRWPair, position: Position) -> None:
    task, timeout = _prepare(pickle.load(stream))
    send(stream, None)
    requests = select.poll()
    requests.register(connection, select.POLLIN)
    # Leaving when idle frees a Dask worker's memory after its client was killed.
    while requests.poll(IDLE_SECONDS * 1000):
        job, verdicts = pickle.load(stream)
        send(stream, _do(task, job, verdicts, position, timeout))


def _prepare(packed_task: bytes) -> tuple[Task[Any], float]:
    try:
        task, timeout = pickle.loads(packed_task)
        task.prepare()
    except ListcrawlError:
        raise
    except Exception as error:
        raise ListcrawlError(f"a worker could not start: {_describe(error)}") from error
    gc.freeze()
    return task, timeout


def _do(task: Task[Any], job: Job, verdicts: Verdicts, position: Position, timeout: float) -> Reply[Any]:
    results: list[Any] = []
    lots, size, deadline = page_jobs(job), 0, time.monotonic() + _FILE_JOB_SECONDS

    def turn_to(at: int) -> None:
        position.within(at)
        if sys.platform != "linux":
            # Here nothing else would end a hung worker whose parent was killed.
            signal.setitimer(signal.ITIMER_PROF, 2 * timeout)

    while True:
        done = len(results)
        position.before(done)
        try:
            lot = next(lots, None)
        except Exception:  # The run reads the file itself, and meets the error if it is the file's.
            return Reply(results, whole=False)
        if lot is None:
            return Reply(results)
        if job.files and done > max(verdicts, default=0) and (size > _FILE_JOB_BYTES or time.monotonic() > deadline):
            return Reply(results, whole=False)
        size += lot.size
        work = {at: _read(task, page, verdicts.get(at)) for at, page in enumerate(lot.pages, done)}
        results += in_lockstep(work, turn_to)


def _read(task: Task[Any], page: Page, verdict: tuple[Status, str] | None) -> Iterator[Any]:
    try:
        yield from [task.refuse(page, *verdict)] if verdict else task.read(page)
    except ListcrawlError:  # An index or a wiki has failed, which is no fault of this page.
        raise
    except Exception as error:
        yield task.refuse(page, "crashed", _describe(error))


def _describe(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}: {str(error)[:200]}"


def _die_with_parent() -> None:
    """The run decides when a worker stops, also where a service manager signals every process at once."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
