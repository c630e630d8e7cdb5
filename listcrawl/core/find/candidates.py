"""A block of any form becomes a candidate: its rows, with what stands around them."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from selectolax.lexbor import LexborNode

from listcrawl.core.find.blocks import Block, Reading
from listcrawl.core.find.layout import Layout, Outline, heading_of
from listcrawl.core.find.places import Place
from listcrawl.core.find.surroundings import cell_header, is_control, is_label, last_sentence, touches
from listcrawl.core.model import CandidateList, Form, Row
from listcrawl.core.seats import LABEL_LEVEL, Heading, Path, Seat, selector_over, without_labels
from listcrawl.core.text.rows import read_row

_Entry = TypeVar("_Entry")


class Found(NamedTuple):
    """A block with its number on the page."""

    number: int
    form: Form
    block: Block
    place: Place
    cards: int | None = None
    within: int | None = None
    """As in `Seat`."""

    @property
    def ends(self) -> tuple[LexborNode, LexborNode]:
        return self.block.text_nodes or (self.block.first, self.block.last)


def place_of(block: Block, layout: Layout) -> Place:
    """The place of the element that holds the rows."""
    is_holder = block.first.mem_id != block.items[0].mem_id
    return layout.places.of(block.first if is_holder else block.first.parent)


class Candidates:
    """Makes the candidates of one page. Ask for them in the page's order."""

    def __init__(self, layout: Layout, outline: Outline) -> None:
        self._layout, self._outline = layout, outline
        self._parents: dict[int, str] = {}
        self._previous: dict[int | None, tuple[Found, Seat]] = {}

    def of(self, found: Found, reading: Reading, kept: Sequence[int]) -> CandidateList:
        """The candidate with those of the block's rows whose numbers are `kept`."""
        place = found.place
        parent = place.row_node or _row_before(found.block)
        before = None if place.row_node else self._layout.text_before(found.ends[0])
        seat = self._seat(found, kept, parent, before)
        return CandidateList(
            index=found.number,
            rows=_only(kept, reading.rows),
            section=tuple([heading.text for heading in without_labels(seat.headings)]),
            parent=None if parent is None else self._text_of(parent),
            lead_in=last_sentence(before.text) if before else None,
            header=cell_header(place.cell_node) if place.cell_node else None,
            positions=None if reading.positions is None else _only(kept, reading.positions),
            furniture=place.furniture,
            ancestry=place.ancestry,
            form=found.form,
            selector=selector_over(seat.first, seat.last),
            context=_only(kept, reading.context),
            fields=_only(kept, reading.fields),
            hints=reading.hints,
            confidence=reading.confidence,
            continues=reading.continues,
            seat=seat,
        )

    def _seat(self, found: Found, kept: Sequence[int], parent: LexborNode | None, before: Row | None) -> Seat:
        block, path = found.block, self._layout.path
        first, last = path(block.first), path(block.last)
        is_folded = parent is not None and is_control(self._text_of(parent) or "")
        if parent is not None and is_folded:
            parent = self._layout.places.of(parent.parent).row_node
        under, headings = None if parent is None else parent.mem_id, self._outline.at(path(block.items[0]))
        previous, its_seat = self._previous.get(under, (None, None))
        follows = None
        if previous and its_seat and (is_folded or _goes_on(previous, its_seat, found, headings)):
            follows, headings = previous.number, its_seat.headings
        elif before and is_label(before):
            headings = (*headings, heading_of(before, first, LABEL_LEVEL))
        items = [block.items[k] for k in kept]
        inner = self._inner(items, first, last) if found.form == "list" else ()
        keys = tuple([item.mem_id for item in items])
        is_aside = self._layout.is_aside(found.place.aside_node)
        seat = Seat(first, last, headings, follows, keys, under, is_aside, found.cards, found.within, inner)
        if kept:
            self._previous[under] = found, seat
        return seat

    def _inner(self, items: list[LexborNode], first: Path, last: Path) -> tuple[tuple[int, Heading], ...]:
        if not (headings := self._outline.within(first, last)):
            return ()
        paths = list(map(self._layout.path, items))
        positions = {bisect_left(paths, heading.path): heading for heading in headings}
        return tuple([(k, heading) for k, heading in positions.items() if k < len(items)])

    def _text_of(self, row: LexborNode) -> str | None:
        if row.mem_id not in self._parents:
            self._parents[row.mem_id] = read_row(row).text
        return self._parents[row.mem_id] or None


def _goes_on(previous: Found, its_seat: Seat, found: Found, headings: tuple[Heading, ...]) -> bool:
    is_same_section = without_labels(its_seat.headings) == headings
    return is_same_section and touches(previous.ends[1], found.ends[0])


def _only(kept: Sequence[int], entries: Sequence[_Entry]) -> tuple[_Entry, ...]:
    return tuple([entries[k] for k in kept]) if entries else ()


def _row_before(block: Block) -> LexborNode | None:
    """Old pages nest a list by putting it after its row, not inside it."""
    node = block.first.prev if block.first.tag != "li" else None
    while node is not None and node.tag in ("-text", "-comment"):
        node = node.prev
    return node if node is not None and node.tag == "li" else None
