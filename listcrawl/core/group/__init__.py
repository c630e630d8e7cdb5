"""Joins the blocks that a reader sees as one table. What sets them apart becomes their rows' context."""

from collections.abc import Sequence
from dataclasses import replace

from listcrawl.core.group.cards import join_cards
from listcrawl.core.group.dividers import with_dividers_as_context
from listcrawl.core.group.families import Judge, released_judge
from listcrawl.core.group.fields import with_settled_fields
from listcrawl.core.group.joining import seat_of
from listcrawl.core.group.neighbours import join_neighbours
from listcrawl.core.group.nesting import join_nested
from listcrawl.core.group.selectors import with_selectors
from listcrawl.core.group.siblings import join_siblings
from listcrawl.core.model import CandidateList, Extraction
from listcrawl.core.options import Options


def group_lists(extraction: Extraction, options: Options, judge: Judge = released_judge) -> Extraction:
    """The page's candidates: joined and in the page's order or, with `group` off, one for each block."""
    lists: Sequence[CandidateList] = extraction.lists
    if options.group and lists:
        blocks = sorted((one for one in lists if one.rows), key=lambda one: seat_of(one).first)
        parents = {seat_of(block).under for block in blocks}
        blocks = [with_dividers_as_context(block, parents, judge) for block in join_neighbours(join_cards(blocks))]
        tables = with_selectors(join_siblings(join_nested(blocks, judge), judge))
        lists = [*tables, *(one for one in lists if not one.rows)]
    return replace(extraction, lists=tuple(map(with_settled_fields, lists)))
