"""What every segmenter takes and gives."""

from collections.abc import Callable
from typing import NamedTuple

from listcrawl.core.lookups import Corpus
from listcrawl.core.model import CandidateList, Cells, Kind
from listcrawl.core.options import Options


class Segmentation(NamedTuple):
    """The baselines give cells alone."""

    cells: Cells
    kind: Kind = "record"
    confidence: float | None = None


Segmenter = Callable[[CandidateList, Options, Corpus | None], Segmentation]
