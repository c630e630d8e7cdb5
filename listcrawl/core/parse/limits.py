"""Refuses the pages that would stall the parser."""

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.model import MAX_PAGE_BYTES


def check_limits(utf8: bytes) -> None:
    """Raise PageRefusedError for a page that is too large."""
    if len(utf8) > MAX_PAGE_BYTES:
        raise PageRefusedError("too_large", "the page is over 32 MB")
