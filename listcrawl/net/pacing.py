"""Turns at a host's rate. A pacer never sleeps, so that threads and Scrapy's event loop can both wait for one."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

_BUSY_SECONDS = 0.02
_CAUTIOUS_SECONDS = 60.0
_SLOW_REPLY = 1.0
# A pause that is stored holds for later runs too.
_LONGEST_PAUSE = 3600.0


class Rate(NamedTuple):
    """`gap` is the time between two starts, and `rest` the pause after a slow reply, in seconds."""

    at_once: int
    gap: float = 0.0
    rest: float = 0.0


@dataclass
class _Schedule:
    """The earliest next start: by the rate, and by the host's own wish."""

    opens_at: float = 0.0
    paused_until: float = 0.0

    @property
    def next_start(self) -> float:
        return max(self.opens_at, self.paused_until)


class Pacer:
    """Paces the threads of one process."""

    def __init__(self, rate: Rate) -> None:
        self.rate = rate
        self._known = _Schedule()
        self._taken: set[int] = set()
        self._mutex = threading.RLock()

    @property
    def wait(self) -> float:
        """The seconds after which `try_turn` is worth calling again."""
        return max(self._known.next_start - time.time(), _BUSY_SECONDS)

    @property
    def pause_left(self) -> float:
        return self._known.paused_until - time.time()

    def try_turn(self) -> ExitStack | None:
        """A context to send one request in, or None if it is too early."""
        if time.time() < self._known.next_start:
            return None
        with self._schedule() as schedule:
            if (now := time.time()) < schedule.next_start:
                return None
            # A server that limits our rate would refuse the same burst again.
            at_once = 1 if now < schedule.paused_until + _CAUTIOUS_SECONDS else self.rate.at_once
            turn = ExitStack()
            if not any(self._take(slot, turn) for slot in range(at_once)):
                return None
            schedule.opens_at = now + self.rate.gap
            turn.callback(self._rest_if_slow, now)
            return turn

    def pause(self, seconds: float) -> None:
        """Hold back every request. For a minute after that, they go one at a time."""
        with self._schedule() as schedule:
            schedule.paused_until = max(schedule.paused_until, time.time() + min(seconds, _LONGEST_PAUSE))

    def slow_to(self, gap: float) -> None:
        self.rate = self.rate._replace(gap=max(gap, self.rate.gap))
        self._hold(gap)

    def _rest_if_slow(self, began: float) -> None:
        if self.rate.rest and time.time() - began > _SLOW_REPLY:
            self._hold(self.rate.rest)

    def _hold(self, seconds: float) -> None:
        with self._schedule() as schedule:
            schedule.opens_at = max(schedule.opens_at, time.time() + seconds)

    @contextmanager
    def _schedule(self) -> Iterator[_Schedule]:
        with self._mutex:
            yield self._known

    def _take(self, slot: int, turn: ExitStack) -> bool:
        if slot in self._taken:
            return False
        self._taken.add(slot)
        turn.callback(self._taken.remove, slot)
        return True


class SharedPacer(Pacer):
    """Paces every process that uses the folder. Its slots are file locks, so one that is killed keeps none."""

    def __init__(self, rate: Rate, folder: Path) -> None:
        super().__init__(rate)
        self._folder = folder

    @contextmanager
    def _schedule(self) -> Iterator[_Schedule]:
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / "schedule"
        with self._mutex, FileLock(self._folder / "schedule.lock", poll_interval=0.002):
            with suppress(FileNotFoundError, ValueError, TypeError):  # It is new, or its writer was killed.
                self._known = _Schedule(*map(float, path.read_bytes().split()))
            before = astuple(self._known)
            yield self._known
            if astuple(self._known) != before:
                path.write_bytes(b"%f %f" % astuple(self._known))

    def _take(self, slot: int, turn: ExitStack) -> bool:
        try:
            turn.enter_context(FileLock(self._folder / f"slot-{slot}.lock", timeout=0, thread_local=False))
        except Timeout:
            return False
        return True
