"""What stands around a block: the text before it, the block before it, and the header of its table cell."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from listcrawl.core.model import Row
from listcrawl.core.text.roles import offers_more
from listcrawl.core.text.rows import BLOCK_TAGS, HEADING_TAGS, LIST_TAGS, read_between, read_row

_NO_LEAD_IN = LIST_TAGS | HEADING_TAGS | {"li", "table", "tr", "td", "th", "hr", "nav", "header", "form", "section"}
_NO_WAY_UP = frozenset({"li", "body", "html", "section", "article", "main"})
_ASIDES = frozenset({"thumb", "hatnote", "dablink", "rellink", "noprint"})
_SENTENCE_BREAK = re.compile(
    r"""[.!?。](?:(?<=[^\W\dA-Z]{2}[.!?])\s+(?=[^\Wa-z])|(?<=[\d)"”][.!?])\s+(?=[A-ZÀ-ÞА-Я])|(?<=。)(?=.))"""
)
_APART = frozenset({"li", "article", "aside", "nav", "footer", "main", "body"})
_INSETS = frozenset({"-comment", "figure", "img", "picture", "video", "iframe", "ins", "aside", "button", "script"})
_INSET_CLASS = re.compile(
    r"(?<![a-z])(?:thumb|wp-caption|figure|ads?|advert\w*|adsbygoogle|(?:show|load|read)[-_]?more|toggle)(?![a-z])",
    re.IGNORECASE,
)
_DATA_TABLE = re.compile(r"infobox|wikitable|navbox|sidebar")
_ADVERT = re.compile(r"\W*(?:ad|advert(?:isement)?|sponsored|publicidade?|publicité|anzeige|реклама)\W*", re.IGNORECASE)
_CONTROL = re.compile(
    r"\W*(?:(?:show|see|view|load|read) (?:\d+ )?(?:more|less|fewer|all|the rest)(?: \d+)?(?: (?-i:[a-z]+)){0,2}"
    r"|\d* ?more|expand(?: all)?|collapse|(?:ver|veja|mostrar|carregar|cargar) (?:mais|más|menos|tod[oa]s?|tudo)"
    r"|(?:voir|afficher) (?:plus|moins|tout)|(?:mehr|alle|weniger) (?:an)?zeigen|mehr laden|показать (?:ещ[её]|вс[её]))"
    r"(?: ?\(\d+\))?\W*",
    re.IGNORECASE,
)
_CONTINUED = re.compile(
    r"[(,–-] ?(?:continued|cont['’]?d?|continuação|continuación|suite|Fortsetzung)\W*$", re.IGNORECASE
)
_MAX_LABEL = 80
_MAX_LENGTH = 300
_MAX_NODES = 60
_MAX_BLOCKS = 10


def text_before(first: LexborNode, base_url: str | None = None) -> Row | None:
    """The line or paragraph before the node, unless a heading, a table or another list comes between."""
    node: LexborNode | None = first
    for _ in range(_MAX_BLOCKS):
        if node is None:
            return None
        start, is_blank = node, True
        for _ in range(_MAX_NODES):
            if (sibling := start.prev) is None or sibling.tag in BLOCK_TAGS:
                break
            start, is_blank = sibling, is_blank and (sibling.text_content or "").isspace()
        if not is_blank and (row := read_between(start, node, base_url)).text:
            return row
        node = start.prev
        if node is None:
            node = start.parent
            if node is None or node.tag in _NO_WAY_UP:
                return None
        elif node.tag == "br" or is_side_note(node):
            continue
        elif node.tag in _NO_LEAD_IN or (node.tag != "p" and node.css_first("li,table,h1,h2,h3,h4,h5,h6")):
            return None
        elif (row := read_row(node, base_url)).text:
            return row
    return None


def is_side_note(node: LexborNode) -> bool:
    """Whether the element is a picture, or a note such as "Main article: …"."""
    return node.tag == "figure" or not _ASIDES.isdisjoint((node.attributes.get("class") or "").split())


def last_sentence(text: str) -> str | None:
    sentence = _SENTENCE_BREAK.split(text[-2 * _MAX_LENGTH :])[-1]
    return sentence if 0 < len(sentence) <= _MAX_LENGTH else None


def is_label(row: Row) -> bool:
    """Whether the line names what follows it, as a heading would, and is no sentence."""
    text = row.text
    if len(text) > _MAX_LABEL or is_control(text):
        return False
    words = text.count(" ") + 1
    return is_bold(row) or words <= (3 if text[-1] in ".!?" else 6)


def is_bold(row: Row) -> bool:
    bold = sum([end - start for kind, start, end, _ in row.marks if kind == "bold"]) if row.marks else 0
    return bold >= len(row.text.rstrip(":")) * 0.9


def is_control(text: str) -> bool:
    """Whether the words only unfold or fold rows."""
    return bool(_CONTROL.fullmatch(text))


def is_continuation(heading: str) -> bool:
    """Whether a heading only says that the section before it goes on."""
    return bool(_CONTINUED.search(heading))


def touches(end: LexborNode, start: LexborNode) -> bool:
    """Whether nothing but layout lies between the two nodes: columns, pictures, adverts and "show more" controls."""
    holders = {node.mem_id for node in islice(_ancestors(end), _MAX_BLOCKS)}
    node = start
    for _ in range(_MAX_NODES):
        if (before := node.prev) is None:
            if (parent := node.parent) is None or parent.tag in _APART or (parent.tag == "td" and is_data_cell(parent)):
                return False
            node = parent
            continue
        node = before
        while node.mem_id in holders and (child := node.last_child) is not None:
            node = child
        if node.mem_id == end.mem_id:
            return True
        if not _is_layout(node):
            return False
    return False


def is_data_cell(cell: LexborNode) -> bool:
    """Whether the `td` is of a table of data, and not of one that lays out a page or its columns."""
    row, part, table = [*islice(_ancestors(cell), 3), cell, cell][:3]
    has_rows = next(islice(part.iter(), 1, None), None) is not None
    if (has_rows and _DATA_TABLE.search(table.attributes.get("class") or "")) or next(table.iter(), part).tag in (
        "thead",
        "caption",
    ):
        return True
    return any(next(each.iter(), each).tag == "th" for each in (row, next(part.iter(), row)))


def _is_layout(node: LexborNode) -> bool:
    tag = node.tag
    if tag == "-text":
        text = (node.text_content or "").strip()
    elif tag in _INSETS or _INSET_CLASS.search(node.attributes.get("class") or ""):
        return True
    elif tag in HEADING_TAGS or tag in LIST_TAGS:
        return tag in HEADING_TAGS and is_continuation(node.text())
    elif offers_more(node):
        return True
    else:
        text = node.text().strip()
        if text and not (tag == "p" and len(text) > _MAX_LABEL):
            text = "a list" if node.css_first("li") else read_row(node).text
    return not text or is_control(text) or bool(_ADVERT.fullmatch(text))


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    parent = node.parent
    while parent is not None:
        yield parent
        parent = parent.parent


def cell_header(cell: LexborNode) -> str | None:
    """The label to the left of a table's cell, as in an infobox, or else the header above it."""
    row = cell.parent
    if row is None:
        return None
    cells = list(islice(row.iter(), _MAX_NODES))
    position = next((k for k, other in enumerate(cells) if other.mem_id == cell.mem_id), 0)
    if position == 1 and (cells[0].tag == "th" or (len(cells) == 2 and not cells[0].css_first("li"))):
        return _short(read_row(cells[0]).text)
    above = next((node for node in islice(_siblings_before(row), 4) if node.tag == "tr"), None)
    headers = list(islice(above.iter(), _MAX_NODES)) if above else []
    if len(headers) == len(cells) and headers[position].tag == "th":
        return _short(read_row(headers[position]).text)
    return None


def _siblings_before(node: LexborNode) -> Iterator[LexborNode]:
    sibling = node.prev
    while sibling is not None:
        yield sibling
        sibling = sibling.prev


def _short(text: str) -> str | None:
    return text if 0 < len(text) <= 60 else None
