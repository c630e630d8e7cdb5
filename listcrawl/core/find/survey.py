"""All blocks of one page, numbered. Each form is searched for, and each block read, at most once."""

from collections.abc import Iterator
from itertools import count

from listcrawl.core.find.among_cards import AmongCards
from listcrawl.core.find.blocks import Block, Reading
from listcrawl.core.find.candidates import Found, place_of
from listcrawl.core.find.chosen_cards import chosen_cards
from listcrawl.core.find.forms import FINDERS
from listcrawl.core.find.layout import Layout
from listcrawl.core.find.surroundings import is_label
from listcrawl.core.hashing import digest
from listcrawl.core.model import FORMS
from listcrawl.core.options import Options


class Survey:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.outline = layout, layout.outline
        self._found: list[list[Found]] = []
        self._readings: dict[object, Reading] = {}

    def blocks(self, options: Options) -> list[Found]:
        """The blocks in the wanted forms. Their numbers do not depend on which forms those are."""
        needed = max(k for k, (form, _) in enumerate(FINDERS, 1) if options.reads(form))
        found, forms = list(self._search(needed)), set(filter(options.reads, FORMS))
        wanted = [one for one in found if one.form in forms]
        if options.select and options.reads("cards"):
            for block in chosen_cards(self.layout, options.select, wanted, self.read):
                found.append(Found(len(found), "cards", block, place_of(block, self.layout)))
                wanted.append(found[-1])
        if all(one.form != "cards" for one in wanted):
            return wanted
        among = AmongCards(self.layout, wanted, self.read)
        self.outline = among.outline
        return among.blocks(count(len(found)))

    def read(self, block: Block) -> Reading:
        if block.read not in self._readings:
            self._readings[block.read] = block.read()
        return self._readings[block.read]

    def text_revision(self) -> str:
        """A hash of the text of all blocks with their headings and labels, whichever of them the options skip."""
        return digest(*map(self._text, self._search(len(FINDERS))))

    def _text(self, one: Found) -> str:
        if one.place.furniture and one.form != "lines":
            return raw_text(one.block)
        first, last = map(self.layout.path, (one.block.items[0], one.block.items[-1]))
        headings = (*self.layout.headings_at(first), *self.layout.outline.within(first, last))
        before = None if one.place.row_node else self.layout.text_before(one.ends[0])
        rows = [*([before] if before and is_label(before) else []), *self.read(one.block).rows]
        return "\n".join([heading.text for heading in headings] + [row.text for row in rows if row.text])

    def _search(self, finders: int) -> Iterator[Found]:
        for form, find in FINDERS[len(self._found) : finders]:
            numbered = enumerate(find(self.layout), sum(map(len, self._found)))
            self._found.append([Found(k, form, block, place_of(block, self.layout)) for k, block in numbered])
        return (one for each in self._found[:finders] for one in each)


def raw_text(block: Block, rows: int | None = None) -> str:
    """The text of the first rows, hidden or not. It is much cheaper than reading them."""
    if block.text_nodes:
        return " ".join(row.text for row in block.read().rows[:rows])
    return " ".join(" ".join([item.text() for item in block.items[:rows]]).split())
