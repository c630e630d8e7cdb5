"""Where on its page an element stands: in a list, a row or a table's cell, in the content or in the furniture."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from selectolax.lexbor import LexborNode

from listcrawl.core.text.rows import LIST_TAGS

Furniture = Literal["menu", "citation"]
_Naming = tuple[str, str | None, str | None, str | None]
"""An element's tag, classes, id and role."""

_NO_PLACE = frozenset({"html", "body", "-text", "-comment", "-document", "-doctype"})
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
CONTENT_NAMES = frozenset({"mw-content-text", "entry-content", "post-content"})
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


@dataclass(slots=True, eq=False, repr=False)
class Place:
    """What an element inherits from itself and the elements around it. The nodes are the nearest of their kind."""

    list_node: LexborNode | None = None
    row_node: LexborNode | None = None
    cell_node: LexborNode | None = None
    furniture: Furniture | None = None
    furniture_node: LexborNode | None = None
    """The outermost element of the furniture."""
    aside_node: LexborNode | None = None
    """What is called a sidebar, a footer or the like: a weaker sign than `furniture`, as themes misuse the names."""
    depth: int = 0
    """How many steps the element is below `body`."""
    naming: _Naming = ("", None, None, None)
    outer: Place | None = None

    @property
    def ancestry(self) -> tuple[str, ...]:
        """The words that describe the element and those around it, the nearest first."""
        words: tuple[str, ...] = ()
        place = self
        while place.outer is not None and len(words) < _ANCESTRY_WORDS:
            words += _words(*place.naming)
            place = place.outer
        return words[:_ANCESTRY_WORDS]


_TOP = Place()


class Places:
    """The places of one page's elements, each worked out once."""

    def __init__(self) -> None:
        self._known: dict[int, Place] = {}

    def of(self, node: LexborNode | None) -> Place:
        known, place, unknown = self._known, None, []
        while node is not None and (place := known.get(key := node.mem_id)) is None:
            unknown.append((key, node))
            node = node.parent
        place = place or _TOP
        while unknown:
            key, element = unknown.pop()
            place = known[key] = _inside(element, place)
        return place


def _inside(node: LexborNode, outer: Place) -> Place:
    tag = node.tag
    if not tag or tag in _NO_PLACE:
        return outer
    attributes = node.attributes
    role = attributes.get("role")
    naming = tag, attributes.get("class"), attributes.get("id"), role
    furniture, aside = outer.furniture, outer.aside_node
    if declared := _declared(*naming):
        if declared == "content":
            furniture = aside = None
        elif declared == "aside":
            aside = node
        else:
            furniture = furniture or declared
    return Place(
        node if tag in LIST_TAGS else outer.list_node,
        node if tag == "li" or role == "listitem" else outer.row_node,
        node if tag == "td" else outer.cell_node,
        furniture,
        outer.furniture_node if outer.furniture else node,
        aside,
        outer.depth + 1,
        naming,
        outer,
    )


@lru_cache(maxsize=4096)
def _declared(
    tag: str, classes: str | None, element_id: str | None, role: str | None
) -> Furniture | Literal["content", "aside"] | None:
    """What the element says that it holds."""
    names = f"{classes or ''} {element_id or ''}".lower().split()
    # An unclosed `nav` or footer can swallow the whole page, so the content's own marks overrule it.
    if tag == "main" or role == "main" or not CONTENT_NAMES.isdisjoint(names):
        return "content"
    if role in _CITATION_ROLES or not _CITATION_NAMES.isdisjoint(names):
        return "citation"
    if tag in _MENU_TAGS or role in _MENU_ROLES or not _MENU_NAMES.isdisjoint(names):
        return "menu"
    return "aside" if tag in _ASIDE_TAGS or role in _ASIDE_ROLES or any(map(_names_aside, names)) else None


@lru_cache(maxsize=4096)
def _words(tag: str, classes: str | None, element_id: str | None, role: str | None) -> tuple[str, ...]:
    found = _WORD.findall(f"{classes or ''} {element_id or ''} {role or ''}")[:_OWN_WORDS]
    return f"<{tag}>", *dict.fromkeys(map(str.lower, found))


@lru_cache(maxsize=8192)
def _names_aside(name: str) -> bool:
    return bool(_ASIDE_NAME.fullmatch(name))
