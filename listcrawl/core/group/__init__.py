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
        blocks = sorted([one for one in lists if one.rows], key=lambda one: seat_of(one).first)
        lists = [*_tables(blocks, judge), *[one for one in lists if not one.rows]]
    return replace(extraction, lists=tuple(map(with_settled_fields, lists))) if lists else extraction


def _tables(blocks: list[CandidateList], judge: Judge) -> list[CandidateList]:
    parents = {seat_of(block).under for block in blocks}
    if len(blocks) > 1:
        blocks = join_neighbours(join_cards(blocks))
    blocks = [with_dividers_as_context(block, parents, judge) for block in blocks]
    return with_selectors(join_siblings(join_nested(blocks, judge), judge) if len(blocks) > 1 else blocks)
