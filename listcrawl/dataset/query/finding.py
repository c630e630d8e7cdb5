"""Finds the tables that answer a query, and which of their columns answers to each of its words."""

from collections import Counter
from dataclasses import replace

from listcrawl.dataset.connection import load
from listcrawl.dataset.query.filters import Filters
from listcrawl.dataset.query.matching import (
    MAX_STAR_COLUMNS,
    Fit,
    Header,
    choose_columns,
    commonest_columns,
    is_specific,
)
from listcrawl.dataset.query.parsing import Selected, Statement
from listcrawl.dataset.query.patterns import topic_test
from listcrawl.dataset.reader import Dataset

PAGE_FIELDS = {
    "page_title": "page_title",
    "page_language": "language",
    "section": "nullif(array_to_string(section, ' > '), '')",
    "parent_row": "parent",
    "table_id": "table_id",
}
ROW_TEXT = "row_text"
"""With PAGE_FIELDS, the columns that every table has."""


class Search:
    """Leaves the temporary table `found`: each table's id, its `place` in the order of results, and its `picks`.

    A pick is the position, from 1, of the column for one of `words`; 0 stands for the numbers of an `ol`.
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
        self._selected = len(set(selected).intersection(self.required))
        self._shapes = self._read_shapes()
        self.star = [] if selected else self._star()
        self.statement = statement if selected else replace(statement, selected=self._star_selection())
        self._pick_columns()

    @property
    def shape_counts(self) -> Counter[tuple[Header, ...]]:
        counts: Counter[tuple[Header, ...]] = Counter()
        for _, headers, _, count in self._shapes:
            counts[headers] += count
        return counts

    def pick_of(self, word: str, selected: bool) -> int:
        """The word's position in `picks`, from 1. The columns of `*` come after `words`."""
        if selected and self.star and word in self.star:
            return len(self.words) + self.star.index(word) + 1
        return self.words.index(word) + 1

    def _read_shapes(self) -> list[tuple[int, tuple[Header, ...], list[bool], int]]:
        """Tables far outnumber their distinct sets of columns, so only those are matched."""
        headed = ", ".join(topic_test(word) if is_specific(word) else "false" for word in self.words)
        self.dataset.connection.execute(f"""
            CREATE TEMP TABLE passed AS
            SELECT table_id, row_number() OVER (ORDER BY page_title, url, source, revision, list_index) AS place,
                list_transform(columns, lambda c: coalesce(c.name, '')) AS names,
                list_transform(columns, lambda c: coalesce(c.concept, '')) AS concepts,
                positions IS NOT NULL AS numbered, [{headed}]::BOOLEAN[] AS headed
            FROM tables WHERE {" AND ".join(self.tests.values()) or "true"};
            CREATE TEMP TABLE shapes AS
            SELECT names, concepts, numbered, headed, list({{table_id: table_id, place: place}}) AS members
            FROM passed GROUP BY ALL
        """)
        shapes = self.dataset.fetch("SELECT rowid, names, concepts, numbered, headed, len(members) FROM shapes")
        return [
            (shape, (*map(Header, names, concepts), *[Header("", "")] * numbered), headed, count)
            for shape, names, concepts, numbered, headed, count in shapes
        ]

    def _star(self) -> list[str]:
        counts: Counter[tuple[Header, ...]] = Counter()
        for _, headers, headed, count in self._shapes:
            if self._is_complete(choose_columns(headers, self.words, headed, 0, Fit.POSITION)):
                counts[headers] += count
        return [name for name in commonest_columns(counts) if not is_built_in(name)]

    def _star_selection(self) -> tuple[Selected, ...]:
        return tuple(Selected(name, name) for name in self.star[:MAX_STAR_COLUMNS] or [ROW_TEXT])

    def _is_complete(self, positions: list[int | None]) -> bool:
        return None not in positions[: len(self.required)]

    def _pick_columns(self) -> None:
        star, picked = self.star[:MAX_STAR_COLUMNS], []
        for shape, headers, headed, count in self._shapes:
            positions = choose_columns(headers, self.words, headed, self._selected, Fit.POSITION)
            for word, position in zip(self.words, positions, strict=True):
                self.matches[word] += 0 if position is None else count
            if self._is_complete(positions):
                positions += choose_columns(headers, star, [False] * len(star), len(star), Fit.TRANSLATION)
                picks = [None if at is None else at + 1 if headers[at].name else 0 for at in positions]
                picked.append({"shape": shape, "picks": picks})
        load(self.dataset.connection, "picked", {"shape": "BIGINT", "picks": ["INTEGER"]}, picked)
        self.dataset.connection.execute("""
            CREATE TEMP TABLE found AS
            SELECT unnest(members, recursive := true), picks FROM shapes JOIN picked ON shapes.rowid = picked.shape
        """)


def is_built_in(word: str) -> bool:
    return word.lower() in PAGE_FIELDS or word.lower() == ROW_TEXT
