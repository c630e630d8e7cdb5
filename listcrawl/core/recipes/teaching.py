"""From examples on a page to its table, and to the recipe that reads like pages."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from listcrawl.core.errors import ListcrawlError, PageRefusedError, UsageError
from listcrawl.core.examples.following import Follower
from listcrawl.core.examples.given import Examples
from listcrawl.core.find.cards.boxes import RUN
from listcrawl.core.find.cards.runs import NUMBERED
from listcrawl.core.group.joining import seat_of
from listcrawl.core.model import Column, Extraction, FieldHint, Page, Table
from listcrawl.core.options import Options
from listcrawl.core.recipe import Recipe, Rows, Where
from listcrawl.core.recipes.blocks import context_depth, is_context
from listcrawl.core.recipes.faults import (
    ExampleNotFoundError,
    check_agreement,
    from_two_tables,
)
from listcrawl.core.recipes.fields import hint_of
from listcrawl.core.recipes.places import NAMED
from listcrawl.core.recipes.reading import Reader, Taken
from listcrawl.core.recipes.search import find_examples
from listcrawl.core.recipes.selectors import selector_for
from listcrawl.core.recipes.sheet import Sheet
from listcrawl.core.text.plurals import counted
from listcrawl.core.vocabulary.names import names_for

MOST_PAGES = 100
"""The pages before the examples' own are held in memory, so only so many are searched."""
_SPARE_SIBLINGS = 2
_CLOCK = re.compile(r"(?:[01]?\d|2[0-4]):[0-5]\d")


class Lesson:
    """What examples teach on their page. Raises ListcrawlError if they are not there, or contradict each other."""

    def __init__(self, sheet: Sheet, examples: Examples, follower: Follower = Follower()) -> None:  # noqa: B008
        if not sheet.parsed.is_read:
            raise PageRefusedError(sheet.parsed.status, sheet.parsed.detail or sheet.parsed.status)
        self._sheet, self._seen, self._cards = find_examples(sheet, examples)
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
        columns = list(map(_named, table.columns, self._names, zip(*table.rows, strict=True)))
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

    def check(self, recipe: Recipe) -> None:
        """Warns if the recipe, which cannot go by the examples' text, reads other rows of this page than they do."""
        taken, _ = Reader(self._sheet, recipe, self._follower).choose()
        read, taught = (sum(row.fits for one in some for row in one.reads) for some in (taken, self._taken))
        if read != taught:
            said = f"the recipe reads {counted(read, 'row')} of this page, where the examples' table has {taught:,}"
            warnings.warn(f"{said}; select can say where the table is", stacklevel=4)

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
        """The user's names, and the classes of a card's fields, tell the labeller what the columns hold."""
        parts = [part for example in self._draft.examples for part in example] if self._cards else []
        models = (next((part for part in parts if part.cells[k]), None) for k in range(len(table.columns)))
        hints = [FieldHint(name) for name in self._names] or [hint_of(one) if one else FieldHint() for one in models]
        own = hints[len(table.candidate.context[0]) if table.candidate.context else 0 :]
        return replace(table, candidate=replace(table.candidate, hints=tuple(own) if parts or self._names else ()))


def _named(column: Column, name: str, cells: Sequence[str | None]) -> Column:
    """`07:15` is taken for a length of time only if the name says so."""
    is_clock = column.type == "duration" and all(_CLOCK.fullmatch(cell) for cell in cells if cell)
    if is_clock and not any(known.key in ("duration", "length") for known in names_for(name)):
        column = replace(column, type="string")
    return replace(column, name=name, evidence="user", confidence=1.0)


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
