"""Several blocks as one candidate."""

from collections.abc import Sequence
from dataclasses import replace

from listcrawl.core.group.context import Entry, with_entries
from listcrawl.core.model import CandidateList
from listcrawl.core.seats import Seat

_NOWHERE = Seat((), ())


def seat_of(candidate: CandidateList) -> Seat:
    return candidate.seat or _NOWHERE


def joined(blocks: Sequence[CandidateList], entries: Sequence[Entry], certainty: float = 1.0) -> CandidateList:
    """A candidate of the entries, in the place and with the index of the first block.

    `certainty` is the probability that the blocks are one table.
    """
    seats = list(map(seat_of, blocks))
    parts = tuple([part for seat in seats for part in seat.parts or [(seat.first, seat.last)]])
    seat = seats[0]._replace(last=max(seat.last for seat in seats), parts=parts, rows=(), inner=())
    known = [block.confidence for block in blocks if block.confidence is not None]
    confidence = certainty * min(known, default=1.0) if known or certainty < 1 else None
    index = min(block.index for block in blocks)
    return with_entries(replace(blocks[0], index=index, seat=seat, confidence=confidence), entries)


def are_compatible(one: CandidateList, other: CandidateList) -> bool:
    """Whether the blocks are of one form and one part of the page and, if they are cards, have the same fields."""
    return family_key(one) == family_key(other)


def family_key(candidate: CandidateList) -> tuple[object, ...]:
    seat = seat_of(candidate)
    width = len(candidate.fields[0]) if candidate.fields else 0
    return candidate.form, candidate.furniture, seat.aside, seat.within, candidate.hints, width
