"""Marx's test for separators, extended to markup."""

import re

from listcrawl.core.model import CandidateList, Row

_SEPARATOR = re.compile(r"[^\w\s]|_")


def has_separators(candidate: CandidateList) -> bool:
    """Whether at least half of the rows have a separator or a markup boundary."""
    return 2 * sum(map(_is_divided, candidate.rows)) >= len(candidate.rows)


def _is_divided(row: Row) -> bool:
    length = len(row.text)
    return bool(_SEPARATOR.search(row.text)) or any(
        0 < mark.start < length or 0 < mark.end < length for mark in row.marks
    )
