"""Each row cut by its own tags, with no regard to columns. The template starts from this."""

from typing import NamedTuple

import numpy as np

from listcrawl.core.models.vectors import Floats, Ints
from listcrawl.core.segment.auto.network import INSIDE, OUTSIDE
from listcrawl.core.segment.auto.reading import ListReading


class Draft(NamedTuple):
    """The cells of all rows, one after another."""

    rows: Ints
    firsts: Ints
    afters: Ints
    signatures: Floats
    counts: Ints
    """Each row's number of cells."""

    def with_width(self, width: int) -> Floats:
        """Row × column × signature, for the rows that have so many cells."""
        chosen: Floats = self.signatures[self.counts[self.rows] == width]
        return chosen.reshape(-1, width, self.signatures.shape[1])


def draft_cells(reading: ListReading) -> Draft:
    tags = reading.tags.argmax(axis=1)
    tags[reading.firsts + reading.counts] = OUTSIDE
    in_cell = tags != OUTSIDE
    continues = tags == INSIDE
    continues[0] = False
    continues[1:] &= in_cell[:-1]
    (starts,), (stops,) = (in_cell ^ continues).nonzero(), (~continues).nonzero()
    ends = stops[stops.searchsorted(starts, "right")]
    rows = reading.firsts.searchsorted(starts, "right") - 1
    sums = np.add.reduceat(reading.signatures * in_cell[:, None], starts) if len(starts) else reading.signatures[:0]
    signatures = sums / (ends - starts).astype(np.float32)[:, None]
    offsets = reading.firsts[rows]
    return Draft(rows, starts - offsets, ends - offsets, signatures, np.bincount(rows, minlength=len(reading.firsts)))
