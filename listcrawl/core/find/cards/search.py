"""Finds the groups of like boxes on a page: siblings first, then the blocks of them that only the layout parts."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from operator import attrgetter

from listcrawl.core.find.cards.boxes import RUN, Box, Outline
from listcrawl.core.find.cards.markup import likeness
from listcrawl.core.find.cards.runs import counts_on, find_runs
from listcrawl.core.text.rows import LIST_TAGS

ASIDE_HEADING = re.compile(
    r"related|similar|recommend|popular|trending|most (?:read|viewed)|also (?:like|bought|viewed|read|be int)|you m[ai]"
    r"|recently viewed|more (?:from|like|stories|articles|posts|on)|read (?:next|more|also)|keep reading|up next"
    r"|(?:recent|other|previous) (?:posts|articles)|see also|relacionad|também|también|ähnliche|aussi|похожие",
    re.IGNORECASE,
)
_NO_CARDS = frozenset({"tr", "tbody", "thead", "td", "th", "dd", "dt", "ul", "ol", "option", "label", "button", "font"})
_ALIKE = 0.5
_NEAR = 120
_RECENT = 12
_start = attrgetter("start")


@dataclass(slots=True, eq=False)
class Group:
    """Boxes that may be the cards of one table, in the page's order."""

    cards: list[Box]
    shape: int
    """The kinds of element in a typical card."""
    heading: Box | None = None
    inside: Group | None = field(default=None, repr=False)
    """The group whose cards this one is the like parts of."""
    around: list[Group] = field(default_factory=list, repr=False)
    """The groups that have one of its cards inside theirs."""
    holds: int = 0
    """How many groups stand in some of its cards only, as they do in a page's sections."""

    @property
    def size(self) -> int:
        return sum([card.size for card in self.cards])


def find_groups(outline: Outline) -> list[Group]:
    """Each group of two or more cards, but not the rows of a grid nor the like parts of one card."""
    blocks = [block for holder in outline.holders for block in _blocks(holder, outline)]
    repeated = {block.cards[0].name for block in blocks if len(block.cards) > 1}
    blocks = [block for block in (*blocks, *_lone_cards(blocks)) if block.cards[0].name in repeated]
    blocks.sort(key=lambda block: (block.cards[0].start, -block.cards[-1].end))
    for block in blocks:
        block.heading = heading_before(block.cards[0], outline)
    groups = [
        group for group in _joined(blocks, outline) if len(group.cards) > 1 and not _are_titled_lists(group.cards)
    ]
    return _without_nested(groups, outline)


def heading_before(box: Box, outline: Outline) -> Box | None:
    at = bisect_left(outline.headings, box.start, key=_start)
    return outline.headings[at - 1] if at else None


def _blocks(holder: Box, outline: Outline) -> list[Group]:
    """The holder's children, by likeness. A lone one may yet prove to be the last row of a grid."""
    if holder.tag == "dl":
        return []
    clusters: list[Group] = []
    repeats = False
    for kid in holder.kids:
        if kid.fields > 1 and kid.tag not in _NO_CARDS:
            for cluster in clusters[-_RECENT:]:
                if _alike(kid, cluster):
                    cluster.cards.append(kid)
                    repeats = True
                    break
            else:
                clusters.append(Group([kid], kid.shape))
    clusters = _with_strays(clusters, holder) if repeats else clusters
    return clusters + [Group(runs, _typical_shape(runs)) for runs in find_runs(holder, outline)]


def _are_titled_lists(cards: list[Box]) -> bool:
    """Whether most are only a title and a plain list, as long as it needs to be. The rows are then that list's."""
    lengths = []
    for card in cards[:_RECENT]:
        parts = [_unwrapped(kid) for kid in _unwrapped(card).kids]
        is_titled_list = len(parts) == 2 and parts[0].fields == 1 and parts[1].tag in LIST_TAGS
        if is_titled_list and not all(row.classes for row in parts[1].kids):
            lengths.append(len(parts[1].kids))
    return 3 * len(lengths) >= 2 * len(cards[:_RECENT]) and (max(lengths) - min(lengths) > 1 or min(lengths) > 4)


def _unwrapped(box: Box) -> Box:
    while len(box.kids) == 1 and box.tag not in LIST_TAGS:
        box = box.kids[0]
    return box


def _lone_cards(blocks: list[Group]) -> list[Group]:
    """The cards that have a row of a grid, or a section, to themselves."""
    paths = {(block.cards[0].above, block.cards[0].name) for block in blocks if len(block.cards) > 1}
    lone = []
    for box in [card for block in blocks for card in block.cards]:
        while len(box.kids) == 1:
            box = box.kids[0]
            if (box.above, box.name) in paths and box.tag not in _NO_CARDS:
                lone.append(Group([box], box.shape))
    return lone


def _alike(box: Box, group: Group) -> bool:
    first = group.cards[0]
    if box.tag != first.tag:
        return False
    if box.shape == group.shape or likeness(box.shape, group.shape) >= _ALIKE:
        return max(box.fields, first.fields) <= 4 * min(box.fields, first.fields) + 4
    return False


def _with_strays(clusters: list[Group], holder: Box) -> list[Group]:
    """The largest cluster takes in the siblings of its class that have far more fields, or far fewer."""
    main = max(clusters, key=lambda cluster: len(cluster.cards))
    main.shape = _typical_shape(main.cards)
    if len(main.cards) == len(holder.kids):
        return clusters
    name, members = main.cards[len(main.cards) // 2].name, set(main.cards)
    others = {card for cluster in clusters if len(cluster.cards) * 2 > len(members) + 2 for card in cluster.cards}

    def belongs(kid: Box) -> bool:
        is_free = kid not in others or len(members) > 2
        return kid.name == name and is_free and _is_part(kid.shape, main.shape, 0.6 if kid.classes else 0.8)

    largest = 8 * max(card.size for card in members)
    main.cards = [kid for kid in holder.kids if kid in members or (kid.size < largest and belongs(kid))]
    members.update(main.cards)
    for cluster in clusters:
        if cluster is not main:
            cluster.cards = [card for card in cluster.cards if card not in members]
    return [cluster for cluster in clusters if cluster.cards]


def _is_part(one: int, other: int, share: float) -> bool:
    """Whether the richer shape has this share of the poorer one."""
    return (one & other).bit_count() >= max(2, share * min(one.bit_count(), other.bit_count()))


def _typical_shape(cards: list[Box]) -> int:
    shapes = [card.shape for card in cards]
    if shapes.count(shapes[0]) == len(shapes):
        return shapes[0]
    sample = shapes[:: len(cards) // 12 + 1]
    common = [shape for shape, _ in Counter(shapes).most_common(6)]
    return max(common, key=lambda shape: sum([likeness(shape, other) for other in sample]))


def _joined(blocks: list[Group], outline: Outline) -> list[Group]:
    by_name: dict[str, list[Group]] = defaultdict(list)
    for block in blocks:
        groups = by_name[block.cards[0].name]
        for group in groups[: -_RECENT - 1 : -1]:
            if _goes_on(group, block, outline):
                group.shape = block.shape if len(block.cards) > len(group.cards) else group.shape
                group.cards.extend(block.cards)
                break
        else:
            groups.append(block)
    return sorted((group for groups in by_name.values() for group in groups), key=lambda group: group.cards[0].start)


def _goes_on(group: Group, block: Group, outline: Outline) -> bool:
    """Whether the block is more of the group: like cards that follow at once, or at the same place in the tree."""
    last, first = group.cards[-1], block.cards[0]
    if first.start < last.end:
        return False
    if first.tag == RUN and counts_on(last, first, outline):
        return True
    headed = block.heading is not None and block.heading.start >= last.end
    is_near = not headed and first.tag != RUN and first.start - last.end < _NEAR and bool(first.classes)
    is_same_place = first.above == last.above and first.name == last.name
    if not (is_same_place or is_near):
        return False
    is_cousin = is_same_place and bool(first.classes) and _is_part(group.shape, block.shape, 0.75)
    if likeness(group.shape, block.shape) < _ALIKE and not (is_cousin and group.shape.bit_count() > 3):
        return False
    if first.tag == RUN:
        return not headed and first.kids[0].tag == last.kids[0].tag
    if not headed:
        return True
    is_plain_row = first.tag == "li" and first.fields < 3 and not first.images
    if is_plain_row or (not first.classes and block.shape.bit_count() < 5):
        return False
    return is_aside(block.heading, outline) == is_aside(group.heading, outline)


def is_aside(heading: Box | None, outline: Outline) -> bool:
    return heading is not None and heading.size < 60 and bool(ASIDE_HEADING.search(outline.text_of(heading)))


def _without_nested(groups: list[Group], outline: Outline) -> list[Group]:
    """Of a group inside another's cards, either the outer is a grid's rows, or the inner is a card's parts."""
    if len(groups) < 2:
        return groups
    sizes = {group: group.size for group in groups}
    dropped: set[Group] = set()
    for (inner, outer), held in _nestings(groups).items():
        inner.around.append(outer)
        if len(inner.cards) > len(outer.cards) and _fills(inner, held.total() / sizes[outer], outline):
            dropped.add(outer)
        elif (
            len(outer.cards) > 2
            and 2 * len(held) >= len(outer.cards)
            and 2 * held.total() > sizes[inner]
            and not _are_shelves(outer, inner)
        ):
            inner.inside = outer
        else:
            outer.holds += 1
    for group in groups:
        group.inside = None if group.inside in dropped else group.inside
    return [group for group in groups if group not in dropped]


def _nestings(groups: list[Group]) -> dict[tuple[Group, Group], Counter[Box]]:
    """For each group and each group around it, how much of its text each of the outer cards holds."""
    held: dict[tuple[Group, Group], Counter[Box]] = defaultdict(Counter)
    cards = [(card, group) for group in groups for card in group.cards]
    # A row that holds one card has the same text as that card, and more kinds of element.
    cards.sort(key=lambda pair: (pair[0].start, -pair[0].end, -pair[0].shape.bit_count(), len(pair[1].cards)))
    open_cards: list[tuple[Box, Group]] = []
    for card, group in cards:
        open_cards = [pair for pair in open_cards[-_RECENT:] if pair[0].end > card.start]
        for outer_card, outer in open_cards:
            if outer is not group:
                held[group, outer][outer_card] += card.size
        open_cards.append((card, group))
    return held


def _are_shelves(outer: Group, inner: Group) -> bool:
    """Whether a few sections each show many cards with pictures, beside prose of their own."""
    cards = inner.cards
    return (
        len(outer.cards) < 8
        and len(cards) >= 4 * len(outer.cards)
        and all(card.images and card.linked for card in cards[:8])
    )


def _fills(inner: Group, share: float, outline: Outline) -> bool:
    """Whether cards that have this share of their holders' text are records, and the holders only their layout."""
    cards = inner.cards
    if share < 0.6:
        return False
    titled = sum(bool(card.headings or card.images or card.linked) for card in cards) >= 0.8 * len(cards)
    openings = {outline.text_of(card, 40) if titled else outline.text_of(card, 40).split(" ")[0] for card in cards}
    return (titled or share > 0.85) and len(openings) >= 0.6 * len(cards)
