"""A crawl meets one page under several addresses, such as `/shop` and `/shop?page=1`. A stack has its tables once."""

import re
from operator import itemgetter

from listcrawl.core.hashing import digest
from listcrawl.export.wide import ATTRIBUTION, WideTable

_CONTENT = itemgetter("page_title", "section", "parent", "positions", "lines", "extra")
_BETWEEN_PARTS = re.compile(r"^\w+://|\b(?:index|default)\.\w+|[/?&;]")


def without_copies(tables: list[WideTable]) -> list[WideTable]:
    """A copy has another page's title, headings and rows, at an address that only adds to that page's.

    So `/stores/leeds` and `/stores/york` both keep their opening hours. An original moves up to its first copy.
    """
    contents = [digest(repr(list(map(_CONTENT, table.records)))) for table in tables]
    originals: dict[str, WideTable] = {}
    for content, table in zip(contents, tables, strict=True):
        originals[content] = min(originals.get(content, table), table, key=lambda one: len(_address(one)))
    kept = [
        original if _is_copy(table, original := originals[content]) else table
        for content, table in zip(contents, tables, strict=True)
    ]
    return list({id(table): table for table in kept}.values())


def _is_copy(table: WideTable, original: WideTable) -> bool:
    return table.first["page_id"] != original.first["page_id"] and _address(original) <= _address(table)


def _address(table: WideTable) -> set[str]:
    """The host, folders, file and parameters."""
    return set(_BETWEEN_PARTS.split(ATTRIBUTION["source_url"](table.first) or "")) - {""}
