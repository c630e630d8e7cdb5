"""Worker processes as the run sees them. A page that hangs or kills one costs that page only."""

import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from contextlib import suppress
from typing import Any, BinaryIO

from listcrawl.collect.child import Position, Verdicts, send
from listcrawl.collect.jobs import Job, Reply, Task
from listcrawl.core.errors import ListcrawlError
from listcrawl.core.model import Status

_TICK_SECONDS = 0.25
_PATIENCE_SECONDS = 120.0
_TRIES = 3
# Each worker has one core. A maths library that starts a thread for every core would only slow the others down.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS"), "1"
)


class _WorkerLostError(Exception):
    def __init__(self, status: Status, detail: str, page: int | None) -> None:
        self.status, self.detail, self.page = status, detail, page


def pack(task: Task[Any], page_timeout: float) -> bytes:
    """All that a new worker needs to know."""
    return pickle.dumps((task, page_timeout), pickle.HIGHEST_PROTOCOL)


class Worker:
    """One process. It is started afresh, not forked, so it has none of the run's locks, threads or sockets."""

    def __init__(self, packed_task: bytes, page_timeout: float) -> None:
        self._packed_task: bytes | None = packed_task
        self._page_timeout = page_timeout
        self._connection, theirs = socket.socketpair()
        self._connection.settimeout(_PATIENCE_SECONDS)
        self._stream = self._connection.makefile("rwb")
        with theirs, _shared_memory() as memory:
            memory.truncate(Position.SIZE)
            self._position = Position(memory.fileno())
            self._process = _spawn(theirs.fileno(), memory.fileno())

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def do(self, job: Job, verdicts: Verdicts) -> Reply[Any]:
        self._position.before(0)
        try:
            self._introduce()
            send(self._stream, (job, verdicts))
            reply: Reply[Any] = self._receive()
        except (OSError, EOFError, pickle.UnpicklingError):
            raise _WorkerLostError("crashed", self._cause_of_death(), self._position.page) from None
        return reply

    def kill(self) -> None:
        """End the process. Any thread may call this."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        with suppress(OSError):
            self._stream.close()
        self._connection.close()

    def _introduce(self) -> None:
        if self._packed_task:
            send(self._stream, self._packed_task)
            self._packed_task = None
            self._receive()

    def _receive(self) -> Any:
        self._watch()
        message = pickle.load(self._stream)
        if isinstance(message, ListcrawlError):
            raise message
        return message

    def _watch(self) -> None:
        """Wait for a reply. Time is counted in ticks, so that a suspended run or machine blames no page."""
        replies = select.poll()
        replies.register(self._connection, select.POLLIN)
        step, waited = -1, 0.0
        while not replies.poll(_TICK_SECONDS * 1000):
            now, page = self._position.step, self._position.page
            step, waited = now, waited + _TICK_SECONDS if now == step else 0.0
            if waited >= (_PATIENCE_SECONDS if page is None else self._page_timeout):
                raise _WorkerLostError("timeout", f"no result after {waited:g} s", page)

    def _cause_of_death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            status = self._process.wait(5)
            return f"the worker died: {signal.strsignal(-status) if status < 0 else f'exit status {status}'}"
        return "the worker stopped answering"


class Crew:
    """Does jobs for any number of threads, with one worker for each that is calling at the time."""

    def __init__(self, packed_task: bytes, page_timeout: float) -> None:
        self._packed_task, self._page_timeout = packed_task, page_timeout
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._mutex = threading.Lock()
        self._closed = False

    @property
    def has_left(self) -> bool:
        """Whether it had workers, and all have ended for want of work."""
        with self._mutex:
            return bool(self._idle) and not self._busy and not any(worker.is_alive for worker in self._idle)

    def do(self, job: Job) -> Reply[Any]:
        verdicts: dict[int, tuple[Status, str]] = {}
        deaths: Counter[int | None] = Counter()
        while True:
            try:
                return self._try(job, verdicts)
            except _WorkerLostError as loss:
                deaths[loss.page] += 1
                # One death proves nothing against a page: the system may have killed the worker for memory.
                if loss.page is not None and (loss.status == "timeout" or deaths[loss.page] > 1):
                    verdicts[loss.page] = loss.status, loss.detail
                elif deaths[None] >= _TRIES:
                    place = f"in or after {job.files[0]}" if job.files else "outside any page"
                    raise ListcrawlError(f"workers keep failing {place}; {loss.detail}") from None

    def close(self) -> None:
        """End every worker at once. A `do` that is under way raises."""
        with self._mutex:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()

    def _try(self, job: Job, verdicts: Verdicts) -> Reply[Any]:
        worker, sound = self._take(), False
        try:
            reply = worker.do(job, verdicts)
            sound = True
            return reply
        finally:
            self._give_back(worker, sound)

    def _take(self) -> Worker:
        with self._mutex:
            if self._closed:
                raise ListcrawlError("the workers were stopped")
            while self._idle and not self._idle[-1].is_alive:
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else Worker(self._packed_task, self._page_timeout)
            self._busy.add(worker)
            return worker

    def _give_back(self, worker: Worker, sound: bool) -> None:
        with self._mutex:
            self._busy.remove(worker)
            if sound and not self._closed:
                self._idle.append(worker)
            else:
                worker.close()


def _spawn(*descriptors: int) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-c", "from listcrawl.collect.child import main; main()", *map(str, descriptors)],
        env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        pass_fds=descriptors,
        # Ctrl-C goes to the terminal's process group, and must not reach a worker that is still starting.
        process_group=0,
    )


def _shared_memory() -> BinaryIO:
    """A nameless file, which needs no disk where the system allows."""
    if sys.platform == "linux":
        return os.fdopen(os.memfd_create("listcrawl"), "w+b")
    return tempfile.TemporaryFile()
