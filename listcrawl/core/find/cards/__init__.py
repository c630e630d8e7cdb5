"""Cards: records that a page writes as repeated elements with inner structure, such as products, jobs or posts.

`boxes` copies the page, `search` finds groups of like boxes, `judge` weighs their `signals`, and `table` reads them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from listcrawl.core.find.blocks import Block, Reading
from listcrawl.core.find.cards.boxes import RUN, Box, Outline
from listcrawl.core.find.cards.search import Group, find_groups
from listcrawl.core.find.cards.signals import signals
from listcrawl.core.find.cards.table import CardTable, read_table
from listcrawl.core.find.layout import Layout

if TYPE_CHECKING:
    from listcrawl.core.find.cards.judge import Weights

__all__ = ["CardGroup", "CardTable", "card_groups", "find_cards", "read_cards"]

WANTED = 0.5
# A wiki's markup writes records as lists and tables. Its repeated boxes are navigation and picture galleries.
_WIKI_ARTICLE = ".mw-parser-output,#mw-content-text,.mw-headline"
_CONTAINERS = "[class],div,article,section,figure"
_TITLED_TEXT = ":is(h2,h3,h4,h5)+p"


class CardGroup(NamedTuple):
    """Like elements of a page, whether or not they are worth a table. `odds` are the log odds that they are."""

    group: Group
    outline: Outline
    odds: float

    @property
    def elements(self) -> list[LexborNode]:
        """Each card's element, or the first of its run of siblings."""
        return [card.node for card in self.group.cards]

    def read(self, base_url: str | None = None, keep_constant: bool = False) -> CardTable:
        return read_table(self.group.cards, self.outline, base_url, keep_constant)


def find_cards(layout: Layout, least: float = WANTED, weights: Weights | None = None) -> Iterator[Block]:
    """The groups that are at least this likely to be wanted. `weights` stand in for the released model."""
    if least and not _may_have_cards(layout.tree):
        return
    if not (groups := card_groups(layout, weights)):
        return
    from listcrawl.core.find.cards.judge import probability

    reads = {one.group: cache(partial(_read, one, layout, weights)) for one in groups if probability(one.odds) >= least}

    def is_table(one: CardGroup) -> bool:
        return bool(layout.places.of(one.group.cards[0].node.parent).furniture) or _has_records(reads[one.group]())

    likely = [one for one in groups if one.group in reads]
    chosen = _best(likely, is_table) if least else likely
    # Groups that interleave point at each other, which would keep the page's tree until the next collection.
    for one in groups:
        one.group.inside, one.group.around = None, []
    for one in chosen:
        elements = one.elements
        yield Block(elements[0], _last_element(one.group.cards[-1]), elements, reads[one.group])


def card_groups(layout: Layout, weights: Weights | None = None) -> list[CardGroup]:
    """Every group of like elements in the page's order, those that `find_cards` passes over too."""
    outline = Outline([] if layout.tree.body is None else [layout.tree.body])
    if not (groups := find_groups(outline)):
        return []
    # Imported here, so that a page with no such group needs no NumPy.
    from listcrawl.core.find.cards.judge import odds_wanted, released

    odds = odds_wanted([list(one.values()) for one in signals(groups, outline)], weights or released())
    return [CardGroup(group, outline, one) for group, one in zip(groups, odds, strict=True)]


def read_cards(elements: Sequence[LexborNode], base_url: str | None = None, keep_constant: bool = False) -> CardTable:
    """The elements as the cards of one table, however few or unlike they are.

    With `keep_constant` nothing is dropped for being the same in every card, or unlike the other cards, so a field has
    its column however many cards there are.
    """
    outline = Outline(elements)
    return read_table(outline.roots, outline, base_url, keep_constant)


def _may_have_cards(tree: LexborHTMLParser) -> bool:
    """The parser's own quick search spares most plain pages, and all articles of a wiki, the walk over their tree."""
    if tree.css_first(_CONTAINERS) is None:
        return len(tree.css(_TITLED_TEXT)) > 2
    return tree.css_first(_WIKI_ARTICLE) is None


def _read(one: CardGroup, layout: Layout, weights: Weights | None) -> Reading:
    from listcrawl.core.find.cards.judge import confidence, released

    table = one.read(layout.base_url)
    return Reading(table.rows, table.fields, table.hints, confidence(one.odds, table, weights or released()))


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
