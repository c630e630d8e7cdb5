"""Puts the pieces of all cards in columns, by their place in the tree. It is DEPTA's partial alignment, over leaves.

The fullest card is the first template. Each other kind of card is matched to it in order, and adds what it alone has.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise, starmap
from typing import NamedTuple

from listcrawl.core.find.cards.kinds import Kind, kind_of
from listcrawl.core.find.cards.pieces import Piece
from listcrawl.core.find.cards.traits import Traits

Cells = list[Piece | None]
"""One column: for each card, its piece or None."""

_MAX_SLOTS = 120
_WEIGHTS = (0, 1.5, 2, 1.5, 2, 0.4)
"""What it adds to a match that a slot has had each part of a `Look`."""
_BADGE = re.compile(r"badge|label|flag|status|tag|pill")


class Spot(NamedTuple):
    """All that the markup says of where a piece stands."""

    names: tuple[str, ...]
    classes: tuple[str, ...]
    itemprop: str | None
    struck: bool
    label: str | None
    words: frozenset[str]
    own: frozenset[str]
    """The classes of all its elements, and of the innermost one."""


def _spot(traits: Traits, label: str | None) -> Spot:
    words, own = frozenset(" ".join(traits.classes).split()), frozenset(traits.classes[-1].split())
    return Spot(traits.place, traits.classes, traits.itemprop, traits.is_struck, label, words, own)


class Look(NamedTuple):
    """A piece as the alignment sees it. What it holds counts only where its spot does not settle its column."""

    spot: int
    kind: Kind
    icon: str = ""
    common_text: str | None = None
    after: str | None = None
    length: int = 0


@dataclass(slots=True, eq=False)
class _Slot:
    spots: list[int] = field(default_factory=list)
    traits: set[tuple[int, object]] = field(default_factory=set)
    fits: dict[int, float] = field(default_factory=dict)
    """How well other spots fit its own, as far as that has been asked."""

    def take(self, look: Look) -> None:
        if look.spot not in self.spots and len(self.spots) < 4:
            self.spots.append(look.spot)
            self.fits.clear()
        self.traits.update(enumerate(look))


def align(cards: list[list[Piece]]) -> list[Cells]:
    """The columns, left to right. A piece that fits none of the first `_MAX_SLOTS` is left out."""
    numbers: dict[tuple[Traits, str | None], int] = {}
    spots = [[numbers.setdefault((piece.traits, piece.label), len(numbers)) for piece in card] for card in cards]
    if all(card == list(range(len(numbers))) for card in spots) and len(numbers) <= _MAX_SLOTS:
        return [list(column) for column in zip(*cards, strict=True)]
    looks = _looks(cards, spots)
    aligner = _Aligner(list(starmap(_spot, numbers)), spots)
    counts = Counter(looks)
    order = sorted(counts, key=lambda card: (-len(card), -counts[card]))
    placed = {card: aligner.add(card) for card in order}
    columns: dict[_Slot | None, Cells] = {slot: [None] * len(cards) for slot in (*aligner.slots, None)}
    for k, (card, look) in enumerate(zip(cards, looks, strict=True)):
        for piece, slot in zip(card, placed[look], strict=True):
            columns[slot][k] = piece
    return [columns[slot] for slot in aligner.slots]


def _looks(cards: list[list[Piece]], spots: list[list[int]]) -> list[tuple[Look, ...]]:
    doubled = {spot for card in spots if len(set(card)) < len(card) for spot, n in Counter(card).items() if n > 1}
    counts = Counter(piece.text for card in cards for piece in card) if doubled else Counter()

    def look(card: list[Piece], k: int, spot: int) -> Look:
        text = card[k].text
        if spot not in doubled:
            return Look(spot, kind_of(text))
        before = card[k - 1].text if k and 2 * counts[card[k - 1].text] >= max(len(cards), 3) else None
        before = before if before and kind_of(before) == "words" else None
        common = _last_word(text) or (text if counts[text] > 1 and len(text) < 40 else None)
        return Look(spot, kind_of(text), card[k].icon, common, before, len(text).bit_length())

    return [tuple(look(card, k, spot) for k, spot in enumerate(row)) for card, row in zip(cards, spots, strict=True)]


def _last_word(text: str) -> str | None:
    """The unit of a count, as in `3 beds`."""
    return text.rpartition(" ")[2].removesuffix("s") if text[0].isdigit() and text[-1].isalpha() else None


class _Aligner:
    def __init__(self, spots: list[Spot], cards: list[list[int]]) -> None:
        self.slots: list[_Slot] = []
        self._spots = spots
        self._cards: dict[int, set[int]] = defaultdict(set)
        for k, card in enumerate(dict.fromkeys(map(tuple, cards))):
            for spot in card:
                self._cards[spot].add(k)
        self._fits: dict[tuple[int, int], float] = {}
        self._plain: dict[tuple[int, ...], list[_Slot | None]] = {}

    def add(self, card: tuple[Look, ...]) -> list[_Slot | None]:
        """The slot of each piece, with new slots for those that match none."""
        spots = tuple(look.spot for look in card)
        if spots in self._plain:
            return self._plain[spots]
        matches = self._known_matches(card) or best_matches(list(map(self._scores, card)))
        placed: list[_Slot | None] = []
        old, at, self.slots = self.slots, 0, []
        for k, look in enumerate(card):
            if k in matches:
                self.slots += old[at : matches[k] + 1]
                at = matches[k] + 1
            elif len(self.slots) + len(old) - at < _MAX_SLOTS:
                self.slots.append(_Slot())
            else:
                placed.append(None)
                continue
            self.slots[-1].take(look)
            placed.append(self.slots[-1])
        self.slots += old[at:]
        if not any(look.length for look in card):
            self._plain[spots] = placed
        return placed

    def _known_matches(self, card: tuple[Look, ...]) -> dict[int, int]:
        """The matches of a card whose pieces each have a spot of their own, that one slot has, in order. Else none."""
        places = {spot: n for n, slot in enumerate(self.slots) for spot in slot.spots}
        found = [-1 if look.length else places.get(look.spot, -1) for look in card]
        return dict(enumerate(found)) if all(one < other for one, other in pairwise([-1, *found])) else {}

    def _scores(self, look: Look) -> list[float]:
        traits = [(trait, weight) for trait, weight in zip(enumerate(look), _WEIGHTS, strict=True) if trait[1]]
        scores = []
        for slot in self.slots:
            if (fit := slot.fits.get(look.spot)) is None:
                fit = slot.fits[look.spot] = self._slot_fit(look.spot, slot)
            if fit >= 1 or (fit and (1, look.kind) in slot.traits):
                scores.append(fit + sum([weight for trait, weight in traits if trait in slot.traits]))
            else:
                scores.append(0)
        return scores

    def _slot_fit(self, spot: int, slot: _Slot) -> float:
        if spot in slot.spots:
            return 3
        fits = [self._fit(spot, other) for other in slot.spots]
        return 0 if min(fits) < 0 else max(fits)

    def _fit(self, one: int, other: int) -> float:
        """Two spots that some card has both of are two fields, however alike."""
        if (one, other) not in self._fits:
            apart = self._cards[one].isdisjoint(self._cards[other])
            self._fits[one, other] = _fit(self._spots[one], self._spots[other]) if apart else -1
        return self._fits[one, other]


def _fit(one: Spot, other: Spot) -> float:
    """0 for two fields. Under 1, they are one field only if they hold the same kind of value."""
    if (one.label, one.struck) != (other.label, other.struck) or (
        one.itemprop and other.itemprop and one.itemprop != other.itemprop
    ):
        return 0
    classes = _overlap(one.words, other.words)
    if one.label or (one.itemprop and other.itemprop):
        return 1 + 1.5 * classes
    if _has_word(one.own - other.own) and _has_word(other.own - one.own):
        return 0.5 * bool(one.own & other.own and _BADGE.search(one.classes[-1]))
    if one.names == other.names or (one.classes == other.classes and any(one.classes[-2:])):
        return 1 + 1.5 * classes
    shorter, longer = sorted((one.names, other.names), key=len)
    steps = iter(longer)
    if all(name in steps for name in shorter):
        return 1 + classes
    same_tag = one.names[-1].partition(".")[0] == other.names[-1].partition(".")[0]
    return 0.4 + 0.5 * classes if same_tag and classes >= 0.4 and _overlap(one.own, other.own) >= 0.5 else 0


def _has_word(classes: frozenset[str]) -> bool:
    return any(map(str.islower, filter(str.isalpha, classes)))


def _overlap(one: frozenset[str], other: frozenset[str]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if one or other else 1


def best_matches(scores: list[list[float]]) -> dict[int, int]:
    """Piece to slot, in order, with the highest sum of scores. In a tie, the later fields are the missing ones."""
    width = len(scores[0]) if scores else 0
    best = [[0.0] * (width + 1) for _ in range(len(scores) + 1)]
    for k in reversed(range(len(scores))):
        here, below, row = best[k], best[k + 1], scores[k]
        for n in reversed(range(width)):
            unmatched = here[n + 1] if here[n + 1] > below[n] else below[n]
            here[n] = max(unmatched, below[n + 1] + row[n]) if row[n] else unmatched
    matches, k, n = {}, 0, 0
    while k < len(scores) and n < width:
        if scores[k][n] and best[k][n] == best[k + 1][n + 1] + scores[k][n]:
            matches[k] = n
            k, n = k + 1, n + 1
        elif best[k][n] == best[k][n + 1]:
            n += 1
        else:
            k += 1
    return matches
