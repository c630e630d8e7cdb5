"""Which rows of a page count: those that the user selects, and that a cut capture holds whole."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from listcrawl.core.find.candidates import Found
from listcrawl.core.find.layout import Layout
from listcrawl.core.text.rows import BLOCK_TAGS


class Choice:
    def __init__(self, layout: Layout, select: str | None, truncated: bool) -> None:
        self._inside = {node.mem_id: True for node in layout.tree.css(select)} if select else None
        self._layout = layout
        unclosed = list(_last_nodes(layout.tree.body)) if truncated else []
        self._open, self._end = {node.mem_id for node in unclosed}, unclosed[-1] if unclosed else None

    def rows_of(self, found: Found) -> list[int]:
        """The numbers of the block's rows that count."""
        items = found.block.items
        whole = range(len(items) - self._is_cut(found))
        return list(whole) if self._inside is None else [k for k in whole if _is_inside(items[k], self._inside)]

    def _is_cut(self, found: Found) -> bool:
        """Whether the capture may end in the block's last row: inside it or, as only an `li` closes, right after it."""
        if self._end is None:
            return False
        last = found.block.items[-1]
        if last.tag == "li" and found.form == "list":
            row = self._layout.places.of(self._end).row_node
            return row is not None and row.mem_id == last.mem_id
        holder = last.parent
        return holder is not None and holder.mem_id in self._open and not _goes_on_after(found.block.last)


def _goes_on_after(last: LexborNode) -> bool:
    """Whether a whole block element follows the node, which shows that the row before it has ended."""
    node = last.next
    while node is not None and (node.tag not in BLOCK_TAGS or node.tag == "br"):
        node = node.next
    return node is not None and node.next is not None


def _is_inside(node: LexborNode | None, known: dict[int, bool]) -> bool:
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
