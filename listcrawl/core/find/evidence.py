"""What a page says, outside its lists, that can name a column. Every page pays for this, so it reads little."""

from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from listcrawl.core.find.layout import Layout
from listcrawl.core.model import HeadedValues, Page, PageEvidence

_CELLS_A_PAGE = 240
_CELLS_A_TABLE = 90
_TABLES_A_PAGE = 40
_LONGEST_HEADER, _LONGEST_VALUE = 40, 100
_PROSE_LENGTH = 500
_FURNITURE = ("navbox", "nowraplinks", "sidebar", "mbox", "metadata", "noprint", "toc")


def read_evidence(layout: Layout, page: Page) -> PageEvidence:
    """The form queries that led to the page, the first rows of its headed tables, and a sample of its prose."""
    root = layout.tree.root
    declared = page.language or (root is not None and root.attributes.get("lang"))
    return PageEvidence(tuple(_headed_values(layout)), page.queries, "" if declared else _prose(layout))


def _prose(layout: Layout) -> str:
    text = ""
    for paragraph in layout.tagged("p")[:12]:
        text += paragraph.text()[:_PROSE_LENGTH] + " "
        if len(text) >= _PROSE_LENGTH:
            break
    return " ".join(text[:_PROSE_LENGTH].split())


def _headed_values(layout: Layout) -> Iterator[HeadedValues]:
    budget = _CELLS_A_PAGE
    for table in layout.tagged("table")[:_TABLES_A_PAGE]:
        classes = table.attributes.get("class") or ""
        if budget > 0 and not any(word in classes for word in _FURNITURE):
            rows = _first_rows(table, min(budget, _CELLS_A_TABLE))
            budget -= sum(map(len, rows))
            yield from _columns(rows) or _labelled_rows(rows)


def _first_rows(table: LexborNode, budget: int) -> list[list[LexborNode]]:
    """The cells of the rows that have two or more. A table with no header cell near its top is only layout."""
    rows: list[list[LexborNode]] = []
    for row in (row for part in table.iter() if part.tag != "caption" for row in part.iter()):
        cells = list(islice(row.iter(), _CELLS_A_TABLE))
        budget -= len(cells) or 1
        if len(cells) > 1:
            rows.append(cells)
        if budget <= 0 or (len(rows) == 3 and not any(each[0].tag == "th" or each[-1].tag == "th" for each in rows)):
            break
    return rows


def _columns(rows: list[list[LexborNode]]) -> list[HeadedValues]:
    """The values below each header of the top row. Rows of another width have merged cells, and are left out."""
    if not rows or any(cell.tag != "th" for cell in rows[0][1:]):
        return []
    columns = zip(*(row for row in rows if len(row) == len(rows[0])), strict=True)
    return [headed for header, *cells in columns if (headed := _headed(header, [_text(cell) for cell in cells]))]


def _labelled_rows(rows: list[list[LexborNode]]) -> Iterator[HeadedValues]:
    """The values beside each row's header, as in an infobox."""
    for header, *cells in rows:
        if header.tag == "th" or (len(cells) == 1 and header.attributes.get("scope") == "row"):
            pieces = [piece for cell in cells for piece in cell.text(separator="\n")[:400].split("\n")]
            if headed := _headed(header, [piece.strip(" ,;\xa0") for piece in pieces]):
                yield headed


def _headed(header: LexborNode, texts: list[str]) -> HeadedValues | None:
    label = " ".join(header.text(separator=" ")[:_LONGEST_VALUE].partition("[")[0].split())
    values = tuple(text for text in texts if 0 < len(text) <= _LONGEST_VALUE)
    return HeadedValues(label, values) if values and 0 < len(label) <= _LONGEST_HEADER else None


def _text(cell: LexborNode) -> str:
    return " ".join(cell.text()[: 4 * _LONGEST_VALUE].partition("[")[0].split())
