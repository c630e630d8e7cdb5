"""What only several cards together can show of their pieces: which are labels, and which repeat one field."""

import re
from collections import Counter, defaultdict
from itertools import groupby

from listcrawl.core.find.cards.cuts import cut, joined
from listcrawl.core.find.cards.kinds import ACTION, QUALIFIER, kind_of
from listcrawl.core.find.cards.pieces import Piece

Cards = list[list[Piece]]

_LABELLED = re.compile(r"([^\W\d_][^:\d]{0,29}?) ?(?::(?: |$)|：)")
_QUALIFIER = re.compile(QUALIFIER)
_VERB = re.compile(
    r"(?:view|see|visit|read|go to|get|add|learn|show|buy|apply|contact|sign|log|notify) ", re.IGNORECASE
)
_MANY_VALUED = re.compile(r"tag(?!line)|chip|categor|topic|genre|swatch|skill|keyword|author", re.IGNORECASE)
_BADGE = re.compile(r"badge|pill|rounded|label", re.IGNORECASE)
_MOST_FIELDS_ALIKE = 5


def place_of(piece: Piece) -> tuple[str, ...]:
    return tuple([box.name for box in piece.path])


def without_actions(cards: Cards) -> Cards:
    """The cards without their buttons. A button whose words differ from card to card is a title."""
    counts = Counter(piece.text for card in cards for piece in card)

    def is_action(piece: Piece) -> bool:
        if len(piece.text) > 200 or piece.is_heading:
            return False
        is_repeated = counts[piece.text] > 1 and kind_of(piece.text) == "words"
        if piece.is_button:
            return is_repeated or bool(_VERB.match(piece.text) or ACTION.fullmatch(piece.text))
        if not any(box.tag in ("a", "label") for box in piece.path[-3:]):
            return False
        return bool((is_repeated and _VERB.match(piece.text)) or ACTION.fullmatch(piece.text))

    return [[piece for piece in card if not is_action(piece)] for card in cards]


def with_labels(cards: Cards) -> Cards:
    """The cards with each label moved from the text to its value's `label`."""
    found = {piece: label for card in cards for piece in card[: len(card)] if (label := _label(piece))}
    counts = Counter(label for label, _ in found.values())
    common = {label for label, count in counts.items() if 2 * count >= len(cards) and (count > 1 or len(cards) == 1)}
    places = {place_of(piece) for piece, (label, _) in found.items() if label in common}
    return [
        _labelled(card, {
            piece: found[piece]
            for piece in card
            if piece in found and (found[piece][0] in common or _is_rare_label(piece, found[piece], counts, places))
        })
        for card in cards
    ]  # fmt: skip


def _label(piece: Piece) -> tuple[str, int] | None:
    """The label that the piece may open with or be, and where the value starts."""
    text = piece.text
    if (":" in text or "：" in text) and (found := _LABELLED.match(text)):
        is_title = found.end() < len(text) and (piece.is_heading or piece.path[-1].tag == "a")
        return None if is_title or _QUALIFIER.fullmatch(found[1]) else (found[1], found.end())
    return (text, len(text)) if len(text) <= 30 and any(box.tag in ("dt", "th") for box in piece.path[-2:]) else None


def _is_rare_label(piece: Piece, found: tuple[str, int], counts: Counter[str], places: set[tuple[str, ...]]) -> bool:
    label, end = found
    marked = end == len(piece.text) or any(mark.start == 0 and 0 <= end - mark.end <= 2 for mark in piece.row.marks)
    if place_of(piece) in places:
        return marked or len(piece.text) < 60
    return marked and counts[label] > 1 and (end == len(piece.text) or len(piece.text) < 60)


def _labelled(card: list[Piece], labels: dict[Piece, tuple[str, int]]) -> list[Piece]:
    kept, waiting, holder = [], None, None
    for piece in card:
        if piece in labels:
            label, end = labels[piece]
            if end == len(piece.text):
                waiting, holder = (
                    label,
                    next((box for box in piece.path[::-1] if len(box.kids) > 1 and box.size > end + 2), None),
                )
                continue
            piece.label, piece.row = label, cut(piece.row, end)
        elif holder is None or holder in piece.path:
            piece.label = waiting
        waiting = None
        kept.append(piece)
    return kept


def with_repeats_joined(cards: Cards) -> Cards:
    """The cards with each field of several values, such as tags or paragraphs, as one piece."""
    grouped = [[(key, list(run)) for key, run in groupby(card, _repeat_key)] for card in cards]
    runs: dict[tuple[object, ...], list[list[Piece]]] = defaultdict(list)
    for card in grouped:
        for key, run in card:
            runs[key].append(run)
    repeats = {key for key, found in runs.items() if _is_one_field(found)}
    return [[piece for key, run in card for piece in ([_joined(run)] if key in repeats else run)] for card in grouped]


def _repeat_key(piece: Piece) -> tuple[object, ...]:
    """Paragraphs are told from the short lines beside them by their length, and other pieces by their place."""
    is_paragraph = piece.path[-1].tag == "p" and (len(piece.text) > 70 or piece.text[-1] in ".!?…”")
    return (*place_of(piece), piece.icon, is_paragraph, piece.path[-1].classes if is_paragraph else None)


def _is_one_field(runs: list[list[Piece]]) -> bool:
    longest = max(runs, key=len)
    if len(longest) < 2 or any(piece.label for run in runs for piece in run[1:]):
        return False
    near = longest[0].path[-3:]
    classes = " ".join(f"{box.classes} {box.attributes.get('rel') or ''}" for box in near)
    if _MANY_VALUED.search(classes) and len({kind_of(piece.text) for piece in longest} - {"words", "counted"}) == 0:
        return True
    if len({len(run) for run in runs}) == 1:
        return False
    if len(longest) > _MOST_FIELDS_ALIKE or _repeat_key(longest[0])[-2]:
        return True
    if len({box.classes for piece in longest for box in piece.path[-2:]}) > 2 and not _BADGE.search(near[-1].classes):
        return False
    wordy = sum(kind_of(piece.text) in ("words", "counted", "prose") for run in runs for piece in run)
    listed = any(box.tag in ("a", "li") for box in near[-2:]) or bool(_BADGE.search(near[-1].classes))
    return listed and wordy >= 0.9 * sum(map(len, runs))


def _joined(run: list[Piece]) -> Piece:
    if len(run) > 1:
        texts = [piece.text for piece in run]
        sentences = all(text[-1] in ".!?…”:" for text in texts[:-1]) or (
            run[0].path[-1].tag == "p" and len(texts[0]) > 70
        )
        separator = " " if sentences else "; " if any(", " in text for text in texts) else ", "
        run[0].row = joined(list({piece.text: piece.row for piece in run}.values()), separator)
    return run[0]
