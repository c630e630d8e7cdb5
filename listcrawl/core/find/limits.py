"""Refuses the pages that would stall the parser, whose time grows with the square of the nesting."""

import re
from functools import cache

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find.nesting import OpenElements
from listcrawl.core.model import MAX_PAGE_BYTES

MAX_DEPTH = 5000
TOO_LARGE = f"the page is over {MAX_PAGE_BYTES >> 20} MB"

_SHORT_PAGE, _LONG_PAGE, _LONGEST_TAIL = 50_000, 200_000, 1 << 21
_USUAL_DEPTH = 200
_MOST_REOPENINGS = 2_000_000
_TOKEN = re.compile(
    rb"""<(?:
        !--(?:-?>|.*?(?:--!?>|\Z))
      | (?P<raw>script|style|textarea|title|xmp|iframe|noembed|noframes)(?=[\s/>]) .*? (?:</(?P=raw)|\Z)
      | (?P<end>/)? (?P<name>[a-z][^\s/>]*+)
        (?P<attributes>(?>(?:[^>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=){0,1000})) >?
        (?(end)|(?P<leaf>[^<]*+</(?P=name)>)?)
    )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)


def check_size(size: int) -> None:
    if size > MAX_PAGE_BYTES:
        raise PageRefusedError("too_large", TOO_LARGE)


def check_limits(utf8: bytes) -> None:
    """Raise PageRefusedError for a page that is too large, or whose elements would nest too deep."""
    if len(utf8) > MAX_PAGE_BYTES:
        # It may have been within the limit in its own charset.
        check_size(len(utf8.decode("utf-8", "replace")))
    # Most pages have too few tags to be too deep, and counting is many times faster than reading them.
    if (len(utf8) > _LONG_PAGE or count_tags(utf8) > MAX_DEPTH) and _is_too_deep(utf8):
        raise PageRefusedError("too_deep", f"the page is nested over {MAX_DEPTH:,} deep")


def count_tags(html: bytes) -> int:
    """At least the number of tags. NumPy counts thrice as fast, but is not worth importing for a short page."""
    if len(html) < _SHORT_PAGE:
        return html.count(b"<")
    import numpy as np

    return int(np.count_nonzero(np.frombuffer(html, np.uint8) == ord("<")))


def _is_too_deep(html: bytes, skips: bool = True) -> bool:
    """Skips closed elements, unless the page leaves many others open.

    A skipped one may have ended a `p` or an `li`, whose end tag then only seems to close what is open inside it.
    """
    elements, tail, depth, at = OpenElements(), _harmless_tail(html), 0, 0
    while token := _TOKEN.search(html, at):
        at, (_, end, name, attributes, leaf) = token.end(), token.groups()
        if end:
            elements.end(name.lower())
            may_skip = skips and depth < _USUAL_DEPTH and elements.is_ordinary
            if may_skip and (closed := _closed_elements().match(html, at, tail)):
                at = closed.end()
        # An element that holds only text matters only as the last straw.
        elif name and not (leaf and skips and depth < MAX_DEPTH and elements.is_ordinary):
            depth = elements.start(name.lower(), attributes)
            if leaf:
                elements.end(name.lower())
            if depth > MAX_DEPTH or elements.reopenings > _MOST_REOPENINGS:
                return True
            if skips and elements.left_open > _USUAL_DEPTH:
                return _is_too_deep(html, skips=False)
            if depth < _USUAL_DEPTH and token.start() >= tail:
                return False
    return False


@cache
def _closed_elements() -> re.Pattern[bytes]:
    """Matches text and tidily closed elements a few levels deep, which leave the depth as it was."""
    names = "a|span|li|sup|i|td|b|div|cite|p|tr|th|ul|em|strong|small|abbr|dd|dt|font|figure|figcaption|h[1-6]"
    attributes, content = r"""(?>(?:[ \t\n]++[\w:-]++=(?:"[^"]*+"|'[^']*+')){0,30})[ \t\n]*+""", "[^<]*+"
    for level in range(6):
        element = f"(?P<n{level}>{names}){attributes}>{content}</(?P=n{level})>|(?:br|img|link){attributes}/?>"
        content = f"[^<]*+(?>(?:<(?>{element})[^<]*+){{0,200}})"
    return re.compile(content.encode())


def _harmless_tail(html: bytes) -> int:
    """From where on there are too few start tags to take a page of the usual depth over the limit."""
    # Imported here, so that a short page needs no NumPy.
    import numpy as np

    start = max(len(html) - _LONGEST_TAIL, 0)
    tail = np.frombuffer(html, np.uint8, offset=start)
    tags = np.flatnonzero(tail[:-2] == ord("<"))
    second = tail[tags + 1]
    # A link closes the one before it, so links add next to nothing.
    tags = tags[(second != ord("/")) & ((second != ord("a")) | (tail[tags + 2] != ord(" ")))]
    room = MAX_DEPTH - _USUAL_DEPTH
    return start + (int(tags[-room]) if len(tags) > room else 0)
