"""How far a run is, how fast it goes and how long it has left, on standard error."""

import sys
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any, Self

from listcrawl.core.text.plurals import counted

_FIRST_LINE_SECONDS = 2.0
_MOST_SECONDS_BETWEEN_LINES = 60.0


def describe(share: float | None, pages: int, tables: int, seconds: float) -> str:
    facts = [counted(pages, "page"), counted(tables, "table"), f"{pages / max(seconds, 0.001):,.0f} pages/s"]
    if share:
        facts = [f"{int(share * 100)}%", *facts, f"{timedelta(seconds=round(seconds * (1 - share) / share))} left"]
    return ", ".join(facts)


class Progress:
    """A bar on a terminal. In a log, a line now and then, and a last one."""

    def __init__(self) -> None:
        self._started_at = time.monotonic()
        self._next_line_at = _FIRST_LINE_SECONDS
        self._counts = (0, 0)
        self._bar: Any = None

    def update(self, share: float | None, pages: int, tables: int) -> None:
        seconds, self._counts = time.monotonic() - self._started_at, (pages, tables)
        if sys.stderr and sys.stderr.isatty():
            self._bar = self._bar or _start_bar()
            self._bar.update(0, completed=share, description=describe(share, pages, tables, seconds))
        elif seconds >= self._next_line_at:
            self._next_line_at = seconds + min(seconds, _MOST_SECONDS_BETWEEN_LINES)
            _log(describe(share, pages, tables, seconds))

    def finish(self) -> None:
        if not self._bar:
            _log(describe(1, *self._counts, time.monotonic() - self._started_at))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            self._bar.stop()


def _start_bar() -> Any:
    from rich import console, progress

    bar = progress.Progress(
        progress.BarColumn(20),
        progress.TextColumn("{task.description}"),
        console=console.Console(stderr=True),
        refresh_per_second=4,
        transient=True,
    )
    bar.add_task("", total=1)
    bar.start()
    return bar


def _log(line: str) -> None:
    # A log that was closed or has filled its disk is no reason to stop collecting.
    if sys.stderr:
        with suppress(OSError):
            print(line, file=sys.stderr, flush=True)
