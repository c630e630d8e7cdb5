"""What the elements above a text say about it. Cards repeat their markup, so each path is worked out once."""

import re
from functools import lru_cache
from typing import NamedTuple

from listcrawl.core.find.cards.markup import Markup, plain_classes
from listcrawl.core.text.rows import HEADING_TAGS

STRUCK_TAGS = frozenset({"del", "s", "strike"})

_FORMER = r"(?:old|was|compare|original|previous|before)"
_STRUCK = re.compile(rf"line-through|strike|cross(?:ed)?-?out|rrp|{_FORMER}[-_a-z]*price|price\S*[-_]{_FORMER}")
_BUTTON = re.compile(r"(?:^|[\s_-])(?:btn|button|cta)(?:$|[\s_-])|more-link|read-?more")


class Traits(NamedTuple):
    place: tuple[str, ...]
    """The elements' names, as in `("div.body", "h3", "a")`."""
    classes: tuple[str, ...]
    itemprop: str | None
    is_struck: bool
    is_heading: bool
    is_button: bool
    is_control: bool
    is_term: bool


class _Step(NamedTuple):
    tag: str
    name: str
    classes: str
    itemprop: str | None
    is_struck: bool
    is_button: bool


@lru_cache(maxsize=2048)
def traits_of(path: tuple[Markup, ...]) -> Traits:
    tags, place, classes, itemprops, struck, buttons = zip(*map(_step, path), strict=True)
    return Traits(
        place=place,
        classes=classes,
        itemprop=_itemprop(list(filter(None, itemprops))),
        is_struck=any(struck[-4:]),
        is_heading=not HEADING_TAGS.isdisjoint(tags),
        is_button=any(buttons[-2:]),
        is_control=not {"a", "label", "button"}.isdisjoint(tags[-3:]),
        is_term=("dt" in tags[-2:] or "th" in tags[-2:]) and "a" not in tags[-2:],
    )


@lru_cache(maxsize=2048)
def _step(markup: Markup) -> _Step:
    tag, classes = markup.tag, markup.classes.lower()
    is_struck = tag in STRUCK_TAGS or markup.is_crossed or bool(_STRUCK.search(classes))
    is_button = tag == "button" or bool(_BUTTON.search(classes))
    return _Step(tag, markup.name, " ".join(plain_classes(markup.classes)), markup.itemprop, is_struck, is_button)


def _itemprop(names: list[str]) -> str | None:
    """The nearest property; a person's or a place's `name` goes by the property that it is the name of."""
    telling = [name for name in names if name not in ("name", "url")]
    return telling[-1] if telling else "name" if "name" in names else None
