"""Where a block of rows sits on its page, told without the page's tree. `find` writes it, and `group` reads it."""

from typing import NamedTuple

Path = tuple[tuple[int, str], ...]
"""The steps from `body` down to an element, each a number among siblings and its CSS. Paths sort in page order."""


class Heading(NamedTuple):
    """An `h1` to `h6`, or at `LABEL_LEVEL` a few words that stand above a block, such as a bold line or a `dt`."""

    path: Path
    level: int
    text: str
    link: str | None = None


LABEL_LEVEL = 7


class Seat(NamedTuple):
    """`first` and `last` are the elements with which the block begins and ends."""

    first: Path
    last: Path
    headings: tuple[Heading, ...] = ()
    """Those in force, the outermost first."""
    follows: int | None = None
    """The index of the block before this one, if a reader sees nothing between the two."""
    rows: tuple[int, ...] = ()
    """A key for each row."""
    under: int | None = None
    """The key of the row in which the block is nested."""
    aside: bool = False
    """Whether the markup calls the place a sidebar, a footer, a cookie notice or the like."""
    cards: int | None = None
    """For cards, a key that all blocks of one run of them share."""
    within: int | None = None
    """That key, for a block that stands inside one of those cards."""
    inner: tuple[tuple[int, Heading], ...] = ()
    """The headings that stand between a list's rows, each with the position of the row after it."""
    parts: tuple[tuple[Path, Path], ...] = ()
    """For a table joined from several blocks, the `first` and `last` of each."""


def without_labels(headings: tuple[Heading, ...]) -> tuple[Heading, ...]:
    """A label can only be the last."""
    return headings[:-1] if headings and headings[-1].level >= LABEL_LEVEL else headings


def after(path: Path) -> Path:
    """A path that sorts after all that is inside the element, and before what follows it."""
    return (*path, (1 << 30, ""))


def selector_over(first: Path, last: Path) -> str:
    """A CSS selector for one element, or for the run of siblings that reaches from one element to another."""
    shared = shared_steps(first, last)
    steps = ["body", *[css for _, css in first[:shared]]]
    if shared < min(len(first), len(last)):
        steps.append(f":nth-child(n+{first[shared][0]}):nth-child(-n+{last[shared][0]})")
    return " > ".join(steps)


def shared_steps(first: Path, last: Path) -> int:
    if first is last:
        return len(first)
    differing = (k for k, (one, other) in enumerate(zip(first, last, strict=False)) if one != other)
    return next(differing, min(len(first), len(last)))
