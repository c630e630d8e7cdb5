"""A flat list in which headings, or rows that are only labels, divide the records is one table with context."""

from dataclasses import replace
from itertools import pairwise

from listcrawl.core.find.surroundings import is_bold
from listcrawl.core.group.context import entries_of, heading_row, with_entries
from listcrawl.core.group.families import Judge, family_among
from listcrawl.core.group.joining import joined, seat_of
from listcrawl.core.group.labels import is_time
from listcrawl.core.group.signs import Member
from listcrawl.core.model import CandidateList, Row

_LONGEST_LABEL = 40


def with_dividers_as_context(candidate: CandidateList, parents: set[int | None], judge: Judge) -> CandidateList:
    """`parents` are the keys of the rows that have sublists, which are no dividers."""
    seat = seat_of(candidate)
    if (
        candidate.form != "list"
        or not (seat.inner or _is_label(candidate.rows[0]))
        or not parents.isdisjoint(seat.rows)
    ):
        return candidate
    # Each label with the position of its first row, and of the end of the rows before it.
    labels = [(heading_row(heading), k, k) for k, heading in seat.inner] or [
        (row, k + 1, k) for k, row in enumerate(candidate.rows) if _is_label(row)
    ]
    entries = entries_of(candidate)
    parts = [
        (label, entries[start:end])
        for (label, start, _), (_, _, end) in pairwise([*labels, (Row(""), 0, len(entries))])
    ]
    if labels[0][2] or not all(rows for _, rows in parts) or (not seat.inner and len(entries) == 2 * len(parts) < 6):
        return candidate
    members = [Member(k, label.text, with_entries(candidate, rows)) for k, (label, rows) in enumerate(parts)]
    family = family_among(members, candidate.section, judge)
    if family is None or (len(family.members) < len(members) and not all(is_time(one.label) for one in members)):
        return candidate
    above = tuple([heading for heading in seat.headings if heading.path < seat.first])
    table = joined([candidate], [entry.under(label) for label, rows in parts for entry in rows], family.certainty)
    return replace(table, section=candidate.section[: len(above)], seat=seat_of(table)._replace(headings=above))


def _is_label(row: Row) -> bool:
    text = row.text
    return len(text) <= _LONGEST_LABEL and (text[-1] == ":" or (bool(row.marks) and is_bold(row)) or is_time(text))
