"""Where brackets close every row, an amount in them is a field, whatever the network makes of the words before it."""

import re
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from listcrawl.core.model import Row
from listcrawl.core.segment.auto.network import BEGIN, INSIDE
from listcrawl.core.segment.auto.reading import ListReading

# Brackets after a number, after other brackets, or with words in them are too often a part of the field.
_CLOSING = re.compile(r"[^()]*[^\W\d] (\([^()]+\))[.;,]?")
_AMOUNT = re.compile(r"\([^\w()]{0,2}\d[\d.,]*[^\w()]{0,2}\)")
_FEWEST_ROWS = 3
_BEGUN = np.log(np.array([0.98, 0.01, 0.01], np.float32))


def with_asides_begun(rows: Sequence[Row], reading: ListReading) -> ListReading:
    """The reading with a cell beginning at each row's closing brackets, if all that the network missed are amounts."""
    missed = []
    for row, tokens, first in zip(rows, reading.tokens, reading.firsts, strict=True):
        aside = _CLOSING.fullmatch(row.text)
        if not aside or not 0 < (position := bisect_left(tokens, (aside.start(1), 0))) < len(tokens):
            return reading
        if reading.tags[token := first + position, INSIDE] > reading.tags[token, BEGIN]:
            if not _AMOUNT.fullmatch(aside[1]):
                return reading
            missed.append(token)
    if not missed or len(rows) < _FEWEST_ROWS:
        return reading
    tags = reading.tags.copy()
    tags[missed] = _BEGUN
    return reading._replace(tags=tags)
