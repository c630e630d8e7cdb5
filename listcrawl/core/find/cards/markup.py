"""What an element's tag and classes say of it. Pages repeat them, so each pair is worked out once."""

import re
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

from listcrawl.core.text.roles import TAG_SIGNS, class_sign

_SHAPE_BITS = 509
_DIGITS = re.compile(r"\d+")
_FRAME = re.compile(r"(?<![a-z])(?:nav|navbar|navigation|(?:mega|sub)-?menu|header|footer|masthead)(?![a-z])")


@dataclass(slots=True, eq=False)
class Markup:
    """What like elements have in common. `name` is the element's kind, as `div.price`, and `bit` stands for it."""

    tag: str
    name: str
    classes: str
    bit: int
    is_plain: bool
    """Whether nothing in the tag or classes suggests that the element is hidden."""
    is_frame: bool
    itemprop: str | None
    is_crossed: bool


@lru_cache(maxsize=8192)
def markup_of(tag: str, classes: str | None = None, itemprop: str | None = None, is_crossed: bool = False) -> Markup:
    classes = classes or ""
    first = plain_classes(classes.partition(" ")[0] if classes[:1].isalpha() else classes)
    name = f"{tag}.{first[0]}" if first else tag
    bit = 0 if tag[:1] == "-" else 1 << crc32(name.encode("utf-8", "replace")) % _SHAPE_BITS
    is_plain = not (tag in TAG_SIGNS or class_sign(classes))
    return Markup(tag, name, classes, bit, is_plain, names_frame(f"{tag} {classes}"), itemprop, is_crossed)


def plain_classes(classes: str) -> list[str]:
    """The classes without their numbers, which tell one card or one width from another."""
    return _DIGITS.sub("", classes).split()


def likeness(one: int, other: int) -> float:
    """The share of two shapes' kinds of element that both have."""
    return (one & other).bit_count() / ((one | other).bit_count() or 1)


def names_frame(names: str) -> bool:
    """Whether a tag, class or id is that of a page's navigation, header or footer."""
    names = names.lower()
    return ("nav" in names or "menu" in names or "head" in names or "foot" in names) and bool(_FRAME.search(names))
