"""Finds the one table of a page that holds all the examples, or says why there is none."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.examples.given import Examples
from listcrawl.core.examples.locating import cell_letters, letters
from listcrawl.core.find.cards.boxes import RUN, Box
from listcrawl.core.group.joining import seat_of
from listcrawl.core.model import Row
from listcrawl.core.recipes.blocks import Block, is_context
from listcrawl.core.recipes.faults import from_two_tables, not_found
from listcrawl.core.recipes.fields import is_set_apart
from listcrawl.core.recipes.selectors import selector_for
from listcrawl.core.recipes.sheet import Sheet
from listcrawl.core.recipes.sightings import Sighting, card_sets, sightings

_SURE_JOIN = 0.8


class Found(NamedTuple):
    sheet: Sheet
    seen: list[Sighting]
    """One for each example."""
    cards: Sequence[Box] = ()


def find_examples(sheet: Sheet, examples: Examples) -> Found:
    """Text rows come first, unless their markup lays them out as cards. Menus and citations come last."""
    text = _in_text(sheet, examples)
    if not text and sheet.options.group and _are_in_lines(sheet, examples):
        # Grouping may have made a row the context of the rows under it.
        text = _in_text(Sheet(sheet.page, replace(sheet.options, group=False)), examples)
    if text and not any(_has_blocks(part.row) for one in text.seen for part in one.parts):
        return text
    cards = _in_cards(sheet, examples) if sheet.options.reads("cards") else None
    if cards and text:
        exact = [sum(map(Sighting.is_exact, one.seen, examples.rows)) for one in (cards, text)]
        is_built = any(map(is_set_apart, cards.seen[0].parts))
        # A list of one row, as on a shop's last page, cannot show that its rows repeat.
        are_rows = len(cards.cards) > 1 or len(text.seen[0].block.rows) == 1
        return cards if are_rows and is_built and exact[0] >= exact[1] else text
    if cards and not cards.seen[0].block.candidate.furniture:
        _check_is_read(cards, examples)
        return cards
    if found := text or _in_text(sheet := Sheet(sheet.page, sheet.options, furniture=True), examples) or cards:
        return found
    raise _fault(sheet, examples)


def _check_is_read(found: Found, examples: Examples) -> None:
    """All of a table of data, or of preformatted text, is one field. It must not pass for a table of one row."""
    if len(found.cards) == 1 and (tag := found.cards[0].tag) in ("table", "pre") and not found.cards[0].kids:
        hint = "; pandas.read_html reads those" * (tag == "table")
        raise ListcrawlError(f"{examples.said(0)} is in a <{tag}> element, whose rows are not read{hint}")


def _has_blocks(row: Row) -> bool:
    return any(mark.kind == "break" for mark in row.marks)


def _are_in_lines(sheet: Sheet, examples: Examples) -> bool:
    lines = [letters(line) for block in sheet.blocks for line in block.candidate.lines]
    keys = [[cell_letters(cell) for cell in cells if cell] for cells in examples.rows]
    return all(any(all(key in line for key in own) for line in lines) for own in keys)


def _in_text(sheet: Sheet, examples: Examples) -> Found | None:
    every = [
        list(sightings(cells, sheet.blocks)) or list(sightings(cells, sheet.blocks, False)) for cells in examples.rows
    ]
    if not all(every):
        return None

    def merit(one: Sighting) -> tuple[int, bool, float, int]:
        held = sum(any(other.block is one.block for other in some) for some in every)
        return held, not seat_of(one.block.candidate).aside, round(one.coverage, 1), len(one.block.rows)

    return Found(sheet, _narrowed([max(some, key=merit) for some in every]))


def _narrowed(seen: list[Sighting]) -> list[Sighting]:
    """Where grouping has joined blocks on a guess, examples that leave out the label and keep to one mean that one."""
    block, labels = seen[0].block, {one.block.rows[one.row][0].row.text for one in seen}
    is_guess = bool(block.candidate.context) and (block.candidate.confidence or 1) < _SURE_JOIN
    uses_context = any(any(part.cells) for one in seen for part in one.parts if is_context(part))
    if not is_guess or uses_context or len(labels) > 1 or any(one.block is not block for one in seen):
        return seen
    own = block.under(labels.pop())
    return [one._replace(block=own) for one in seen]


def _in_cards(sheet: Sheet, examples: Examples) -> Found | None:
    elements = sheet.elements
    for cards in card_sets(max(examples.rows, key=lambda cells: sum(map(bool, cells))), elements):
        cards = [card for card in cards if elements.is_selected(card.node)]
        for blocks in _with_like_cards(sheet, cards) if cards else ():
            seen = [next(chain(sightings(c, blocks), sightings(c, blocks, False)), None) for c in examples.rows]
            if all(seen):
                found = [one for one in seen if one]
                held = [elements.boxes[seat_of(one.block.candidate).rows[one.row]] for one in found]
                return Found(sheet, found, cards if cards[0].tag == RUN else list(dict.fromkeys([*cards, *held])))
    return None


def _with_like_cards(sheet: Sheet, cards: list[Box]) -> Iterator[list[Block]]:
    """The cards; then, for the examples that are not among them, all that their selector finds."""
    elements = sheet.elements
    yield sheet.matching(elements.blocks_of(cards))
    if cards[0].tag != RUN and len(more := elements.matches(selector_for(cards, elements))) > len(cards):
        yield sheet.matching(elements.blocks_of(more))


def _fault(sheet: Sheet, examples: Examples) -> Exception:
    alone = [Examples((cells,)) for cells in examples.rows]
    found = [_in_text(sheet, one) or (_in_cards(sheet, one) if sheet.options.reads("cards") else None) for one in alone]
    if all(found):
        seen = [one.seen[0] for one in found if one]
        return from_two_tables(
            examples, seen, max(k for k, one in enumerate(seen) if not k or one.block != seen[0].block)
        )
    info = sheet.parsed.page
    name = info.url or (info.source if info.source != "-" else "the page")
    limits = " in what select, match and forms leave" * bool(sheet.options.select or sheet.options.match)
    return not_found(examples, found.index(None), _lines(sheet), name + limits)


def _lines(sheet: Sheet) -> Iterable[str]:
    elements = sheet.elements
    cards = [card for one in elements.groups for card in one.group.cards] or list(elements.boxes.values())
    yield from (line for block in sheet.blocks for line in block.candidate.lines)
    yield from filter(None, (elements.outline.text_of(c, 1000) for c in cards if elements.is_selected(c.node)))
