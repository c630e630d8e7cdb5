"""One BLAS thread. The matrices are tiny, and on a busy machine more threads burn several times the CPU."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

# The limit is the whole process's, so the first thread to come sets it and the last to leave lifts it.
_mutex = threading.Lock()
_limit = ExitStack()
_holders = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Afterwards the setting is as it was. Any number of threads may be inside at once."""
    global _holders
    with _mutex:
        if not _holders:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _mutex:
            _holders -= 1
            if not _holders:
                _limit.close()


@cache
def _libraries() -> Any:
    """The controller knows only the libraries that are loaded when it is made, so NumPy's comes first."""
    import numpy  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
