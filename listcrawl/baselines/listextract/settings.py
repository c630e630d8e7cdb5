"""The points on which our source for ListExtract is silent, with our reading of each as its default."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean


@dataclass(frozen=True, slots=True)
class Settings:
    quality_weights: tuple[float, float, float] = (1, 1, 1)
    """In a field's quality: its type, the language model, and the corpus of cells."""
    length_exponent: float = 1
    """A field's quality is multiplied by its number of words to this power; 0 turns that off."""
    count_gaps: bool = True
    """Whether a bounded split counts each run of words still left as a field to come."""
    consistency_weights: tuple[float, float, float, float] = (1, 1, 1, 1)
    """In the consistency of two fields: same type, a shared column in the corpus, like syntax, like delimiters."""
    typical_cells: int = 3
    """How many cells stand for a column."""
    refined_share: float = 0.5
    """The share of the cells that refinement marks as inconsistent."""
    table_score: Callable[[Sequence[float]], float] = fmean
    """What makes the table's score of its fields' qualities."""
