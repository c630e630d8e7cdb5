"""The words that recur just left of a column's cells, such as `Model:` or `directed by`: Costa's fourth heuristic."""

import re
from functools import lru_cache
from typing import NamedTuple

from listcrawl.core.label.samples import ColumnSample
from listcrawl.core.segment.prefixes import LABEL, RECURRING
from listcrawl.core.text.stems import WORD
from listcrawl.core.vocabulary.names import Name, introduced_by, names_for

_LABEL_IN_GAP = re.compile(rf"({LABEL})\s*([:：=])?[\s\"“«„'(]*$")


class Prefix(NamedTuple):
    """`is_label` tells `Model:`, which is a name as it stands, from `directed by`, which only implies `names`."""

    words: str
    is_label: bool
    support: float = 1.0

    @property
    def names(self) -> list[Name]:
        return introduced_by(self.words)


def find_prefix(sample: ColumnSample) -> Prefix | None:
    """The words that stand in the gap before most of the column's cells."""
    found = [prefix for cell in sample.cells if (prefix := _in_gap(cell.before))]
    if not found:
        return None
    keys = [prefix.words.lower().removesuffix("s") for prefix in found]
    commonest = max(keys, key=keys.count)
    support = keys.count(commonest) / len(sample.cells)
    return found[keys.index(commonest)]._replace(support=support) if support >= RECURRING else None


@lru_cache(maxsize=5_000)
def _in_gap(gap: str) -> Prefix | None:
    match = _LABEL_IN_GAP.search(gap[-60:]) if WORD.search(gap) else None
    if not match:
        return None
    words = match[1]
    return Prefix(words, not introduced_by(words) and bool(match[2] or (len(words) > 3 and names_for(words))))
