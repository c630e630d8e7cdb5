"""The cells that need no segmenter, settled once a table's rows are all known."""

import re
from collections.abc import Sequence
from dataclasses import replace

from listcrawl.core.group.context import own_rows, without_context
from listcrawl.core.group.labels import is_time
from listcrawl.core.model import CandidateList, Row, Span

_DIVIDED = re.compile(r" [-–—|] |\(|, |: |; ")
_FULL_STOP = re.compile(r"(?:(?<![\w.])[^\W\d]{4,}|(?<= )[a-z]{2,3}(?<!etc)|[\d)])\.$")


def with_settled_fields(candidate: CandidateList) -> CandidateList:
    if candidate.fields:
        return _without_empty_fields(candidate)
    if candidate.form != "definitions" or not candidate.context:
        return candidate
    pairs = zip(candidate.rows, candidate.context, strict=True)
    terms = [row.text[slice(*(spans[-1] or (0, 0)))] for row, spans in pairs]
    if len(terms) > 1 and len(set(terms)) == 1 and len(candidate.context[0]) == 1:
        # One term over all the rows is their title.
        return replace(without_context(candidate), lead_in=terms[0])
    rows = own_rows(candidate)
    return _as_pairs(candidate, rows) if _are_plain_pairs(rows, terms) else candidate


def _without_empty_fields(cards: CandidateList) -> CandidateList:
    """A part of a run of cards may lack a field that others have."""
    used = [k for k, column in enumerate(zip(*cards.fields, strict=True)) if any(column)]
    if len(used) == len(cards.fields[0]):
        return cards
    fields = tuple(tuple(spans[k] for k in used) for spans in cards.fields)
    return replace(cards, fields=fields, hints=tuple(cards.hints[k] for k in used) if cards.hints else ())


def _are_plain_pairs(rows: Sequence[Row], terms: list[str]) -> bool:
    """Whether each description is one value. Not so if the terms repeat, or if the descriptions follow a pattern."""
    if len(set(terms)) < 0.7 * len(terms):
        return False
    if sum(bool(_DIVIDED.search(row.text)) for row in rows) < 0.8 * len(rows):
        return True
    is_patterned = all(row.text.endswith(")") for row in rows) or all(" – " in row.text for row in rows)
    return not is_patterned and not all(map(is_time, terms[:5]))


def _as_pairs(candidate: CandidateList, rows: Sequence[Row]) -> CandidateList:
    """The term is the row's first field, and no context."""
    cells = zip(candidate.rows, rows, candidate.context, strict=True)
    fields = tuple((spans[-1], _description(row.text, len(own.text))) for row, own, spans in cells)
    context = tuple(spans[:-1] for spans in candidate.context) if len(candidate.context[0]) > 1 else ()
    return replace(candidate, context=context, fields=fields)


def _description(text: str, length: int) -> Span:
    return len(text) - length, len(text) - bool(_FULL_STOP.search(text, max(len(text) - 30, 0)))
