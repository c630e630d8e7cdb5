"""A page read with a recipe: one table or none, and a reason for every row and list that is not in it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from statistics import median
from typing import NamedTuple

from listcrawl.core.examples.following import Follower
from listcrawl.core.group.joining import seat_of
from listcrawl.core.hashing import digest
from listcrawl.core.model import CandidateList, Cells, Column, Extraction, Page, Reason, Rejection, Table
from listcrawl.core.options import Options
from listcrawl.core.recipe import Recipe
from listcrawl.core.recipes.blocks import Block, context_depth, is_context
from listcrawl.core.recipes.cells import FITS, Cutter, Read
from listcrawl.core.recipes.places import ELSEWHERE, LIKELY, NAMED, POSSIBLE, Places, Standing
from listcrawl.core.recipes.sheet import Sheet
from listcrawl.core.seats import Path
from listcrawl.core.values.types import convert_cells, infer_type, unit_of

_LEAST_ODDS = {NAMED: FITS + 1, LIKELY: -1.0, POSSIBLE: 1.0}
"""The less a block's place says, the more its rows must."""
_SAMPLE = 12


class Taken(NamedTuple):
    """A block with each of its rows cut."""

    block: Block
    reads: list[Read]

    def fits(self, rank: int) -> bool:
        """Almost any line makes a row of one cell, so such rows count only under the table's own heading."""
        is_bare = len(self.reads[0].cells) > 1 and all(sum(map(bool, read.cells)) < 2 for read in self.reads)
        if is_bare and rank != NAMED and self.block.candidate.form != "cards":
            return False
        return median(read.odds for read in self.reads) > _LEAST_ODDS[rank] or (
            rank == NAMED and 3 * sum(read.odds > 0 for read in self.reads) >= len(self.reads)
        )


def read_page(page: Page, options: Options, recipe: Recipe) -> Extraction:
    rows = recipe.rows
    chosen = replace(options, select=options.select or rows.select, match=options.match or rows.match)
    forms = "cards" if rows.form == "cards" else "list,definitions,lines"
    sheet = Sheet(page, replace(chosen, forms=forms, group=rows.group, recipe=None), recipe.where.aside)
    if not sheet.parsed.is_read:
        return sheet.parsed
    reader = Reader(sheet, recipe, Follower())
    return reader.extraction(*reader.choose())


class Reader:
    def __init__(self, sheet: Sheet, recipe: Recipe, follower: Follower) -> None:
        self._sheet, self._recipe, self._depth = sheet, recipe, context_depth(recipe)
        self._cutter = Cutter(recipe.examples, follower)
        self.blocks = sheet.matching(sheet.elements.cards(recipe.rows)) if self._is_cards else sheet.blocks
        self.places = Places(sheet.parsed.page.title, self.blocks)

    @property
    def _is_cards(self) -> bool:
        return self._recipe.rows.form == "cards"

    def take(self, block: Block) -> Taken:
        return Taken(block, self._cutter.read(block.with_context(self._depth).rows, block.candidate))

    def seems_to_fit(self, block: Block, rank: int = LIKELY) -> bool:
        return self.take(block.only(range(0, len(block.rows), len(block.rows) // _SAMPLE + 1))).fits(rank)

    def choose(self) -> tuple[list[Taken], list[Taken]]:
        """The blocks that are the table; or, if there are none, those that stand in its place and do not fit."""
        taken, unfit = self.best(self.blocks)
        if not taken and self._recipe.rows.form == "lines" and (css := self._recipe.rows.css):
            taken, _ = self.best(self._sheet.matching(self._sheet.elements.lines(css)))
        if (nth := self._recipe.where.nth) is not None:
            taken = taken[nth - 1 : nth]
        return self._with_resumed(taken) if self._is_cards else taken, [] if taken else unfit

    def _with_resumed(self, taken: list[Taken]) -> list[Taken]:
        """A tile in a grid, such as an offer, has a heading that is not over the cards after it."""
        found = {one.block.candidate.index: one for one in taken}
        last: dict[Path, int] = {}
        for block in self.blocks:
            index, holder = block.candidate.index, seat_of(block.candidate).first[:-1]
            is_next = index not in found and last.get(holder) in found and self._sheet.elements.follows_tile(block)
            if is_next and self.places.is_open(block, self._recipe) and (one := self.take(block)).fits(LIKELY):
                found[index] = one
            last[holder] = index
        return sorted(found.values(), key=lambda one: seat_of(one.block.candidate).first)

    def best(self, blocks: Sequence[Block]) -> tuple[list[Taken], list[Taken]]:
        ranked = [self.places.standing(block, self._recipe) for block in blocks]
        ranked = sorted((each for each in ranked if each[0].rank != ELSEWHERE), key=lambda each: each[0], reverse=True)
        taken: list[Taken] = []
        best: Standing | None = None
        for standing, block in ranked:
            if best and not standing.equals(best):
                is_apart = not self._is_cards and block.above != taken[0].block.above
                if is_apart and standing.shares_heading(best) and self.seems_to_fit(block):
                    taken.append(self.take(block))
                continue
            is_hopeless = len(block.rows) > 4 * _SAMPLE and not self.seems_to_fit(block, standing.rank)
            if not is_hopeless and (one := self.take(block)).fits(standing.rank) and self._is_full(one, standing):
                taken.append(one)
                best = best or standing
        unfit = [self.take(block) for standing, block in ranked[:1] if standing.is_its_place and not taken]
        return sorted(taken, key=lambda one: seat_of(one.block.candidate).first), unfit

    def _is_full(self, taken: Taken, standing: Standing) -> bool:
        """Where nothing but its rows speaks for a block, one of them must have as many cells as an example has."""
        fewest = min(
            sum(map(any, zip(*(part.cells for part in parts), strict=True))) for parts in self._recipe.examples
        )
        return (
            standing.rank > POSSIBLE
            or any(sum(map(bool, read.cells)) >= fewest for read in taken.reads)
            or self._is_cards
        )

    def extraction(self, taken: Sequence[Taken], unfit: Sequence[Taken] = ()) -> Extraction:
        parsed = self._sheet.parsed
        reads = list(_without_copies(taken) if self._is_cards else (read for one in taken for read in one.reads))
        page = parsed.page
        if self._recipe.rows.css and not page.revision.isdigit():
            # The finders, whose text the revision stands for, may not have seen these rows.
            page = replace(
                page, revision=digest(page.revision, *(r.row.text for o in (*taken, *unfit) for r in o.reads))
            )
        tables = [self._table(taken, kept)] if (kept := [read for read in reads if read.fits]) else []
        rejections = [
            *parsed.rejections,
            *self._passed_over([*taken, *unfit]),
            *_flaws(taken, False),
            *_flaws(unfit, True),
        ]
        return replace(
            parsed,
            page=page,
            lists=(),
            tables=tuple(replace(table, page=page) for table in tables),
            rejections=tuple(sorted(rejections, key=lambda rejection: rejection.list_index)),
        )

    def _table(self, taken: Sequence[Taken], reads: list[Read]) -> Table:
        page, cells = self._sheet.parsed.page, tuple(read.cells for read in reads)
        candidate = replace(_joined(taken), rows=tuple(read.row for read in reads), context=self._context(cells))
        columns = [
            _typed(column, [read.row.text[slice(*span)] for read in reads if (span := read.cells[k])], page.language)
            for k, column in enumerate(self._recipe.fields)
        ]
        return Table(page, candidate, cells, columns, "recipe")

    def _context(self, cells: Cells) -> Cells:
        """The leading columns that take nothing but context."""
        parts = [part for example in self._recipe.examples for part in example if not is_context(part)]
        count = next((k for k in range(len(cells[0])) if any(part.cells[k] for part in parts)), 0) if self._depth else 0
        return tuple(spans[:count] for spans in cells) if count else ()

    def _passed_over(self, read: Sequence[Taken]) -> Iterator[Rejection]:
        lines = {one.block.candidate.index: set(one.block.candidate.lines) for one in read}
        others = [*self._sheet.parsed.lists, *(block.candidate for block in self.blocks if self._is_cards)]
        for one in others:
            if (rest := [line for line in one.lines if line not in lines.get(one.index, ())]) or not one.rows:
                yield Rejection(one.index, "not_chosen", one.section, "".join(rest[:1])[:200])


def _joined(taken: Sequence[Taken]) -> CandidateList:
    """The place of all the blocks, as that of one table."""
    first, *others = candidates = [one.block.candidate for one in taken]
    levels = zip(*(one.section for one in candidates), strict=False)
    shared = [each[0] for each in takewhile(lambda each: len(set(each)) == 1, levels)]
    numbers = [
        n for one in taken for n, r in zip(one.block.candidate.positions or (), one.reads, strict=False) if r.fits
    ]
    return replace(
        first,
        section=tuple(shared),
        selector=", ".join(dict.fromkeys(one.selector for one in candidates if one.selector)),
        positions=tuple(numbers) if all(one.positions for one in candidates) else None,
        fields=(),
        hints=(),
        confidence=None,
        parent=None if others else first.parent,
    )


def _without_copies(taken: Sequence[Taken]) -> Iterator[Read]:
    """A page may repeat all its cards for small screens."""
    for _, same in groupby(taken, lambda one: [read.row.text for read in one.reads] if one.reads[1:] else id(one)):
        yield from next(same).reads


def _flaws(taken: Sequence[Taken], are_all_left_out: bool) -> Iterator[Rejection]:
    for block, reads in taken:
        one = block.candidate
        for row, read in zip(one.rows, reads, strict=True):
            reason: Reason = "misfit" if are_all_left_out or not read.fits else "leftover"
            if reason == "misfit":
                yield Rejection(one.index, reason, one.section, row.text[:200])
            elif read.leftover:
                yield Rejection(one.index, reason, one.section, f"{read.leftover[:80]} (in: {row.text[:120]})")


def _typed(column: Column, values: list[str], language: str | None) -> Column:
    """The recipe's type, unless this page's values do not all have it."""
    if column.type == "string" or not values:
        return column
    is_kept = not isinstance(convert_cells(values, column.type, language)[0], str)
    kind = column.type if is_kept else infer_type(values, language)
    return replace(column, type=kind, unit=unit_of(values, kind, language))
