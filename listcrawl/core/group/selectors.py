"""The selector of a joined table."""

from bisect import bisect_left
from dataclasses import replace

from listcrawl.core.group.joining import seat_of
from listcrawl.core.model import CandidateList
from listcrawl.core.seats import Path, Seat, after, selector_over, shared_steps

_MOST_NAMED = 300


def with_selectors(tables: list[CandidateList]) -> list[CandidateList]:
    """Each joined table with a selector for the stretch that it covers or, if others lie in it, for its blocks."""
    seats = list(map(seat_of, tables))
    if not any(seat.parts for seat in seats):
        return tables
    firsts = sorted(first for seat in seats for first, _ in seat.parts or [(seat.first, seat.last)])
    return [
        replace(one, selector=_selector(seat, firsts)) if seat.parts else one
        for one, seat in zip(tables, seats, strict=True)
    ]


def _selector(seat: Seat, firsts: list[Path]) -> str:
    depth = shared_steps(seat.first, seat.last) + 1
    end = after(seat.last[:depth] if depth <= len(seat.first) else seat.first)
    covered = bisect_left(firsts, end) - bisect_left(firsts, seat.first[:depth])
    if covered <= len(seat.parts) or len(seat.parts) > _MOST_NAMED:
        return selector_over(seat.first, seat.last)
    return ", ".join(dict.fromkeys(selector_over(*part) for part in seat.parts))
