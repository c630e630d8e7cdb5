"""Joins the blocks that a reader sees as one table. What sets them apart becomes their rows' context."""

from collections.abc import Sequence
from dataclasses import replace

from listcrawl.core.group.fields import with_settled_fields
from listcrawl.core.group.joining import seat_of
from listcrawl.core.group.neighbours import join_neighbours
from listcrawl.core.group.nesting import join_nested
from listcrawl.core.group.selectors import with_selectors
from listcrawl.core.group.siblings import join_siblings
from listcrawl.core.model import CandidateList, Extraction
from listcrawl.core.options import Options


def group_lists(extraction: Extraction, options: Options) -> Extraction:
    """The page's candidates: joined and in the page's order or, with `group` off, one for each block."""
    lists: Sequence[CandidateList] = extraction.lists
    if options.group and len(lists) > 1:
        blocks = sorted((one for one in lists if one.rows), key=lambda one: seat_of(one).first)
        tables = with_selectors(join_siblings(join_nested(join_neighbours(blocks))))
        lists = [*tables, *(one for one in lists if not one.rows)]
    return replace(extraction, lists=tuple(map(with_settled_fields, lists)))
