"""Finds the tables that answer a query, and which of their columns answers to each of its words."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from listcrawl.dataset.connection import load
from listcrawl.dataset.reader import Dataset
from listcrawl.query.filters import Filters
from listcrawl.query.matching import (
    MAX_STAR_COLUMNS,
    Header,
    choose_columns,
    commonest_columns,
    is_specific,
    meaning_of,
)
from listcrawl.query.parsing import Selected, Statement
from listcrawl.query.patterns import subject_test, topic_test
from listcrawl.query.readings import MEASURED_CONCEPTS

PAGE_FIELDS = {
    "page_title": "page_title",
    "page_language": "language",
    "section": "nullif(array_to_string(section, ' > '), '')",
    "parent_row": "parent",
    "table_id": "table_id",
}
ROW_TEXT = "row_text"
"""With PAGE_FIELDS, the columns that every table has."""
_DESCRIBED = "concat(c.name, chr(0), c.concept, chr(0), c.type, chr(0))"


class Shape(NamedTuple):
    """A set of columns that some tables share. `headed` says for each word whether their headings hold it."""

    id: int
    headers: tuple[Header, ...]
    measured: list[bool]
    headed: list[bool]
    tables: int


class Search:
    """Leaves the temporary table `found`: each table's id, its `place` in the order of results, and its picks.

    `pick_N` is the position, from 1, of the column for the Nth of `words`; 0 stands for the numbers of an `ol`.
    """

    def __init__(self, dataset: Dataset, statement: Statement, filters: Filters) -> None:
        self.dataset, self.filters = dataset, filters
        self.tests = filters.tests()
        if statement.topics:
            wanted = f"has {' or '.join(map(repr, statement.topics))} in its page's title or its headings"
            self.tests = {wanted: f"({' OR '.join(map(topic_test, statement.topics))})", **self.tests}
        selected = [column.word for column in statement.selected]
        self.required = [word for word in dict.fromkeys(selected + statement.compared) if not is_built_in(word)]
        sorted_by = [word for word, _ in statement.order]
        self.words = list(dict.fromkeys(self.required + [word for word in sorted_by if not is_built_in(word)]))
        self.matches: Counter[str] = Counter()
        """How many of the tables that pass `tests` have each word's column."""
        self._measured: Counter[str] = Counter()
        self._selected = len(set(selected).intersection(self.required))
        self._shapes = self._read_shapes()
        self._star_names = {} if selected else self._star()
        self.star = list(dict.fromkeys(self._star_names.values()))
        self.statement = statement if selected else replace(statement, selected=self._star_selection())
        self._pick_columns()

    @property
    def shape_counts(self) -> Counter[tuple[Header, ...]]:
        counts: Counter[tuple[Header, ...]] = Counter()
        for shape in self._shapes:
            counts[shape.headers] += shape.tables
        return counts

    def pick_of(self, word: str, selected: bool) -> int:
        """The N of the word's `pick_N`. The columns of `*` come after `words`."""
        if selected and self.star and word in self.star:
            return len(self.words) + self.star.index(word) + 1
        return self.words.index(word) + 1

    def is_measured(self, word: str) -> bool:
        """Whether the word's columns sort by value. Titles sort as text, though some are `1984` or `Apollo 13`."""
        return self._measured[word] * 2 >= self.matches[word] > 0

    def _read_shapes(self) -> list[Shape]:
        """Tables far outnumber their distinct sets of columns, so only those are matched.

        A shape is stored as one text, which DuckDB copies and groups much faster than lists.
        """
        headed = [subject_test(word) if is_specific(word) else "false" for word in self.words]
        flags = ", ".join(f"if({flag}, 'y', 'n')" for flag in ["positions NOTNULL", *headed])
        self.dataset.connection.execute(f"""
            CREATE TEMP TABLE passed AS
            SELECT table_id, page_title, page_id, revision, list_index, concat(
                array_to_string(list_transform(columns, lambda c: {_DESCRIBED}), ''), {flags}
            ) AS shape
            FROM tables WHERE {" AND ".join(self.tests.values()) or "true"};
            CREATE TEMP TABLE shapes AS SELECT shape, count(*) AS tables FROM passed GROUP BY 1
        """)
        return [_shape(*found) for found in self.dataset.fetch("SELECT rowid, shape, tables FROM shapes")]

    def _star(self) -> dict[str, str]:
        counts: Counter[tuple[Header, ...]] = Counter()
        for shape in self._shapes:
            if self._is_complete(choose_columns(shape.headers, self.words, shape.headed, 0)):
                counts[shape.headers] += shape.tables
        return {meaning: name for meaning, name in commonest_columns(counts).items() if not is_built_in(name)}

    def _star_selection(self) -> tuple[Selected, ...]:
        return tuple(Selected(name, name) for name in self.star[:MAX_STAR_COLUMNS] or [ROW_TEXT])

    def _is_complete(self, positions: list[int | None]) -> bool:
        return None not in positions[: len(self.required)]

    def _pick_columns(self) -> None:
        star = self.star[:MAX_STAR_COLUMNS]
        names = [f"pick_{number}" for number in range(1, len(self.words) + len(star) + 1)]
        picked = []
        for shape in self._shapes:
            positions = choose_columns(shape.headers, self.words, shape.headed, self._selected)
            self._count_matches(shape, positions)
            if self._is_complete(positions):
                positions += self._star_positions(shape.headers, star) if star else []
                picks = [None if at is None else at + 1 if shape.headers[at].name else 0 for at in positions]
                picked.append({"id": shape.id, **dict(zip(names, picks, strict=True))})
        load(self.dataset.connection, "picked", dict.fromkeys(["id", *names], "INTEGER"), picked)
        self.dataset.connection.execute("""
            CREATE TEMP TABLE found AS
            SELECT table_id, row_number() OVER (ORDER BY page_title, page_id, revision, list_index) AS place, picked.*
            FROM passed JOIN shapes USING (shape) JOIN picked ON shapes.rowid = picked.id
        """)

    def _star_positions(self, headers: tuple[Header, ...], star: list[str]) -> list[int | None]:
        leftmost = {self._star_names.get(meaning_of(header)): at for at, header in reversed(list(enumerate(headers)))}
        return [leftmost.get(name) for name in star]

    def _count_matches(self, shape: Shape, positions: list[int | None]) -> None:
        for word, position in zip(self.words, positions, strict=True):
            if position is not None:
                self.matches[word] += shape.tables
                self._measured[word] += shape.tables * shape.measured[position]


def _shape(shape_id: int, text: str, tables: int) -> Shape:
    *fields, flags = text.split("\0")
    columns = [fields[start : start + 3] for start in range(0, len(fields), 3)]
    is_numbered, *headed = (flag == "y" for flag in flags)
    if is_numbered:
        columns.append(["", "", "integer"])
    headers = tuple(Header(name, concept) for name, concept, _ in columns)
    measured = [kind != "string" or concept in MEASURED_CONCEPTS for _, concept, kind in columns]
    return Shape(shape_id, headers, measured, headed, tables)


def is_built_in(word: str) -> bool:
    return word.lower() in PAGE_FIELDS or word.lower() == ROW_TEXT
