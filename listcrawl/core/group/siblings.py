"""Blocks under subheadings or labels that are values of one field (years, countries, positions) are one table."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from listcrawl.core.find.runs import has_fields
from listcrawl.core.group.context import Entry, entries_of, heading_row, own_rows
from listcrawl.core.group.families import Family, Judge, family_among
from listcrawl.core.group.joining import family_key, joined, seat_of
from listcrawl.core.group.signs import NESTED, Member
from listcrawl.core.model import CandidateList
from listcrawl.core.seats import Heading, without_labels


class _Group(NamedTuple):
    """Blocks that are one table so far, the headings above their context, and the depths of those that are it."""

    blocks: list[CandidateList]
    headings: tuple[Heading, ...]
    depths: frozenset[int] = frozenset()
    certainty: float = 1.0


def join_siblings(candidates: Sequence[CandidateList], judge: Judge) -> list[CandidateList]:
    """The candidates with each family of siblings as one, the innermost headings first."""
    keys = {id(block): _block_key(block) for block in candidates}
    groups = [_Group([block], seat_of(block).headings) for block in candidates]
    for depth in reversed(range(max([len(group.headings) for group in groups], default=0))):
        kin, others = _kin_at(depth, groups, lambda block: keys[id(block)])
        if len(kin) + len(others) < len(groups):
            groups = others + [group for each in kin for group in _joined_at(depth, each, judge)]
            groups.sort(key=lambda group: seat_of(group.blocks[0]).first)
    return [group.blocks[0] if len(group.blocks) == 1 else _as_one(group) for group in groups]


def stored_siblings(tables: Sequence[CandidateList], shapes: Sequence[Hashable]) -> list[list[tuple[int, str | None]]]:
    """Which of a page's stored tables are siblings of one shape, as their positions and the labels they stand under.

    The user asks for this join, so it does not matter whether the labels are values. Families come in the page's order.
    """
    groups = [_Group([replace(table, index=k)], _stored_headings(table)) for k, table in enumerate(tables)]
    by_depth = sorted(groups, key=lambda group: len(group.headings))
    families = []
    for depth, same in groupby(by_depth, lambda group: len(group.headings) - 1):
        kin, _ = _kin_at(depth, list(same), lambda block: (shapes[block.index],))
        families += [[(group.blocks[0].index, group.headings[-1].text or None) for group in each] for each in kin]
    return sorted(families, key=lambda family: family[0][0])


def _stored_headings(table: CandidateList) -> tuple[Heading, ...]:
    """The headings of a stored table, known only by their words, with its parent row as the last."""
    texts = [*table.section, *filter(None, [table.parent])] or [""]
    headings = [Heading(tuple(enumerate(texts[:depth])), depth, text) for depth, text in enumerate(texts, 1)]
    if table.parent:
        headings[-1] = headings[-1]._replace(level=NESTED)
    return tuple(headings)


def _kin_at(
    depth: int, groups: list[_Group], key: Callable[[CandidateList], Hashable]
) -> tuple[list[list[_Group]], list[_Group]]:
    """The groups of one key whose headings at this depth are siblings, and those with no such heading or no key."""
    kin: dict[Hashable, list[_Group]] = defaultdict(list)
    others = []
    for group in groups:
        headings = group.headings
        if len(headings) > depth and (own := key(group.blocks[0])):
            kin[headings[depth - 1].path if depth else None, headings[depth].level, own].append(group)
        else:
            others.append(group)
    return list(kin.values()), others


def _block_key(block: CandidateList) -> Hashable:
    """None for what is joined otherwise or not at all: runs of cards, sublists, an infobox's lists, a stray line."""
    is_stray = (
        block.form in ("lines", "definitions")
        and len(block.rows) == 1
        and not (block.context or has_fields(block.rows[0]))
    )
    return (
        None
        if (block.form == "cards" and seat_of(block).parts) or seat_of(block).under or block.header or is_stray
        else family_key(block)
    )


def _joined_at(depth: int, groups: list[_Group], judge: Judge) -> list[_Group]:
    if len(groups) < 2:
        return groups
    above = [heading.text for heading in groups[0].headings[:depth]]
    family = family_among([_member(group, depth) for group in groups], above, judge)
    if family is None:
        return groups
    chosen = {id(member.block) for member in family.members}
    taken = [group for group in groups if id(group.blocks[0]) in chosen]
    blocks = [block for group in taken for block in group.blocks]
    certainty = family.certainty * min(group.certainty for group in taken)
    rest = [group for group in groups if id(group.blocks[0]) not in chosen]
    return [_Group(blocks, taken[0].headings[:depth], _depths(depth, taken, family), certainty), *rest]


def _member(group: _Group, depth: int) -> Member:
    heading, is_deeper = group.headings[depth], len(group.headings) > depth + 1
    return Member(heading.path, heading.text, group.blocks[0], heading.level, bool(heading.link), is_deeper)


def _depths(depth: int, groups: list[_Group], family: Family) -> frozenset[int]:
    """Deeper headings are context too where they tell apart the blocks under one of this depth."""
    depths = {depth}.union(*(group.depths for group in groups))
    deeper = [group.headings[depth + 1] for group in groups if len(group.headings) > depth + 1]
    places = {member.place for member in family.members}
    if len(places) < len(groups) <= 2 * len(deeper) and len({heading.text for heading in deeper}) > 1:
        depths.add(depth + 1)
    return frozenset(depths)


def _as_one(group: _Group) -> CandidateList:
    depths = sorted(group.depths, reverse=True)
    if _is_an_index(group):
        depths = []
    entries = [entry for block in group.blocks for entry in _entries(block, depths)]
    table = joined(group.blocks, entries, group.certainty)
    section = tuple([heading.text for heading in without_labels(group.headings)])
    lead_in = table.lead_in if len({block.lead_in for block in group.blocks}) == 1 else None
    return replace(table, section=section, lead_in=lead_in, seat=seat_of(table)._replace(headings=group.headings))


def _entries(block: CandidateList, depths: list[int]) -> list[Entry]:
    entries, headings = entries_of(block), seat_of(block).headings
    for depth in depths:
        label = heading_row(headings[depth]) if depth < len(headings) else None
        entries = [entry.under(label) for entry in entries]
    return entries


def _is_an_index(group: _Group) -> bool:
    """Whether the headings are only the letters under which bare names are filed."""
    depth = min(group.depths)
    if len(group.depths) > 1 or any(len(seat_of(block).headings[depth].text) > 3 for block in group.blocks):
        return False
    pairs = [(seat_of(block).headings[depth].text, row) for block in group.blocks for row in own_rows(block)[:3]]
    filed = sum(row.text.replace(" ", "").isalpha() and f" {text[0]}" in f" {row.text}" for text, row in pairs)
    return filed > 0.7 * len(pairs)
