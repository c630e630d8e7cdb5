"""Turns SIGTERM and its kin into an orderly stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

# Only Windows has the last, and it lacks the one before.
_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


class Stopping:
    """While it is entered, the first signal raises KeyboardInterrupt, though never inside `held`.

    Later signals are ignored, as tools such as `timeout` send two. Only the main thread can use it.
    """

    def __init__(self) -> None:
        self.cause: str | None = None
        self._held = False
        self._handlers: dict[int, Any] = {}

    @contextmanager
    def held(self) -> Iterator[None]:
        self._held = True
        yield
        self._held = False
        if self.cause:
            raise KeyboardInterrupt(self.cause)

    def hold(self) -> None:
        """Raise no more: the run is ending anyway."""
        self._held = True

    def __enter__(self) -> Self:
        # What `nohup` or a shell has told us to ignore stays ignored.
        wanted = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
        self._handlers = {number: signal.signal(number, self._stop) for number in wanted}
        return self

    def __exit__(self, *exception: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def _stop(self, number: int, frame: object) -> None:
        if self.cause is None:
            self.cause = signal.Signals(number).name
            if not self._held:
                raise KeyboardInterrupt(self.cause)
