"""ListExtract (Elmeleegy, Madhavan and Halevy, 2009), as a baseline. Nothing else depends on it.

US patent 8,732,116 describes its steps: see docs/baselines.md.
"""

from collections.abc import Sequence
from typing import NamedTuple

from listcrawl.baselines.listextract.phases import Phases, Record
from listcrawl.baselines.listextract.settings import Settings
from listcrawl.core.lookups import Corpus
from listcrawl.core.model import CandidateList, Cells, Row
from listcrawl.core.options import Options
from listcrawl.core.segment.protocol import Segmentation

__all__ = ["OUR_READING", "ScoredCells", "Settings", "run_phases", "segment", "split"]

OUR_READING = Settings()


class ScoredCells(NamedTuple):
    cells: Cells
    score: float
    """The table's score, for ranking tables. It is no probability, so it is not stored as a confidence."""


def segment(candidate: CandidateList, options: Options, corpus: Corpus | None) -> Segmentation:
    return Segmentation(split(candidate.rows, corpus))


def split(rows: Sequence[Row], corpus: Corpus | None, settings: Settings = OUR_READING) -> Cells:
    """The rows' cells, from their text alone. With no corpus, only types and syntax count."""
    return run_phases([row.text for row in rows], corpus, settings)["refine"].cells if rows else ()


def run_phases(lines: Sequence[str], corpus: Corpus | None, settings: Settings = OUR_READING) -> dict[str, ScoredCells]:
    """The table as it stands after each of `split`, `align` and `refine`."""
    phases = Phases(lines, corpus, settings)
    fields = phases.split()
    aligned = phases.align(fields)
    after: dict[str, Sequence[Record]] = {"split": fields, "align": aligned, "refine": phases.refine(aligned)}
    return {phase: ScoredCells(_cells(records), phases.score(records)) for phase, records in after.items()}


def _cells(records: Sequence[Record]) -> Cells:
    """Records of any lengths as a grid, without the columns that refinement has emptied."""
    used = sorted({column for record in records for column, field in enumerate(record) if field})
    spans = [{column: field.span for column, field in enumerate(record) if field} for record in records]
    return tuple(tuple(map(row.get, used)) for row in spans)
