"""The plainest CSS selector for like elements, which holds on other pages too: no positions, and no numbered class."""

import re
from collections.abc import Iterator, Sequence

from listcrawl.core.find.cards.boxes import Box
from listcrawl.core.recipes.elements import Elements

_FEW = 10
_PLAIN = re.compile(r"[A-Za-z_][A-Za-z_-]*")
_BUILT = re.compile(r"[A-Za-z_][\w-]*")
_STATE = re.compile(r"(?:^|[-_])(?:first|last|odd|even|active|selected|current|featured|new|sale|(?:in|outof)stock)$")


def selector_for(boxes: Sequence[Box], elements: Elements) -> str:
    """The first that matches not too much else, or failing that the one that matches least.

    It names nothing above the elements' holder, which may stand anywhere on another page.
    """
    tried = {}
    for css in _selectors(boxes, elements.parents):
        tried[css] = len(elements.matches(css))
        if tried[css] <= 2 * len(boxes) + _FEW and ("." in css or "#" in css):
            return css
    return min(tried, key=tried.__getitem__)


def _selectors(boxes: Sequence[Box], parents: dict[Box, Box]) -> Iterator[str]:
    yield from (own := _steps(boxes))
    holders = [parents[box] for box in boxes if box in parents]
    if len({holder.tag for holder in holders}) == 1 and holders[0].tag != "body":
        yield f"{_steps(holders)[0]} > {own[0]}"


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
