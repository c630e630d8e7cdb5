"""ListExtract's three phases: split, align, refine."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from listcrawl.baselines.listextract.consistency import Consistency
from listcrawl.baselines.listextract.lines import Field, Line, Run
from listcrawl.baselines.listextract.quality import Quality
from listcrawl.baselines.listextract.settings import Settings
from listcrawl.baselines.listextract.splitting import split_words
from listcrawl.core.lookups import Corpus

MOST_COLUMNS = 30

Record = Sequence[Field | None]
Columns = Sequence[Sequence[Field]]
"""Each column's typical cells."""


class Phases:
    """Each phase takes the records of the one before it, one for each line."""

    def __init__(self, texts: Sequence[str], corpus: Corpus | None, settings: Settings) -> None:
        self._settings = settings
        self._lines = [Line(text) for text in texts]
        self._qualities = [Quality(line, corpus, settings) for line in self._lines]
        self._consistency = Consistency(corpus, settings)

    def split(self) -> list[list[Field]]:
        return [self._split_line(row) for row in range(len(self._lines))]

    def align(self, records: list[list[Field]]) -> list[Record]:
        """Bring every record to the commonest number of fields; of two as common, the smaller."""
        counts = Counter(min(len(fields), MOST_COLUMNS) for fields in records)
        limit = min(counts, key=lambda count: (-counts[count], count))
        records = [
            self._split_line(row, limit) if len(fields) > limit else fields for row, fields in enumerate(records)
        ]
        width = max(map(len, records))
        columns = self._typical([fields for fields in records if len(fields) == width])
        return [self._place(fields, columns) for fields in records]

    def refine(self, records: list[Record]) -> list[Record]:
        """Split and align again each run of cells that fit their columns badly."""
        columns = self._typical(records)
        marked = self._least_consistent(records, columns)
        refined = [list(record) for record in records]
        for row, record in enumerate(refined):
            for streak in _streaks([(row, column) in marked for column in range(len(columns))]):
                if fields := [field for field in record[streak] if field]:
                    words = Run(fields[0].run.start, fields[-1].run.stop)
                    record[streak] = self._place(self._split_for(row, words, columns[streak]), columns[streak])
        return list(refined)

    def score(self, records: Sequence[Record]) -> float:
        qualities = [self._qualities[row].of(field) for row, record in enumerate(records) for field in record if field]
        return self._settings.table_score(qualities)

    def _split_line(self, row: int, limit: int | None = None) -> list[Field]:
        line = self._lines[row]
        return split_words(line, line.whole, self._qualities[row].of, limit, self._settings.count_gaps)

    def _split_for(self, row: int, words: Run, columns: Columns) -> list[Field]:
        def supported_quality(field: Field) -> float:
            supports = (self._consistency.with_column(field, column) for column in _within_reach(field, words, columns))
            return self._qualities[row].of(field) + max(supports, default=0.0)

        return split_words(self._lines[row], words, supported_quality, len(columns), self._settings.count_gaps)

    def _typical(self, records: Sequence[Record]) -> Columns:
        return [self._consistency.typical([cell for cell in column if cell]) for column in zip(*records, strict=True)]

    def _least_consistent(self, records: list[Record], columns: Columns) -> set[tuple[int, int]]:
        """An empty cell counts as inconsistent: its words may have gone to a neighbour."""
        scores = {
            (row, column): self._consistency.with_column(cell, columns[column]) if cell else 0.0
            for row, record in enumerate(records)
            for column, cell in enumerate(record)
        }
        return set(sorted(scores, key=scores.__getitem__)[: int(len(scores) * self._settings.refined_share)])

    def _place(self, fields: list[Field], columns: Columns) -> Record:
        """Needleman-Wunsch, where a column may stay empty and no field may be left out."""
        if len(fields) == len(columns):
            return fields
        # best[n] is the best placing of the fields so far that leaves n columns empty.
        best: list[tuple[float, Record]] = [(0.0, [None] * n) for n in range(len(columns) - len(fields) + 1)]
        for position, field in enumerate(fields):
            for n, (score, record) in enumerate(best):
                best[n] = (score + self._consistency.with_column(field, columns[position + n]), [*record, field])
                if n and best[n - 1][0] >= best[n][0]:
                    best[n] = (best[n - 1][0], [*best[n - 1][1], None])
        return best[-1][1]


def _streaks(marks: list[bool]) -> Iterator[slice]:
    """The runs of two or more marks."""
    for marked, group in groupby(range(len(marks)), marks.__getitem__):
        if marked and len(positions := list(group)) > 1:
            yield slice(positions[0], positions[-1] + 1)


def _within_reach(field: Field, words: Run, columns: Columns) -> Columns:
    """The columns that may support a candidate: the first if it starts the words, the last if it ends them."""
    if field.run == words:
        return columns
    if field.run.start == words.start:
        return columns[:1]
    if field.run.stop == words.stop:
        return columns[-1:]
    # The columns near its own place in the words are enough, and keep a wide table from taking quadratic time.
    nearest = (field.run.start + field.run.stop - 2 * words.start) * len(columns) // (2 * words.length)
    return columns[max(1, nearest - 1) : min(nearest + 2, len(columns) - 1)]
