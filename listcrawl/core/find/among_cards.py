"""How cards and a page's other blocks and headings get along, so that nothing comes out twice."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, islice
from operator import itemgetter

from listcrawl.core.find.blocks import Block, Reading
from listcrawl.core.find.candidates import Found, place_of
from listcrawl.core.find.layout import Layout, Outline
from listcrawl.core.find.runs import is_record_line, open_with_values
from listcrawl.core.seats import Heading, Path, after

_YEAR_ALONE = re.compile(r"\d{4}(?:$|\n|[^\W\d])")
_SAMPLE = 8
_SURE = 0.7
_LABEL_LENGTH = 25


class AmongCards:
    """`outline` lacks the headings that are the titles of cards."""

    def __init__(self, layout: Layout, found: list[Found], read: Callable[[Block], Reading]) -> None:
        self._layout, self._read = layout, read
        others = [
            (layout.path(one.block.first), one) for one in found if one.form != "cards" and not one.place.furniture
        ]
        self._others = sorted(others, key=itemgetter(0))
        self._found = [one for one in found if one.form != "cards" or not self._only_wrap_rows(one)]
        self._cards = [one for one in self._found if one.form == "cards"]
        self._closed = [one for one in self._cards if not self._are_sections(one)]
        self._titles_of = {one.number: self._titles(one.block) for one in self._cards}
        self.outline = self._outline_without(self._closed)

    def blocks(self, numbers: Iterator[int]) -> list[Found]:
        """The blocks, with cards cut at the headings between them. Further pieces take the `numbers`."""
        outline = self._outline_without(self._cards) if len(self._closed) < len(self._cards) else self.outline
        extents = _outermost(sorted(extent for one in self._closed for extent in self._extents(one)))
        blocks = []
        for one in self._without_replaced():
            pieces = self._pieces(one, outline, numbers) if one.form == "cards" and not one.place.furniture else [one]
            blocks += [piece._replace(within=self._within(piece, extents)) for piece in pieces]
        return blocks

    def _only_wrap_rows(self, cards: Found) -> bool:
        """Columns of a list, or years that each hold one, are alike too. But their rows are the records, as are
        lines that are cards of one field.
        """
        if cards.place.furniture:
            return False
        if len(self._read(cards.block).hints) < 2 and self._read(cards.block).confidence is not None:
            return True
        extents = list(islice(self._extents(cards), _SAMPLE))
        items = {item.mem_id for item in cards.block.items}
        inside = [one for start, end, _ in extents for one in self._others_between(start, end)]
        inside = [one for one in inside if one.block.items[0].mem_id not in items]
        if not (inner := [row for one in inside for row in self._read(one.block).rows]):
            return False
        reading = self._read(cards.block)
        rows, held = reading.rows[:_SAMPLE], sum(len(row.text) + 1 for row in inner)
        rest = sum(len(row.text) for row in rows) - held
        is_doubtful = len(reading.hints) == 2 or (reading.confidence or 1) < _SURE
        if is_doubtful and rest < held and len(inner) > 2 * len(rows) and all(one.form == "list" for one in inside):
            return True
        if rest > _LABEL_LENGTH * len(rows):
            return False
        are_pairs = len(inner) == len(rows) and all(one.form == "definitions" for one in inside)
        are_dated = all(_YEAR_ALONE.match(item.text().strip()) for item in cards.block.items[:_SAMPLE])
        are_rows = len(rows) < len(inner) or all(one.form == "list" for one in inside)
        are_records = sum(map(is_record_line, inner)) >= 0.8 * len(inner)
        is_list_of_one = len(inner) == len(rows) and len(reading.hints) == 2
        return are_pairs or are_dated or (are_rows and (are_records or (is_list_of_one and open_with_values(inner))))

    def _others_between(self, start: Path, end: Path) -> list[Found]:
        first, last = (bisect_left(self._others, path, key=itemgetter(0)) for path in (start, end))
        return [one for _, one in self._others[first:last]]

    def _are_sections(self, cards: Found) -> bool:
        """An article's numbered sections are rows of a kind, but their headings and lists stay the page's own."""
        hints = () if cards.place.furniture else self._read(cards.block).hints
        return bool(hints) and "<section>" in hints[0].words

    def _outline_without(self, cards: list[Found]) -> Outline:
        whole, titles = self._layout.outline, {id(title) for one in cards for title in self._titles_of[one.number]}
        return Outline([heading for heading in whole.headings if id(heading) not in titles]) if titles else whole

    def _titles(self, cards: Block) -> list[Heading]:
        """The headings inside a card or, where a card is several elements, of a level that each has."""
        path, within = self._layout.path, self._layout.outline.within
        if not (headings := within(path(cards.first), path(cards.last))):
            return []
        inside = {id(title) for start in map(path, cards.items) for title in within(start, start)}
        levels = Counter([heading.level for heading in headings] if _is_loose(cards) else ())
        return [one for one in headings if id(one) in inside or levels[one.level] >= len(cards.items)]

    def _extents(self, cards: Found) -> Iterator[tuple[Path, Path, int]]:
        starts = list(map(self._layout.path, cards.block.items))
        is_loose = _is_loose(cards.block)
        for start, following in zip(starts, [*starts[1:], after(self._layout.path(cards.block.last))], strict=True):
            yield start, following if is_loose else after(start), cards.number

    def _within(self, one: Found, extents: list[tuple[Path, Path, int]]) -> int | None:
        if one.place.furniture:
            return None
        first = self._layout.path(one.block.first)
        position = bisect_right(extents, first, key=lambda extent: extent[0])
        _, end, key = extents[position - 1] if position else ((), (), None)
        return key if key != one.cards and self._layout.path(one.block.last) < end else None

    def _without_replaced(self) -> Iterator[Found]:
        """Cards stand in for the blocks that have mostly the same items, and take the number of the first."""
        owners = {item.mem_id: one.number for one in self._cards for item in one.block.items}
        numbers: dict[int, int] = {}
        for one in self._found:
            shared = [owners[item.mem_id] for item in one.block.items if item.mem_id in owners]
            if one.form == "cards":
                yield one._replace(number=numbers.get(one.number, one.number), cards=one.number)
            elif 2 * len(shared) < len(one.block.items):
                yield one
            else:
                numbers.setdefault(shared[0], one.number)

    def _pieces(self, one: Found, outline: Outline, numbers: Iterator[int]) -> Iterator[Found]:
        block, path = one.block, self._layout.path
        if not outline.within(path(block.first), path(block.last)):
            yield one
            return
        for _, under in groupby(range(len(block.items)), lambda k: outline.at(path(block.items[k]))[-1:]):
            rows = list(under)
            part = slice(rows[0], rows[-1] + 1)
            items = block.items[part]
            last = block.last if part.stop == len(block.items) else items[-1]
            piece = Block(items[0], last, items, partial(_part_of, self._read(block), part))
            number = next(numbers) if part.start else one.number
            yield one._replace(number=number, block=piece, place=place_of(piece, self._layout))


def _part_of(whole: Reading, part: slice) -> Reading:
    return whole._replace(rows=whole.rows[part], fields=whole.fields[part])


def _is_loose(cards: Block) -> bool:
    return cards.last.mem_id != cards.items[-1].mem_id


def _outermost(extents: list[tuple[Path, Path, int]]) -> list[tuple[Path, Path, int]]:
    kept = extents[:1]
    for extent in extents[1:]:
        if extent[0] >= kept[-1][1]:
            kept.append(extent)
    return kept
