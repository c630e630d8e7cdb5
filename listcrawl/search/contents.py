"""What is indexed of a page: the text that a reader sees outside its menus, and its tables' columns."""

from typing import NamedTuple

from selectolax.lexbor import LexborNode

from listcrawl.core.find import parse_html
from listcrawl.core.find.metadata import read_metadata
from listcrawl.core.find.places import Places
from listcrawl.core.model import Page
from listcrawl.core.text.roles import Attributes
from listcrawl.core.text.rows import BLOCK_TAGS, is_unseen
from listcrawl.core.text.words import normalise
from listcrawl.search.columns import TableColumn, TableReader
from listcrawl.search.schema import LONGEST_CELL


class Contents(NamedTuple):
    blocks: list[str]
    """The title, and each paragraph, row or cell, normalised."""
    columns: list[TableColumn]


class _BlockEnd(NamedTuple):
    tag: str
    attributes: Attributes
    first_block: int


def read_contents(page: Page) -> Contents:
    """Raises PageRefusedError for a page that cannot be read."""
    tree = parse_html(page)
    reader = _ContentsReader()
    reader.read_text(read_metadata(tree, page).title or "")
    if tree.body is not None:
        reader.read_element(tree.body)
    return reader.contents


class _ContentsReader:
    def __init__(self) -> None:
        self.contents = Contents([], [])
        self._pieces: list[str] = []
        self._tables: list[TableReader] = []
        self._places = Places()

    def read_text(self, text: str) -> None:
        if block := normalise(text):
            self.contents.blocks.append(block)

    def read_element(self, root: LexborNode) -> None:
        # A stack in place of recursion, as pages nest thousands deep.
        stack: list[LexborNode | str | _BlockEnd] = [root]
        while stack:
            item = stack.pop()
            if isinstance(item, str):
                self._pieces.append(item)
            elif isinstance(item, _BlockEnd):
                self._close(item)
            elif (tag := item.tag) and tag[0] != "-" and not is_unseen(item, tag, attributes := item.attributes):
                if tag in BLOCK_TAGS:
                    stack.append(self._open(tag, attributes))
                stack.extend(reversed(self._children(item)))
        self._end_block()

    def _children(self, node: LexborNode) -> list[LexborNode | str]:
        """A menu's text is left out. Its elements are not, since an unclosed menu can hold the page's content."""
        if self._places.of(node).furniture == "menu":
            return list(node.iter())
        return [(child.text_content or "") if child.is_text_node else child for child in node.iter(include_text=True)]

    def _open(self, tag: str, attributes: Attributes) -> _BlockEnd:
        self._end_block()
        if tag == "table":
            self._tables.append(TableReader())
        return _BlockEnd(tag, attributes, len(self.contents.blocks))

    def _close(self, end: _BlockEnd) -> None:
        self._end_block()
        if not self._tables:
            return
        if end.tag in ("td", "th"):
            blocks = self.contents.blocks[end.first_block : end.first_block + LONGEST_CELL]
            text = " ".join(blocks) if sum(map(len, blocks)) + len(blocks) <= LONGEST_CELL + 1 else ""
            self._tables[-1].add_cell(text, end.tag, end.attributes)
        elif end.tag == "tr":
            self._tables[-1].end_row()
        elif end.tag == "table":
            self.contents.columns.extend(self._tables.pop().columns())

    def _end_block(self) -> None:
        if self._pieces:
            self.read_text("".join(self._pieces))
            self._pieces.clear()
