"""Rows that a recipe finds by a CSS selector: cards, and lines too few for the finder to take them for rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, takewhile

from selectolax.lexbor import LexborNode

from listcrawl.core.find.cards import CardGroup, card_groups
from listcrawl.core.find.cards.boxes import RUN, Box, Outline, run_of
from listcrawl.core.find.cards.cuts import cut, joined, trimmed
from listcrawl.core.find.cards.runs import NUMBERED
from listcrawl.core.find.cards.search import ASIDE_HEADING
from listcrawl.core.find.layout import Layout
from listcrawl.core.find.layout import Outline as Headings
from listcrawl.core.find.runs import without_bullets
from listcrawl.core.group.joining import seat_of
from listcrawl.core.model import CandidateList, Form, Row
from listcrawl.core.recipe import Part, Rows
from listcrawl.core.recipes.blocks import OWN, Block, Parts
from listcrawl.core.recipes.fields import CardReader
from listcrawl.core.seats import Heading, Seat, selector_over
from listcrawl.core.text.rows import HEADING_TAGS, read_row

_SPACES, _SUBTITLE = 4, 60
"""The most characters that these add to a heading."""


class Elements:
    """Blocks are numbered from `first_index`. A `truncated` page lacks the card that it ends in."""

    def __init__(self, layout: Layout, first_index: int, select: str | None, truncated: bool) -> None:
        self.layout, self._first_index, self._truncated = layout, first_index, truncated
        self._selected = {node.mem_id for node in layout.tree.css(select)} if select else None

    @cached_property
    def groups(self) -> list[CardGroup]:
        groups = card_groups(self.layout)
        if groups:
            vars(self).setdefault("outline", groups[0].outline)
        return groups

    @cached_property
    def outline(self) -> Outline:
        return Outline([body] if (body := self.layout.tree.body) is not None else [])

    @cached_property
    def reader(self) -> CardReader:
        return CardReader(self.outline, self.layout.base_url)

    @cached_property
    def boxes(self) -> dict[int, Box]:
        """The elements that a reader sees."""
        return {box.node.mem_id: box for box in (*self.outline.roots, *self.parents)}

    @cached_property
    def parents(self) -> dict[Box, Box]:
        found: dict[Box, Box] = {}
        waiting = list(self.outline.roots)
        while waiting:
            box = waiting.pop()
            found.update(dict.fromkeys(box.kids, box))
            waiting += box.kids
        return found

    def matches(self, css: str) -> list[Box]:
        nodes = self.layout.tree.css(css)
        return [box for node in nodes if (box := self.boxes.get(node.mem_id)) and self.is_selected(box.node)]

    def is_selected(self, node: LexborNode | None) -> bool:
        while self._selected is not None and node is not None and node.mem_id not in self._selected:
            node = node.parent
        return node is not None

    def cards(self, rows: Rows) -> list[Block]:
        """The cards of each holder, under each heading."""
        cards = [box for box in self.matches(rows.css or "") if "clone" not in box.classes]
        cards = list(_runs(cards, self.parents, rows.siblings)) if rows.siblings else cards
        cards = [card for card in cards if not rows.numbered or NUMBERED.match(self.outline.text_of(card, 24))]
        return self.blocks_of([card for card in cards if not self._is_cut(card)])

    def blocks_of(self, cards: Sequence[Box]) -> list[Block]:
        titles = {kid.node.mem_id for card in cards for kid in _headings_in(card)}
        headings = Headings([heading for node, heading in self.layout.headings if node.mem_id not in titles])
        alike: dict[tuple[int, tuple[Heading, ...]], list[tuple[Box, Parts]]] = defaultdict(list)
        for card in cards:
            if parts := self.reader.read(card):
                alike[(card.node.parent or card.node).mem_id, headings.at(self.layout.path(card.node))].append(
                    (card, parts)
                )
        return [self._block(k, "cards", found, over) for k, ((_, over), found) in enumerate(alike.items())]

    def follows_tile(self, block: Block) -> bool:
        """Whether the cards' heading belongs to a sibling of theirs that has more to say.

        One such as "You may also like" must hold what it announces, or else the cards are that.
        """
        card = self.boxes.get(seat_of(block.candidate).rows[0])
        if card is None or card not in self.parents or not block.above:
            return False
        before = list(takewhile(lambda kid: kid is not card, self.parents[card].kids))
        tile = next((kid for kid in reversed(before) if kid.headings), None)
        # A grid that opens with such an element is in sections.
        if tile is None or (before[0].headings and before[0].name == tile.name):
            return False
        least = max(card.size, _SUBTITLE) if ASIDE_HEADING.search(block.above[-1]) else _SPACES
        return tile.size - len(block.above[-1]) > least

    def lines(self, css: str) -> list[Block]:
        """The lines of each element."""
        blocks = []
        for k, box in enumerate(self.matches(css)):
            rows = without_bullets(list(_lines(read_row(box.node, self.layout.base_url))))
            if found := [(box, (Part(OWN, row),)) for row in rows[: len(rows) - self._is_cut(box)]]:
                blocks.append(self._block(k, "lines", found, self.layout.headings_at(self.layout.path(box.node))))
        return blocks

    def _is_cut(self, box: Box) -> bool:
        return self._truncated and box.end == self.outline.roots[0].end

    def _block(self, k: int, form: Form, found: Sequence[tuple[Box, Parts]], headings: tuple[Heading, ...]) -> Block:
        first, last = found[0][0], found[-1][0]
        end = next(kid for kid in reversed(last.kids) if kid.tag[0] != "-") if last.tag == RUN else last
        place = self.layout.places.of(first.node if form == "lines" else first.node.parent)
        is_aside = self.layout.is_aside(place.aside_node)
        keys = tuple(box.node.mem_id for box, _ in found)
        seat = Seat(self.layout.path(first.node), self.layout.path(end.node), headings, rows=keys, aside=is_aside)
        candidate = CandidateList(
            self._first_index + k,
            tuple(joined([part.row for part in parts], " ") for _, parts in found),
            section=tuple(heading.text for heading in headings),
            furniture=place.furniture,
            ancestry=place.ancestry,
            form=form,
            selector=selector_over(seat.first, seat.last),
            seat=seat,
        )
        return Block(candidate, [parts for _, parts in found], candidate.section)


def _runs(openers: list[Box], parents: dict[Box, Box], most: int) -> Iterator[Box]:
    """Each opener with its next siblings, up to the next opener or a heading that outranks it."""
    known = set(openers)
    for parent in dict.fromkeys(parents[box] for box in openers if box in parents):
        run: list[Box] = []
        for kid in parent.kids:
            if run and (kid in known or len(run) > most or "h1" <= kid.tag <= _level(run[0])):
                yield run_of(run)
                run = []
            run += [kid] if run or kid in known else []
        yield from [run_of(run)] if run else []


def _level(opener: Box) -> str:
    return opener.tag if opener.tag in HEADING_TAGS else "h2"


def _headings_in(box: Box) -> Iterator[Box]:
    if box.tag in HEADING_TAGS:
        yield box
    elif box.headings:
        for kid in box.kids:
            yield from _headings_in(kid)


def _lines(row: Row) -> Iterator[Row]:
    breaks = [mark.start for mark in row.marks if mark.kind == "break"]
    lines = (trimmed(cut(row, start, end)) for start, end in pairwise([0, *breaks, len(row.text)]))
    return (line._replace(marks=tuple(m for m in line.marks if m.kind != "break")) for line in lines if line.text)
