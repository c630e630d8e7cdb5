"""Where on a page the examples are: in which text rows, or in which cards."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from listcrawl.core.examples.locating import Typed, cell_letters, is_spelled, letters, locate
from listcrawl.core.find.cards.boxes import RUN, Box, run_of
from listcrawl.core.find.cards.cuts import joined
from listcrawl.core.find.cards.markup import likeness
from listcrawl.core.model import Mark, Row, Span
from listcrawl.core.recipe import Part
from listcrawl.core.recipes.blocks import Block, Parts, is_context
from listcrawl.core.recipes.elements import Elements
from listcrawl.core.recipes.fields import several

_MOST_CONTEXT = 3
_CLUE = 24


class Sighting(NamedTuple):
    """An example in one row of a block. `parts` are the row's, with the example's cells."""

    block: Block
    row: int
    parts: Parts

    @property
    def coverage(self) -> float:
        """The share of the row's letters that the cells take. Context that they take from counts a little less."""
        parts = [part for part in self.parts if not is_context(part) or any(part.cells)]
        taken = "".join(part.row.text[start:end] for part in parts for start, end in filter(None, part.cells))
        return len(letters(taken)) / max(len(letters("".join(part.row.text for part in parts))), 1) - 0.1 * is_context(
            parts[0]
        )

    def is_exact(self, cells: Typed) -> bool:
        """Whether the cells come out with all their signs."""
        texts = (" ".join(p.row.text[slice(*s)] for p in self.parts if (s := p.cells[k])) for k in range(len(cells)))
        return all(map(is_spelled, (cell or "" for cell in cells), texts))


def sightings(cells: Typed, blocks: Sequence[Block], in_order: bool = True) -> Iterator[Sighting]:
    """In each block, the first row that the cells fill best. What stands above a block counts as its context."""
    keys = [cell_letters(cell) for cell in cells if cell]
    for block in blocks:
        text = letters(" ".join([*block.above, *block.candidate.lines]))
        if not all(key in text for key in keys):
            continue
        above = letters(" ".join(block.above))
        likely = [
            k
            for k, line in enumerate(map(letters, block.candidate.lines))
            if all(key in line or key in above + line for key in keys)
        ]
        for depth in range(_MOST_CONTEXT + 1):
            rows = block.only(likely).with_context(depth).rows if likely else []
            found = [(k, _marked(cells, parts, in_order)) for k, parts in zip(likely, rows, strict=True)]
            if seen := [Sighting(block, k, parts) for k, parts in found if parts]:
                yield max(seen, key=lambda one: one.coverage)
                break


def card_sets(cells: Typed, elements: Elements) -> Iterator[list[Box]]:
    """The sets of like cards that may hold the example, the likeliest first. The last may be one element alone."""
    clues = [cell_letters(cell)[:_CLUE] for cell in cells if cell]
    groups, outline = elements.groups, elements.outline
    page = letters(outline.text)
    clues = [clue for clue in clues if clue in page]

    def holds(box: Box, wanted: Sequence[str]) -> bool:
        text = letters(outline.text_of(box)) if elements.is_selected(box.node) or box.kids else ""
        return all(clue in text for clue in wanted)

    # The first cells may be headings that stand above the cards.
    for wanted in (clues[skipped:] for skipped in range(min(len(clues), _MOST_CONTEXT))):
        found = [
            (one, card) for one in groups if (card := next((c for c in one.group.cards if holds(c, wanted)), None))
        ]
        inner = [card for one, card in found if one.group.inside is None]
        found = [(one, card) for one, card in found if not any(_is_around(card, other) for other in inner)]
        found.sort(key=lambda each: (each[0].group.inside is not None, -each[0].odds))
        yield from (one.group.cards for one, _ in found)
    for skipped in range(min(len(clues), 2)):
        boxes = outline.roots
        while boxes and (box := next((kid for kid in boxes[-1].kids if holds(kid, clues[skipped:])), None)):
            boxes = [*boxes, box]
        if len(boxes) > 1:
            yield _like_elements(boxes[-2 if boxes[-1].tag[0] == "-" else -1], clues, elements)


def _is_around(card: Box, other: Box) -> bool:
    return card.start <= other.start and other.end <= card.end and other.size < card.size


def _like_elements(box: Box, clues: list[str], elements: Elements) -> list[Box]:
    """The nearest element around the box that has like siblings; or its children, if a run of them is the card."""
    holding = [k for k, kid in enumerate(box.kids) if any(c in letters(elements.outline.text_of(kid)) for c in clues)]
    if holding and (opener := box.kids[holding[0]]).tag[0] != "-" and opener.headings + len(opener.classes):
        starts = [k for k, kid in enumerate(box.kids) if kid.name == opener.name]
        length = min((b - a for a, b in pairwise(starts)), default=0)
        if length > 1:
            return [run_of(list(box.kids[k : k + length])) for k in starts]
    card = box
    for _ in range(3):
        parent = elements.parents.get(card)
        if parent and len(peers := [kid for kid in parent.kids if _are_peers(kid, card)]) > 1:
            return peers
        if parent is None or parent.tag == "body" or parent.size > 2 * box.size:
            break
        card = parent
    return [box]


def _are_peers(one: Box, other: Box) -> bool:
    return one.tag == other.tag != RUN and likeness(one.shape, other.shape) >= 0.5


def _marked(cells: Typed, parts: Parts, in_order: bool) -> Parts | None:
    """The parts with what each column takes of them."""
    parts = tuple(part for part in parts if part.row.text)
    edges, at = [], 0
    for part in parts:
        edges.append((at, at + len(part.row.text)))
        at += len(part.row.text) + 1
    line = joined([part.row for part in parts], " ")
    if (spans := locate(cells, Row(line.text, (*line.marks, *(Mark("span", *e) for e in edges))), in_order)) is None:
        return None
    marked = [
        Part(part.place, _without_targets(part.row), tuple(_within(span, edge) for span in spans))
        for part, edge in zip(parts, edges, strict=True)
    ]
    if not any(any(part.cells) for part in marked if not is_context(part)):
        return None
    joiners = [
        _joiner(cell or "", line.text[slice(*span)] if span else "") for cell, span in zip(cells, spans, strict=True)
    ]
    return tuple(part for key, run in groupby(marked, _value_key) for part in _as_one(list(run), key, joiners))


def _joiner(typed: str, text: str) -> str:
    """A space, after the comma or semicolon that the user has added to the page's text, if any."""
    return next((sign for sign in ",;" if typed.rstrip(",;").count(sign) > text.count(sign)), "") + " "


def _without_targets(row: Row) -> Row:
    return Row(row.text, tuple(Mark(*mark[:3]) for mark in row.marks))


def _within(span: Span | None, part: Span) -> Span | None:
    if not span or span[1] <= part[0] or part[1] <= span[0]:
        return None
    return max(span[0], part[0]) - part[0], min(span[1], part[1]) - part[0]


def _value_key(part: Part) -> tuple[str, int] | None:
    """The place and the column, if one column takes all of the part."""
    whole = [k for k, span in enumerate(part.cells) if span == (0, len(part.row.text))]
    return (part.place.partition(" @")[0], whole[0]) if whole else None


def _as_one(run: list[Part], key: tuple[str, int] | None, joiners: Sequence[str]) -> list[Part]:
    """Values of one place that one cell takes, such as tags, are one part. It is joined as the user typed it."""
    if key is None or len(run) == 1:
        return run
    part = several(run, joiners[key[1]])
    return [part._replace(cells=tuple(span and (0, len(part.row.text)) for span in run[0].cells))]
