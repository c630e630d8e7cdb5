"""Judges whole pages: does each table that a reader wants come out, as one table, and little else?"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from listcrawl.evaluation.gold import GoldPage, GoldRow, GoldTable
from listcrawl.evaluation.matching import Values, letters
from listcrawl.evaluation.measures import Figures
from listcrawl.evaluation.scoring import FoundTable

SHAPES = ("single", "grouped", "lines", "cards")
_ROW_F, _CONTEXT_SHARE, _CELL_SHARE = 0.9, 0.9, 0.75
_MOST_OF_A_CELL = 0.6
_SHORTEST_PIECE, _SHORTEST_INTERRUPTED, _MOST_INSERTED = 4, 8, 40

Tally = Counter[str]
"""Counts over pages. They add up with `update`."""


class _Overlap(NamedTuple):
    """A table, and for each gold row that it has, the position of that row in it."""

    table: FoundTable
    positions: dict[int, int]


def score_page(gold: GoldPage, found: Iterable[FoundTable]) -> Tally:
    """Tables in which no row has two cells are passed over."""
    tables = [table for table in found if any(sum(map(bool, row)) >= 2 for row in table.rows)]
    lines = [list(map(letters, table.lines)) for table in tables]
    overlaps = [
        [_Overlap(table, _pair_rows(one.rows, keys)) for table, keys in zip(tables, lines, strict=True)]
        for one in gold.tables
    ]
    tally = Tally(pages=1)
    for one, its in zip(gold.tables, overlaps, strict=True):
        if not one.optional:
            tally.update(_wanted(one, its))
    for k, table in enumerate(tables):
        tally.update(_given(table, [(one, its[k]) for one, its in zip(gold.tables, overlaps, strict=True)]))
    return tally


def page_figures(tally: Tally) -> Figures:
    """The measures by name, to three places; None for a share of nothing."""
    shares = {
        "whole": ("whole", "wanted"),
        **{shape: (f"whole {shape}", shape) for shape in SHAPES},
        "rows": ("rows", "wanted"),
        "clean": ("clean", "given"),
    }
    figures = {name: round(tally[part] / tally[of], 3) if tally[of] else None for name, (part, of) in shares.items()}
    return {"pages": tally["pages"], "wanted": tally["wanted"], **figures}


def _wanted(gold: GoldTable, overlaps: Sequence[_Overlap]) -> dict[str, float]:
    def row_f(overlap: _Overlap) -> float:
        return 2 * len(overlap.positions) / (len(gold.rows) + len(overlap.table.rows))

    best = max(overlaps, key=row_f, default=None)
    is_whole = best is not None and row_f(best) >= _ROW_F - 1e-9 and _has_cells(gold.rows, best)
    anywhere = set().union(*(overlap.positions for overlap in overlaps))
    shape = _shape(gold)
    return {
        "wanted": 1,
        shape: 1,
        "whole": is_whole,
        f"whole {shape}": is_whole,
        "rows": len(anywhere) / len(gold.rows),
    }


def _given(table: FoundTable, overlaps: Sequence[tuple[GoldTable, _Overlap]]) -> dict[str, int]:
    """A table counts neither way if optional rows are needed to make up half of it."""
    needed = {row for gold, overlap in overlaps if not gold.optional for row in overlap.positions.values()}
    allowed = {row for _, overlap in overlaps for row in overlap.positions.values()}
    is_clean = 2 * len(needed) >= len(table.rows)
    return {"clean": is_clean, "given": is_clean or 2 * len(allowed) < len(table.rows)}


def _shape(gold: GoldTable) -> str:
    if gold.form not in ("li", "list"):
        return "cards" if gold.form == "cards" else "lines"
    return "grouped" if gold.blocks > 1 or gold.rows[0].context else "single"


def _pair_rows(rows: Sequence[GoldRow], lines: Sequence[str]) -> dict[int, int]:
    """One to one, the closest fits first. A line may also hold the row's context, or the rest of its card."""
    positions: dict[int, int] = {}
    unclaimed = dict(enumerate(lines))
    fits: Sequence[Callable[[str, str], bool]] = (str.__eq__, str.endswith, str.__contains__, _holds_interrupted)
    for fit in fits:
        for k, row in enumerate(rows):
            key = letters(row.text)
            if k in positions or not key:
                continue
            may_be_a_piece = len(key) >= _SHORTEST_PIECE or row.context
            for position, line in unclaimed.items():
                if fit(line, key) and (may_be_a_piece or line == key):
                    positions[k] = position
                    del unclaimed[position]
                    break
    return positions


def _holds_interrupted(line: str, key: str) -> bool:
    """Whether the line is the row with a few letters put in, as an image's text is."""
    if len(key) < _SHORTEST_INTERRUPTED or not 0 < len(line) - len(key) < _MOST_INSERTED or line[-3:] != key[-3:]:
        return False
    rest = iter(line)
    return all(letter in rest for letter in key)


def _has_cells(rows: Sequence[GoldRow], overlap: _Overlap) -> bool:
    pairs = [(rows[k], overlap.table.rows[position]) for k, position in overlap.positions.items()]
    context = [_is_among(value, cells) for row, cells in pairs for value in row.context]
    fields = [_is_among(value, cells) for row, cells in pairs for value in row.cells]
    return sum(context) >= _CONTEXT_SHARE * len(context) and sum(fields) >= _CELL_SHARE * len(fields)


def _is_among(value: str, cells: Values) -> bool:
    """Whether the value is most of one cell, or whole cells are most of the value."""
    key, held = letters(value), {letters(cell) for cell in cells if cell}
    is_in_one = any(key in cell and len(key) >= _MOST_OF_A_CELL * len(cell) for cell in held)
    return is_in_one or sum(len(cell) for cell in held if cell in key) >= _MOST_OF_A_CELL * len(key)
