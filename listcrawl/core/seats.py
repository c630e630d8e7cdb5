"""Where a block of rows sits on its page, told without the page's tree. `find` writes it, and `group` reads it."""

from typing import NamedTuple

Path = tuple[tuple[int, str], ...]
"""The steps from `body` down to an element, each a number among siblings and its CSS. Paths sort in page order."""


class Heading(NamedTuple):
    path: Path
    level: int
    text: str


class Seat(NamedTuple):
    """`first` and `last` are the elements with which the block begins and ends."""

    first: Path
    last: Path
    headings: tuple[Heading, ...] = ()

    def holds(self, path: Path) -> bool:
        return self.first <= path and path[: len(self.last)] <= self.last


def selector_over(first: Path, last: Path) -> str:
    """A CSS selector for one element, or for the run of siblings that reaches from one element to another."""
    shared = next((k for k, (one, other) in enumerate(zip(first, last, strict=False)) if one != other), None)
    if shared is None:
        return " > ".join(["body", *(css for _, css in min(first, last, key=len))])
    run = f":nth-child(n+{first[shared][0]}):nth-child(-n+{last[shared][0]})"
    return " > ".join(["body", *(css for _, css in first[:shared]), run])
