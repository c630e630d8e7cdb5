"""A dataset as it was at one moment, for a reader that takes no lock and changes nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from listcrawl.core.errors import ListcrawlError, UsageError

if TYPE_CHECKING:
    from listcrawl.dataset.history import Settled
    from listcrawl.dataset.storage import Storage

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_TRIES = 5


class ReplacedError(ListcrawlError):
    """A run has ended, and removed a part that was being read."""


@contextmanager
def snapshot(storage: "Storage") -> Iterator["Settled"]:
    """The committed batches, in format 2 and with only current tables in `tables`.

    What the next writer would rewrite is rewritten in the same way, in a temporary folder. So readers give the same
    before and after it.
    """
    from listcrawl.dataset.folder import LocalFolder
    from listcrawl.dataset.format1 import upgrade
    from listcrawl.dataset.history import settle

    listed = storage.listed_batches()
    try:
        with TemporaryDirectory(prefix="listcrawl-") as scratch:
            own = LocalFolder(scratch)
            yield settle(upgrade(storage, storage.folder.map(storage.checked, listed), own), own)
    except (ListcrawlError, OSError) as error:
        before = {batch.name: batch.tables for batch in listed}
        replaced = any(before.get(batch.name, batch.tables) != batch.tables for batch in storage.listed_batches())
        if replaced and not isinstance(error, UsageError):
            raise ReplacedError(f"a run replaced tables of {storage.location} as they were read; try again") from error
        raise


def again_if_replaced(read: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a reader that can start over, having shown nothing yet."""

    @wraps(read)
    def reading(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        for _ in range(_TRIES - 1):
            with suppress(ReplacedError):
                return read(*arguments, **options)
        return read(*arguments, **options)

    return reading
