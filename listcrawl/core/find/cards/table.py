"""Cards read as a table: a row for each, cut into aligned fields."""

import re
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from listcrawl.core.find.cards.align import Cells as Column
from listcrawl.core.find.cards.align import align
from listcrawl.core.find.cards.boxes import RUN, Box, Outline
from listcrawl.core.find.cards.columns import filled, tidy
from listcrawl.core.find.cards.cuts import joined
from listcrawl.core.find.cards.kinds import VALUES, kind_of
from listcrawl.core.find.cards.labels import with_labels, without_actions
from listcrawl.core.find.cards.pieces import Piece, PieceReader
from listcrawl.core.find.cards.repeats import with_free_text_joined, with_repeats_joined
from listcrawl.core.model import Cells, FieldHint, Mark, Row, Span
from listcrawl.core.text.rows import HEADING_TAGS, absolute_url, read_row

_WORD = re.compile(r"[A-Z]?[a-z]{2,}")
_MOST_WORDS = 12
_LONG_CARD = 900


class CardTable(NamedTuple):
    """A row's text is its fields, with a space between. A card with no data, or a copy of another, has none."""

    rows: list[Row]
    fields: Cells
    hints: tuple[FieldHint, ...]


def read_table(cards: list[Box], outline: Outline, base_url: str | None) -> CardTable:
    if not cards:
        return CardTable([], (), ())
    if is_article := are_sections(cards):
        sections = [_section(card, base_url) for card in cards]
        columns: list[Column] = [list(column) for column in zip(*sections, strict=True) if any(column)]
    else:
        reader = PieceReader(outline, base_url)
        pieces = with_free_text_joined(without_actions([reader.read(card) for card in cards]))
        pieces = with_repeats_joined(with_labels(pieces))
        columns = _without_strays(align(pieces), cards)
    rows, fields = zip(
        *(_row([column[k] for column in columns], card, base_url) for k, card in enumerate(cards)), strict=True
    )
    hints = [_hint(column) for column in columns]
    if is_article and hints:
        hints[0] = hints[0]._replace(words=(*hints[0].words, "<section>"))
    return CardTable(list(rows), fields, tuple(hints))


def _without_strays(columns: list[Column], cards: list[Box]) -> list[Column]:
    """The tidy columns, with no cells for the copies of a card, nor for an advert or a banner among the cards."""
    rows = list(zip(*columns, strict=True))
    core = [k for k, column in enumerate(columns) if 3 * column.count(None) <= len(column)]
    strays = {n for n, row in enumerate(rows) if len(cards) > 3 and _is_stray(row, core)} | _copies(rows, cards)
    if len(rows) > 2 and _is_header(rows[0], columns):
        strays.add(0)
        for header, *pieces in map(filled, columns):
            for piece in pieces:
                piece.label = header.text
    if not strays:
        return tidy([column for column in columns if any(column)])
    kept = [n for n in range(len(rows)) if n not in strays]
    columns = tidy([cells for column in columns if any(cells := [column[n] for n in kept])])
    places = {n: k for k, n in enumerate(kept)}
    return [[column[places[n]] if n in places else None for n in range(len(cards))] for column in columns]


def _is_header(row: tuple[Piece | None, ...], columns: list[Column]) -> bool:
    """Whether the first card is the header of a table that is drawn with boxes: plain words above values."""
    if not all(piece and len(piece.text) < 30 and kind_of(piece.text) == "words" for piece in row):
        return False
    below = (filled(column)[1:9] for column in columns)
    counted = sum(len(pieces) > 1 and all(kind_of(piece.text) in VALUES for piece in pieces) for pieces in below)
    is_plain = not any(piece and (piece.traits.is_heading or piece.traits.is_control) for piece in row)
    return is_plain and counted > (len(row) < 3)


def _is_stray(row: tuple[Piece | None, ...], core: list[int]) -> bool:
    usual = [piece for k in core if (piece := row[k])]
    if len(core) < 2 or 3 * len(usual) > len(core) or any(piece.traits.is_heading for piece in usual):
        return False
    return not usual or len(row) - row.count(None) > 2 * len(usual)


def _copies(rows: list[tuple[Piece | None, ...]], cards: list[Box]) -> set[int]:
    """A carousel clones its slides, and a page may repeat all its cards for small screens. Other repeats are rows."""
    first: dict[tuple[Row | None, ...], int] = {}
    clones = {n for n, card in enumerate(cards) if "clone" in card.classes or "duplicate" in card.classes}
    order = sorted(range(len(rows)), key=clones.__contains__)
    copies = {n for n in order if first.setdefault(tuple([piece.row if piece else None for piece in rows[n]]), n) != n}
    return copies if 5 * len(copies) >= 2 * len(rows) else copies & clones


def are_sections(cards: list[Box]) -> bool:
    """Whether the cards are the titled parts of an article, each with its own paragraphs, lists and figures."""
    sample = cards[:: len(cards) // 12 + 1]
    if not all(card.headings for card in sample) and cards[0].tag != RUN:
        return False
    counts = {card.fields for card in sample}
    size = median(card.size for card in sample)
    is_uneven = len(counts) > 2 and max(counts) > 5 and size > (_LONG_CARD / 2 if cards[0].tag == RUN else _LONG_CARD)
    return is_uneven or (cards[0].tag == RUN and size > _LONG_CARD and max(counts) > 3)


def _section(card: Box, base_url: str | None) -> tuple[Piece | None, ...]:
    """A section's title, its first paragraph, and its other paragraphs. Its lists are tables of their own."""
    boxes = list(_blocks(card))
    title = card.kids[0] if card.tag == RUN else next((box for box in boxes if box.tag in HEADING_TAGS), card)
    paragraphs = [box for box in boxes if box.tag not in HEADING_TAGS and box.start >= title.end]
    lead = next((k for k, box in enumerate(paragraphs) if box.size > 80), 0)
    parts = ([title], paragraphs[lead : lead + 1], paragraphs[:lead] + paragraphs[lead + 1 :])
    rows = ([row for box in part if (row := read_row(box.node, base_url)).text] for part in parts)
    return tuple(Piece(joined(each, " "), (part[0],)) if each else None for part, each in zip(parts, rows, strict=True))


def _blocks(box: Box) -> Iterator[Box]:
    for kid in box.kids:
        if kid.tag == "p" or kid.tag in HEADING_TAGS or (not kid.kids and kid.size > 80):
            yield kid
        elif kid.tag not in ("ul", "ol", "table", "figure", "aside"):
            yield from _blocks(kid)


def _row(pieces: list[Piece | None], card: Box, base_url: str | None) -> tuple[Row, tuple[Span | None, ...]]:
    spans: list[Span | None] = []
    at = 0
    for piece in pieces:
        spans.append((at, at + len(piece.text)) if piece else None)
        at += len(piece.text) + 1 if piece else 0
    row = joined([piece.row for piece in pieces if piece], " ")
    if row.text and not any(mark.target for mark in row.marks) and (link := card_link(card, base_url)):
        titles = [span for piece, span in zip(pieces, spans, strict=True) if piece and span and piece.traits.is_heading]
        marks = (*row.marks, Mark("link", *(titles or [span for span in spans if span])[0], link))
        row = Row(row.text, tuple(sorted(marks, key=lambda mark: mark.start)))
    return row, tuple(spans)


def card_link(card: Box, base_url: str | None) -> str | None:
    """Where only a picture or a button leads to the card's page, the link goes to its title."""
    for box in card.kids if card.tag == RUN else (card,):
        link = box.node.css_first('a[href]:not([href^="#"])') if box.tag[0] != "-" else None
        if link is not None:
            return absolute_url(link.attributes.get("href") or "", base_url)
    return None


def _hint(column: Column) -> FieldHint:
    piece = filled(column)[0]
    path = [box for box in piece.path if box.tag[0] != "-"]
    tag = next((box.tag for box in path if box.tag in HEADING_TAGS), path[-1].tag if path else None)
    # The classes of an element around several fields describe none of them.
    own = [box for box in path if box.size <= len(piece.text) + len(piece.label or "") + 6] or path[-1:]
    names = " ".join([f"{box.classes} {box.node.attributes.get('data-testid') or ''}" for box in own[::-1]])
    words = [word.lower() for word in _WORD.findall(f"{names} {piece.icon}")]
    marks = [*([f"<{tag}>"] if tag else []), *(["<del>"] if piece.traits.is_struck else [])]
    return FieldHint(piece.label, piece.traits.itemprop, tuple(dict.fromkeys([*marks, *words]))[:_MOST_WORDS])
