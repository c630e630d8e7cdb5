"""The signs by which labelled blocks are judged to be one table, or to be about different things."""

from collections.abc import Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

from listcrawl.core.group.context import own_rows
from listcrawl.core.group.joining import seat_of
from listcrawl.core.group.labels import is_name, names_a_thing, shared_word, value_class
from listcrawl.core.group.likeness import TRAIT_NAMES, Profile, distance, mean
from listcrawl.core.model import CandidateList
from listcrawl.core.text.stems import phrase_key
from listcrawl.core.vocabulary.gazetteer import classes_of

NESTED = 0
"""The level of a label that is a parent row."""
_SAMPLE = 12


class Member(NamedTuple):
    """A block and its label. Blocks under one and the same label have the same `place`."""

    place: object
    label: str
    block: CandidateList
    level: int = NESTED
    is_linked: bool = False
    is_deeper: bool = False
    """Whether more headings stand between the label and the block."""


class Proposal(NamedTuple):
    """Like members with their profiles, out of those under all the `labels`, whose class is `kind`."""

    members: list[Member]
    profiles: list[Profile]
    labels: list[str]
    kind: str | None
    above: str


def labels_of(members: Sequence[Member]) -> list[str]:
    return list({member.place: member.label for member in members}.values())


def signs(proposal: Proposal) -> dict[str, float]:
    labels = labels_of(proposal.members)
    step = len(proposal.members) // _SAMPLE + 1
    return {
        "bias": 1.0,
        **_of_family(proposal, labels),
        **_of_labels(labels[:_SAMPLE]),
        **_of_blocks(proposal.members[::step], proposal.profiles[::step]),
        **_of_words("label", labels[:_SAMPLE]),
        **_of_words("above", [proposal.above]),
    }


def _of_family(proposal: Proposal, labels: list[str]) -> dict[str, float]:
    first, kind, shared = proposal.members[0], proposal.kind, shared_word(labels)
    level = "nested" if first.level == NESTED else "top" if first.level <= 2 else "label" if first.level > 6 else "sub"
    return {
        f"level {level}": 1,
        f"form {first.block.form}": 1,
        f"class {kind and ('series' if kind.strip() != kind.split()[0] else kind.strip())}": 1,
        "of the class": _share([value_class(label) == kind for label in labels]) if kind else 0,
        "count": min(log(len(labels) / 2), 2),
        "kept": len(labels) / len(proposal.labels) - 1,
        "repeated": 1 - len(set(labels)) / len(labels),
        "several a label": 1 - len(labels) / len(proposal.members),
        "shared word": bool(shared and not names_a_thing(shared)),
        "above a thing": names_a_thing(proposal.above),
        "nothing above": not proposal.above,
    }


def _of_labels(labels: list[str]) -> dict[str, float]:
    keys = [phrase_key(label).split() for label in labels]
    return {
        "things": _share([names_a_thing(label) for label in labels]),
        "long labels": _share([len(words) > 5 for words in keys]),
        "questions": _share(["?" in label for label in labels]),
        "rare words": _share([any("common" not in classes_of(w) and w.isalpha() for w in words) for words in keys]),
    }


def _of_blocks(members: list[Member], profiles: list[Profile]) -> dict[str, float]:
    centre = mean(profiles)
    spread = sum(distance(each, centre) for each in profiles) / len(profiles) * len(profiles) / (len(profiles) - 1 or 1)
    return {
        **{f"rows {name}": value for name, value in zip(TRAIT_NAMES, centre, strict=True)},
        "rows length": centre[-1] - 2.4,
        "spread": spread - 0.6,
        "twins": max(0.0, 1 - 2 * spread),
        "names": _share([is_name(own_rows(member.block, len(member.block.rows))[0]) for member in members]),
        "linked labels": _share([member.is_linked for member in members]),
        "deeper": _share([member.is_deeper for member in members]),
        "after prose": _share([len(member.block.lead_in or "") > max(len(member.label), 30) for member in members]),
        "joined": _share([bool(member.block.context and seat_of(member.block).parts) for member in members]),
        "block size": log(sum(len(member.block.rows) for member in members) / len(members)) / 2,
    }


def _of_words(name: str, texts: list[str]) -> dict[str, float]:
    """The words and their classes, each by the share of the texts that have it."""
    counts: dict[str, int] = {}
    for text in texts:
        for key in _word_signs(name, text):
            counts[key] = counts.get(key, 0) + 1
    return {key: (count / len(texts)) ** 0.5 for key, count in counts.items()}


@lru_cache(maxsize=4096)
def _word_signs(name: str, text: str) -> frozenset[str]:
    words = phrase_key(text).split()[:6]
    own = [f"{name} word {word}" for word in words if len(word) > 2 and word.isalpha()]
    return frozenset(own + [f"{name} class {kind}" for word in words for kind in classes_of(word)])


def _share(truths: list[bool]) -> float:
    return sum(truths) / len(truths)
