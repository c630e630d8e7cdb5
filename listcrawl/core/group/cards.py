"""A run of like cards is one table, however many headings stand among them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from listcrawl.core.group.context import entries_of, heading_row
from listcrawl.core.group.joining import joined, seat_of
from listcrawl.core.group.labels import is_links_heading
from listcrawl.core.model import CandidateList
from listcrawl.core.seats import Heading, without_labels

_LISTS = (("<ul>",), ("<ol>",))


def join_cards(candidates: Sequence[CandidateList]) -> list[CandidateList]:
    """The candidates in page order, with the pieces of each run of cards as one."""
    runs: dict[object, list[CandidateList]] = defaultdict(list)
    opening: dict[tuple[Heading, ...], int] = {}
    for candidate in candidates:
        seat, headings = seat_of(candidate), _headings(candidate)
        is_apart = seat.cards is None or any(is_links_heading(heading.text) for heading in headings[-1:])
        runs[id(candidate) if is_apart else (seat.cards, seat.aside, candidate.furniture)].append(candidate)
        if seat.within is None and len(candidate.rows) > 1:
            opening.setdefault(headings, candidate.index)
    tables = [table for run in runs.values() for table in (run if len(run) == 1 else _tables(run, opening))]
    return sorted(tables, key=lambda table: seat_of(table).first)


def _tables(run: list[CandidateList], opening: dict[tuple[Heading, ...], int]) -> list[CandidateList]:
    """The headings are context if they are of one level, and are not those of other blocks that come first."""
    trails = list(map(_headings, run))
    shared = next((k for k, each in enumerate(zip(*trails, strict=False)) if len(set(each)) > 1), min(map(len, trails)))
    own = [trail[shared:] for trail in trails]
    if run[0].ancestry[:1] in _LISTS and any(own) and all(len(block.rows) > 1 for block in run):
        # Lists are alike too easily, so their headings must show them to be one table, as those of any lists must.
        return run
    levels = {tuple(heading.level for heading in trail) for trail in own}
    is_context = len(levels) == 1 and all(
        opening.get(trail, b.index) == b.index for trail, b in zip(trails, run, strict=True)
    )
    entries = []
    for block, trail in zip(run, own, strict=True):
        rows = entries_of(block)
        for heading in reversed(trail) if is_context else ():
            rows = [entry.under(heading_row(heading)) for entry in rows]
        entries += rows
    table, above = joined(run, entries), trails[0][: shared if is_context else None]
    return [replace(table, section=tuple(each.text for each in above), seat=seat_of(table)._replace(headings=above))]


def _headings(candidate: CandidateList) -> tuple[Heading, ...]:
    return without_labels(seat_of(candidate).headings)
