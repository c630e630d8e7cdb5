"""FQ, the field quality score: how likely a run of words is to be a cell, judged with no look at other rows.

The constants were chosen on development lists: `python -m benchmarks.listextract_phases --develop`.
"""

from math import prod, sqrt

from listcrawl.baselines.listextract.lines import Field, Line
from listcrawl.baselines.listextract.settings import Settings
from listcrawl.core.lookups import Corpus

_SMOOTHING = 0.1
_ODDS_BESIDE_A_NUMBER = 0.1
_ENOUGH_AS_A_CELL = 0.3
"""A text that is a whole cell in this share of its occurrences has the corpus's full support."""


class Quality:
    """Scores the fields of one line."""

    def __init__(self, line: Line, corpus: Corpus | None, settings: Settings) -> None:
        self._corpus, self._settings = corpus, settings
        self._bonds = [0.0, *(self._bond(line, word) for word in range(1, len(line.words))), 0.0]

    def of(self, field: Field) -> float:
        by_type, by_language, by_corpus = weights = self._settings.quality_weights
        score = by_type * bool(field.type) + by_language * self._language(field) + by_corpus * self._support(field)
        return float(score / sum(weights) * field.run.length**self._settings.length_exponent)

    def _language(self, field: Field) -> float:
        """Cohesion inside the field, times its lack at the edges. One word has no cohesion to show."""
        before, *inside, after = self._bonds[field.run.start : field.run.stop + 1]
        return prod(inside) * (1 - (before + after) / 2) if inside else 0.0

    def _support(self, field: Field) -> float:
        """Common words such as `The` are a cell somewhere, so a short text counts by how often it is one."""
        if not self._corpus or not (cells := self._corpus.cell_count(field.text)):
            return 0.0
        occurrences = self._corpus.phrase_count([field.text]) if field.run.length <= 2 else 0
        return cells / (max(cells, occurrences * _ENOUGH_AS_A_CELL) + 1)

    def _bond(self, line: Line, word: int) -> float:
        """From 0 to 1, how strongly a word holds to the one before it."""
        if line.delimiters[word]:
            return 0.0
        first, second = line.words[word - 1 : word + 1]
        beside_a_number = any(map(str.isdigit, first + second))
        if not self._corpus:
            return float(not beside_a_number)
        # P(second | first) over P(second): in a small corpus, the first alone is tiny for nearly every pair.
        count = self._corpus.phrase_count
        by_chance = count([first]) * count([second]) / max(count([]), 1)
        lift = (count([first, second]) + _SMOOTHING) / (by_chance + _SMOOTHING)
        odds = sqrt(lift) * (_ODDS_BESIDE_A_NUMBER if beside_a_number else 1)
        return odds / (1 + odds)
