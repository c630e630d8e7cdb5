"""The pool on a Dask cluster. Each Dask thread has a worker process of ours, so a bad page never takes Dask down."""

import logging
import pickle
import threading
import time
import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from listcrawl.collect.jobs import Job, Reply, Result, Task
from listcrawl.collect.pool import Pending, Pool
from listcrawl.collect.worker import Supervisor, pack
from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.version import __version__

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 120.0
_LOOK_SECONDS = 1.0

# On a Dask worker: the supervisor of each run that uses it.
_supervisors: dict[str, Supervisor] = {}
_supervisors_mutex = threading.Lock()


def connect(address: str) -> Any:
    """A client of the scheduler. Close it when done."""
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise ListcrawlError("--scheduler needs Dask, which is the extra `dask`: pip install distributed") from None
    try:
        # The client would meet this error only after its time-outs.
        get_address_host_port(address)
    except (ValueError, ImportError, NotImplementedError):
        raise UsageError(f"scheduler must be an address such as tcp://HOST:8786, not {address!r}") from None
    # A lost scheduler is reported by us, in one line.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", message="Sending large graph")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise ListcrawlError(f"cannot reach a Dask scheduler at {address}: {error}") from None


class DaskPool(Pool[Result]):
    """Pages travel with their jobs, so Dask's workers need no access to the input or to the dataset."""

    shares_files = False

    def __init__(self, client: Any, task: Task[Result], page_timeout: float) -> None:
        self._client, self._page_timeout = client, page_timeout
        self._token = uuid4().hex
        # A task, unlike scattered data, is made again if every worker that held it dies.
        self._task = client.submit(bytes, pack(task, page_timeout), pure=False)
        self._looked_at = self._staffed_at = time.monotonic()
        self.workers = max(1, self._threads())

    def submit(self, job: Job) -> Pending:
        self.look()
        arguments = (self._token, __version__, self._task, self._page_timeout, pickle.dumps(job))
        try:
            return _Submitted(self, self._client.submit(_do_job, *arguments, pure=False))
        except Exception as error:
            raise _failure(error) from error

    def look(self) -> None:
        """Follow the cluster as it grows and shrinks, and give up on one that stays empty."""
        if (now := time.monotonic()) - self._looked_at < _LOOK_SECONDS:
            return
        self._looked_at = now
        if threads := self._threads():
            self.workers, self._staffed_at = threads, now
        elif now - self._staffed_at > NO_WORKER_SECONDS:
            raise ListcrawlError(f"the Dask cluster has had no worker for {NO_WORKER_SECONDS:g} s")

    def close(self) -> None:
        # Workers that this does not reach leave by themselves when idle.
        with suppress(Exception):
            self._client.cancel(self._task)
            self._client.run(_dismiss, self._token, on_error="ignore", callback_timeout=3)

    def _threads(self) -> int:
        try:
            return sum(self._client.nthreads(callback_timeout=CONNECT_SECONDS).values())
        except Exception as error:
            raise _failure(error) from error


@dataclass(frozen=True, slots=True)
class _Submitted:
    pool: DaskPool[Any]
    future: Any

    def done(self) -> bool:
        return bool(self.future.done())

    def result(self) -> Reply[Any]:
        while True:
            try:
                reply: Reply[Any] = pickle.loads(self.future.result(_LOOK_SECONDS * 5))
                return reply
            except TimeoutError:
                self.pool.look()
            except Exception as error:
                raise _failure(error) from error


def _failure(error: Exception) -> ListcrawlError:
    if isinstance(error, ListcrawlError):
        return error
    cause = " ".join(str(error).split())[:300] or type(error).__name__
    if isinstance(error, ImportError) or "deserializ" in cause:
        cause = f"its scheduler and workers all need listcrawl {__version__} ({cause})"
    return ListcrawlError(f"the Dask cluster failed: {cause}")


def _do_job(token: str, version: str, packed_task: bytes, page_timeout: float, job: bytes) -> bytes:
    if version != __version__:
        raise ListcrawlError(f"a Dask worker has listcrawl {__version__}, and this run has {version}")
    with _supervisors_mutex:
        for other in [other for other, supervisor in _supervisors.items() if other != token and supervisor.has_left]:
            _supervisors.pop(other).close()
        supervisor = _supervisors.setdefault(token, Supervisor(packed_task, page_timeout))
    return pickle.dumps(supervisor.do(pickle.loads(job)))


def _dismiss(token: str) -> None:
    with _supervisors_mutex:
        supervisor = _supervisors.pop(token, None)
    if supervisor:
        supervisor.close()
