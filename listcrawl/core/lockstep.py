"""Takes many pages through each stage together, and computes for all of them at once what is quicker so."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_ITEMS = 64
"""A page with more gains nothing from company, and its time must not be charged to another page."""


class Share(Generic[Item, Result]):
    """One page's items for `compute`, which gives a result for each that must not depend on the other items.

    A stage yields its share, and afterwards asks for the `results`. The first page that asks computes for all.
    """

    def __init__(self, compute: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]) -> None:
        self.compute, self.items = compute, items
        self.company: list[Share[Item, Result]] = []
        self._results: list[Result] | None = None

    def results(self) -> list[Result]:
        company = self.company.copy()
        self.company.clear()
        if len(company) > 1:
            # After a failure each page computes its own, so that only the one at fault fails.
            with suppress(Exception):
                found = iter(self.compute([item for share in company for item in share.items]))
                for share in company:
                    share._results = list(islice(found, len(share.items)))
        return self.compute(self.items) if self._results is None else self._results


AnyShare = Share[Any, Any]
Work = Generator[AnyShare, None, Result]
"""A stage's work on one page, which pauses at each of its shares."""


def pause() -> Work[None]:
    """Lets the other pages catch up, so that the code on each side stays in the processor's cache."""
    share: AnyShare = Share(list, ())
    yield share
    share.results()


def alone(work: Work[Result]) -> Result:
    """The result of the work, with no wait for other pages."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: Result = end.value
            return result


def in_lockstep(
    work: Mapping[int, Iterator[Result | AnyShare]], turn_to: Callable[[int], object] = int
) -> list[Result | None]:
    """The last value of each page's work, or None. `turn_to` is told a page's number before each of its steps.

    A page's work yields after each stage, and within a stage at each share. All pages finish a stage before any starts
    the next, which keeps the stage's code and models in the processor's cache.
    """
    latest: dict[int, Result | None] = dict.fromkeys(work)
    unfinished = dict(work)
    waiting: list[int] = []
    while unfinished:
        shares: dict[int, AnyShare] = {}
        for number in waiting or list(unfinished):
            turn_to(number)
            try:
                step = next(unfinished[number])
            except StopIteration:
                del unfinished[number]
                continue
            if isinstance(step, Share):
                shares[number] = step
            else:
                latest[number] = step
        _bring_together(shares.values())
        waiting = list(shares)
    return list(latest.values())


def _bring_together(shares: Iterable[AnyShare]) -> None:
    companies: dict[object, list[AnyShare]] = defaultdict(list)
    for share in shares:
        if len(share.items) <= _MOST_ITEMS:
            share.company = companies[share.compute]
            share.company.append(share)
