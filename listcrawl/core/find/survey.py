"""All blocks of one page, numbered. Each form is searched for, and each block read, at most once."""

from collections.abc import Iterable
from itertools import count

from selectolax.lexbor import LexborNode

from listcrawl.core.find.among_cards import AmongCards
from listcrawl.core.find.blocks import Block, Reading
from listcrawl.core.find.candidates import Found, place_of
from listcrawl.core.find.chosen_cards import chosen_cards, outlying_cards
from listcrawl.core.find.forms import FINDERS
from listcrawl.core.find.layout import Layout
from listcrawl.core.find.surroundings import is_label
from listcrawl.core.hashing import digest
from listcrawl.core.model import FORMS
from listcrawl.core.options import Options


class Survey:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.outline = layout, layout.outline
        self._found: list[Found] = []
        self._searched = 0
        self._asked_for: list[Found] = []
        """The cards that only the options bring to light."""
        self._readings: dict[object, Reading] = {}

    def blocks(self, options: Options) -> list[Found]:
        """The blocks in the wanted forms. Their numbers do not depend on which forms those are."""
        forms = set(filter(options.reads, FORMS))
        found = self._search(max([k for k, (form, _) in enumerate(FINDERS, 1) if form in forms]))
        wanted = [one for one in found if one.form in forms]
        if "cards" in forms and not options.rejects("menu"):
            wanted += self._ask_for(outlying_cards(self.layout, options.select))
        if "cards" in forms and options.select:
            wanted += self._ask_for(chosen_cards(self.layout, options.select, wanted, self.read))
        if all(one.form != "cards" for one in wanted):
            return wanted
        among = AmongCards(self.layout, wanted, self.read)
        self.outline = among.outline
        return among.blocks(count(len(found) + len(self._asked_for)))

    def read(self, block: Block) -> Reading:
        if (reading := self._readings.get(block.read)) is None:
            reading = self._readings[block.read] = block.read()
        return reading

    def text_revision(self) -> str:
        """A hash of the text of all blocks with their headings and labels, whichever of them the options skip."""
        return digest(*map(self._text, [*self._search(len(FINDERS)), *self._asked_for]))

    def _ask_for(self, blocks: Iterable[Block]) -> list[Found]:
        numbered = enumerate(blocks, len(self._found) + len(self._asked_for))
        cards = [Found(number, "cards", block, place_of(block, self.layout)) for number, block in numbered]
        self._asked_for += cards
        return cards

    def _text(self, one: Found) -> str:
        if one.place.furniture and one.form != "lines":
            return raw_text(one.block)
        first, last = map(self.layout.path, (one.block.items[0], one.block.items[-1]))
        headings = (*self.layout.headings_at(first), *self.layout.outline.within(first, last))
        before = None if one.place.row_node else self.layout.text_before(one.ends[0])
        rows = [*([before] if before and is_label(before) else []), *self.read(one.block).rows]
        return "\n".join([heading.text for heading in headings] + [row.text for row in rows if row.text])

    def _search(self, finders: int) -> list[Found]:
        """The blocks of so many of the first finders, and of any that have searched before."""
        found, layout = self._found, self.layout
        for form, find in FINDERS[self._searched : finders]:
            for block in find(layout):
                found.append(Found(len(found), form, block, place_of(block, layout)))
        self._searched = max(self._searched, finders)
        return found.copy()


def raw_text(block: Block, rows: int | None = None) -> str:
    """The text of the first rows, hidden or not. It is much cheaper than reading them."""
    if block.text_nodes:
        return " ".join(row.text for row in block.read().rows[:rows])
    return " ".join(" ".join(map(LexborNode.text, block.items[:rows])).split())
