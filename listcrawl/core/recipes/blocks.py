"""Rows as a recipe sees them: in parts, whichever way the page happened to be grouped."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from listcrawl.core.find.cards.cuts import cut
from listcrawl.core.group.context import own_start
from listcrawl.core.group.joining import seat_of
from listcrawl.core.model import CandidateList, Row
from listcrawl.core.recipe import Part, Recipe

OWN = "row"
"""The place of a text row's own text."""
_CONTEXT = "context "

Parts = tuple[Part, ...]


class Block(NamedTuple):
    """`candidate` says where the rows stand. Its own rows are in step with `rows`."""

    candidate: CandidateList
    rows: list[Parts]
    above: tuple[str, ...]
    """The headings and labels over all its rows, the outermost first."""

    def only(self, kept: Sequence[int]) -> "Block":
        one = self.candidate
        positions = one.positions and tuple(one.positions[k] for k in kept)
        candidate = replace(one, rows=tuple(one.rows[k] for k in kept), positions=positions, context=(), fields=())
        return Block(candidate, [self.rows[k] for k in kept], self.above)

    def with_context(self, depth: int) -> "Block":
        """The block with so many parts of context or more. Those that it lacks are taken from what is above it."""
        own = sum(is_context(part) for part in self.rows[0])
        taken = self.above[::-1][: max(depth - own, 0)]
        added = tuple(Part(context_place(level), Row(text)) for level, text in enumerate(taken, own + 1))[::-1]
        return self._replace(rows=[added + parts for parts in self.rows]) if added else self


def context_place(level: int) -> str:
    """Level 1 is the nearest to the row."""
    return f"{_CONTEXT}{level}"


def is_context(part: Part) -> bool:
    return part.place.startswith(_CONTEXT)


def context_depth(recipe: Recipe) -> int:
    """How many levels of context its columns take."""
    used = {part.place for parts in recipe.examples for part in parts if any(part.cells)}
    return max((level for level in range(1, 9) if context_place(level) in used), default=0)


def text_block(candidate: CandidateList) -> Block:
    labels = [heading.text for heading in seat_of(candidate).headings] or list(candidate.section)
    is_one_term = candidate.form == "definitions" and not (candidate.context or candidate.fields)
    labels = [label for label in labels if label in candidate.section or not label.endswith(".")]
    labels += filter(None, [candidate.header, candidate.parent, candidate.lead_in if is_one_term else None])
    above = tuple(dict.fromkeys(label.rstrip(" :：") or label for label in labels))
    return Block(candidate, [tuple(_parts(candidate, k)) for k in range(len(candidate.rows))], above)


def _parts(candidate: CandidateList, k: int) -> Iterator[Part]:
    """A term is context, whether or not its description was taken for one value."""
    row, context = candidate.rows[k], candidate.context[k] if candidate.context else ()
    context += candidate.fields[k][:-1] if candidate.fields else ()
    for level, span in zip(range(len(context), 0, -1), context, strict=True):
        yield Part(context_place(level), cut(row, *span) if span else Row(""))
    start = own_start(row, context)
    yield Part(OWN, cut(row, start) if start else row)
