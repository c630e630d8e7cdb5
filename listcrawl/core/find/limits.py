"""Refuses the pages that would stall the parser, whose time grows with the square of the nesting."""

import re

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find.nesting import OpenElements
from listcrawl.core.model import MAX_PAGE_BYTES

MAX_DEPTH = 5000
TOO_LARGE = f"the page is over {MAX_PAGE_BYTES >> 20} MB"

_STEP_BYTES = 1 << 13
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
    tags = utf8.count(b"<") if len(utf8) > MAX_DEPTH else 0
    if tags > MAX_DEPTH and tags - utf8.count(b"</") > MAX_DEPTH - _USUAL_DEPTH and _is_too_deep(utf8):
        raise PageRefusedError("too_deep", f"the page is nested over {MAX_DEPTH:,} deep")


def _is_too_deep(html: bytes) -> bool:
    elements, tail, depth = OpenElements(), _harmless_tail(html), 0
    for token in _TOKEN.finditer(html):
        _, end, name, attributes, leaf = token.groups()
        if end:
            elements.end(name.lower())
        # An element that holds only text matters only as the last straw.
        elif name and (not leaf or depth == MAX_DEPTH):
            depth = elements.start(name.lower(), attributes)
            if leaf:
                elements.end(name.lower())
            if depth > MAX_DEPTH or elements.reopenings > _MOST_REOPENINGS:
                return True
            if depth < _USUAL_DEPTH and token.start() >= tail:
                return False
    return False


def _harmless_tail(html: bytes) -> int:
    """From where on there are too few start tags to take a page of the usual depth over the limit."""
    start, tags = len(html), 0
    while start:
        step = max(start - _STEP_BYTES, 0)
        # A link closes the one before it, so links add next to nothing.
        tags += html.count(b"<", step, start) - html.count(b"</", step, start) - html.count(b"<a ", step, start)
        if tags > MAX_DEPTH - _USUAL_DEPTH:
            break
        start = step
    return start
