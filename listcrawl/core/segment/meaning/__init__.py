"""Mends the default segmenter's cells, so that each means what the page means, whatever the network's weights.

Afterwards no value is cut, an image's value and a struck price are cells, and only text that is known to add no
meaning lies between cells.
"""

from listcrawl.core.model import CandidateList, Cells
from listcrawl.core.segment.meaning.columns import with_marked_cells, without_empty_columns
from listcrawl.core.segment.meaning.gaps import with_gaps_closed
from listcrawl.core.segment.meaning.parting import with_fields_parted
from listcrawl.core.segment.meaning.regular import regular_cells
from listcrawl.core.segment.meaning.twins import with_twins_joined
from listcrawl.core.segment.meaning.uncut import with_values_uncut
from listcrawl.core.segment.protocol import Segmentation

REGULAR_CONFIDENCE = 0.5
"""Of a table that the rows' own form settled against the network."""
_SURE = 0.5


def mended(candidate: CandidateList, split: Segmentation) -> Segmentation:
    rows = candidate.rows
    is_whole = len(split.cells[0]) == 1 and split.cells == tuple([((0, len(text)),) for text, _ in rows])
    uncut = split.cells if is_whole else with_values_uncut(rows, split.cells)
    cells = with_twins_joined(rows, without_empty_columns(uncut))
    is_record = split.kind == "record" and len(cells[0]) > 1
    has_all_cells = uncut is split.cells or _filled(uncut) == _filled(split.cells)
    is_sure = is_record and (split.confidence or 0) >= _SURE and has_all_cells
    is_furniture = candidate.furniture or (split.kind == "menu" and any(row.first_link((0, 9)) for row in rows[:3]))
    if not is_furniture and (regular := regular_cells(rows, cells, is_record=is_record, is_sure=is_sure)):
        if not is_record or regular != cells:
            split = split._replace(kind="record", confidence=REGULAR_CONFIDENCE)
        cells = regular
    if split.kind == "record":
        cells = with_fields_parted(rows, with_marked_cells(rows, cells))
    elif is_whole:
        return split
    return split._replace(cells=without_empty_columns(with_gaps_closed(rows, cells)))


def _filled(cells: Cells) -> int:
    return sum(len(row) - row.count(None) for row in cells)
