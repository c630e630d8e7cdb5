"""The words in cards that are not data: buttons, and the labels of fields."""

import re
from collections import Counter
from itertools import pairwise

from listcrawl.core.find.cards.cuts import BULLET, between_bullets, cut
from listcrawl.core.find.cards.kinds import ACTION, QUALIFIER, kind_of
from listcrawl.core.find.cards.pieces import Piece

Cards = list[list[Piece]]
_Labels = dict[Piece, tuple[str, int]]
"""For a piece that is a label or opens with one, the label and where the value starts."""

_LABELLED = re.compile(r"([^\W\d_][^:\d]{0,29}?) ?(?::(?: |$)|：)")
_QUALIFIER = re.compile(QUALIFIER)
_VERB = re.compile(
    r"(?:view|see|visit|read|go to|get|add|learn|show|buy|apply|contact|sign|log|notify|click) ", re.IGNORECASE
)
_SHORT_VALUE = 60


def without_actions(cards: Cards) -> Cards:
    """The cards without their buttons. A button whose words differ from card to card is a title."""
    counts = Counter([piece.text for card in cards for piece in card])

    def is_action(piece: Piece) -> bool:
        text = piece.text
        if len(text) > 200 or piece.traits.is_heading:
            return False
        is_repeated = counts[text] > 1 and kind_of(text) == "words"
        if piece.traits.is_button:
            return is_repeated or bool(_VERB.match(text) or ACTION.fullmatch(text))
        if piece.traits.is_control:
            return bool((is_repeated and _VERB.match(text)) or ACTION.fullmatch(text))
        return (is_repeated or len(cards) == 1) and " " in text and bool(ACTION.fullmatch(text))

    return [[piece for piece in card if not is_action(piece)] for card in cards]


def with_labels(cards: Cards) -> Cards:
    """The cards with each label moved from the text to its value's `label`."""
    if any(BULLET.search(piece.text) for card in cards for piece in card if ": " in piece.text):
        cards = [[part for piece in card for part in _labelled_parts(piece)] for card in cards]
    found = _possible_labels(cards)
    counts = Counter(label for label, _ in found.values())
    common = _common(found, len(cards))
    places = {piece.traits.place for piece in common}
    labels = {
        piece: (label, end)
        for piece, (label, end) in found.items()
        if piece in common or _is_rare_label(piece, end, counts[label], piece.traits.place in places)
    }
    return [_labelled(card, labels) for card in cards] if labels else cards


def labelled_pieces(cards: Cards) -> set[Piece]:
    """The labels that most cards have, and their values."""
    common = _common(_possible_labels(cards), len(cards))
    bare = {piece for piece, (_, end) in common.items() if end == len(piece.text)}
    return {*common, *(value for card in cards for label, value in pairwise(card) if label in bare)}


def _labelled_parts(piece: Piece) -> list[Piece]:
    """A line such as `Town: Leeds | Pay: £20` as its fields."""
    if piece.text.count(": ") < 2 or piece.is_free:
        return [piece]
    rows = between_bullets(piece.row)
    return list(map(piece.saying, rows)) if all(_LABELLED.match(row.text) for row in rows) else [piece]


def _possible_labels(cards: Cards) -> _Labels:
    """One label is spelled one way, whatever its letter case in each card."""
    spellings: dict[str, str] = {}
    pieces = [
        piece for card in cards for piece in card if ":" in piece.text or "：" in piece.text or piece.traits.is_term
    ]
    found = zip(pieces, map(_label, pieces), strict=True)
    return {piece: (spellings.setdefault(one[0].lower(), one[0]), one[1]) for piece, one in found if one}


def _common(found: _Labels, cards: int) -> _Labels:
    counts = Counter(label for label, _ in found.values())
    return {
        piece: one for piece, one in found.items() if 2 * counts[one[0]] >= cards and counts[one[0]] >= min(cards, 2)
    }


def _label(piece: Piece) -> tuple[str, int] | None:
    text = piece.text
    if not piece.is_free and (found := _LABELLED.match(text)):
        is_title = found.end() < len(text) and (piece.traits.is_heading or piece.path[-1].tag == "a")
        return None if is_title or _QUALIFIER.fullmatch(found[1]) else (found[1], found.end())
    return (text, len(text)) if piece.traits.is_term and len(text) <= 30 else None


def _is_rare_label(piece: Piece, end: int, count: int, among_labels: bool) -> bool:
    """A label that few cards have is told by its markup, or by standing where common labels do."""
    is_bare, is_short = end == len(piece.text), len(piece.text) < _SHORT_VALUE
    is_marked = is_bare or any(mark.start == 0 and 0 <= end - mark.end <= 2 for mark in piece.row.marks)
    return (is_marked or is_short) if among_labels else is_marked and is_short and count > 1


def _labelled(card: list[Piece], labels: _Labels) -> list[Piece]:
    kept: list[Piece] = []
    waiting: Piece | None = None
    for piece in card:
        if piece in labels and labels[piece][1] == len(piece.text):
            waiting = piece
            continue
        if piece in labels:
            piece.label = labels[piece][0]
            piece.say(cut(piece.row, labels[piece][1]))
        elif waiting and _is_beside(waiting, piece):
            piece.label = labels[waiting][0]
        waiting = None
        kept.append(piece)
    return kept


def _is_beside(label: Piece, value: Piece) -> bool:
    """A label whose own value is empty does not name the next field."""
    holder = next((box for box in reversed(label.path) if box.size > len(label.text) + 3), None)
    is_alone = len(label.path) > 1 and label.path[-1].tag in ("b", "strong") and label.path[-2].tag in ("li", "dd")
    return (holder is None or holder in value.path) and not (is_alone and label.path[-2] not in value.path)
