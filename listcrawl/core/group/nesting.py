"""Lists under parent rows that are values of one field (`2018`, `France:`) are one table."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low

from listcrawl.core.group.context import Entry, entries_of, own_rows, with_entries
from listcrawl.core.group.families import Judge, family_among
from listcrawl.core.group.joining import joined, seat_of
from listcrawl.core.group.labels import TIME, is_time, value_class
from listcrawl.core.group.likeness import distance, profile, typical
from listcrawl.core.group.signs import Member
from listcrawl.core.model import CandidateList, Row

MOST_CONTEXT = 3
_ONE_FIELD = re.compile(r"(?:[^\s,:;(—|]+ ){0,6}[^\s,:;(—|]+(?: \([^()]{1,20}\))? ?[:：]?")
_DASH = re.compile(" [-–—] ")
_UNLIKE = 1.4


def join_nested(candidates: Sequence[CandidateList], judge: Judge) -> list[CandidateList]:
    """The candidates in page order, with each list's sublists drawn into it where its rows are their context."""
    if not any(seat_of(candidate).under for candidate in candidates):
        return list(candidates)
    below: dict[int | None, list[CandidateList]] = defaultdict(list)
    done: list[CandidateList] = []
    # Backwards, so that a list's sublists are settled before it is.
    for candidate in reversed(candidates):
        children = [below.pop(key, [])[::-1] for key in seat_of(candidate).rows]
        own, *rest = _flattened(candidate, children, judge) if any(children) else [candidate]
        below[seat_of(candidate).under].append(own)
        done += rest
    done += [candidate for each in below.values() for candidate in each]
    return sorted(done, key=lambda candidate: seat_of(candidate).first)


def _flattened(parent: CandidateList, children: list[list[CandidateList]], judge: Judge) -> list[CandidateList]:
    """The parent's table, then the blocks that stay out of it."""
    blocks = [block for each in children for block in each]
    members = [
        Member(k, row.text, block, is_linked=bool(row.first_link((0, len(row.text)))))
        for k, row in enumerate(parent.rows)
        if children[k] and _is_value(row)
        for block in children[k]
        if block.form == children[k][0].form and not (block.context and len(block.context[0]) >= MOST_CONTEXT)
    ]
    if parent.fields or parent.context or not members or len({m.block.hints for m in members}) > 1:
        return [parent, *blocks]
    members, kind, certainty = _family(members, parent, judge)
    inner: dict[object, list[Entry]] = defaultdict(list)
    for member in members:
        inner[member.place] += entries_of(member.block)
    if len(inner) < 0.6 * sum(map(bool, children)):
        return [parent, *blocks]
    own = entries_of(parent)
    leaves = _leaves({k: entry for k, entry in enumerate(own) if k not in inner}, parent, members, kind)
    if 2 * (len(inner) + len(leaves)) < len(own):
        return [parent, *blocks]
    entries = [each for k, entry in enumerate(own) for each in _rows_for(entry, inner.get(k), leaves.get(k))]
    left = [entry for k, entry in enumerate(own) if k not in inner and k not in leaves]
    taken = {id(member.block) for member in members}
    apart = [block for block in blocks if id(block) not in taken]
    return [*_tables(parent, [member.block for member in members], entries, left, certainty), *apart]


def _family(members: list[Member], parent: CandidateList, judge: Judge) -> tuple[list[Member], str | None, float]:
    """One parent row is enough if it is a time, or if it ends in a colon where the other rows have theirs."""
    if all(is_time(member.label.rstrip(":")) for member in members):
        return members, TIME, 0.97
    is_keyed = 2 * sum(":" in row.text[:50] for row in parent.rows) > len(parent.rows) > len(members)
    if is_keyed and all(member.label.endswith(":") for member in members):
        return members, "keyed", 0.85
    return family_among(members, parent.section, judge) or ([], None, 0)


def _leaves(rest: dict[int, Entry], parent: CandidateList, members: list[Member], kind: str | None) -> dict[int, Entry]:
    """Those of the parent's other rows that belong in the table: with a value of their own in front, or with none."""
    rest = {
        k: entry
        for k, entry in rest.items()
        if value_class(entry.row.text) != kind or not _is_value(entry.row) or not kind
    }
    if members[0].block.fields:
        return {}
    dashes = median_low(len(_DASH.findall(own_rows(m.block, len(m.block.rows))[0].text)) for m in members)
    led = {k: found for k, entry in rest.items() if (found := _with_lead(entry, kind, dashes))}
    if led and len(led) >= 0.6 * len(rest):
        return {k: led.get(k) or entry.under(None) for k, entry in rest.items()}
    if not rest or all(_is_value(entry.row) for entry in rest.values()):
        return {}
    centre = typical([profile(member.block) for member in members])
    is_alike = distance(profile(with_entries(parent, list(rest.values()))), centre) < _UNLIKE
    return {k: entry.under(None) for k, entry in rest.items()} if is_alike and len(rest) <= len(members) else {}


def _with_lead(entry: Entry, kind: str | None, dashes: int) -> Entry | None:
    """What opens the row is a value if it is of the parents' class, or has a colon or a dash that the sublists lack."""
    led = entry.with_lead(is_dated=kind == TIME)
    if led is None or kind == TIME or not (span := led.context[-1]):
        return led
    lead, after = entry.row.text[: span[1]], entry.row.text[span[1] :]
    is_set_off = after.lstrip()[0] in ":：" or len(_DASH.findall(after)) > dashes
    return led if (is_set_off and _is_value(Row(lead))) or (kind and value_class(lead) == kind) else None


def _rows_for(own: Entry, inner: list[Entry] | None, leaf: Entry | None) -> list[Entry]:
    if inner:
        return [entry.under(own.row) for entry in inner]
    return [leaf] if leaf else []


def _tables(
    parent: CandidateList, blocks: list[CandidateList], entries: list[Entry], left: list[Entry], certainty: float
) -> list[CandidateList]:
    """The joined table and, if some of the parent's rows are not in it, a list of those under a sublist's index."""
    like = replace(parent, form=blocks[0].form, hints=blocks[0].hints, confidence=blocks[0].confidence)
    table = joined([like, *blocks], [entry._replace(position=None) for entry in entries], certainty)
    if not left:
        return [table]
    return [table, replace(with_entries(parent, left), index=max(block.index for block in (parent, *blocks)))]


def _is_value(row: Row) -> bool:
    text = row.text
    return is_time(text.rstrip(":")) or (bool(_ONE_FIELD.fullmatch(text)) and " - " not in text and " – " not in text)
