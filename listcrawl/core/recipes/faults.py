"""Says why examples cannot be followed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from heapq import nlargest
from itertools import combinations, takewhile
from typing import NamedTuple

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.examples.given import Examples
from listcrawl.core.examples.locating import letters, locate
from listcrawl.core.excerpts import excerpt
from listcrawl.core.group.joining import seat_of
from listcrawl.core.model import Row
from listcrawl.core.recipes.blocks import OWN, Parts, is_context, own_text
from listcrawl.core.recipes.sightings import Sighting

_NUMBER, _WORDS = re.compile(r"\d+"), re.compile(r"[^\W\d]+(?: [^\W\d]+)*")


class ExampleNotFoundError(ListcrawlError):
    """`likeness`, from 0 to 1, is that of the nearest row."""

    def __init__(self, message: str, likeness: float = 0) -> None:
        super().__init__(message)
        self.likeness = likeness


def not_found(examples: Examples, k: int, lines: Iterable[str], page: str) -> ExampleNotFoundError:
    cells = examples.rows[k]
    wanted = letters(" ".join(filter(None, cells)))[:200]
    triples = {wanted[n : n + 3] for n in range(max(len(wanted) - 2, 1))}
    keys = {line: letters(line[:1000]) for line in lines}
    near = nlargest(20, keys, key=lambda line: (sum(map(keys[line].__contains__, triples)), -len(line)))
    likeness = {line: SequenceMatcher(None, wanted, keys[line], autojunk=False).ratio() for line in near}
    message = f"{examples.said(k)} is not on {page}"
    if not near:
        return ExampleNotFoundError(f"{message}, which has no rows")
    line = max(likeness, key=likeness.__getitem__)
    lacking = [cell for cell in cells if cell and not locate((cell,), Row(line))]
    detail = f", which lacks {excerpt(lacking[0], 60)!r}" if 0 < len(lacking) < sum(map(bool, cells)) else ""
    return ExampleNotFoundError(f"{message}; the nearest row is {excerpt(line, 200)!r}{detail}", likeness[line])


def check_agreement(examples: Examples, seen: Sequence[Sighting]) -> None:
    """Raises UsageError if two examples cut one row in two ways, or put one field in two columns."""
    for (k, one), (n, other) in combinations(enumerate(seen), 2):
        both = f"{examples.said(k)} and {examples.said(n)} contradict each other"
        if own_text(one.parts) == own_text(other.parts) and _cells(one.parts) != _cells(other.parts):
            raise UsageError(f"{both}: they cut the row {excerpt(own_text(one.parts))!r} in two ways")
        if swapped := _swapped(one.parts, other.parts):
            first, second = (_column(examples, each) for each in swapped)
            raise UsageError(f"{both}: {first} comes before {second} in one row, and after it in the other")
        if clash := _clash(one.parts, other.parts):
            (text, column), (other_text, other_column) = clash
            first, second = (_column(examples, each) for each in (column, other_column))
            raise UsageError(f"{both}: {text!r} is in {first}, but {other_text!r}, in the same place, is in {second}")


def from_two_tables(examples: Examples, seen: Sequence[Sighting], k: int) -> UsageError:
    first, other = (_place(seen[n]) for n in (0, k))
    return UsageError(
        f"the examples are rows of two tables that are not alike: {examples.said(0)} is in {first}, "
        f"and {examples.said(k)} is in {other}"
    )


def _place(seen: Sighting) -> str:
    candidate = seen.block.candidate
    under = f" under {excerpt(seen.block.above[-1], 60)!r}" if seen.block.above else ""
    return f"list {candidate.index}{under}" + " in the page's margin" * seat_of(candidate).aside


def _column(examples: Examples, k: int) -> str:
    return f"the column {examples.names[k]!r}" if examples.names else f"column {k + 1}"


def _cells(parts: Parts) -> list[object]:
    return [part.cells for part in parts if not is_context(part)]


def _swapped(one: Parts, other: Parts) -> tuple[int, int] | None:
    """Two columns that the examples take from their rows' own text in opposite orders."""
    mine, theirs = (parts[-1].cells if parts[-1].place == OWN else () for parts in (one, other))
    shared = [(k, a, b) for k, (a, b) in enumerate(zip(mine, theirs, strict=False)) if a and b]
    return next(((k, n) for (k, a, b), (n, c, d) in combinations(shared, 2) if (a < c) != (b < d)), None)


def _clash(one: Parts, other: Parts) -> tuple[tuple[str, int], tuple[str, int]] | None:
    """Two fields in one place of rows that are built alike, which go to different columns.

    Like rows may well hold different things, a role in one and a note in another. So it takes a year, a title in
    italics, or a card's field that has a class of its own.
    """
    fields = [list(_fields(parts)) for parts in (one, other)]
    for mine, theirs in takewhile(lambda pair: pair[0].build == pair[1].build, zip(*fields, strict=False)):
        if mine.column is not None and theirs.column is not None and mine.column != theirs.column:
            return (excerpt(mine.text, 40), mine.column), (excerpt(theirs.text, 40), theirs.column)
    return None


class _Field(NamedTuple):
    """`column` is set only if the field is a whole cell, and its build tells what it is."""

    build: object
    text: str
    column: int | None


def _fields(parts: Parts) -> Iterator[_Field]:
    """A card's fields, or each number and run of words of a text row."""
    places = Counter(part.place for part in parts)
    for part in (part for part in parts if not is_context(part)):
        text, at = part.row.text, 0
        columns = {span: k for k, span in enumerate(part.cells) if span}
        if part.place != OWN:
            is_telling = "." in part.place and places[part.place] == 1
            yield _Field(part.place, text, columns.get((0, len(text))) if is_telling else None)
            continue
        for found in sorted([*_NUMBER.finditer(text), *_WORDS.finditer(text)], key=re.Match.start):
            start, end = found.span()
            marks = sorted(mark.kind for mark in part.row.marks if mark.start <= start and end <= mark.end)
            digits = found[0].isdecimal() and len(found[0])
            column = columns.get((start, end)) if digits == 4 or "italic" in marks else None
            yield _Field((text[at:start], digits, marks), found[0], column)
            at = end
