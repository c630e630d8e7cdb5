"""A card's fields, each with its place in the card, and which of an example's fields each one is.

A card is read by itself, so that it gives the same fields whatever other cards its page has.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from listcrawl.core.find.cards.align import best_matches
from listcrawl.core.find.cards.boxes import TEXT, Box, Outline
from listcrawl.core.find.cards.cuts import joined
from listcrawl.core.find.cards.kinds import kind_of
from listcrawl.core.find.cards.markup import plain_classes
from listcrawl.core.find.cards.pieces import Piece, PieceReader
from listcrawl.core.find.cards.table import card_link
from listcrawl.core.model import FieldHint, Mark, Row
from listcrawl.core.recipe import Part
from listcrawl.core.recipes.blocks import Parts, is_context
from listcrawl.core.text.rows import HEADING_TAGS

SAME = 3.0
"""The likeness of two fields at one place."""
_STRUCK, _LABEL, _ICON = " (struck)", " @", " ~"
_NO_NAME = re.compile(r"[^\w.-]")
_LABELLED = re.compile(r"[^\W\d_][^:\d]{0,29}[:：]")
_INLINE = frozenset({"a", "b", "strong", "i", "em", "u", "span", "code", "mark", "abbr", "font"})
_LONG = 60


class CardReader:
    def __init__(self, outline: Outline, base_url: str | None) -> None:
        self._pieces, self._base_url = PieceReader(outline, base_url), base_url
        self._read: dict[tuple[int, int], Parts] = {}

    def read(self, card: Box) -> Parts:
        if (key := (card.node.mem_id, card.end)) not in self._read:
            pieces = self._pieces.read(card)
            self._link_title(pieces, card)
            self._read[key] = tuple(map(_part, pieces, [None, *pieces], [card] * len(pieces)))
        return self._read[key]

    def _link_title(self, pieces: list[Piece], card: Box) -> None:
        """Where only a picture or a button leads to the card's page, the link goes to its title."""
        title = next((piece for piece in pieces if piece.traits.is_heading), pieces[0] if pieces else None)
        if title and not title.row.first_link((0, len(title.text))) and (link := card_link(card, self._base_url)):
            title.say(Row(title.text, (Mark("link", 0, len(title.text), link), *title.row.marks)))


def _part(piece: Piece, before: Piece | None, card: Box) -> Part:
    """Its place reads as `div.body > span.price (struck) ~icon @Label`."""
    steps = [box for box in piece.path if box.tag != TEXT and box is not card]
    place = " > ".join(_step(box.tag, box.classes, 8 if box is steps[-1] else 2) for box in steps) or "text"
    place += _STRUCK * piece.traits.is_struck + (_ICON + _step("", piece.icon, 4)[1:] if piece.icon.strip() else "")
    if before and _is_label(before) and not _is_label(piece):
        place += _LABEL + before.text.rstrip(" :：")
    return Part(place, piece.row)


@lru_cache(maxsize=4096)
def _step(tag: str, classes: str, most: int) -> str:
    return _NO_NAME.sub("-", ".".join([tag, *(name.replace(".", "") for name in plain_classes(classes)[:most])]))


def _is_label(piece: Piece) -> bool:
    return len(piece.text) <= 30 and (
        piece.text[-1] in ":：" or any(box.tag in ("dt", "th") for box in piece.path[-2:])
    )


class _Place(NamedTuple):
    steps: tuple[str, ...]
    tags: tuple[str, ...]
    """Every heading counts as an `h3`."""
    classes: frozenset[str]
    own: frozenset[str]
    """The classes of the innermost element that has any."""
    struck: bool
    icon: str
    label: str


@lru_cache(maxsize=4096)
def _parsed(place: str) -> _Place:
    rest, _, label = place.partition(_LABEL)
    rest, _, icon = rest.partition(_ICON)
    steps = tuple(rest.removesuffix(_STRUCK).split(" > "))
    names = [step.split(".") for step in steps]
    own = next((frozenset(each[1:]) for each in reversed(names) if each[1:]), frozenset())
    classes = frozenset(name for each in names for name in each[1:])
    tags = tuple("h3" if each[0] in HEADING_TAGS else each[0] for each in names)
    return _Place(steps, tags, classes, own, rest.endswith(_STRUCK), icon, label)


def hint_of(part: Part) -> FieldHint:
    """What the labeller is told of a field."""
    place = _parsed(part.place)
    tag = "h3" if "h3" in place.tags else place.tags[-1]
    words = re.findall("[a-z]{3,}", " ".join([*sorted(place.own), place.icon]).lower())
    label = _LABELLED.match(part.row.text) if not any(span and not span[0] for span in part.cells) else None
    return FieldHint(place.label or (label and label[0][:-1]), None, (f"<{tag}>", *["<del>"] * place.struck, *words))


class Aligner:
    """Two places that some card has both of are two fields, however alike."""

    def __init__(self, cards: Iterable[Parts]) -> None:
        self._cards: dict[str, set[int]] = {}
        for k, places in enumerate({frozenset(part.place for part in card) for card in cards}):
            for place in places:
                self._cards.setdefault(place, set()).add(k)

    def align(self, example: Parts, card: Parts, weighed: bool) -> tuple[dict[int, Part], list[Part], float]:
        """For each of the example's fields that the card has, the card's; its other fields; and their likeness."""
        if [part.place for part in card] == [model.place for model in example] and all(map(_is_same, example, card)):
            return dict(enumerate(card)), [], sum(map(self._likeness, example, card)) if weighed else 0
        card = _rejoined(example, card)
        scores = [[self._likeness(model, part) for part in card] for model in example]
        matches = best_matches(scores)
        taken = set(matches.values())
        found = {}
        for k, n in matches.items():
            after = n + 1
            while after < len(card) and after not in taken and _goes_on(example, k, card[n], card[after]):
                after += 1
            while n and n - 1 not in taken and _goes_on(example, k, card[n - 1], card[n]):
                n -= 1
            taken.update(range(n, after))
            found[k] = several(card[n:after], example[k].joiner)
        rest = [part for n, part in enumerate(card) if n not in taken]
        return found, rest, sum(scores[k][n] for k, n in matches.items())

    def _likeness(self, model: Part, part: Part) -> float:
        one, other = model.row.text, part.row.text
        is_same = model.place == part.place
        if not is_same and not self._cards[model.place].isdisjoint(self._cards.get(part.place, ())):
            return 0
        fit = SAME if is_same else _fit(model.place, part.place)
        is_kin = _family(one) == _family(other)
        if not fit or not (is_same or is_kin) or _are_labelled_apart(model, other):
            return 0
        words = set(one.split()[:8]), set(other.split()[:8])
        lengths = min(len(one), len(other)) / max(len(one), len(other))
        return fit + is_kin + 0.5 * (kind_of(one) == kind_of(other)) + 1.5 * _overlap(*words) + 0.5 * lengths


def several(parts: Sequence[Part], joiner: str | None = None) -> Part:
    """The values of one field as one text: tags with commas between them, paragraphs with spaces."""
    if len(parts) == 1:
        return parts[0]
    joiner = joiner or (" " if any(len(part.row.text) > _LONG for part in parts) else ", ")
    return Part(parts[0].place, joined([part.row for part in parts], joiner), joiner=joiner)


def _goes_on(example: Parts, k: int, first: Part, part: Part) -> bool:
    """Whether the part is one more value of a field, as a second tag is, where the example has but one."""
    place, model = _parsed(first.place), example[k]
    if place._replace(label="") != _parsed(part.place) or (model.joiner is None and not any(model.cells)):
        return False
    is_listed = not {"a", "li"}.isdisjoint(place.tags[-2:]) or len(place.steps) > 1 or len(part.row.text) > _LONG
    is_only = sum(other.place == model.place for other in example) == 1
    return bool(model.joiner) or (
        is_only and is_listed and _family(first.row.text) == _family(part.row.text) == "words"
    )


def _rejoined(example: Parts, card: Parts) -> Parts:
    """The card with each text whole that its inline markup has broken up, if it is whole in the example."""
    known = {_parsed(part.place).steps for part in example}
    if all(_parsed(part.place).steps in known for part in card):
        return card
    whole = {_parsed(part.place).steps: part for part in example if any(part.cells)}

    def holder(part: Part) -> Part | None:
        place = _parsed(part.place)
        depth = next((k for k in range(len(place.steps), 0, -1) if place.steps[:k] in known), 0)
        model, inner = whole.get(place.steps[:depth]), place.steps[depth:]
        return model if model and (_INLINE.issuperset(inner) or len(model.row.text) > 2 * _LONG) else None

    parts: list[Part] = []
    for model, run in ((model, list(run)) for model, run in groupby(card, holder)):
        is_broken = model and len({part.place for part in run}) > 1
        parts += [Part(model.place, joined([part.row for part in run], " "))] if model and is_broken else run
    return tuple(parts)


@lru_cache(maxsize=4096)
def _fit(model: str, other: str) -> float:
    """How alike two places are that differ: by a class, or by an element around the text."""
    one, two = _parsed(model), _parsed(other)
    is_classed = bool(one.own) and one.steps == two.steps
    if one.struck != two.struck or (one.label != two.label and (one.label or not is_classed)):
        return 0
    shared = _overlap(one.classes, two.classes)
    if one.label or (one.tags == two.tags and (one.own & two.own or not (one.own and two.own))):
        return 1 + shared
    shorter, longer = sorted((one, two), key=lambda place: len(place.steps))
    tags = iter(longer.tags)
    if len(shorter.tags) < len(longer.tags) and all(tag in tags for tag in shorter.tags):
        return 0.5 + shared if shorter.own & longer.classes or not shorter.own else 0
    return 0.5 if one.own and one.own == two.own else 0


def _is_same(model: Part, part: Part) -> bool:
    return model.joiner is None and not _are_labelled_apart(model, part.row.text)


def _are_labelled_apart(model: Part, text: str) -> bool:
    """Whether the example leaves out a label, and the text has another."""
    label = _LABELLED.match(model.row.text)
    if not label or any(span and span[0] < label.end() for span in model.cells):
        return False
    return bool(_LABELLED.match(text)) and not text.startswith(label[0][:-2])


def _family(text: str) -> str:
    kind = kind_of(text)
    return "words" if kind in ("prose", "counted") or (kind != "words" and len(text) > 40) else kind


def is_set_apart(part: Part) -> bool:
    """Whether more than inline markup without a class tells the field from the text around it."""
    return not is_context(part) and not _INLINE.issuperset(set(_parsed(part.place).steps) - {"text"})


def is_title(part: Part) -> bool:
    return "h3" in _parsed(part.place).tags


def are_akin(one: Part, other: Part) -> bool:
    return _family(one.row.text) == _family(other.row.text)


def _overlap(one: frozenset[str] | set[str], other: frozenset[str] | set[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1
