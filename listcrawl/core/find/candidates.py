"""A block of any form becomes a candidate: its rows, with what stands around them."""

from collections.abc import Sequence
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from listcrawl.core.find.blocks import Block, Reading
from listcrawl.core.find.layout import Layout
from listcrawl.core.find.places import Place
from listcrawl.core.find.surroundings import cell_header, lead_in
from listcrawl.core.model import CandidateList, Form
from listcrawl.core.seats import Heading, Seat, selector_over
from listcrawl.core.text.rows import read_row


class Found(NamedTuple):
    """A block with its number on the page."""

    number: int
    form: Form
    block: Block
    place: Place


class Candidates:
    """Makes the candidates of one page."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._parents: dict[int, str] = {}

    def of(self, found: Found, reading: Reading, kept: Sequence[int]) -> CandidateList:
        """The candidate with those of the block's rows whose numbers are `kept`."""
        block, place, layout = found.block, found.place, self._layout
        seat = Seat(layout.path(block.first), layout.path(block.last), self.headings(found))
        return CandidateList(
            index=found.number,
            rows=tuple([reading.rows[k] for k in kept]),
            section=tuple([heading.text for heading in seat.headings]),
            parent=self._parent_text(place, block.first),
            lead_in=None if place.row_node else lead_in(block.first),
            header=cell_header(place.cell_node) if place.cell_node else None,
            positions=None if reading.positions is None else tuple([reading.positions[k] for k in kept]),
            furniture=place.furniture,
            ancestry=place.ancestry,
            form=found.form,
            selector=selector_over(seat.first, seat.last),
            fields=tuple([reading.fields[k] for k in kept]) if reading.fields else (),
            hints=reading.hints,
            confidence=reading.confidence,
            seat=seat,
        )

    def headings(self, found: Found) -> tuple[Heading, ...]:
        return self._layout.headings_at(self._layout.path(found.block.items[0]))

    def _parent_text(self, place: Place, first: LexborNode) -> str | None:
        row = place.row_node or (_row_before(first) if first.tag != "li" else None)
        if row is None:
            return None
        if row.mem_id not in self._parents:
            self._parents[row.mem_id] = read_row(row).text
        return self._parents[row.mem_id] or None


def _row_before(list_node: LexborNode) -> LexborNode | None:
    """Old pages nest a list by putting it after its row, not inside it."""
    node = list_node.prev
    while node is not None and node.tag in ("-text", "-comment"):
        node = node.prev
    return node if node is not None and node.tag == "li" else None
