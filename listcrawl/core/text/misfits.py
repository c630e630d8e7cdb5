"""Tells of the rows that do not fit a user's examples."""

from collections import Counter
from collections.abc import Iterable

from listcrawl.core.model import ROW_REASONS, Rejection
from listcrawl.core.text.plurals import counted


def misfit_counts(reasons: Counter[str]) -> str:
    said = {"misfit": "left out for not fitting the examples", "leftover": "with text that no column takes"}
    return ", and ".join(f"{counted(reasons[reason], 'row')} {said[reason]}" for reason in said if reasons[reason])


def misfit_note(rejections: Iterable[Rejection]) -> str | None:
    """Their numbers and the first of them; None if all rows fit."""
    if not (misfits := [one for one in rejections if one.reason in ROW_REASONS]):
        return None
    first = min(misfits, key=lambda one: ROW_REASONS.index(one.reason))
    return f"{misfit_counts(Counter(one.reason for one in misfits))}, such as {first.first_line!r}"
