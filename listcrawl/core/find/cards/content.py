"""Which pages, and which parts of them, are searched for cards."""

from collections import Counter
from itertools import groupby, islice
from operator import attrgetter

from selectolax.lexbor import LexborNode

from listcrawl.core.find.cards.markup import markup_of
from listcrawl.core.find.layout import MAX_STEPS, Layout
from listcrawl.core.find.places import CONTENT_NAMES

# A wiki's markup writes records as lists and tables. Its repeated boxes are navigation and picture galleries.
_WIKI_ARTICLE = ".mw-parser-output,#mw-content-text,.mw-headline"
_CONTAINERS = "[class],div,article,section,figure"
_TITLED_TEXT = ":is(h2,h3,h4,h5)+p"
_MANY_ELEMENTS = 25
_PARENT = attrgetter("parent.mem_id")
_CONTENT = ",".join(["main,[role=main]", *(f'[class~="{name}" i],[id="{name}" i]' for name in CONTENT_NAMES)])


def may_have_cards(layout: Layout) -> bool:
    """The parser's own quick search spares most plain pages, and all articles of a wiki, the walk over their tree."""
    tree = layout.tree
    if tree.css_first(_CONTAINERS) is None:
        return min(len(layout.landmarks), len(layout.tagged("p"))) > 2 and len(tree.css(_TITLED_TEXT)) > 2
    return b"mw-" not in tree.raw_html or tree.css_first(_WIKI_ARTICLE) is None


def outskirts(layout: Layout) -> set[int]:
    """The `mem_id` of each sidebar, footer or menu that has a list or a heading. The filter would reject its cards.

    Cards and their parts have such names too, so small elements do not count, nor names that the page repeats.
    """
    places = {layout.places.of(next(nodes).parent) for _, nodes in groupby(layout.landmarks, _PARENT)}
    shallow = [place for place in places if place.depth < MAX_STEPS]
    nearest = {place.furniture_node if place.furniture == "menu" else place.aside_node for place in shallow}
    found = {outer.mem_id: outer for node in nearest if (outer := _outermost(layout, node)) is not None}
    names = {key: _name(node) for key, node in found.items()}
    counts = Counter(names.values())
    return {key for key, node in found.items() if counts[names[key]] == 1 and _is_large_and_apart(node)}


def _name(node: LexborNode) -> str:
    return markup_of(node.tag or "", node.attributes.get("class") or node.id).name


def _is_large_and_apart(node: LexborNode) -> bool:
    """A theme may call the wrapper of the content a sidebar's, and an unclosed footer may swallow it."""
    return next(islice(node.traverse(), _MANY_ELEMENTS, None), None) is not None and node.css_first(_CONTENT) is None


def _outermost(layout: Layout, node: LexborNode | None) -> LexborNode | None:
    around = []
    while node is not None:
        around.append(node)
        node = layout.places.of(node.parent).aside_node
    return next(filter(layout.is_aside, reversed(around)), None)
