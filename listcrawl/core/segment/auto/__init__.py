"""The default segmenter. A network tags the tokens, one template is fitted to the list, and the result is judged."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from listcrawl.core.filter.kinds import guess_kind
from listcrawl.core.lockstep import Work, pause
from listcrawl.core.lookups import Corpus
from listcrawl.core.model import KINDS, CandidateList, Cells, Kind
from listcrawl.core.models import load_arrays
from listcrawl.core.models.vectors import Floats
from listcrawl.core.options import Options
from listcrawl.core.segment.auto.asides import with_asides_begun
from listcrawl.core.segment.auto.boundaries import Boundary, boundary_signals, find_boundaries
from listcrawl.core.segment.auto.joining import without_boundaries
from listcrawl.core.segment.auto.network import Network
from listcrawl.core.segment.auto.reading import ListReading, read_list, read_together
from listcrawl.core.segment.auto.splitting import Split, split
from listcrawl.core.segment.auto.verdict import Judge, Signals, list_signals, probabilities
from listcrawl.core.segment.protocol import Segmentation

RECORD_THRESHOLD, MENU_THRESHOLD = 0.4, 0.2
SHORT_LIST, SHORT_RECORD_THRESHOLD = 3, 0.6
"""A few rows may look alike by chance, so they must be likelier to be records."""
SAFE_BOUNDARY = 0.75
"""A boundary that is less likely than this to be right is dropped, unless the user keeps all."""
_CLEARLY_PLAIN = 0.05
_RECORD, _CITATION, _MENU = map(KINDS.index, ("record", "citation", "menu"))


class Auto(NamedTuple):
    """The learned parts. `kind_weights` are the filter's, whose guess counts in the verdict."""

    network: Network
    judge: Judge
    kind_weights: Floats | None = None

    def segment(self, candidate: CandidateList, options: Options, corpus: Corpus | None) -> Segmentation:
        return self._segment(candidate, read_list(self.network, candidate), options, corpus)

    def segment_all(
        self, lists: Sequence[tuple[CandidateList, Options]], corpus: Corpus | None
    ) -> Work[list[Segmentation]]:
        """The same for the lists of one page, each with its options. The network reads them at once."""
        readings = yield from read_together(self.network, [candidate for candidate, _ in lists])
        yield from pause()
        return [self._segment(one, own, options, corpus) for (one, options), own in zip(lists, readings, strict=True)]

    def _segment(
        self, candidate: CandidateList, reading: ListReading, options: Options, corpus: Corpus | None
    ) -> Segmentation:
        guess = guess_kind(candidate, self.kind_weights)
        odds = probabilities((reading.kinds + guess) / 2)
        if not _is_worth_splitting(odds, candidate, options):
            return _one_column(_whole_rows(candidate), odds)
        reading = with_asides_begun(candidate.rows, reading)
        cut = split(candidate, reading, corpus)
        signals = list_signals(reading, cut, guess)
        odds = self.judge.kind_odds(signals)
        if len(cut.cells[0]) > 1 and not _may_have_fields(odds, candidate, _CLEARLY_PLAIN):
            return _one_column(_whole_rows(candidate), odds)
        least = 0 if options.keep_all else SAFE_BOUNDARY
        chances, dropped = self._weighed(candidate, reading, cut, signals, least)
        if dropped:
            cut = without_boundaries(candidate.lines, reading, cut, dropped)
            signals = list_signals(reading, cut, guess)
        if len(cut.cells[0]) == 1:
            return _one_column(cut.cells, odds)
        right = self.judge.right_if_records(signals, chances, least)
        return Segmentation(cut.cells, _kind(odds, len(cut.cells)), odds[_RECORD] * right)

    def _weighed(
        self, candidate: CandidateList, reading: ListReading, cut: Split, signals: Signals, least: float
    ) -> tuple[list[float], list[Boundary]]:
        """The probability of each boundary, and the boundaries that are less likely than `least`."""
        boundaries = find_boundaries(reading, cut)
        chances = self.judge.boundary_odds(signals, boundary_signals(candidate.rows, cut, boundaries))
        return chances, [boundary for boundary, chance in zip(boundaries, chances, strict=True) if chance < least]


def segment(candidate: CandidateList, options: Options, corpus: Corpus | None) -> Segmentation:
    return released().segment(candidate, options, corpus)


@cache
def released() -> Auto:
    """The segmenter that ships in the package."""
    weights = load_arrays("judge.npz")
    judge = Judge(*(weights[name].astype(np.float32) for name in Judge._fields))
    return Auto(Network(load_arrays("network.npz")), judge)


def _is_worth_splitting(odds: list[float], candidate: CandidateList, options: Options) -> bool:
    """Not if the list is clearly plain, nor, to save time, if the filter is all but sure to reject it."""
    if options.rejects("citation"):
        return odds[_RECORD] >= 0.3
    return _may_have_fields(odds, candidate, 0.005)


def _may_have_fields(odds: list[float], candidate: CandidateList, least: float) -> bool:
    return odds[_RECORD] + odds[_CITATION] >= least or candidate.furniture == "citation"


def _whole_rows(candidate: CandidateList) -> Cells:
    return tuple(((0, len(row.text)),) for row in candidate.rows)


def _one_column(cells: Cells, odds: list[float]) -> Segmentation:
    """Such a table is right if the list is not records."""
    return Segmentation(cells, _kind(odds, len(cells)), 1 - odds[_RECORD])


def _kind(odds: list[float], rows: int) -> Kind:
    """A menu among the tables does more harm than a plain list, so less suspicion is enough to reject one."""
    least = SHORT_RECORD_THRESHOLD if rows <= SHORT_LIST else RECORD_THRESHOLD
    is_record = odds[_RECORD] >= least and odds[_MENU] < MENU_THRESHOLD
    return "record" if is_record else KINDS[odds.index(max(odds[1:]), 1)]
