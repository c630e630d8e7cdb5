"""What can be told of a candidate without a model: Marx's test for separators, and signs of links and furniture."""

import re
from collections.abc import Sequence

from listcrawl.core.group.context import own_rows
from listcrawl.core.group.joining import seat_of
from listcrawl.core.group.labels import is_links_heading, is_time
from listcrawl.core.model import CandidateList, Row
from listcrawl.core.values.phrases import find_phrases

_SEPARATOR = re.compile(r"[^\w\s]|_")
_WORD = re.compile(r"[^\W\d_]{4,}")
_CJK_FIELDS = re.compile(r"[^、，：／｜。 ]{0,16}[\u3041-\u9fff](?:[、，：／｜ ][^、，：／｜。 ]{1,16}){1,6}")
_LONGEST_NAME = 60
_SAMPLE = 30


def has_separators(candidate: CandidateList) -> bool:
    """Whether at least half of the rows have a separator or a markup boundary."""
    return 2 * sum(map(_is_divided, candidate.rows)) >= len(candidate.rows)


def has_value_in_each_row(candidate: CandidateList) -> bool:
    """Whether short rows that are no links each show a value beside other text, as `1994 Quiet Harbour` does."""
    return len(candidate.rows) > 2 and all(map(_shows_value, candidate.rows[:_SAMPLE]))


def context_makes_records(candidate: CandidateList) -> bool:
    """Whether rows of one field are records with their context: names are, and anything under a time or a term."""
    if not candidate.context:
        return False
    if candidate.form == "definitions" or _is_dated(candidate):
        return True
    rows = own_rows(candidate, step=len(candidate.rows) // _SAMPLE + 1)
    return sum(map(_is_name, rows)) >= 0.7 * len(rows)


def is_further_links(candidate: CandidateList) -> bool:
    """Whether the rows lead elsewhere, under a heading such as `See also`."""
    headings = [heading.text for heading in seat_of(candidate).headings if heading.level > 1]
    return any(map(is_links_heading, headings[-2:])) and _share_with_links(candidate.rows) >= 0.5


def _shows_value(row: Row) -> bool:
    text, marks = row.text, [mark for mark in row.marks if mark.end > mark.start]
    if len(text) > 2 * _LONGEST_NAME or any(mark.kind == "link" and mark[1:3] == (0, len(text)) for mark in marks):
        return False
    if _CJK_FIELDS.fullmatch(text) or any(mark.kind in ("image", "formula") for mark in marks):
        return True
    return any((phrase.start == 0) != (phrase.end == len(text)) for phrase in find_phrases(text))


def _share_with_links(rows: Sequence[Row]) -> float:
    return sum(any(mark.kind == "link" for mark in row.marks) for row in rows) / len(rows)


def _is_dated(candidate: CandidateList) -> bool:
    row, spans = candidate.rows[-1], candidate.context[-1]
    return any(is_time(row.text[slice(*span)]) for span in spans if span)


def _is_name(row: Row) -> bool:
    """Short, and in capitals as names and titles are, or set off by italics or a link."""
    text = row.text
    if len(text) > _LONGEST_NAME or text[0].islower():
        return False
    words = _WORD.findall(text)
    return sum(word[0].islower() for word in words) <= len(words) / 3 or any(
        mark.kind in ("italic", "link") and mark.end - mark.start > len(text) / 2 for mark in row.marks
    )


def _is_divided(row: Row) -> bool:
    length = len(row.text)
    return bool(_SEPARATOR.search(row.text)) or any(
        0 < mark.start < length or 0 < mark.end < length for mark in row.marks
    )
