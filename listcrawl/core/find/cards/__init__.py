"""Cards: records that a page writes as repeated elements with inner structure, such as products, jobs or posts.

`content` chooses where to look, `boxes` copies that, `search` finds groups of like boxes, `judge` weighs their
`signals`, and `table` reads them. `last` finds a card that has no like.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from selectolax.lexbor import LexborNode

from listcrawl.core.find.blocks import Block, Reading
from listcrawl.core.find.cards.boxes import RUN, Box, Outline
from listcrawl.core.find.cards.content import may_have_cards, outskirts
from listcrawl.core.find.cards.last import last_card
from listcrawl.core.find.cards.search import Group, find_groups
from listcrawl.core.find.cards.signals import is_slight, signals
from listcrawl.core.find.cards.table import CardTable, read_table
from listcrawl.core.find.layout import Layout

if TYPE_CHECKING:
    from listcrawl.core.find.cards.judge import Weights

__all__ = ["CardGroup", "CardTable", "card_groups", "find_cards", "read_cards"]

WANTED = 0.5
_LAST_CARD = 0.6
"""The confidence of a last card. With no like to compare it to, its fixed words often make cells of their own."""


class CardGroup(NamedTuple):
    """Like elements of a page, whether or not they are worth a table. `odds` are the log odds that they are."""

    group: Group
    outline: Outline
    odds: float

    @property
    def elements(self) -> list[LexborNode]:
        """Each card's element, or the first of its run of siblings."""
        return [card.node for card in self.group.cards]

    def read(self, base_url: str | None = None) -> CardTable:
        return read_table(self.group.cards, self.outline, base_url)


def find_cards(
    layout: Layout, least: float = WANTED, weights: Weights | None = None, everywhere: bool = False
) -> Iterator[Block]:
    """The groups that are at least this likely to be wanted. `weights` stand in for the released model.

    If not `everywhere`, sidebars and the like are not searched, and slight groups are not judged.
    """
    if least and not may_have_cards(layout):
        return
    everywhere = everywhere or not least
    outline = _outline(layout, everywhere)
    groups = _judged(outline, weights, everywhere)
    chosen = _chosen(groups, layout, least, weights) if groups else {}
    for one, read in chosen.items():
        elements = one.elements
        yield Block(elements[0], _last_element(one.group.cards[-1]), elements, read)
    if card := last_card(outline, layout, [one.group for one in chosen]):
        yield Block(card.node, card.node, [card.node], partial(_read_last, card, outline, layout.base_url))


def card_groups(layout: Layout) -> list[CardGroup]:
    """Every group of like elements in the page's order, those that `find_cards` passes over too."""
    return _judged(_outline(layout, everywhere=True), weights=None, everywhere=True)


def read_cards(elements: Sequence[LexborNode], base_url: str | None = None) -> CardTable:
    """The elements as the cards of one table, however few or unlike they are."""
    outline = Outline(elements)
    return read_table(outline.roots, outline, base_url)


def _outline(layout: Layout, everywhere: bool) -> Outline:
    return Outline([] if layout.tree.body is None else [layout.tree.body], () if everywhere else outskirts(layout))


def _judged(outline: Outline, weights: Weights | None, everywhere: bool) -> list[CardGroup]:
    groups = find_groups(outline)
    judged = [group for group in groups if everywhere or not is_slight(group, outline)]
    odds = dict(zip(judged, _odds(judged, outline, weights) if judged else (), strict=True))
    return [CardGroup(group, outline, odds.get(group, -inf)) for group in groups]


def _chosen(
    groups: list[CardGroup], layout: Layout, least: float, weights: Weights | None
) -> dict[CardGroup, Callable[[], Reading]]:
    """The groups that become tables, and how each is read."""
    from listcrawl.core.find.cards.judge import probability

    reads = {one.group: cache(partial(_read, one, layout, weights)) for one in groups if probability(one.odds) >= least}

    def is_table(one: CardGroup) -> bool:
        return bool(layout.places.of(one.group.cards[0].node.parent).furniture) or _has_records(reads[one.group]())

    likely = [one for one in groups if one.group in reads]
    chosen = _best(likely, is_table) if least else likely
    # Groups that interleave point at each other, which would keep the page's tree until the next collection.
    for one in groups:
        one.group.inside, one.group.around = None, []
    return {one: reads[one.group] for one in chosen}


def _odds(groups: list[Group], outline: Outline, weights: Weights | None) -> list[float]:
    # Imported here, so that a page with no such group needs no NumPy.
    from listcrawl.core.find.cards.judge import odds_wanted, released

    return odds_wanted([list(one.values()) for one in signals(groups, outline)], weights or released())


def _read(one: CardGroup, layout: Layout, weights: Weights | None) -> Reading:
    from listcrawl.core.find.cards.judge import confidence, released

    table = one.read(layout.base_url)
    return Reading(table.rows, table.fields, table.hints, confidence(one.odds, table, weights or released()))


def _read_last(card: Box, outline: Outline, base_url: str | None) -> Reading:
    return Reading(*read_table([card], outline, base_url), _LAST_CARD, continues=True)


def _has_records(reading: Reading) -> bool:
    """Whether most cards turn out to have several fields."""
    counts = [len(spans) - spans.count(None) for spans in reading.fields]
    return 2 <= sum(count > 1 for count in counts) >= 0.6 * sum(map(bool, counts))


def _best(groups: list[CardGroup], is_table: Callable[[CardGroup], bool]) -> list[CardGroup]:
    """Of two groups that share text, the likelier stays; but cards outrank their own parts."""
    kept: set[Group] = set()
    beaten: set[Group] = set()
    present = {one.group for one in groups}
    for one in sorted(groups, key=lambda one: (one.group.inside in present, -one.odds)):
        if one.group not in beaten and kept.isdisjoint(one.group.around) and is_table(one):
            kept.add(one.group)
            beaten.update(one.group.around)
    return [one for one in groups if one.group in kept]


def _last_element(card: Box) -> LexborNode:
    return next(box.node for box in reversed(card.kids) if box.tag[0] != "-") if card.tag == RUN else card.node
