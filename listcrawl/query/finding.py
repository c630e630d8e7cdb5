"""Finds the tables that answer a query, and which of their columns answers to each of its words."""

from collections import Counter
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from listcrawl.core.vocabulary.names import vocabulary
from listcrawl.dataset.connection import load
from listcrawl.dataset.reader import Dataset
from listcrawl.query.filters import Filters
from listcrawl.query.matching import (
    MAX_STAR_COLUMNS,
    NUMBERING,
    YEAR_OF_PAGE,
    Header,
    choose_columns,
    commonest_columns,
    headers_of,
    life_event,
    meaning_of,
    subjects,
)
from listcrawl.query.parsing import Selected, Statement, part_of
from listcrawl.query.readings import MEASURED_CONCEPTS, QUANTITY_CONCEPTS
from listcrawl.query.topics import HEADINGS, near_test, subject_test, topic_test

PAGE_FIELDS = {
    "page_title": "page_title",
    "page_language": "language",
    "section": "nullif(array_to_string(section, ' > '), '')",
    "parent_row": "parent",
    "lead_in": "lead_in",
    "table_id": "table_id",
    "confidence": "round(confidence::DOUBLE, 3)::VARCHAR",
    "form": "form",
    "selector": "selector",
}
ROW_TEXT = "row_text"
"""With PAGE_FIELDS, the columns that every table has."""
FROM_TITLE = 2**20
"""The pick that stands for the page's title."""
_IS_A_YEAR = "regexp_full_match(page_title, '[0-9]{3,4}')"
_PLURALS = {"born": "births", "died": "deaths"}
_DESCRIBED = "concat(c.name, chr(0), c.concept, chr(0), c.type, chr(0), c.unit, chr(0))"


class Shape(NamedTuple):
    """A set of columns that some tables share. `headed` has the names that their headings announce."""

    id: int
    headers: tuple[Header, ...]
    measured: list[bool]
    with_units: list[bool]
    headed: frozenset[str]
    tables: int


class Search:
    """Leaves the temporary table `found`: each table's id, its `place` in the order of results, and its picks.

    `pick_N` is the position, from 1, of the column for the Nth of `words`; 0 stands for the numbers of an `ol`,
    and a negative position for one end of a lifespan. `in_topic` says which rows count, where their context decides.
    """

    def __init__(self, dataset: Dataset, statement: Statement, filters: Filters) -> None:
        self.dataset, self.filters = dataset, filters
        self.tests = filters.tests()
        self._topics = statement.topics
        if statement.topics:
            self.tests = self._topic_test() | self.tests
        selected = [part_of(column.word)[0] for column in statement.selected]
        self.required = [word for word in dict.fromkeys(selected + statement.compared) if not is_built_in(word)]
        sorted_by = [part_of(word)[0] for word, _ in statement.order]
        self.words = list(dict.fromkeys(self.required + [word for word in sorted_by if not is_built_in(word)]))
        self.matches: Counter[str] = Counter()
        """How many of the tables that pass `tests` have each word's column."""
        self.taken: dict[str, Counter[str]] = {word: Counter() for word in self.words}
        """For each word, the names of the columns taken for it, and in how many of the tables found."""
        self._with_units: set[str] = set()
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
        return word.lower() == "confidence" or self._measured[word] * 2 >= self.matches[word] > 0

    def may_have_units(self, word: str) -> bool:
        return word in self._with_units

    def _topic_test(self) -> dict[str, str]:
        """Leaves `by_context`, the tables that match only in those rows whose context cells complete the topic."""
        whole = " OR ".join(map(topic_test, self._topics))
        wanted = f"has {' or '.join(map(repr, self._topics))} in its page's title or its headings"
        if not self.dataset.fetch("FROM tables SELECT 1 WHERE context_columns > 0 LIMIT 1"):
            return {wanted: f"({whole})"}
        headings = f"concat({HEADINGS}, ' > ', array_to_string(cells[:context_columns], ' > '))"
        by_row = " OR ".join(topic_test(topic, headings) for topic in self._topics)
        self.dataset.connection.execute(f"""
            CREATE TEMP TABLE by_context AS FROM (
                SELECT table_id, list_transform(rows, lambda cells: {by_row}) AS in_topic
                FROM tables WHERE context_columns > 0 AND NOT ({whole})
            ) WHERE list_bool_or(in_topic)
        """)
        return {wanted: f"({whole} OR table_id IN (SELECT table_id FROM by_context))"}

    def _read_shapes(self) -> list[Shape]:
        """Tables far outnumber their distinct sets of columns, so only those are matched.

        A shape is stored as one text, which DuckDB copies and groups much faster than lists.
        """
        keys = subjects(self.words)
        headed = [subject_test(_PLURALS.get(key) or vocabulary()[key].spellings[0]) for key in keys]
        flags = ", ".join(f"if({flag}, 'y', 'n')" for flag in ["positions NOTNULL", _IS_A_YEAR, *headed])
        is_near = " OR ".join(map(near_test, self._topics)) or "NULL"
        self.dataset.connection.execute(f"""
            CREATE TEMP TABLE IF NOT EXISTS by_context (table_id VARCHAR, in_topic BOOLEAN[]);
            CREATE TEMP TABLE passed AS
            SELECT table_id, page_title, page_id, revision, list_index, {is_near} AS is_near, concat(
                array_to_string(list_transform(columns, lambda c: {_DESCRIBED}), ''), context_columns, chr(0), {flags}
            ) AS shape
            FROM tables WHERE {" AND ".join(self.tests.values()) or "true"};
            CREATE TEMP TABLE shapes AS SELECT shape, count(*) AS tables FROM passed GROUP BY 1
        """)
        return [_shape(keys, *found) for found in self.dataset.fetch("SELECT rowid, shape, tables FROM shapes")]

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
                self._count_taken(shape, positions)
                positions += self._star_positions(shape.headers, star) if star else []
                picks = [_pick(word, shape.headers, at) for word, at in zip(self.words + star, positions, strict=True)]
                picked.append({"id": shape.id, **dict(zip(names, picks, strict=True))})
        load(self.dataset.connection, "picked", dict.fromkeys(["id", *names], "INTEGER"), picked)
        self.dataset.connection.execute("""
            CREATE TEMP TABLE found AS
            SELECT table_id, page_id AS found_page, in_topic, picked.*,
                CASE WHEN in_topic NOTNULL THEN 'context' WHEN is_near THEN 'heading' WHEN NOT is_near THEN 'title' END
                    AS matched_by,
                row_number() OVER (ORDER BY matched_by = 'title', page_title, page_id, revision, list_index) AS place
            FROM passed JOIN shapes USING (shape) JOIN picked ON shapes.rowid = picked.id
                LEFT JOIN by_context USING (table_id)
        """)

    def _star_positions(self, headers: tuple[Header, ...], star: list[str]) -> list[int | None]:
        leftmost = {self._star_names.get(meaning_of(header)): at for at, header in reversed(list(enumerate(headers)))}
        return [leftmost.get(name) for name in star]

    def _count_matches(self, shape: Shape, positions: list[int | None]) -> None:
        for word, position in zip(self.words, positions, strict=True):
            if position is not None:
                self.matches[word] += shape.tables
                self._measured[word] += shape.tables * shape.measured[position]

    def _count_taken(self, shape: Shape, positions: list[int | None]) -> None:
        for word, position in zip(self.words, positions, strict=True):
            if position is not None:
                self.taken[word][shape.headers[position].name] += shape.tables
                if shape.with_units[position]:
                    self._with_units.add(word)


def _pick(word: str, headers: tuple[Header, ...], position: int | None) -> int | None:
    if position is None:
        return None
    if (header := headers[position]) in (NUMBERING, YEAR_OF_PAGE):
        return 0 if header == NUMBERING else FROM_TITLE
    return -position - 1 if life_event(word, header) else position + 1


def _shape(keys: list[str], shape_id: int, text: str, tables: int) -> Shape:
    *fields, context_width, flags = text.split("\0")
    columns = [fields[start : start + 4] for start in range(0, len(fields), 4)]
    is_numbered, is_a_year, *headed = (flag == "y" for flag in flags)
    headers = headers_of([(name, concept) for name, concept, _, _ in columns], int(context_width or 0))
    measured = [kind != "string" or concept in MEASURED_CONCEPTS for _, concept, kind, _ in columns]
    with_units = [bool(unit) or concept in QUANTITY_CONCEPTS for _, concept, _, unit in columns]
    is_by_day = is_a_year and any(concept == "date" for _, concept, _, _ in columns)
    headers += tuple(compress((NUMBERING, YEAR_OF_PAGE), (is_numbered, is_by_day)))
    return Shape(
        shape_id,
        headers,
        [*measured, True, True],
        [*with_units, False, False],
        frozenset(compress(keys, headed)),
        tables,
    )


def is_built_in(word: str) -> bool:
    return word.lower() in PAGE_FIELDS or word.lower() == ROW_TEXT
