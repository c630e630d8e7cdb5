"""Which rows of a page count: those that the user selects, and that a cut capture holds whole."""

from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborNode

from listcrawl.core.find.candidates import Found
from listcrawl.core.find.layout import Layout


class Choice:
    def __init__(self, layout: Layout, select: str | None, truncated: bool) -> None:
        self._inside = {node.mem_id: True for node in layout.tree.css(select)} if select else None
        self._layout = layout
        unclosed = list(_last_nodes(layout.tree.body)) if truncated else []
        self._open, self._end = {node.mem_id for node in unclosed}, unclosed[-1] if unclosed else None

    def rows_of(self, found: Found) -> Sequence[int] | None:
        """The numbers of the block's rows that count; None if the block is not selected."""
        items = found.block.items
        whole = range(len(items) - self._is_cut(found))
        return whole if self._inside is None else [k for k in whole if is_inside(items[k], self._inside)] or None

    def _is_cut(self, found: Found) -> bool:
        """Whether the capture ends in the block's last row."""
        if self._end is None:
            return False
        block, item = found.block, found.block.items[-1]
        if block.text_nodes:
            return block.text_nodes[1].mem_id in self._open and block.text_nodes[1].tag != "br"
        if found.form == "list":
            row = self._layout.places.of(self._end).row_node
            return row is not None and row.mem_id == item.mem_id
        if found.form == "cards" and block.last.mem_id != item.mem_id:
            # Nothing closes a card of several elements, so it is whole only if its holder is.
            return item.parent is not None and item.parent.mem_id in self._open and not self._is_followed(found)
        return item.mem_id in self._open

    def _is_followed(self, found: Found) -> bool:
        following = found.block.last.next
        while following is not None and following.mem_id not in self._open and not following.is_element_node:
            following = following.next
        return following is not None and following.mem_id not in self._open


def is_inside(node: LexborNode | None, known: dict[int, bool]) -> bool:
    """Whether the node is, or is inside, one that is `known` as true. What is learned on the way is added."""
    unknown = []
    while node is not None and node.mem_id not in known:
        unknown.append(node.mem_id)
        node = node.parent
    inside = node is not None and known[node.mem_id]
    known.update(dict.fromkeys(unknown, inside))
    return inside


def _last_nodes(node: LexborNode | None) -> Iterator[LexborNode]:
    while node is not None:
        yield node
        node = node.last_child
        # What is written in a table outside its cells is moved in front of it.
        if node is not None and node.tag == "table" and node.css_first("td,th") is None:
            node = node.prev or node
