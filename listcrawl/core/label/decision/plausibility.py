"""What a column's values say about its name that the model, which sees only their shapes, cannot know."""

from collections.abc import Sequence
from datetime import date

from listcrawl.core.label.evidence.table import TableEvidence
from listcrawl.core.values.numbers import read_decimals
from listcrawl.core.values.times import read_dates
from listcrawl.core.values.types import infer_type
from listcrawl.core.vocabulary.formats import format_of
from listcrawl.core.vocabulary.lives import are_lifetimes, are_too_short, years_between
from listcrawl.core.vocabulary.names import Name, vocabulary

_COUNTS = frozenset({"count", "population", "attendance", "votes", "goals", "seats", "pages", "episodes", "times"})
_OTHER_END = {"born": "died", "died": "born"}
_NOT_CONTEXT = frozenset({"title", "item", "description", "note", "details", "field", "value", "part", "lifespan"})
"""These name what a row says, and not what it stands under."""


def is_belied(key: str, table: TableEvidence, position: int) -> bool:
    """Whether the values rule the name out: a population has no fraction, and mayors do not all live four years."""
    values, language = table.samples[position].values, table.declared
    if position < table.context_width and key in _NOT_CONTEXT:
        return True
    if key in _OTHER_END:
        # Under "Deaths", the year that opens a row is no birth.
        mentioned = {mention for keys in table.around.mentions for mention in keys}
        return position <= table.context_width and _OTHER_END[key] in mentioned and key not in mentioned
    if key == "end" and position and len(starts := table.samples[position - 1].values) == len(values):
        return any(a.isdecimal() and len(a) == len(b) and a > b for a, b in zip(starts, values, strict=True))
    if key in _COUNTS:
        return infer_type(values, language) == "decimal"
    if key == "lifespan":
        return are_too_short([length for length in map(years_between, values[:20]) if length is not None])
    return False


def range_names(
    first: Sequence[str], second: Sequence[str], language: str | None, of_people: bool
) -> tuple[Name, Name] | None:
    """Names for two columns of years or dates, if in each row the second is no earlier than the first."""
    starts, ends = _days(first, language), _days(second, language)
    if not starts or not ends or starts == ends or len(starts) != len(ends):
        return None
    lengths = sorted((end - start).days / 365.25 for start, end in zip(starts, ends, strict=True))
    if lengths[0] < 0:
        return None
    if of_people and are_lifetimes(lengths):
        return vocabulary()["born"], vocabulary()["died"]
    return vocabulary()["start"], vocabulary()["end"]


def are_dearer(first: Sequence[str], second: Sequence[str], language: str | None) -> bool:
    """Whether the first column's amount is the greater in each row."""
    if len(first) != len(second):
        return False
    amounts = read_decimals([*first, *second], language)
    return bool(amounts and all(a > b for a, b in zip(amounts, amounts[len(first) :], strict=False)))


def _days(values: Sequence[str], language: str | None) -> list[date] | None:
    if all(format_of(value) == "year" for value in values):
        return [date(int(value[:4]), 1, 1) for value in values]
    return read_dates(values, language)
