"""What the finder of a form gives: blocks of rows, whose text is read only if it is needed."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from listcrawl.core.find.layout import Layout
from listcrawl.core.model import Cells, FieldHint, Row


class Reading(NamedTuple):
    """A block's text. What is given for the rows has one entry an item. Rows without text are dropped."""

    rows: Sequence[Row]
    fields: Cells = ()
    hints: tuple[FieldHint, ...] = ()
    confidence: float | None = None
    """How likely it is that `fields` make a wanted and right table."""
    positions: Sequence[int] | None = None
    context: Cells = ()
    continues: bool = False
    """As in `CandidateList`."""


class Block(NamedTuple):
    """Rows that the markup puts together. It reaches from the element `first` to the end of the element `last`."""

    first: LexborNode
    last: LexborNode
    items: list[LexborNode]
    """For each row, the element that is the row, or that it opens with."""
    read: Callable[[], Reading]
    text_nodes: tuple[LexborNode, LexborNode] | None = None
    """For rows that have no elements of their own, the nodes with which their text begins and ends."""


Finder = Callable[[Layout], Iterable[Block]]
