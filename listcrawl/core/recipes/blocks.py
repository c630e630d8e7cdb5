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

    def under(self, label: str) -> "Block":
        """The rows whose outermost context is this, as if they had never been joined to the others."""
        own = self.only([k for k, parts in enumerate(self.rows) if parts[0].row.text == label])
        candidate = replace(own.candidate, section=(*own.candidate.section, label))
        return Block(candidate, [parts[1:] for parts in own.rows], (*self.above, label)) if label else own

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


def own_text(parts: Parts) -> str:
    return " ".join(part.row.text for part in parts if not is_context(part))


def context_text(part: Part) -> str:
    """Without the separator that leads on to the row."""
    return part.row.text.rstrip(" :：–—-|•·,;") or part.row.text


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


def _parts(candidate: CandidateList, n: int) -> Iterator[Part]:
    """A term is context, whether or not its description was taken for one value. Context keeps its separator."""
    row, context = candidate.rows[n], candidate.context[n] if candidate.context else ()
    context += candidate.fields[n][:-1] if candidate.fields else ()
    start = own_start(row, context)
    for k, span in enumerate(context):
        end = next((later[0] for later in context[k + 1 :] if later), start)
        text = cut(row, span[0], max(len(row.text[:end].rstrip()), span[1])) if span else Row("")
        yield Part(context_place(len(context) - k), text)
    yield Part(OWN, cut(row, start) if start else row)
