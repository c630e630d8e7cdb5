"""Finds a page's lists, and reads each with its surroundings."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from listcrawl.core.find.places import Place, Places
from listcrawl.core.find.surroundings import cell_header, lead_in
from listcrawl.core.model import CandidateList
from listcrawl.core.text.rows import is_unseen, read_row

_INT32 = range(-(2**31), 2**31)
_MAX_HEADING = 300


@dataclass(slots=True)
class FoundList:
    """A list whose text has not been read yet."""

    index: int
    place: Place
    section: tuple[str, ...]
    items: list[LexborNode] = field(default_factory=list)


def find_lists(tree: LexborHTMLParser) -> list[FoundList]:
    """Every list that has an `li`, in the order of their first rows."""
    places, headings = Places(), _Headings()
    found: list[FoundList] = []
    by_node: dict[int, FoundList] = {}
    loose: FoundList | None = None
    for node in tree.css("li,h1,h2,h3,h4,h5,h6"):
        parent = node.parent or node
        if node.tag != "li":
            loose = None
            headings.meet(node, places.of(parent))
            continue
        owner = by_node.get(parent.mem_id)
        if owner is None:
            place = places.of(parent)
            if place.list_node is not None:
                owner = by_node.get(place.list_node.mem_id)
            elif loose and _follows(node, loose.items[-1]):
                owner = loose
            if owner is None:
                owner = FoundList(len(found), places.of(place.list_node or parent), headings.section)
                found.append(owner)
            if place.list_node is None:
                loose = owner
            else:
                by_node[place.list_node.mem_id] = owner
        owner.items.append(node)
    return found


def read_list(found: FoundList, base_url: str | None, parents: dict[int, str]) -> CandidateList:
    """The list's rows and surroundings. `parents` caches the text of rows that lists are nested under."""
    place = found.place
    items = [item for item in found.items if not is_unseen(item, "li", item.attributes)]
    rows = [read_row(item, base_url) for item in items]
    positions = None
    if place.list_node is not None and place.list_node.tag == "ol":
        positions = tuple(n for n, row in zip(_numbers(place.list_node, items), rows, strict=True) if row.text)
    return CandidateList(
        index=found.index,
        rows=tuple(row for row in rows if row.text),
        section=found.section,
        parent=_parent_text(place, parents),
        lead_in=None if place.row_node else lead_in(place.list_node or found.items[0]),
        header=cell_header(place.cell_node) if place.cell_node else None,
        positions=positions,
        furniture=place.furniture,
        ancestry=place.ancestry,
    )


class _Headings:
    """The headings in force at a point of the page."""

    def __init__(self) -> None:
        self.section: tuple[str, ...] = ()
        self._open: list[tuple[str, str]] = []

    def meet(self, node: LexborNode, place: Place) -> None:
        # A heading inside a row titles that row, and a wiki's first heading is the page's title.
        if place.furniture or (place.row_node and place.list_node) or node.id == "firstHeading":
            return
        if text := read_row(node).text[:_MAX_HEADING]:
            level = node.tag or ""
            self._open = [*(heading for heading in self._open if heading[0] < level), (level, text)]
            self.section = tuple(text for _, text in self._open)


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


def _parent_text(place: Place, parents: dict[int, str]) -> str | None:
    row = place.row_node or _row_before(place.list_node)
    if row is None:
        return None
    if row.mem_id not in parents:
        parents[row.mem_id] = read_row(row).text
    return parents[row.mem_id] or None


def _row_before(list_node: LexborNode | None) -> LexborNode | None:
    """Old pages nest a list by putting it after its row, not inside it."""
    node = list_node.prev if list_node else None
    while node is not None and node.tag in ("-text", "-comment"):
        node = node.prev
    return node if node is not None and node.tag == "li" else None


def _numbers(ordered: LexborNode, items: list[LexborNode]) -> Iterator[int]:
    """The numbers that a browser draws."""
    step = -1 if "reversed" in ordered.attributes else 1
    number = _integer(ordered.attributes.get("start"), len(items) if step < 0 else 1)
    for item in items:
        number = _integer(item.attributes.get("value"), number)
        yield number
        number += step if number + step in _INT32 else 0


def _integer(text: str | None, default: int) -> int:
    try:
        number = int(text or "")
    except ValueError:
        return default
    return number if number in _INT32 else default
