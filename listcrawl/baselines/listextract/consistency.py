"""F2FC, the field-to-field consistency score: how likely two fields are to stand in one column."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from listcrawl.baselines.listextract.lines import Field
from listcrawl.baselines.listextract.settings import Settings
from listcrawl.core.lookups import Corpus

_SAMPLED_CELLS = 20
_SAMPLED_CHARACTERS = 500


class Consistency:
    def __init__(self, corpus: Corpus | None, settings: Settings) -> None:
        self._corpus, self._settings = corpus, settings
        self._weights = [weight / sum(settings.consistency_weights) for weight in settings.consistency_weights]

    def between(self, first: Field, second: Field) -> float:
        by_type, by_corpus, by_syntax, by_delimiters = self._weights
        return (
            by_type * (first.type == second.type)
            + by_corpus * (self._corpus is not None and self._corpus.share_column(first.text, second.text))
            + by_syntax * _like_syntax(first.text, second.text)
            + by_delimiters * ((first.before == second.before) + (first.after == second.after)) / 2
        )

    def with_column(self, field: Field, typical: Sequence[Field]) -> float:
        return sum(self.between(field, cell) for cell in typical) / len(typical) if typical else 0.0

    def typical(self, column: Sequence[Field]) -> list[Field]:
        """The cells most consistent with the others. A long column is sampled evenly, as all pairs are compared."""
        sample = column[:: len(column) // (_SAMPLED_CELLS + 1) + 1]
        totals = [0.0] * len(sample)
        for first, second in combinations(range(len(sample)), 2):
            score = self.between(sample[first], sample[second])
            totals[first] += score
            totals[second] += score
        ranked = sorted(range(len(sample)), key=lambda cell: -totals[cell])
        return [sample[cell] for cell in ranked[: self._settings.typical_cells]]


def _like_syntax(first: str, second: str) -> float:
    ratios = [
        1.0 if a == b else a / b if a < b else b / a for a, b in zip(_syntax(first), _syntax(second), strict=True)
    ]
    return sum(ratios) / len(ratios)


@lru_cache(maxsize=4096)
def _syntax(text: str) -> tuple[float, ...]:
    """The text's length in characters and in words, and its shares of capitals, small letters, digits and the rest."""
    letters = text[:_SAMPLED_CHARACTERS].replace(" ", "") or " "
    upper, alpha, digits = (sum(map(test, letters)) for test in (str.isupper, str.isalpha, str.isdigit))
    counts = (upper, max(alpha - upper, 0), digits, len(letters) - alpha - digits)
    return (len(text), text.count(" ") + 1, *(count / len(letters) for count in counts))
