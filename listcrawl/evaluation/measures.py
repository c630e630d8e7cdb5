"""What is counted about each gold list, and the figures that follow from the counts."""

from __future__ import annotations

from dataclasses import astuple, dataclass
from operator import add

Figures = dict[str, float | None]


@dataclass(slots=True)
class Score:
    """Counts over gold lists. Scores add up: `sum(scores, Score())`."""

    records: int = 0
    menus: int = 0
    citations: int = 0
    kept_records: int = 0
    kept_plain: int = 0
    kept_menus: int = 0
    kept_citations: int = 0
    gold_cells: int = 0
    found_cells: int = 0
    right_cells: int = 0
    aligned_cells: int = 0
    rows: int = 0
    right_rows: int = 0
    right_lists: int = 0
    right_tables: int = 0
    sound_records: int = 0
    concepts: int = 0
    right_concepts: int = 0
    names: int = 0
    right_names: int = 0
    sure_tables: int = 0
    right_sure_tables: int = 0

    def __add__(self, other: Score) -> Score:
        return Score(*map(add, astuple(self), astuple(other)))

    def figures(self) -> Figures:
        """The measures by name, to four places; None for a share of nothing."""
        kept = self.kept_records + self.kept_plain + self.kept_menus
        mean_cells = (self.found_cells + self.gold_cells) / 2
        shares = {
            "cell_p": (self.right_cells, self.found_cells),
            "cell_r": (self.right_cells, self.gold_cells),
            "cell_f": (self.right_cells, mean_cells),
            "align_f": (self.aligned_cells, mean_cells),
            "rows": (self.right_rows, self.rows),
            "lists": (self.right_lists, self.records),
            "tables": (self.right_tables, self.records),
            "sound": (self.sound_records, self.kept_records),
            "keep_p": (self.kept_records, kept),
            "keep_r": (self.kept_records, self.records),
            "keep_f": (self.kept_records, (kept + self.records) / 2),
            "menus": (self.kept_menus, self.menus),
            "cites": (self.kept_citations, self.citations),
            "concept": (self.right_concepts, self.concepts),
            "name": (self.right_names, self.names),
            "sure_p": (self.right_sure_tables, self.sure_tables),
            "sure_r": (self.right_sure_tables, self.records),
        }
        rounded = {name: round(part / whole, 4) if whole else None for name, (part, whole) in shares.items()}
        return {"records": self.records, **rounded}
