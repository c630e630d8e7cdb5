"""The first stage: from a page's bytes to its blocks of rows."""

import re
from collections.abc import Iterator
from itertools import islice

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find.blocks import Block, Reading
from listcrawl.core.find.candidates import Candidates, Found
from listcrawl.core.find.choice import Choice
from listcrawl.core.find.document import page_info, parse_html, refused
from listcrawl.core.find.evidence import read_evidence
from listcrawl.core.find.forms import FINDERS
from listcrawl.core.find.layout import Layout
from listcrawl.core.find.metadata import read_metadata
from listcrawl.core.find.places import Place
from listcrawl.core.hashing import digest
from listcrawl.core.model import CandidateList, Extraction, Page, PageEvidence, Rejection, Status
from listcrawl.core.options import Options

__all__ = ["MAX_ROWS", "parse_html", "parse_page", "refused"]

MAX_ROWS = 100_000
_ROW_TAG = re.compile(rb"<(?:li|dt|br|p)[\s/>]", re.IGNORECASE)
_ALL_LISTS = Options(forms="list", keep_all=True)


def parse_page(page: Page, options: Options | None = None, filtered: bool = True) -> Extraction:
    """The page's blocks in the forms that the options name; with no options, all its lists.

    If they are to be `filtered`, what the options reject as furniture is left unread.
    """
    options = options or _ALL_LISTS
    try:
        _check_row_tags(page.body)
        tree = parse_html(page)
        metadata = read_metadata(tree, page)
        blocks = _Blocks(Layout(tree, metadata.base_url))
        found = blocks.numbered(options)
    except PageRefusedError as refusal:
        return refused(page, refusal.status, refusal.detail)
    choice, candidates = Choice(blocks.layout, options.select, page.truncated), Candidates(blocks.layout)
    lists: list[CandidateList] = []
    rejections = []
    for one in found:
        if filtered and (furniture := one.place.furniture) and options.rejects(furniture):
            section = tuple([heading.text for heading in candidates.headings(one)])
            rejections.append(Rejection(one.number, furniture, section, _raw_text(one.block, 1)[:200]))
        elif (chosen := choice.rows_of(one)) or not options.select:
            reading = blocks.read(one.block)
            lists.append(candidates.of(one, reading, [k for k in chosen if reading.rows[k].text]))
    info = page_info(page, metadata, blocks.text_revision)
    evidence = read_evidence(tree, page) if lists else PageEvidence()
    status: Status = "truncated" if page.truncated else "ok"
    return Extraction(info, status, lists=tuple(lists), rejections=tuple(rejections), evidence=evidence)


class _Blocks:
    """The blocks of one page. Each form is searched for, and each block read, at most once."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._found: list[list[Found]] = []
        self._readings: dict[int, Reading] = {}

    def numbered(self, options: Options) -> list[Found]:
        """The blocks in the wanted forms. Their numbers do not depend on which forms those are."""
        needed = max(k for k, (form, _) in enumerate(FINDERS, 1) if k == 1 or options.reads(form))
        numbers: dict[tuple[int, int], int] = {}
        wanted: dict[int, Found] = {}
        for one in self._search(needed):
            number = numbers.setdefault((one.block.items[0].mem_id, one.block.items[-1].mem_id), len(numbers))
            if options.reads(one.form):
                wanted[number] = one._replace(number=number)
        _check_rows(sum(len(one.block.items) for one in wanted.values()))
        return list(wanted.values())

    def read(self, block: Block) -> Reading:
        if id(block) not in self._readings:
            self._readings[id(block)] = block.read()
        return self._readings[id(block)]

    def text_revision(self) -> str:
        """A hash of the text of all blocks and their headings, whichever of them the options skip."""
        return digest(*map(self._text, self._search(len(FINDERS))))

    def _text(self, one: Found) -> str:
        if one.place.furniture:
            return _raw_text(one.block)
        headings = self.layout.headings_at(self.layout.path(one.block.items[0]))
        return "\n".join(each.text for each in (*headings, *self.read(one.block).rows) if each.text)

    def _search(self, finders: int) -> Iterator[Found]:
        for form, find in FINDERS[len(self._found) : finders]:
            self._found.append([Found(0, form, block, self._place(block)) for block in find(self.layout)])
        return (one for each in self._found[:finders] for one in each)

    def _place(self, block: Block) -> Place:
        is_holder = block.first.mem_id != block.items[0].mem_id
        return self.layout.places.of(block.first if is_holder else block.first.parent)


def _raw_text(block: Block, rows: int | None = None) -> str:
    return " ".join(" ".join([item.text() for item in block.items[:rows]]).split())


def _check_row_tags(body: bytes) -> None:
    """Refuse before parsing, which takes many times the size of the page in memory."""
    if len(body) > 3 * MAX_ROWS and body.count(b"<") > MAX_ROWS:
        _check_rows(sum(1 for _ in islice(_ROW_TAG.finditer(body), MAX_ROWS + 1)))


def _check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise PageRefusedError("too_large", f"the page has over {MAX_ROWS:,} rows")
