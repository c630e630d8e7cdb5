"""Joins the blocks that a reader sees as one table."""

from dataclasses import replace

from listcrawl.core.model import Extraction
from listcrawl.core.options import Options


def group_lists(extraction: Extraction, options: Options) -> Extraction:
    """The page's candidates, in the page's order."""
    ordered = sorted(extraction.lists, key=lambda candidate: candidate.seat.first if candidate.seat else ())
    return replace(extraction, lists=tuple(ordered)) if options.group else extraction
