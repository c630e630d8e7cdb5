"""Which of some labelled blocks are one table: like rows, under values of one field."""

from collections.abc import Sequence
from typing import NamedTuple

from listcrawl.core.group.labels import TIME, common_class, is_apparatus, names_a_thing, shared_word, value_class
from listcrawl.core.group.likeness import distance, profile, typical
from listcrawl.core.model import CandidateList

_UNLIKE_UNDER_TIMES, _UNLIKE_UNDER_VALUES, _UNLIKE = 2.4, 1.9, 0.9


class Member(NamedTuple):
    """A block and its label. Blocks under one and the same label have the same `place`."""

    place: object
    label: str
    block: CandidateList


class Family(NamedTuple):
    """`certainty` is the share of such families that were rightly joined, among those that were read."""

    members: list[Member]
    kind: str | None
    certainty: float


def family_among(members: Sequence[Member], fewest: int, above: str = "") -> Family | None:
    """The members that are one table, if any. `above` is the heading over all of them.

    Labels whose words do not show them to be values must be `fewest` or more.
    """
    members = [member for member in members if not is_apparatus(member.label)]
    labels = _labels(members)
    if len(labels) < 2:
        return None
    if kind := common_class(labels):
        return _under_values(members, kind)
    if _name_things(labels, above) or (len(labels) < fewest and not shared_word(labels)):
        return None
    alike = _alike(members, _UNLIKE)
    kept = _labels(alike)
    is_enough = len(kept) >= (3 if shared_word(kept) else fewest) and len(kept) >= 0.6 * len(labels)
    return Family(alike, None, 0.8) if is_enough and len(set(kept)) == len(kept) else None


def _under_values(members: list[Member], kind: str) -> Family | None:
    """Among values of a known class, another label (`Unknown date`) counts if its rows are much like theirs."""
    valued = _alike(
        [m for m in members if value_class(m.label) == kind],
        _UNLIKE_UNDER_TIMES if kind == TIME else _UNLIKE_UNDER_VALUES,
    )
    if len(_labels(valued)) < 2:
        return None
    chosen = {id(member) for member in valued}
    if others := [m for m in members if value_class(m.label) != kind and not names_a_thing(m.label)]:
        centre = typical([profile(member.block) for member in valued])
        limit = _UNLIKE / 2 if kind == TIME else _UNLIKE
        chosen |= {id(member) for member in others if distance(profile(member.block), centre) < limit}
    return Family([member for member in members if id(member) in chosen], kind, 0.97 if kind == TIME else 0.92)


def _alike(members: list[Member], limit: float) -> list[Member]:
    if members[0].block.fields:
        return members
    profiles = [profile(member.block) for member in members]
    if len(members) == 2:
        return members if distance(*profiles) < limit else []
    centre = typical(profiles)
    # One row shows its own oddities in full, where a long block's even out.
    limits = [limit + 0.5 / len(member.block.rows) for member in members]
    return [m for m, each, most in zip(members, profiles, limits, strict=True) if distance(each, centre) < most]


def _name_things(labels: list[str], above: str) -> bool:
    things = sum(map(names_a_thing, labels))
    return things >= (0.25 if names_a_thing(above) else 0.4) * len(labels)


def _labels(members: Sequence[Member]) -> list[str]:
    return list({member.place: member.label for member in members}.values())
