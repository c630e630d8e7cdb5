"""What a column's values say about its name that the model, which sees only their shapes, cannot know."""

import re
from collections.abc import Sequence
from datetime import date

from listcrawl.core.values.times import read_dates
from listcrawl.core.values.types import infer_type
from listcrawl.core.vocabulary.formats import format_of
from listcrawl.core.vocabulary.names import Name, vocabulary

_COUNTS = frozenset({"count", "population", "attendance", "votes", "goals", "seats", "pages", "episodes", "times"})
_TWO_YEARS = re.compile(r"([0-9]{4})\D{1,5}([0-9]{4})")
_ADULT, _LONGEST_TERM, _OLDEST = 18, 40, 110
_START = Name("start", ("year", "date"), ("start", "início", "inicio", "début", "Beginn", "начало"), ())
_END = Name("end", ("year", "date"), ("end", "fim", "fin", "fin", "Ende", "конец"), ())


def is_belied(key: str, values: Sequence[str], language: str | None) -> bool:
    """Whether the values rule the name out: a population has no fraction, and mayors do not all live four years."""
    if key in _COUNTS:
        return infer_type(values, language) == "decimal"
    if key == "lifespan":
        lengths = [int(years[2]) - int(years[1]) for years in map(_TWO_YEARS.fullmatch, values) if years]
        return len(lengths) > 1 and max(lengths) < _ADULT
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
    if of_people and lengths[len(lengths) // 2] > _LONGEST_TERM and lengths[-1] < _OLDEST:
        return vocabulary()["born"], vocabulary()["died"]
    return _START, _END


def _days(values: Sequence[str], language: str | None) -> list[date] | None:
    if all(format_of(value) == "year" for value in values):
        return [date(int(value[:4]), 1, 1) for value in values]
    return read_dates(values, language)
