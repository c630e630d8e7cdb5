"""Where on its page an element stands: in a list, a row or a table's cell, in the content or in the furniture."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborNode

from listcrawl.core.text.rows import LIST_TAGS

Furniture = Literal["menu", "citation"]

_MENU_TAGS = frozenset({"nav"})
_MENU_ROLES = frozenset({"navigation", "menu", "menubar", "toolbar", "contentinfo", "doc-toc", "search"})
_CITATION_ROLES = frozenset({"doc-endnotes", "doc-bibliography"})
# Whole class names and ids that mean furniture wherever they stand. Vaguer ones, such as `has-sidebar`, are left to
# the learned filter, because themes also put them around the content.
_MENU_NAMES = frozenset(
    {"navbox", "navbar", "vertical-navbox", "navbox-inner", "toc", "catlinks", "sistersitebox", "sister-box"}
    | {"mw-navigation", "mw-panel", "mw-head", "mw-portlet", "portlet", "mw-footer", "vector-menu", "vector-toc"}
    | {"authority-control", "portalbox", "ambox", "mw-indicators"}
    | {"footer", "site-footer", "breadcrumb", "breadcrumbs", "pagination", "dropdown-menu", "sub-menu", "submenu"}
    | {"menu-item", "navbar-nav", "main-menu", "nav-menu", "table-of-contents", "comment-list", "commentlist"}
)
_CITATION_NAMES = frozenset({"references", "reflist", "mw-references", "footnotes"})
_CONTENT_NAMES = frozenset({"mw-content-text", "entry-content", "post-content"})
_ASIDE_TAGS = frozenset({"aside", "footer", "dialog"})
_ASIDE_ROLES = frozenset({"complementary", "banner", "dialog", "alertdialog", "tablist", "listbox"})
_ASIDE_NAME = re.compile(
    r"(?!(?:has|with|no|is|show|and|tag|category)[-_]|.*(?:with|has|no|and|content)[-_])(?:[\w-]*[-_])?"
    r"(?:(?:site|page|global|main)?footer|sidebar|(?:mega|mobile|main|top|sub|site)[-_]?(?:menu|nav|navigation)|nav"
    r"|navigation|site[-_]?header|masthead|breadcrumbs?|related|recommend(?:ed|ations?)|(?:recent|popular)[-_]?posts"
    r"|relatedposts|upsells?|cross-sells?|share|sharing|sharedaddy|social|cookies?|consent|gdpr|onetrust|cybot\w*"
    r"|tag[-_]?cloud|comments|newsletter|modal|popup|(?:cart|menu)[-_]?drawer|(?:entry|post)[-_]meta|byline)(?:[-_][\w-]*)?"
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_OWN_WORDS, _ANCESTRY_WORDS = 8, 24


class Place(NamedTuple):
    """What an element inherits from itself and the elements around it. The nodes are the nearest of their kind."""

    list_node: LexborNode | None = None
    row_node: LexborNode | None = None
    cell_node: LexborNode | None = None
    furniture: Furniture | None = None
    ancestry: tuple[str, ...] = ()
    furniture_node: LexborNode | None = None
    """The outermost element of the furniture."""
    aside_node: LexborNode | None = None
    """What is called a sidebar, a footer or the like: a weaker sign than `furniture`, as themes misuse the names."""


class Places:
    """The places of one page's elements, each worked out once."""

    def __init__(self) -> None:
        self._known: dict[int, Place] = {}

    def of(self, node: LexborNode | None) -> Place:
        unknown = []
        while node is not None and node.mem_id not in self._known:
            unknown.append(node)
            node = node.parent
        place = Place() if node is None else self._known[node.mem_id]
        for element in reversed(unknown):
            place = self._known[element.mem_id] = _inside(element, place)
        return place


def _inside(node: LexborNode, outer: Place) -> Place:
    tag = node.tag
    if not tag or tag in ("html", "body") or tag[0] in "-#":
        return outer
    attributes = node.attributes
    role = attributes.get("role")
    declared, words = _declared(tag, attributes.get("class"), attributes.get("id"), role)
    furniture = None if declared == "content" else outer.furniture or (None if declared == "aside" else declared)
    return Place(
        node if tag in LIST_TAGS else outer.list_node,
        node if tag == "li" or role == "listitem" else outer.row_node,
        node if tag == "td" else outer.cell_node,
        furniture,
        (words + outer.ancestry)[:_ANCESTRY_WORDS],
        outer.furniture_node if outer.furniture else node,
        node if declared == "aside" else None if declared == "content" else outer.aside_node,
    )


@lru_cache(maxsize=4096)
def _declared(
    tag: str, classes: str | None, element_id: str | None, role: str | None
) -> tuple[Furniture | Literal["content", "aside"] | None, tuple[str, ...]]:
    """What the element says that it holds, and the words that describe it."""
    described = f"{classes or ''} {element_id or ''}"
    names = described.lower().split()
    found = islice(_WORD.finditer(f"{described} {role or ''}"), _OWN_WORDS)
    words = (f"<{tag}>", *dict.fromkeys([word[0].lower() for word in found]))
    # An unclosed `nav` or footer can swallow the whole page, so the content's own marks overrule it.
    if tag == "main" or role == "main" or not _CONTENT_NAMES.isdisjoint(names):
        return "content", words
    if role in _CITATION_ROLES or not _CITATION_NAMES.isdisjoint(names):
        return "citation", words
    if tag in _MENU_TAGS or role in _MENU_ROLES or not _MENU_NAMES.isdisjoint(names):
        return "menu", words
    if tag in _ASIDE_TAGS or role in _ASIDE_ROLES or any(map(_names_aside, names)):
        return "aside", words
    return None, words


@lru_cache(maxsize=8192)
def _names_aside(name: str) -> bool:
    return bool(_ASIDE_NAME.fullmatch(name))
