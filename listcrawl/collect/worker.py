"""Worker processes as the run sees them. A page that hangs or kills one costs that page only.

They are plain subprocesses with two pipes, which every system has. Pebble and its kin time a whole job and cannot say
which of its pages hung, share one pipe whose lock a killed worker may keep, and rest on `multiprocessing`, which runs
a user's script again in each worker and allows none inside a Dask worker.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from listcrawl.collect.child import PATIENCE_SECONDS, Position, Verdicts, send
from listcrawl.collect.jobs import Job, Reply, Task
from listcrawl.core.errors import ListcrawlError
from listcrawl.core.model import Status

_TICK_SECONDS = 0.25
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
    """One process. It is started afresh, so it has none of the run's locks, threads or sockets."""

    def __init__(self, packed_task: bytes, page_timeout: float) -> None:
        self._packed_task: bytes | None = packed_task
        self._page_timeout = page_timeout
        with tempfile.NamedTemporaryFile(prefix="listcrawl-worker-", delete=False) as file:
            file.write(bytes(Position.SIZE))
        self._path = Path(file.name)
        self._position = Position(self._path)
        self._process = _spawn(file.name)
        self._overdue: str | None = None

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def do(self, job: Job, verdicts: Verdicts) -> Reply[Any]:
        self._position.before(0)
        try:
            with self._watched():
                if self._packed_task:
                    self._ask(self._packed_task)
                    self._packed_task = None
                reply: Reply[Any] = self._ask(pickle.dumps((job, verdicts), pickle.HIGHEST_PROTOCOL))
        except (OSError, EOFError, pickle.UnpicklingError):
            status: Status = "timeout" if self._overdue else "crashed"
            raise _WorkerLostError(status, self._overdue or self._cause_of_death(), self._position.page) from None
        return reply

    def kill(self) -> None:
        """End the process. Any thread may call this."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        self._position.close()
        with suppress(OSError):
            self._process.__exit__(None, None, None)
        with suppress(OSError):
            self._path.unlink()

    def _ask(self, request: bytes) -> Any:
        assert self._process.stdin and self._process.stdout
        send(self._process.stdin, request)
        message = pickle.load(self._process.stdout)
        if isinstance(message, ListcrawlError):
            raise message
        return message

    @contextmanager
    def _watched(self) -> Iterator[None]:
        """Windows cannot wait for a pipe with a time-out, so another thread kills a worker that is overdue."""
        answered = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(answered,), daemon=True)
        watcher.start()
        try:
            yield
        finally:
            answered.set()
            watcher.join()

    def _watch(self, answered: threading.Event) -> None:
        """Time is counted in ticks, so that a suspended run or machine blames no page."""
        step, waited = -1, 0.0
        while not answered.wait(_TICK_SECONDS):
            now, page = self._position.step, self._position.page
            step, waited = now, waited + _TICK_SECONDS if now == step else 0.0
            if waited >= (PATIENCE_SECONDS if page is None else self._page_timeout):
                self._overdue = f"no result after {waited:g} s"
                self.kill()
                return

    def _cause_of_death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            status = self._process.wait(5)
            return f"the worker died: {signal.strsignal(-status) if status < 0 else f'exit status {status}'}"
        return "the worker stopped answering"


class Supervisor:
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


def _spawn(position_file: str) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-c", "from listcrawl.collect.child import main; main()", position_file],
        env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Ctrl-C goes to the terminal's process group, and must not reach a worker that is still starting.
        # Windows ignores the first of these, and has the second.
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
