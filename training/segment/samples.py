"""Training lists: labelled ones, varied and crossed anew in each epoch, and ones made from the corpus's tables."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import pairwise
from random import Random
from typing import NamedTuple

from listcrawl.core.find import parse_html
from listcrawl.core.model import CandidateList, Cells, Mark, Row
from listcrawl.core.text.rows import read_row
from listcrawl.sources import read_file
from training.cache import cached, code_hash
from training.labels import LABELLED_ROWS
from training.paths import SHARED
from training.segment.examples import READING_CODE, Example
from training.segment.writing import Grid, Style, restyled, written

DEVELOPMENT_TABLES = 150
"""The corpus's first tables are not trained on, and serve to choose settings without touching ../shared/joined."""
_JOINING_WORDS = re.compile(r"\W*?\s\(?([^\W\d]+(?: [^\W\d]+){0,2}[.:]?) ")
_USUAL_CONCEPTS = ("organization", "person", "place", "year", "category")


class Sample(NamedTuple):
    """`cells` covers the first rows. What a sample does not know (`cells`, `kind`, `concepts`) is empty."""

    candidate: CandidateList
    cells: Cells = ()
    kind: str | None = None
    concepts: tuple[str, ...] = ()
    rewritten: bool = False
    """Whether its separators are ours. The network is told, so that their odds do not pass for those of real lists."""


class Labelled:
    """Makes samples from labelled lists."""

    def __init__(self, examples: list[Example]) -> None:
        self.records = [example for example in examples if example.kind == "record"]
        self.others = [example for example in examples if example.kind != "record"]
        self._short = [example for example in self.records if _is_short_and_full(example)]
        self._short_columns: dict[tuple[str, str], list[list[Row]]] = defaultdict(list)
        for example in self._short:
            for concept, column in zip(_concepts(example), zip(*_grid(example), strict=True), strict=True):
                if values := [Row(cell.text) for cell in column if cell]:
                    self._short_columns[_language(example), concept].append(values)
        self._by_language: dict[str, list[Example]] = defaultdict(list)
        self._joining: dict[tuple[str, str], list[str]] = defaultdict(list)
        for example in self.records:
            self._by_language[_language(example)].append(example)
            for concept, words in sorted(_joining_words(example)):
                self._joining[_language(example), concept].append(words)

    def varied(self, example: Example, random: Random) -> Sample:
        """The example with some of its rows, and at times with other separators or less markup."""
        rows = list(example.candidate.rows[:16])
        if example.kind != "record":
            chosen = random.sample(rows[:LABELLED_ROWS], min(len(rows), random.randint(3, LABELLED_ROWS)))
            return Sample(replace(example.candidate, rows=tuple(chosen)), kind=example.kind)
        count, concepts = len(example.cells), _concepts(example)
        order = random.sample(range(count), min(count, random.choice([2, 3, 4, 5, 6, 8, 8, 12])))
        unlabelled = rows[count:] if len(order) == count and random.random() < 0.4 else []
        rows, cells = [rows[k] for k in order] + unlabelled, [example.cells[k] for k in order]
        kind = "record" if 2 * sum(sum(map(bool, row)) > 1 for row in cells) >= len(cells) else None
        if random.random() < 0.12:
            grid = _grid(example)
            return self._restyled([grid[k] for k in order], concepts, example, random)
        if random.random() < 0.15:
            lost = random.choice([{"link"}, {"italic", "bold"}, {"link", "italic", "bold", "span", "small"}])
            rows, kind = [Row(row.text, tuple(m for m in row.marks if m.kind not in lost)) for row in rows], None
        return Sample(replace(example.candidate, rows=tuple(rows)), tuple(cells), kind, concepts)

    def crossed(self, example: Example, random: Random) -> Sample:
        """The example's columns with one or two from other lists put among them: labelled lists are seldom wide."""
        grid, concepts = _grid(example), list(_concepts(example))
        grid = random.sample(grid, min(len(grid), random.randint(2, 6)))
        for _ in range(random.randint(1, 2)):
            other = random.choice(self._by_language[_language(example)])
            k = random.randrange(len(other.cells[0]))
            values, concept = [row[k] for row in _grid(other) if row[k]], _concepts(other)[k]
            if concept not in (*concepts, "description") and values and all(len(v.text) < 50 for v in values):
                at = random.randint(1, len(concepts) - (concepts[-1] == "description"))
                concepts.insert(at, concept)
                random.shuffle(values)
                grid = [[*row[:at], values[n % len(values)], *row[at:]] for n, row in enumerate(grid)]
        return self._restyled(grid, tuple(concepts), example, random)

    def spaced(self, random: Random) -> Sample:
        """A labelled list of short cells, with nothing but a space between them."""
        example = random.choice(self._short)
        grid = [[cell and Row(cell.text) for cell in row] for row in _grid(example)]
        rows, cells = written(grid, [Style(" ")] * len(grid[0]))
        return Sample(replace(example.candidate, rows=tuple(rows)), tuple(cells), "record", _concepts(example))

    def assembled(self, random: Random) -> Sample:
        """Like `spaced`, but each column is of another list with such a column, so that no row is seen twice."""
        example, height = random.choice(self._short), random.randint(3, 7)
        concepts = _concepts(example)
        if len(concepts) == 2 or random.random() < 0.3:
            at, added = random.randint(1, len(concepts)), random.choice(_USUAL_CONCEPTS)
            concepts = (*concepts[:at], added, *concepts[at:])
        columns = []
        for concept in concepts:
            found = self._short_columns.get((_language(example), concept)) or self._short_columns["en", concept]
            values = random.choice(found)
            columns.append(random.sample(values, height) if len(values) >= height else random.choices(values, k=height))
        rows, cells = written([list(row) for row in zip(*columns, strict=True)], [Style(" ")] * len(columns))
        return Sample(replace(example.candidate, rows=tuple(rows)), tuple(cells), "record", concepts)

    def placed(self, sample: Sample, kind: str, random: Random) -> Sample:
        """The sample in the surroundings of a real list, or the lack of any would give its kind away."""
        around = (
            random.choice(self.records).candidate if random.random() < 0.7 else CandidateList(0, (), ancestry=("<ul>",))
        )
        return sample._replace(candidate=replace(around, rows=sample.candidate.rows), kind=kind)

    def single(self, tables: list[Grid], random: Random) -> Sample:
        """One column of a record list or a table, which makes a plain list."""
        grid = _grid(random.choice(self.records)) if random.random() < 0.6 else random.choice(tables)
        column = [row for (cell,) in _piece(grid, random, 1, random.randint(3, 8)) if (row := cell)]
        rows = tuple(row for row in column if not re.search(r"[(,:]| [-–—] ", row.text))
        sample = Sample(CandidateList(0, rows), tuple(((0, len(row.text)),) for row in rows))
        return self.placed(sample, "plain", random)

    def _restyled(self, grid: Grid, concepts: tuple[str, ...], example: Example, random: Random) -> Sample:
        joining = [self._joining.get((_language(example), concept), []) for concept in concepts]
        rows, cells = restyled(grid, random, joining)
        return Sample(CandidateList(0, tuple(rows)), tuple(cells), None, concepts, rewritten=random.random() < 0.8)


def training_tables() -> list[Grid]:
    return read_tables()[DEVELOPMENT_TABLES:]


@cache
def read_tables() -> list[Grid]:
    """The bodies of the corpus's tables."""
    return cached("tables", code_hash(*READING_CODE, "training/segment/samples.py"), _read_tables)


def _read_tables() -> list[Grid]:
    grids = []
    for page in read_file(str(SHARED / "corpus/tables.warc.gz")):
        rows = [[read_row(cell) for cell in row.css("td")] for row in parse_html(page).css("tr")[1:200]]
        grid = [[Row(cell.text) if cell.text else None for cell in row] for row in rows if len(row) == len(rows[0])]
        grid = [row for row in grid if sum(map(bool, row)) > 1 and sum(len(c.text) for c in row if c) < 300]
        if len(grid) >= 3:
            grids.append(grid)
    return grids


def joined(grid: Grid, random: Random) -> Sample:
    """Some rows and columns of a table, with nothing but a space between cells."""
    piece = _piece(grid, random, random.choice([2, 3, 3, 4, 5, 5, 6, 6, 6, 7]), random.choice([3, 4, 6, 8, 8, 10, 12]))
    rows, cells = written(piece, [Style(" ")] * len(piece[0]))
    return Sample(CandidateList(0, tuple(rows)), tuple(cells))


def punctuated(grid: Grid, random: Random) -> Sample:
    """Some rows and columns of a table, written as people write lists."""
    piece = _piece(grid, random, random.choice([2, 3, 3, 4, 5]), random.randint(3, 8))
    # A bracket or a dash inside a table's cell would be a cell of its own in a list.
    piece = [[None if cell and re.search(r"\(| [-–—] |^\W+$", cell.text) else cell for cell in row] for row in piece]
    rows, cells = restyled(piece, random)
    return Sample(CandidateList(0, tuple(rows)), tuple(cells), rewritten=random.random() < 0.8)


def _piece(grid: Grid, random: Random, width: int, height: int) -> Grid:
    top = random.randint(0, max(len(grid) - height, 0))
    rows = grid[top : top + height] if random.random() < 0.5 else random.sample(grid, min(height, len(grid)))
    columns = sorted(random.sample(range(len(grid[0])), min(width, len(grid[0]))))
    if random.random() < 0.15:
        random.shuffle(columns)
    return [[row[k] for k in columns] for row in rows]


def _is_short_and_full(example: Example) -> bool:
    spans = [span for row in example.cells for span in row]
    lengths = [span[1] - span[0] for span in spans if span]
    prose = "description" in _concepts(example)
    return len(example.cells) > 2 and len(lengths) >= 0.85 * len(spans) and max(lengths) < 45 and not prose


def _language(example: Example) -> str:
    return (example.page.language or "en")[:2]


def _concepts(example: Example) -> tuple[str, ...]:
    return tuple(column["concept"] for column in example.label["columns"])


def _joining_words(example: Example) -> set[tuple[str, str]]:
    """The words between cells, each with the concept of the cell that follows."""
    found = set()
    for row, spans in zip(example.candidate.rows, example.cells, strict=False):
        filled = [(span, concept) for span, concept in zip(spans, _concepts(example), strict=True) if span]
        for (earlier, _), (later, concept) in pairwise(filled):
            if words := _JOINING_WORDS.fullmatch(row.text, earlier[1], later[0]):
                found.add((concept, words[1]))
    return found


def _grid(example: Example) -> Grid:
    rows = zip(example.candidate.rows, example.cells, strict=False)
    return [[span and _slice(row, *span) for span in spans] for row, spans in rows]


def _slice(row: Row, start: int, end: int) -> Row:
    marks = [
        Mark(mark.kind, max(mark.start, start) - start, min(mark.end, end) - start)
        for mark in row.marks
        if mark.start < end and mark.end > start
    ]
    return Row(row.text[start:end], tuple(marks))
