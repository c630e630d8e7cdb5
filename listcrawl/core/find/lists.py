"""The form `list`: `li` elements, and elements that have the role of one."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter

from selectolax.lexbor import LexborNode

from listcrawl.core.find.blocks import Block, Reading
from listcrawl.core.find.layout import MAX_STEPS, Layout
from listcrawl.core.find.surroundings import is_control
from listcrawl.core.model import Row
from listcrawl.core.text.rows import is_unseen, read_row

_INT32 = range(-(2**31), 2**31)
_TAG_AND_PARENT = attrgetter("tag_id", "parent.mem_id")


def find_lists(layout: Layout) -> Iterator[Block]:
    """Every list that has an `li`, in the order of their first rows."""
    for holder, items in _items_by_list(layout):
        yield Block(holder or items[0], holder or items[-1], items, partial(_read, holder, items, layout.base_url))


def find_role_lists(layout: Layout) -> Iterator[Block]:
    """Other elements that say that they are a list's items."""
    lists: dict[int, tuple[LexborNode, list[LexborNode]]] = {}
    # The parser gives an element once for each selector that it matches.
    for item in {node.mem_id: node for node in layout.likely_rows if _has_role_of_item(node)}.values():
        around = list(_outwards(item.parent))
        holder = next((node for node in around if node.attributes.get("role") == "list"), item.parent or item)
        lists.setdefault(holder.mem_id, (holder, []))[1].append(item)
    for holder, items in lists.values():
        first, last = (holder, holder) if holder.attributes.get("role") == "list" else (items[0], items[-1])
        if len(layout.path(holder)) < MAX_STEPS:
            yield Block(first, last, items, partial(_read, None, items, layout.base_url))


def _has_role_of_item(node: LexborNode) -> bool:
    role = node.attrs.get("role")
    return role is not None and "listitem" in role.lower().split() and node.tag != "li"


def _items_by_list(layout: Layout) -> list[tuple[LexborNode | None, list[LexborNode]]]:
    found: list[tuple[LexborNode | None, list[LexborNode]]] = []
    by_node: dict[int, list[LexborNode]] = {}
    loose: list[LexborNode] | None = None
    for _, run in groupby(layout.landmarks, _TAG_AND_PARENT):
        nodes = list(run)
        if nodes[0].tag != "li":
            loose = None
        elif (holder := layout.places.of(nodes[0].parent).list_node) is None:
            for node in nodes:
                if not (loose and _follows(node, loose[-1])):
                    found.append((None, loose := []))
                loose.append(node)
        elif (items := by_node.setdefault(holder.mem_id, nodes)) is nodes:
            found.append((holder, nodes))
        else:
            items += nodes
    return found


def _read(holder: LexborNode | None, items: list[LexborNode], base_url: str | None) -> Reading:
    rows = [read_row(item, base_url) for item in items]
    rows = [Row("") if len(row.text) < 30 and is_control(row.text) else row for row in rows]
    if holder is None or holder.tag != "ol":
        return Reading(rows)
    return Reading(rows, positions=list(_numbers(holder, items, rows)))


def _follows(item: LexborNode, last: LexborNode) -> bool:
    """Whether two `li` with no list around them form one run: nothing that a reader sees is between them."""
    holders = {node.mem_id for node in _outwards(last)}
    for node in _outwards(item):
        sibling = node.prev
        while sibling is not None:
            if sibling.mem_id in holders:
                return True
            if sibling.tag == "hr" or (sibling.tag != "-comment" and sibling.text().strip()):
                return False
            sibling = sibling.prev
    return False


def _outwards(node: LexborNode | None, levels: int = 4) -> Iterator[LexborNode]:
    for _ in range(levels):
        if node is None or node.tag == "td":
            return
        yield node
        node = node.parent


def _numbers(ordered: LexborNode, items: list[LexborNode], rows: list[Row]) -> Iterator[int]:
    """The numbers that a browser draws. It skips a hidden item, but not an empty one."""
    shown = [
        bool(row.text) or not is_unseen(item, "li", item.attributes) for item, row in zip(items, rows, strict=True)
    ]
    step = -1 if "reversed" in ordered.attributes else 1
    number = _integer(ordered.attributes.get("start"), sum(shown) if step < 0 else 1)
    for item, counts in zip(items, shown, strict=True):
        number = _integer(item.attributes.get("value"), number) if counts else number
        yield number
        number += step if counts and number + step in _INT32 else 0


def _integer(text: str | None, default: int) -> int:
    try:
        number = int(text or "")
    except ValueError:
        return default
    return number if number in _INT32 else default
