"""Each row cut by its own tags, with no regard to columns. The template starts from this."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from listcrawl.core.models.vectors import Floats
from listcrawl.core.segment.auto.network import BEGIN, INSIDE, OUTSIDE
from listcrawl.core.segment.auto.reading import ListReading

Runs = Sequence[Sequence[int]]
"""For each cell of a row, its first token and the one after its last. An empty cell starts where it ends."""

_ROW_END = OUTSIDE + 1
_CELL = re.compile(b"[%c%c]%c*" % (BEGIN, INSIDE, INSIDE))


class Draft(NamedTuple):
    reading: ListReading
    runs: list[Runs]

    def with_width(self, width: int) -> Floats:
        """Row × column × signature, for the rows that have so many cells."""
        rows = zip(self.reading.firsts.tolist(), self.runs, strict=True)
        edges = np.array([first + edge for first, runs in rows if len(runs) == width for edge in chain(*runs)])
        sums = np.add.reduceat(self.reading.signatures, edges)[::2]
        sums /= (edges[1::2] - edges[::2]).astype(np.float32)[:, None]
        return sums.reshape(-1, width, sums.shape[1])


def draft_cells(reading: ListReading) -> Draft:
    tags = reading.tags.argmax(axis=1).astype(np.uint8)
    tags[reading.ends] = _ROW_END
    return Draft(reading, list(map(_runs, tags[:-1].tobytes().split(bytes([_ROW_END])))))


@lru_cache(maxsize=1 << 10)
def _runs(tags: bytes) -> Runs:
    return tuple(cell.span() for cell in _CELL.finditer(tags))
