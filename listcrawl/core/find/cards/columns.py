"""From aligned pieces to the columns that a reader would keep: no constant text, no copies, one value in each."""

import re
from collections.abc import Iterator
from itertools import takewhile

from listcrawl.core.find.cards.align import Cells
from listcrawl.core.find.cards.cuts import BULLET, between_bullets, cut, joined, trimmed
from listcrawl.core.find.cards.kinds import CURRENCY, QUALIFIER, VALUES, kind_of
from listcrawl.core.find.cards.pieces import Piece
from listcrawl.core.model import Row

MAX_COLUMNS = 40

_BYLINE = re.compile(r"(?i:(?:posted|published|written|updated)(?: by| on)?|by|por|von|par) (?=[^a-z])")
_LIMITS = re.compile(rf"{QUALIFIER}:?|{CURRENCY}|[<>≤≥~+−#]")
_BRAND = re.compile(r"(?<![a-z])(?:brand|vendor|manufacturer)(?:[-_]?name)?(?!\S)", re.IGNORECASE)
_PER = re.compile(r"[/a-z+]|[A-Z]{3}$|Per |Each")


def tidy(columns: list[Cells]) -> list[Cells]:
    columns = _without_constants(_merged([part for column in columns for part in _split(column)]))
    columns = [_without_prefix(column) for column in _without_copies(columns)]
    fullest = {id(column) for column in sorted(columns, key=lambda column: column.count(None))[:MAX_COLUMNS]}
    return [column for column in columns if id(column) in fullest]


def filled(column: Cells) -> list[Piece]:
    return list(filter(None, column))


def _split(column: Cells) -> Iterator[Cells]:
    """A line such as `Leeds · Full time` is several fields, and so is a name in bold with words after it."""
    pieces = filled(column)
    rows = [] if pieces[0].traits.is_heading else _at_bullets(pieces) or _after_names(pieces)
    if not rows:
        yield column
        return
    parts = [[piece.saying(trimmed(row)) for row in each] for piece, each in zip(pieces, rows, strict=True)]
    fullest = max(parts, key=len)
    placed = {piece: _spread(each, fullest) for piece, each in zip(pieces, parts, strict=True)}
    for k in range(len(fullest)):
        part = [placed[piece][k] if piece else None for piece in column]
        if any(piece and piece.text for piece in part):
            yield [piece if piece and piece.text else None for piece in part]


def _at_bullets(pieces: list[Piece]) -> list[list[Row]]:
    if not any(len(piece.text) < 160 and BULLET.search(piece.text) for piece in pieces[:3]):
        return []
    rows = [between_bullets(piece.row) for piece in pieces]
    counts = sorted(map(len, rows))
    return rows if counts[(len(counts) - 1) // 2] > 1 and counts[-1] <= min(counts[0] + 1, 6) else []


def _after_names(pieces: list[Piece]) -> list[list[Row]]:
    rows = []
    for piece in pieces:
        text, marks = piece.row
        end = next(
            (end for kind, start, end, _ in marks if kind in ("bold", "link") and not start and end < len(text)), 0
        )
        if not end or len(pieces) < 3 or text[0].isdigit() or text[end:].lstrip(" ,")[:1].islower():
            return []
        rows.append([cut(piece.row, 0, end - (text[end - 1] == ":")), cut(piece.row, end)])
    return rows


def _spread(parts: list[Piece], fullest: list[Piece]) -> Cells:
    """The parts of a line that lacks one, with the gap where their kinds fit the fullest line best."""
    if len(parts) == len(fullest):
        return list(parts)
    ways: list[Cells] = [[*parts[:k], None, *parts[k:]] for k in range(len(parts), -1, -1)]
    return max(ways, key=lambda way: sum(
        (kind_of(part.text) == kind_of(model.text)) + (part.text == model.text)
        for part, model in zip(way, fullest, strict=True) if part
    ))  # fmt: skip


def _merged(columns: list[Cells]) -> list[Cells]:
    """Columns that no card has both of are one, if they hold prices, or titles, or stand at one place."""
    kept: list[tuple[Cells, set[object]]] = []
    for column in columns:
        roles = _roles(column) if None in column else set()
        for k, (other, theirs) in enumerate(kept if roles else ()):
            if not _meet(column, other) and (roles & theirs or _complete_each_other(column, other)):
                # The joint column follows whatever stands before either half in the cards.
                moves = k + 1 < len(kept) and not any(_meet(other, between) for between, _ in kept[k + 1 :])
                kept[k] = ([one or two for one, two in zip(other, column, strict=True)], theirs)
                kept.insert(len(kept) if moves else k, kept.pop(k))
                break
        else:
            kept.append((column, roles))
    return [column for column, _ in kept]


def _meet(one: Cells, other: Cells) -> bool:
    return any(mine and theirs for mine, theirs in zip(one, other, strict=True))


def _complete_each_other(one: Cells, other: Cells) -> bool:
    """Whether each card has one or the other in the same element, as when only some cards have a label or a colour."""
    if one.count(None) + other.count(None) != len(one):
        return False
    first, second = filled(one)[0], filled(other)[0]
    if first.traits.is_struck != second.traits.is_struck:
        return False
    if first.traits.place == second.traits.place and (first.label is None) != (second.label is None):
        return True
    is_alike = first.label == second.label and kind_of(first.text) == kind_of(second.text)
    depth = min(len(first.path), len(second.path)) - 1
    shorter, longer = sorted((piece.traits.classes[depth] for piece in (first, second)), key=len)
    return is_alike and longer.startswith(shorter) and first.traits.place[:depth] == second.traits.place[:depth]


def _roles(column: Cells) -> set[object]:
    piece = filled(column)[0]
    kind, classes = kind_of(piece.text), tuple(box.classes for box in piece.path[-2:])
    roles: set[object] = {(piece.traits.place[-2:], classes, piece.label, piece.icon, kind, piece.traits.is_struck)}
    if piece.label:
        roles.add(piece.label)
    elif kind == "price" and len(piece.text) < 24 and not piece.text.lower().startswith("save"):
        roles.add((kind, piece.traits.is_struck))
    elif piece.traits.is_heading:
        roles.add("title")
    return roles


def _without_constants(columns: list[Cells]) -> list[Cells]:
    """Constant text goes. Beside a value it is that value's label, or a word that its meaning needs."""
    constant = [_is_constant(column, columns[k + 1 : k + 2]) for k, column in enumerate(columns)]
    for k, column in enumerate(columns):
        if not constant[k]:
            continue
        text = filled(column)[0].text
        if k + 1 < len(columns) and not constant[k + 1] and _are_paired(column, columns[k + 1]):
            if _LIMITS.fullmatch(text):
                _attach(column, columns[k + 1], before=True)
            elif len(text) <= 30:
                for piece in filled(columns[k + 1]):
                    piece.label = piece.label or text.rstrip(" :#")
        elif k and not constant[k - 1] and _is_unit(text, columns[k - 1]) and _are_paired(columns[k - 1], column):
            _attach(column, columns[k - 1], before=False)
    return [column for column, drop in zip(columns, constant, strict=True) if not drop]


def _is_constant(column: Cells, following: list[Cells]) -> bool:
    """A badge that only some cards have says something of them, and a price, date or brand is data even if shared."""
    pieces = filled(column)
    first = pieces[0]
    if len(pieces) < 2 or any(piece.text != first.text for piece in pieces):
        return False
    if first.label or first.traits.itemprop or (kind_of(first.text) in VALUES and len(first.text) < 20):
        return False
    if _BRAND.search(" ".join(first.traits.classes[-2:])) and not first.text.endswith(":"):
        return False
    return len(pieces) == len(column) or any(
        _are_paired(column, other) and _is_label_of(column, other) for other in following
    )


def _is_label_of(column: Cells, other: Cells) -> bool:
    return all(bool(one) == bool(two) for one, two in zip(column, other, strict=True)) or bool(
        _LIMITS.fullmatch(filled(column)[0].text)
    )


def _are_paired(left: Cells, right: Cells) -> bool:
    """Whether the two stand in a small element of their own, with no title among them."""
    one, two = next(((one, two) for one, two in zip(left, right, strict=True) if one and two), (None, None))
    if one is None or two is None or two.traits.is_heading:
        return False
    shared = [box for box in one.path if box in two.path]
    if not shared:
        return False
    return shared[-1].size <= len(one.text) + len(two.text) + 8 or "-text" in (one.path[-1].tag, two.path[-1].tag)


def _is_unit(text: str, column: Cells) -> bool:
    kind = kind_of(filled(column)[0].text)
    return len(text) <= 20 and (kind == "number" or (kind == "price" and bool(_PER.match(text))))


def _attach(words: Cells, column: Cells, before: bool) -> None:
    for word, piece in zip(words, column, strict=True):
        if word and piece:
            touches = len(word.text) == 1 if before else word.text[0] in "/%"
            piece.say(joined([word.row, piece.row] if before else [piece.row, word.row], "" if touches else " "))


def _without_copies(columns: list[Cells]) -> list[Cells]:
    """Pages repeat a field for small screens. A column goes if a fuller or an earlier one says all that it says."""
    texts = [[piece.text if piece else None for piece in column] for column in columns]
    order = sorted(range(len(columns)), key=lambda k: texts[k].count(None))
    firsts = [next(filter(None, column)) for column in columns]
    kept: list[int] = []
    for k in order:
        row = columns[k].index(first := firsts[k])
        rivals = [n for n in kept if texts[n][row] == first.text and first.label in (None, firsts[n].label)]
        if not any(all(text in (None, other) for text, other in zip(texts[k], texts[n], strict=True)) for n in rivals):
            kept.append(k)
    return [columns[k] for k in sorted(kept) if not _are_initials(texts[k], texts)]


def _are_initials(texts: list[str | None], columns: list[list[str | None]]) -> bool:
    """Whether the cells are the letters that stand in for people's pictures."""
    if any(text and not (len(text) <= 2 and text.isupper()) for text in texts):
        return False
    return any(
        all(
            not text or (name and len(name) > 2 and name[0].upper() == text[0])
            for text, name in zip(texts, names, strict=True)
        )
        for names in columns
    )


def _shared_start(texts: list[str]) -> str:
    pairs = zip(min(texts)[:40], max(texts), strict=False)
    return "".join(letter for letter, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _without_prefix(column: Cells) -> Cells:
    """Words that open every cell, such as `By`, are the column's label, if markup or custom sets them apart."""
    pieces = filled(column)
    first = pieces[0]
    if first.traits.is_heading or first.label or first.path[-1].tag == "a":
        return column
    prefix = _shared_start([piece.text for piece in pieces])
    marked = [
        edge for mark in first.row.marks for edge in (mark.start, mark.end + 1) if 1 < edge <= min(len(prefix), 30)
    ]
    byline = _BYLINE.match(first.text)
    end = byline.end() if byline and byline.end() <= len(prefix) else max(marked, default=0) * (len(pieces) > 2)
    label = prefix[:end].strip(" :#")
    if label and prefix[end - 1] == " " and label[-1].isalpha() and not _LIMITS.fullmatch(label):
        for piece in pieces:
            piece.label = label
            piece.say(cut(piece.row, end))
    return column
