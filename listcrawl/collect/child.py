"""The inside of a worker process. `worker.Worker` starts it, and watches its position."""

import faulthandler
import mmap
import os
import pickle
import signal
import sys
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from listcrawl.collect.jobs import Job, Reply, Task, page_lots, settle_collector
from listcrawl.core.errors import ListcrawlError
from listcrawl.core.lockstep import in_lockstep
from listcrawl.core.model import Page, Status

Verdicts = Mapping[int, tuple[Status, str]]
"""The pages of a job, by position, that hung or crashed an earlier worker."""

PATIENCE_SECONDS = 120.0
"""The longest that a worker may stand still outside a page, and the longest that it waits for a job."""
# A small file that proves to hold much work goes back to the run, which shares its other pages among all workers.
_FILE_JOB_SECONDS = 10
_FILE_JOB_BYTES = 64 * 1024 * 1024
_HEARTBEAT_SECONDS = 1.0


class Position:
    """How far a worker is in its job, in a mapped file, which outlives a crash and costs no system call to write."""

    SIZE = 8

    def __init__(self, path: str | Path) -> None:
        with Path(path).open("r+b") as file:
            self._memory = mmap.mmap(file.fileno(), self.SIZE)
        self._cell = memoryview(self._memory).cast("q")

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

    def close(self) -> None:
        self._cell.release()
        self._memory.close()


def send(stream: IO[bytes], message: object) -> None:
    pickle.dump(message, stream, pickle.HIGHEST_PROTOCOL)
    stream.flush()


def main() -> None:
    # The run decides when a worker stops, also where a service manager signals every process at once.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    position, requests = Position(sys.argv[1]), SimpleQueue[bytes]()
    with suppress(PermissionError):  # Windows keeps a mapped file, and the run removes it later.
        Path(sys.argv[1]).unlink()
    Thread(target=_listen, args=(_take_over(0, "rb"), requests), daemon=True).start()
    # Leaving when idle frees a Dask worker's memory after its client was killed.
    with suppress(Empty, ConnectionError), _take_over(1, "wb") as replies:
        try:
            _serve(requests, replies, position)
        except ListcrawlError as error:
            send(replies, ListcrawlError(str(error)))
    os._exit(0)


def _take_over(descriptor: int, mode: str) -> IO[bytes]:
    """A standard stream for our messages alone, out of the reach of any library that prints."""
    stream = os.fdopen(os.dup(descriptor), mode)
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return stream


def _listen(pipe: IO[bytes], requests: SimpleQueue[bytes]) -> None:
    """The pipe closes however the run ends, and the worker ends with it."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _keep_alive(timeout: float) -> None:
    """Code that hangs in C stops every Python thread, `_listen` too. The fault handler's thread then ends us."""
    with Path(os.devnull).open("wb") as nowhere:
        while True:
            faulthandler.dump_traceback_later(2 * timeout + 5 * _HEARTBEAT_SECONDS, exit=True, file=nowhere)
            time.sleep(_HEARTBEAT_SECONDS)


def _serve(requests: SimpleQueue[bytes], replies: IO[bytes], position: Position) -> None:
    task, timeout = _prepare(requests.get())
    Thread(target=_keep_alive, args=(timeout,), daemon=True).start()
    send(replies, None)
    while True:
        job, verdicts = pickle.loads(requests.get(timeout=PATIENCE_SECONDS))
        send(replies, _do(task, job, verdicts, position))


def _prepare(packed_task: bytes) -> tuple[Task[Any], float]:
    try:
        task, timeout = pickle.loads(packed_task)
        task.prepare()
    except ListcrawlError:
        raise
    except Exception as error:
        raise ListcrawlError(f"a worker could not start: {_describe(error)}") from error
    settle_collector()
    return task, timeout


def _do(task: Task[Any], job: Job, verdicts: Verdicts, position: Position) -> Reply[Any]:
    results: list[Any] = []
    lots, size, deadline = page_lots(job), 0, time.monotonic() + _FILE_JOB_SECONDS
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
        results += in_lockstep(work, position.within)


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
