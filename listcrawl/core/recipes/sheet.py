"""One page, read only as far as a recipe or an example needs."""

import re
from dataclasses import replace
from functools import cached_property

from listcrawl.core.find import parse_html, parse_page
from listcrawl.core.find.layout import Layout
from listcrawl.core.find.metadata import read_metadata
from listcrawl.core.group import group_lists
from listcrawl.core.model import Extraction, Page
from listcrawl.core.options import Options
from listcrawl.core.recipes.blocks import Block, text_block
from listcrawl.core.recipes.elements import Elements


class Sheet:
    """With `furniture`, menus and citations are read too."""

    def __init__(self, page: Page, options: Options, furniture: bool = False) -> None:
        self.page, self.options, self.furniture = page, options, furniture
        forms = [form for form in options.forms.split(",") if form != "cards"]
        # Cards are found by their selector, since the finder needs several of them, and takes some lists for cards.
        texts = replace(options, forms=",".join(forms or ["list"]))
        self.parsed: Extraction = group_lists(parse_page(page, texts, filtered=not furniture), texts)
        self.parsed = self.parsed if forms else replace(self.parsed, lists=())

    @cached_property
    def blocks(self) -> list[Block]:
        """The page's text rows."""
        return self.matching([text_block(candidate) for candidate in self.parsed.lists if candidate.rows])

    @cached_property
    def elements(self) -> Elements:
        tree = parse_html(self.page)
        layout = Layout(tree, read_metadata(tree, self.page).base_url)
        numbers = [*(one.index for one in self.parsed.lists), *(one.list_index for one in self.parsed.rejections)]
        return Elements(layout, max(numbers, default=-1) + 1, self.options.select, self.page.truncated)

    def matching(self, blocks: list[Block]) -> list[Block]:
        if not self.options.match:
            return blocks
        holds = re.compile(self.options.match).search
        return [block for block in blocks if any(map(holds, [*block.above, *block.candidate.lines]))]
