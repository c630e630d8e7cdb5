"""Fields that the markup breaks into as many pieces as each card needs: free text, and sets of tags."""

import re
from collections import Counter, defaultdict
from itertools import groupby, pairwise

from listcrawl.core.find.cards.boxes import Box
from listcrawl.core.find.cards.cuts import joined
from listcrawl.core.find.cards.kinds import LONG, kind_of
from listcrawl.core.find.cards.labels import Cards, labelled_pieces
from listcrawl.core.find.cards.pieces import Piece
from listcrawl.core.text.rows import HEADING_TAGS

_MANY_VALUED = re.compile(r"tag(?!line)|chip|categor|topic|genre|swatch|skill|keyword|author", re.IGNORECASE)
_BADGE = re.compile(r"badge|pill|rounded|label", re.IGNORECASE)
_SENTENCE_ENDS = ".!?…”"
_MOST_FIELDS_ALIKE = 5
_UNEVEN = 2

Place = tuple[str, ...]


def with_free_text_joined(cards: Cards) -> Cards:
    """The cards with a message or a description as one piece, whatever lines, lists and quotations it has."""
    counts = Counter(place for card in cards for place in _prose_holders(card))
    places = sorted((place for place, count in counts.items() if 3 * count >= len(cards)), key=len)
    fields = labelled_pieces(cards) | _template_pieces(cards) if places else set()
    for place in places:
        parts = [_free_text(card, place, fields) for card in cards]
        sizes = [len(part) for part in parts if part]
        if sizes and max(sizes) - min(sizes) >= _UNEVEN and sum(map(_length, parts)) > LONG * len(sizes):
            cards = [_with_joined(card, part, len(place)) for card, part in zip(cards, parts, strict=True)]
    return cards


def _prose_holders(card: list[Piece]) -> set[Place]:
    """The places of the innermost elements with a class that hold the card's long texts."""
    return {piece.traits.place[: _depth(piece)] for piece in card if len(piece.text) > LONG}


def _depth(piece: Piece) -> int:
    path = piece.path
    return next((k for k in range(len(path), 0, -1) if path[k - 1].classes and path[k - 1].tag != "p"), 0)


def _template_pieces(cards: Cards) -> set[Piece]:
    """The titles, and the short texts that most cards have in an element with a class, such as dates and bylines."""
    named = [
        [piece for piece in card if piece.traits.is_heading or (len(piece.text) <= LONG and _is_named(piece))]
        for card in cards
    ]
    counts = Counter(place for card in named for place in set(map(_template_place, card)))
    return {piece for card in named for piece in card if 3 * counts[_template_place(piece)] >= 2 * len(cards)}


def _template_place(piece: Piece) -> Place:
    """Editors give a title this class or that, and link or embolden only some."""
    if not piece.traits.is_heading:
        return piece.traits.place
    depth = next(k for k, box in enumerate(piece.path) if box.tag in HEADING_TAGS)
    return *piece.traits.place[:depth], piece.path[depth].tag


def _is_named(piece: Piece) -> bool:
    own = (box for box in piece.path if box.size <= LONG + 30)
    return any(box.classes or box.tag == "time" for box in own)


def _free_text(card: list[Piece], place: Place, fields: set[Piece]) -> list[Piece]:
    """The pieces at the place; or, if the template's own fields are among them, those from long text to long text."""
    inside = [piece for piece in card if piece.traits.place[: len(place)] == place]
    free = [piece for piece in inside if piece not in fields]
    bare = [piece for piece in free if _depth(piece) == len(place) or _is_quoted(piece)]
    if place and len(free) == len(inside) and 2 * _length(bare) > _length(free):
        return free
    long = [k for k, piece in enumerate(free) if len(piece.text) > LONG and _depth(piece) == len(place)]
    return free[long[0] : long[-1] + 1] if long else []


def _length(pieces: list[Piece]) -> int:
    return sum(len(piece.text) for piece in pieces)


def _is_quoted(piece: Piece) -> bool:
    return any(box.tag in ("blockquote", "pre") or "quote" in box.classes.lower() for box in piece.path)


def _with_joined(card: list[Piece], part: list[Piece], depth: int) -> list[Piece]:
    if not part:
        return card
    first, rest = part[0], set(part[1:])
    holder: tuple[Box, ...] = first.path[:depth] or max(part, key=lambda piece: len(piece.text)).path[:1]
    whole = Piece(joined([piece.row for piece in part], " "), holder, is_free=True)
    return [whole if piece is first else piece for piece in card if piece not in rest]


def with_repeats_joined(cards: Cards) -> Cards:
    """The cards with each field of several values, such as tags or paragraphs, as one piece."""
    if not any(one.traits.place == other.traits.place for card in cards for one, other in pairwise(card)):
        return cards
    grouped = [[(key, list(run)) for key, run in groupby(card, _repeat_key)] for card in cards]
    runs: dict[tuple[object, ...], list[list[Piece]]] = defaultdict(list)
    for card in grouped:
        for key, run in card:
            runs[key].append(run)
    repeats = {key for key, found in runs.items() if _is_one_field(found)}
    return [[piece for key, run in card for piece in ([_joined(run)] if key in repeats else run)] for card in grouped]


def _is_paragraph(piece: Piece) -> bool:
    return piece.path[-1].tag == "p" and (len(piece.text) > LONG or piece.text[-1] in _SENTENCE_ENDS)


def _repeat_key(piece: Piece) -> tuple[object, ...]:
    """Paragraphs are told from the short lines beside them by their length, and other pieces by their place."""
    return piece.traits.place, piece.icon, piece.path[-1].classes if _is_paragraph(piece) else None


def _is_one_field(runs: list[list[Piece]]) -> bool:
    longest = max(runs, key=len)
    if len(longest) < 2 or any(piece.label for run in runs for piece in run[1:]):
        return False
    near = longest[0].path[-3:]
    texts = [piece.text for run in runs for piece in run]
    wordy = sum(kind_of(text) in ("words", "counted", "prose") and not text[0].isdigit() for text in texts) / len(texts)
    if wordy > 0.8 and _MANY_VALUED.search(" ".join(f"{box.classes} {box.node.attributes.get('rel')}" for box in near)):
        return True
    if len({len(run) for run in runs}) == 1:
        return False
    if len(longest) > _MOST_FIELDS_ALIKE or _is_paragraph(longest[0]):
        return True
    is_badge = bool(_BADGE.search(near[-1].classes))
    if len({box.classes for piece in longest for box in piece.path[-2:]}) > 2 and not is_badge:
        return False
    return wordy >= 0.8 and (is_badge or any(box.tag in ("a", "li") for box in near[-2:]))


def _joined(run: list[Piece]) -> Piece:
    texts = [piece.text for piece in run]
    if _is_paragraph(run[0]) or all(text[-1] in _SENTENCE_ENDS for text in texts[:-1]):
        separator = " "
    else:
        separator = "; " if any(", " in text for text in texts) else ", "
    run[0].say(joined(list({piece.text: piece.row for piece in run}.values()), separator))
    return run[0]
