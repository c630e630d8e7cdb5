"""A list that only the layout breaks, with columns, a picture or "show more", is one table."""

from collections.abc import Sequence
from dataclasses import replace

from listcrawl.core.group.context import entries_of
from listcrawl.core.group.joining import are_compatible, joined, seat_of
from listcrawl.core.group.likeness import Profile, distance, mean, profile
from listcrawl.core.model import CandidateList

_UNLIKE = 1.6
_UNLIKE_ONE_ROW = 2.6
_REMEMBERED = 4


def join_neighbours(candidates: Sequence[CandidateList]) -> list[CandidateList]:
    """The candidates, in their order, with each run of touching and like blocks as one."""
    runs: list[list[CandidateList]] = []
    ends: dict[int | None, tuple[list[CandidateList], list[Profile]]] = {}
    for candidate in candidates:
        run, profiles = ends.pop(seat_of(candidate).follows, ([], []))
        if run and _goes_on(run[-1], candidate) and _is_alike(candidate, run, profiles):
            run.append(candidate)
        else:
            run, profiles = [candidate], []
            runs.append(run)
        ends[candidate.index] = run, profiles
    return [run[0] if len(run) == 1 else _as_one(run) for run in runs]


def _goes_on(previous: CandidateList, candidate: CandidateList) -> bool:
    """Not a list that is numbered anew, nor a copy, such as pages keep for another size of screen."""
    if not are_compatible(previous, candidate) or previous.header != candidate.header:
        return False
    if previous.form == "cards" and (previous.context or candidate.context):
        return False
    if (previous.positions is None) != (candidate.positions is None) or bool(previous.context) != bool(
        candidate.context
    ):
        return False
    if previous.positions and candidate.positions and 1 == candidate.positions[0] < previous.positions[-1]:
        return False
    return previous.lines != candidate.lines


def _is_alike(candidate: CandidateList, run: list[CandidateList], profiles: list[Profile]) -> bool:
    if candidate.fields or candidate.context:
        return True
    profiles[:] = profiles[-_REMEMBERED:] or [profile(run[0])]
    profiles.append(profile(candidate))
    is_short = min(len(candidate.rows), len(run[-1].rows)) == 1 and candidate.form != "lines"
    return distance(profiles[-1], mean(profiles[:-1])) < (_UNLIKE_ONE_ROW if is_short else _UNLIKE)


def _as_one(run: list[CandidateList]) -> CandidateList:
    one = joined(run, [entry for block in run for entry in entries_of(block)])
    keys = tuple([key for block in run for key in seat_of(block).rows])
    return replace(one, seat=seat_of(one)._replace(rows=keys))
