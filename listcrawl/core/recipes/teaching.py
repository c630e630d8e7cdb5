"""From examples on a page to its table, and to the recipe that reads like pages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from listcrawl.core.errors import ListcrawlError, PageRefusedError, UsageError
from listcrawl.core.examples.following import Follower
from listcrawl.core.examples.given import Examples
from listcrawl.core.examples.locating import letters, locate
from listcrawl.core.find.cards.boxes import RUN, Box
from listcrawl.core.find.cards.runs import NUMBERED
from listcrawl.core.group.joining import seat_of
from listcrawl.core.model import Column, Extraction, FieldHint, Page, Row, Table
from listcrawl.core.options import Options
from listcrawl.core.recipe import Recipe, Rows, Where
from listcrawl.core.recipes.blocks import Block, context_depth, is_context
from listcrawl.core.recipes.faults import (
    ExampleNotFoundError,
    check_agreement,
    from_two_tables,
    not_found,
    out_of_order,
)
from listcrawl.core.recipes.fields import hint_of
from listcrawl.core.recipes.places import NAMED
from listcrawl.core.recipes.reading import Reader, Taken
from listcrawl.core.recipes.selectors import selector_for
from listcrawl.core.recipes.sheet import Sheet
from listcrawl.core.recipes.sightings import Sighting, card_sets, sightings

MOST_PAGES = 100
"""The pages before the examples' own are held in memory, so only so many are searched."""
_SPARE_SIBLINGS = 2


class _Found(NamedTuple):
    sheet: Sheet
    seen: list[Sighting]
    """One for each example."""
    cards: Sequence[Box] = ()


class Lesson:
    """What examples teach on their page. Raises ListcrawlError if they are not there, or contradict each other."""

    def __init__(self, sheet: Sheet, examples: Examples, follower: Follower = Follower()) -> None:  # noqa: B008
        if not sheet.parsed.is_read:
            raise PageRefusedError(sheet.parsed.status, sheet.parsed.detail or sheet.parsed.status)
        self._sheet, self._seen, self._cards = _found(sheet, examples)
        check_agreement(examples, self._seen)
        self._follower, self._names = follower, examples.names
        names = examples.names or [f"column_{k + 1}" for k in range(len(examples.rows[0]))]
        parts = tuple(dict.fromkeys(one.parts for one in self._seen))
        self._draft = Recipe(tuple(map(Column, names)), self._rows(), Where(), parts)
        self._check_one_table(examples)
        self._reader = Reader(self._sheet, self._draft, follower)
        self._taken = self._take()

    @cached_property
    def extraction(self) -> Extraction:
        """The page's one table, whose columns are yet to be typed."""
        extraction = self._reader.extraction(self._taken)
        return replace(extraction, tables=tuple(map(self._with_hints, extraction.tables)))

    def with_names(self, labelled: Extraction) -> Extraction:
        """The table with the names that the user gave, if any."""
        (table,) = labelled.tables
        pairs = zip(table.columns, self._names, strict=False)
        columns = [replace(column, name=name, evidence="user", confidence=1.0) for column, name in pairs]
        return replace(labelled, tables=(replace(table, columns=columns or table.columns),))

    def recipe(self, columns: Sequence[Column]) -> Recipe:
        chosen = [one.block for one in self._taken]
        indexes = {block.candidate.index for block in chosen}
        rivals = [b for b in self._reader.blocks if b.candidate.index not in indexes and self._reader.seems_to_fit(b)]
        where = self._reader.places.where(chosen, context_depth(self._draft), rivals)
        fields = tuple(Column(column.name, column.concept, column.type, "user", 1.0) for column in columns)
        recipe = replace(self._draft, fields=fields, where=where, rows=self._with_holders(self._draft.rows))
        if len(chosen) == 1 and rivals:
            alike = [one.block.candidate.index for one in Reader(self._sheet, recipe, self._follower).choose()[0]]
            if len(alike) > 1 and (index := chosen[0].candidate.index) in alike:
                return replace(recipe, where=where._replace(nth=alike.index(index) + 1))
        return recipe

    def _rows(self) -> Rows:
        options, cards = self._sheet.options, self._cards
        rows = Rows(self._seen[0].block.candidate.form, group=options.group, select=options.select, match=options.match)
        if not cards:
            return rows
        elements = self._sheet.elements
        if cards[0].tag != RUN:
            return rows._replace(css=selector_for(cards, elements))
        is_numbered = all(NUMBERED.match(elements.outline.text_of(card, 24)) for card in cards)
        lengths = {len(card.kids) - 1 for card in cards}
        most = max(lengths) + _SPARE_SIBLINGS * (len(lengths) > 1)
        css = selector_for([card.kids[0] for card in cards], elements)
        return rows._replace(css=css, siblings=max(most, 1), numbered=is_numbered)

    def _with_holders(self, rows: Rows) -> Rows:
        if rows.form != "lines":
            return rows
        elements = self._sheet.elements
        boxes = elements.matches(self._seen[0].block.candidate.selector or "br")
        holders = [elements.parents[boxes[0]]] if boxes and boxes[0].tag == "br" else boxes
        return rows._replace(css=selector_for(holders, elements)) if holders else rows

    def _check_one_table(self, examples: Examples) -> None:
        first = self._seen[0].block
        if apart := [k for k, one in enumerate(self._seen) if one.block is not first and not self._cards]:
            own = tuple(one.parts for one in self._seen if one.block is first)
            reader = Reader(self._sheet, replace(self._draft, examples=own), self._follower)
            for k in apart:
                if not reader.seems_to_fit(self._seen[k].block):
                    raise from_two_tables(examples, self._seen, k)

    def _take(self) -> list[Taken]:
        """The blocks that hold the examples. Where a heading is a column, the like blocks beside them too."""
        reader, depth = self._reader, context_depth(self._draft)
        if self._cards:
            keys = {card.node.mem_id for card in self._cards}
            own = [block for block in reader.blocks if not keys.isdisjoint(seat_of(block.candidate).rows)]
        else:
            own = list({one.block.candidate.index: one.block for one in self._seen}.values())
        taken = {block.candidate.index: reader.take(block) for block in own}
        if len(self._cards) == 1 or depth > sum(map(is_context, own[0].rows[0])):
            placed = replace(self._draft, where=reader.places.where(own, depth, ()))
            others = [block for block in reader.blocks if block.candidate.index not in taken]
            standing, _ = reader.places.standing(own[0], placed)
            for one in map(reader.take, (b for b in others if reader.places.standing(b, placed)[0].equals(standing))):
                taken |= {one.block.candidate.index: one} if one.fits(min(standing.rank, NAMED - 1) or 1) else {}
        return sorted(taken.values(), key=lambda one: seat_of(one.block.candidate).first)

    def _with_hints(self, table: Table) -> Table:
        if not self._cards:
            return table
        parts = [part for example in self._draft.examples for part in example]
        models = (next((part for part in parts if part.cells[k]), None) for k in range(len(table.columns)))
        hints = [hint_of(part) if part else FieldHint() for part in models]
        count = len(table.candidate.context[0]) if table.candidate.context else 0
        return replace(table, candidate=replace(table.candidate, hints=tuple(hints[count:])))


def first_lesson(pages: Iterator[Page], examples: Examples, options: Options) -> tuple[list[Page], Lesson]:
    """The pages before the first that has the examples, and what that one teaches."""
    if options.recipe:
        raise UsageError("give examples or a recipe, not both")
    before: list[Page] = []
    faults: list[ListcrawlError] = []
    for page in islice(pages, MOST_PAGES):
        try:
            return before, Lesson(Sheet(page, options), examples)
        except (ExampleNotFoundError, PageRefusedError) as fault:
            faults.append(fault.with_traceback(None))
        before.append(page)
    nearest = max(faults, key=lambda fault: getattr(fault, "likeness", -1), default=None)
    if nearest and len(faults) > 1:
        raise ListcrawlError(f"none of the first {len(faults)} pages has all the examples: {nearest}")
    raise nearest or ListcrawlError("the source holds no pages")


def _found(sheet: Sheet, examples: Examples) -> _Found:
    """Text rows come first, unless their markup lays them out as cards. Menus and citations come last."""
    text = _in_text(sheet, examples)
    if text and not any(_has_blocks(part.row) for one in text.seen for part in one.parts):
        return text
    if not text:
        _check_order(sheet, examples)
    cards = _in_cards(sheet, examples) if sheet.options.reads("cards") else None
    if cards and text:
        exact = [sum(map(Sighting.is_exact, one.seen, examples.rows)) for one in (cards, text)]
        return cards if len(cards.cards) > 1 and exact[0] >= exact[1] else text
    if cards and not cards.seen[0].block.candidate.furniture:
        return cards
    if found := text or _in_text(sheet := Sheet(sheet.page, sheet.options, furniture=True), examples) or cards:
        return found
    raise _fault(sheet, examples)


def _has_blocks(row: Row) -> bool:
    return any(mark.kind == "break" for mark in row.marks)


def _check_order(sheet: Sheet, examples: Examples) -> None:
    """A card's fields may be taken in any order, but not those of a line of text."""
    for k, cells in enumerate(examples.rows):
        keys = [letters(cell) for cell in cells if cell]
        rows = (row for block in sheet.blocks for row in block.candidate.rows if not _has_blocks(row))
        for row in (row for row in rows if all(key in letters(row.text) for key in keys)):
            if locate(cells, row, in_order=False) and not any(sightings(cells, sheet.blocks)):
                raise out_of_order(examples, k, row.text)


def _in_text(sheet: Sheet, examples: Examples) -> _Found | None:
    every = [list(sightings(cells, sheet.blocks)) for cells in examples.rows]
    if not all(every):
        return None

    def merit(one: Sighting) -> tuple[int, bool, float, int]:
        held = sum(any(other.block is one.block for other in some) for some in every)
        return held, not seat_of(one.block.candidate).aside, round(one.coverage, 1), len(one.block.rows)

    return _Found(sheet, [max(some, key=merit) for some in every])


def _in_cards(sheet: Sheet, examples: Examples) -> _Found | None:
    elements = sheet.elements
    for cards in card_sets(max(examples.rows, key=lambda cells: sum(map(bool, cells))), elements):
        cards = [card for card in cards if elements.is_selected(card.node)]
        for blocks in _with_like_cards(sheet, cards) if cards else ():
            seen = [next(chain(sightings(c, blocks), sightings(c, blocks, False)), None) for c in examples.rows]
            if all(seen):
                found = [one for one in seen if one]
                held = [elements.boxes[seat_of(one.block.candidate).rows[one.row]] for one in found]
                return _Found(sheet, found, cards if cards[0].tag == RUN else list(dict.fromkeys([*cards, *held])))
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
