"""Work that may never end, such as reading from a network or a pipe."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")


def in_background(work: Callable[[], Result], *, daemon: bool = True) -> Future[Result]:
    """The work's result, from a thread of its own. An executor's threads would keep the process from exiting."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    future.set_running_or_notify_cancel()
    Thread(target=run, daemon=daemon).start()
    return future
