"""The plainest CSS selector for like elements, which holds on other pages too: no positions, and no numbered class."""

import re
from collections.abc import Iterator, Sequence

from listcrawl.core.find.cards.boxes import Box
from listcrawl.core.recipes.elements import Elements

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z_-]*")
_BUILT = re.compile(r"[A-Za-z_][\w-]*")
_STATE = re.compile(r"(?:^|[-_])(?:first|last|odd|even|active|selected|current|featured|new|sale|(?:in|outof)stock)$")


def selector_for(boxes: Sequence[Box], elements: Elements) -> str:
    """The first that matches little else, or failing that the one that matches least."""
    tried = {}
    for css in _selectors(boxes, elements.parents):
        tried[css] = len(elements.matches(css))
        if tried[css] <= len(boxes) and (css.count(".") or css.count("#")):
            return css
    return min(tried, key=lambda css: (tried[css], "." not in css and "#" not in css))


def _selectors(boxes: Sequence[Box], parents: dict[Box, Box]) -> Iterator[str]:
    own = _steps(boxes)
    yield from own
    css = own[0]
    for _ in range(2):
        boxes = [parents[box] for box in boxes if box in parents and parents[box].tag != "body"]
        if not boxes or len({box.node.tag for box in boxes}) > 1:
            return
        yield (css := f"{_steps(boxes)[0]} > {css}")
        if "." in css.partition(" ")[0] or "#" in css:
            return


def _steps(boxes: Sequence[Box]) -> list[str]:
    """The elements' tag with one of the classes that they all have, and with two."""
    names = [(box.node.attributes.get("class") or "").split() for box in boxes]
    shared = [name for name in names[0] if all(name in each for each in names) and not _STATE.search(name)]
    # A number in a class that several elements share is no element's own.
    usable = [*filter(_PLAIN.fullmatch, shared)] or [*filter(_BUILT.fullmatch, shared if len(set(boxes)) > 1 else ())]
    tags = {box.node.tag or "" for box in boxes}
    tag = tags.pop() if len(tags) == 1 else ""
    tag, name = tag if _BUILT.fullmatch(tag) else "", boxes[0].node.id or ""
    if not usable and len(set(boxes)) == 1 and _PLAIN.fullmatch(name):
        return [f"{tag}#{name}"]
    return list(dict.fromkeys(".".join([tag, *usable[:count]]) or "*" for count in (1, 2)))
