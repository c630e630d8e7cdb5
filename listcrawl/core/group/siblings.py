"""Blocks under subheadings or labels that are values of one field (years, countries, positions) are one table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from listcrawl.core.group.context import Entry, entries_of, own_rows
from listcrawl.core.group.families import Family, Member, family_among
from listcrawl.core.group.joining import family_key, joined, seat_of
from listcrawl.core.model import CandidateList, Mark, Row
from listcrawl.core.seats import LABEL_LEVEL, Heading


class _Group(NamedTuple):
    """Blocks that are one table so far, and the depths of the headings that are their context."""

    blocks: list[CandidateList]
    depths: frozenset[int] = frozenset()
    certainty: float = 1.0

    @property
    def headings(self) -> tuple[Heading, ...]:
        """Those above the context."""
        return seat_of(self.blocks[0]).headings[: min(self.depths, default=None)]


def join_siblings(candidates: Sequence[CandidateList]) -> list[CandidateList]:
    """The candidates with each family of siblings as one, the innermost headings first."""
    groups = [_Group([candidate]) for candidate in candidates]
    for depth in reversed(range(max((len(group.headings) for group in groups), default=0))):
        kin: dict[object, list[_Group]] = defaultdict(list)
        settled = []
        for group in groups:
            headings, first = group.headings, group.blocks[0]
            if len(headings) > depth and not seat_of(first).under and not first.header:
                kin[headings[depth - 1].path if depth else None, headings[depth].level, family_key(first)].append(group)
            else:
                settled.append(group)
        groups = settled + [group for each in kin.values() for group in _joined_at(depth, each)]
        groups.sort(key=lambda group: seat_of(group.blocks[0]).first)
    return [group.blocks[0] if len(group.blocks) == 1 else _as_one(group) for group in groups]


def _joined_at(depth: int, groups: list[_Group]) -> list[_Group]:
    if len(groups) < 2:
        return groups
    members = [Member(group.headings[depth].path, group.headings[depth].text, group.blocks[0]) for group in groups]
    headings = groups[0].headings
    fewest = 7 if headings[depth].level <= 2 else 4
    family = family_among(members, fewest, headings[depth - 1].text if depth else "")
    if family is None:
        return groups
    chosen = {id(member.block) for member in family.members}
    taken = [group for group in groups if id(group.blocks[0]) in chosen]
    if family.kind is None and 3 * sum(len(group.headings) > depth + 1 for group in taken) > len(taken):
        return groups
    blocks = [block for group in taken for block in group.blocks]
    certainty = family.certainty * min(group.certainty for group in taken)
    rest = [group for group in groups if id(group.blocks[0]) not in chosen]
    return [_Group(blocks, _depths(depth, taken, family), certainty), *rest]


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
    section = tuple([heading.text for heading in group.headings if heading.level < LABEL_LEVEL])
    lead_in = table.lead_in if len({block.lead_in for block in group.blocks}) == 1 else None
    return replace(table, section=section, lead_in=lead_in, seat=seat_of(table)._replace(headings=group.headings))


def _entries(block: CandidateList, depths: list[int]) -> list[Entry]:
    entries, headings = entries_of(block), seat_of(block).headings
    for depth in depths:
        label = _row(headings[depth]) if depth < len(headings) else None
        entries = [entry.under(label) for entry in entries]
    return entries


def _row(heading: Heading) -> Row:
    return Row(heading.text, (Mark("link", 0, len(heading.text), heading.link),) if heading.link else ())


def _is_an_index(group: _Group) -> bool:
    """Whether the headings are only the letters under which bare names are filed."""
    depth = min(group.depths)
    if len(group.depths) > 1 or any(len(seat_of(block).headings[depth].text) > 3 for block in group.blocks):
        return False
    pairs = [(seat_of(block).headings[depth].text, row) for block in group.blocks for row in own_rows(block)[:3]]
    filed = sum(row.text.replace(" ", "").isalpha() and f" {text[0]}" in f" {row.text}" for text, row in pairs)
    return filed > 0.7 * len(pairs)
