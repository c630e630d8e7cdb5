"""Which of some labelled blocks are one table: like rows, under values of one field."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from math import exp, fsum
from pathlib import Path
from typing import NamedTuple

from listcrawl.core.group.labels import TIME, common_class, is_apparatus, is_works_heading, names_a_thing, value_class
from listcrawl.core.group.likeness import distance, profile, typical
from listcrawl.core.group.signs import Member, Proposal, labels_of, signs

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_UNLIKE_UNDER_TIMES, _UNLIKE, _UNLIKE_FOR_A_STRANGER = 2.4, 1.6, 0.8
_LONGEST_LABEL = 30
_CERTAINTY_OF_TIMES, _CERTAINTY_OF_TWINS = 0.97, 0.55
_DOUBTS = ("things", "repeated", "several a label", "long labels", "questions", "rows sentence", "deeper")
_SEPARATED = (("dash", 0.6), ("key", 0.6), ("bracket", 0.4), ("comma", 0.25))


class Family(NamedTuple):
    """`kind` is the class of the labels, if known, and `certainty` the probability that the members are one table."""

    members: list[Member]
    kind: str | None
    certainty: float


Judge = Callable[[Proposal], float]


def family_among(members: Sequence[Member], above: Sequence[str], judge: Judge) -> Family | None:
    """The members that are one table, if any. `above` are the headings over all of them."""
    members = [member for member in members if not is_apparatus(member.label)]
    labels = labels_of(members)
    if len(set(labels)) < 2:
        return None
    kind = common_class(labels)
    if len(labels) > 2 and (family := _of_single_rows(members, kind)):
        return family
    are_works = bool(above) and is_works_heading(above[-1])
    if kind is None and sum(map(names_a_thing, labels)) > len(labels) * (0.25 if are_works else 0.5):
        return None
    proposal = _alike(Proposal(members, [], labels, kind, above[-1] if above else ""))
    if len(labels_of(proposal.members)) < 2:
        return None
    certainty = _CERTAINTY_OF_TIMES if kind == TIME else judge(proposal)
    return Family(proposal.members, kind, certainty) if certainty else None


def _of_single_rows(members: list[Member], kind: str | None) -> Family | None:
    """Like records, each a list of its own straight under a label, would otherwise give no table at all."""
    blocks = [member.block for member in members]
    if kind or any(len(b.rows) > 1 or b.form != "list" or len(b.lead_in or "") > _LONGEST_LABEL for b in blocks):
        return None
    profiles = list(map(profile, blocks))
    centre = typical(profiles)
    are_alike = all(distance(each, centre) < _UNLIKE_FOR_A_STRANGER for each in profiles)
    are_distinct = len({member.label for member in members}) == len(members)
    return Family(members, None, _CERTAINTY_OF_TWINS) if are_alike and are_distinct else None


def released_judge(proposal: Proposal) -> float:
    """The probability that the proposal is one table, or 0 if that is too low. `training.pages.train` fits it."""
    values = signs(proposal)
    likelihood = max(probability(values, _weights()), _CERTAINTY_OF_TWINS if _are_twins(proposal, values) else 0)
    return likelihood if is_likely(likelihood, values) else 0


def is_likely(likelihood: float, values: dict[str, float]) -> bool:
    """Rows that are much alike need under a half: joining them wrongly spoils no cell, and loses no value."""
    return likelihood >= (0.4 if values["spread"] <= 0 else 0.5)


def _are_twins(proposal: Proposal, values: dict[str, float]) -> bool:
    """Records of one pattern, straight under short labels. They need fewer siblings than the weights ask for."""
    count, kind = len(labels_of(proposal.members)), proposal.kind
    is_named = kind is not None and kind.strip() != "numbered"
    has_fields = any(values[f"rows {trait}"] > least for trait, least in _SEPARATED)
    if _is_doubtful(proposal, values) or not (has_fields or (is_named and values["names"] > 0.7)):
        return False
    if is_named or "level nested" in values:
        return count > 2 or has_fields or kind == "place"
    may_be_works = values["above a thing"] and values["rows year"] > 0.3
    return count >= (4 if "level top" in values or may_be_works else 3)


def _is_doubtful(proposal: Proposal, values: dict[str, float]) -> bool:
    blocks, has_shared_word = [member.block for member in proposal.members], values["shared word"]
    are_unlike = values["spread"] > 0.2 * has_shared_word or values["rows length"] > 0.2
    follow_prose = values["after prose"] and not (has_shared_word and len(blocks) > 3)
    # A line or two under each heading are mostly remarks, and often the same ones.
    are_remarks = blocks[0].form != "list" and len({line for block in blocks for line in block.lines}) < 2 * len(blocks)
    return bool(are_unlike or follow_prose or are_remarks or any(map(values.get, _DOUBTS)))


def probability(values: dict[str, float], weights: dict[str, float]) -> float:
    odds = fsum([weights.get(name, 0.0) * value for name, value in values.items()])
    return 1 / (1 + exp(-max(odds, -30)))


def _alike(proposal: Proposal) -> Proposal:
    """The members whose rows are like the rest. A label unlike the rest (`Unknown date`) asks for liker rows."""
    members, kind = proposal.members, proposal.kind
    profiles = [profile(member.block) for member in members]
    usual = [value_class(m.label) == kind if kind else not names_a_thing(m.label) for m in members]
    centre = typical([each for each, counts in zip(profiles, usual, strict=True) if counts])
    limit = _UNLIKE_UNDER_TIMES if kind == TIME else _UNLIKE
    kept = []
    for member, each, is_usual in zip(members, profiles, usual, strict=True):
        # Each of two is half as far from their centre as from the other. One row shows its oddities in full.
        away = distance(each, centre) * (2 if len(members) == 2 else 1) - 0.5 / len(member.block.rows)
        most = limit if is_usual or not kind else 0 if names_a_thing(member.label) else _UNLIKE_FOR_A_STRANGER
        if (member.block.fields and most) or (most and away < most):
            kept.append((member, each))
    return proposal._replace(members=[member for member, _ in kept], profiles=[each for _, each in kept])


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return weights
