"""What the network learns from: each table's features, and what is known of its columns' concepts and names."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from listcrawl.core.find import parse_html
from listcrawl.core.label.headings import PAGE_WORDS, Surroundings, read_surroundings
from listcrawl.core.label.learned.features import Features, table_features
from listcrawl.core.label.samples import CELL_WORDS, Cell, ColumnSample, sample_column, sample_table, spread
from listcrawl.core.model import Column, Row, Table
from listcrawl.core.text.stems import phrase_key
from listcrawl.core.vocabulary.language import page_language
from listcrawl.core.vocabulary.names import (
    CONCEPTS,
    GENERIC_NAMES,
    LANGUAGES,
    Name,
    name_positions,
    names_for,
    vocabulary,
)
from listcrawl.sources import read_pages
from training.paths import SHARED
from training.segment.examples import Example

NAME_COUNT = len(vocabulary()) + PAGE_WORDS + CELL_WORDS
GOLD, LABELLED, WRITTEN, OTHER = range(4)
"""The sets of labels. The gold set lists the most names for a column, and the written lists the fewest."""
_COLUMNS_A_NAME = 50
_LATER_NAME, _ONLY_IN_ENGLISH = 0.95, 0.2
_AS_HEADINGS = ("year", "date", "period", "place", "organization", "event", "role", "category")


class Answer(NamedTuple):
    """The concepts that a column may have, and how far each name, and each of the page's own words, is accepted."""

    concepts: tuple[str, ...]
    accepted: dict[str, float]
    page_words: Sequence[float] = ()

    def targets(self) -> tuple[np.ndarray, np.ndarray]:
        concepts, accepted = np.zeros(len(CONCEPTS), np.float32), np.zeros(NAME_COUNT, np.float32)
        concepts[[CONCEPTS.index(concept) for concept in self.concepts]] = 1
        accepted[[name_positions()[key] for key in self.accepted]] = list(self.accepted.values())
        accepted[len(vocabulary()) :][: len(self.page_words)] = self.page_words
        return concepts, accepted


class Lesson(NamedTuple):
    """One table. Tables of one `origin` are no independent witnesses to a feature."""

    features: list[Features]
    answers: list[Answer]
    origin: str
    weight: float = 1.0
    style: int = OTHER


def labelled_table(example: Example) -> Table:
    """The example's labelled rows as a table that has no names yet."""
    candidate = replace(
        example.candidate, rows=tuple(map(_without_images, example.candidate.rows[: len(example.cells)]))
    )
    columns = [Column(f"column_{number}") for number in range(1, len(example.cells[0]) + 1)]
    return Table(example.page, candidate, example.cells, columns, "gold")


def _without_images(row: Row) -> Row:
    """The labels pass over an image's text. On a page it is a cell, and never a word in the gap between two."""
    text = row.text
    for mark in row.marks:
        if mark.kind == "image":
            text = text[: mark.start] + " " * (mark.end - mark.start) + text[mark.end :]
    return row._replace(text=text)


def list_lessons(examples: Iterable[Example]) -> Iterator[Lesson]:
    """Each labelled list, with two samples of its cells. Some come again as a file, as cards, or as context."""
    records = [example for example in examples if example.kind == "record" and example.cells]
    on_page = Counter(example.page.page_id for example in records)
    for number, example in enumerate(records):
        table, origin = labelled_table(example), example.page.page_id
        language = page_language(example.page, example.evidence, [table])
        samples, around = sample_table(table), read_surroundings(table, language)
        answers = [
            _answer(column, language, (*around.words, *sample.words))
            for column, sample in zip(example.label["columns"], samples, strict=True)
        ]
        style = GOLD if example.is_gold else WRITTEN if example.collection.startswith("written") else LABELLED
        weight = (1.5 if example.is_gold else 1.0) * min(1.0, (3 / on_page[origin]) ** 0.5)
        for drawn in (samples, _other_cells(table, number)):
            yield Lesson(table_features(drawn, "row", language, around), answers, origin, weight / 1.5, style)
        if number % 4 == 0:
            bare = [answer._replace(page_words=()) for answer in answers]
            yield Lesson(table_features(samples, "file", language), bare, origin, weight / 2, style)
        elif number % 4 == 1 and "wiki" not in example.page.source + example.collection:
            yield Lesson(table_features(samples, "card", language, around), answers, origin, weight / 2, style)
        elif number % 2 == 0 and (k := _like_headings(samples, answers)) is not None:
            yield context_lesson(samples[k].values, answers[k], language, around, origin)


def _other_cells(table: Table, seed: int) -> list[ColumnSample]:
    """The samples that the table would give with its rows in another order."""
    rows = list(zip(table.candidate.rows, table.cells, strict=True))
    random.Random(seed).shuffle(rows)
    shuffled = replace(table, candidate=replace(table.candidate, rows=tuple(row for row, _ in rows)))
    drawn = sample_table(replace(shuffled, cells=tuple(spans for _, spans in rows)))
    return [sample._replace(cells=other.cells) for sample, other in zip(sample_table(table), drawn, strict=True)]


def _like_headings(samples: list[ColumnSample], answers: list[Answer]) -> int | None:
    """The column by whose values a page might have grouped the rows: the one that repeats most."""
    fitting = [k for k, answer in enumerate(answers) if answer.concepts[0] in _AS_HEADINGS and samples[k].values]
    return min(fitting, key=lambda k: len(set(samples[k].values)) / len(samples[k].values), default=None)


def context_lesson(values: list[str], answer: Answer, language: str, around: Surroundings, origin: str) -> Lesson:
    distinct = list(dict.fromkeys(value[0].upper() + value[1:] for value in values))
    sample = ColumnSample(distinct, list(map(Cell, spread(distinct))), 1.0)
    return Lesson(table_features([sample], "context", language, around), [answer._replace(page_words=())], origin, 0.5)


def _answer(column: dict, language: str, page_words: Sequence[str | None]) -> Answer:
    """A name is accepted as it is spelled on the page. The first that the labels list fits best."""
    concept, keys = column["concept"], [phrase_key(name) for name in column["names"]]
    spellings = _by_spelling(language if language in LANGUAGES else "en")
    in_own = [name.key for key in keys for name in _senses(spellings.get(key, []), concept, most=3)]
    in_english = [name.key for key in keys for name in _senses(_by_spelling("en").get(key, []), concept, most=1)]
    accepted = {key: _LATER_NAME if key in in_own else _ONLY_IN_ENGLISH for key in in_english or in_own}
    accepted |= {key: 0.7 for key in in_own if key not in accepted and concept in vocabulary()[key].concepts}
    if best := next((key for key, degree in accepted.items() if degree == _LATER_NAME), None):
        accepted[best] = 1.0
    return Answer((concept,), accepted, [float(bool(word) and phrase_key(word) in keys) for word in page_words])


def _senses(names: list[Name], concept: str, most: int) -> list[Name]:
    """`year` and `years` are one word and two names, and so are an actor's role and a function."""
    return sorted(names, key=lambda name: (name.concepts[0] != concept, concept not in name.concepts))[:most]


@cache
def _by_spelling(language: str) -> dict[str, list[Name]]:
    found = defaultdict(list)
    for name in vocabulary().values():
        for spelling in {name.spelled(language), name.spelled(language, "person")}:
            found[phrase_key(spelling)].append(name)
    return dict(found)


def headed_lessons() -> Iterator[Lesson]:
    """Bare columns from tables whose editors gave them a header that is in the vocabulary."""
    chance, taken = random.Random(0), Counter()
    for page in read_pages([str(SHARED / "corpus/tables.warc.gz")]):
        header, *rows = ([cell.text() for cell in row.iter()] for row in parse_html(page).css("tr")[:20])
        columns = [
            (names_for(label)[0], cells)
            for label, cells in zip(header, zip(*rows, strict=False), strict=False)
            if names_for(label) and sum(map(bool, cells)) >= 3
        ]
        columns = [(name, cells) for name, cells in columns if taken[name.key] < _COLUMNS_A_NAME][:5]
        if columns:
            taken.update(name.key for name, _ in columns)
            chance.shuffle(columns)
            answers = [_headed_answer(name) for name, _ in columns]
            yield bare_lesson([cells for _, cells in columns], answers, "en", page.doc_id or "", 0.4)


def _headed_answer(name: Name) -> Answer:
    generic = {GENERIC_NAMES[name.concepts[0]]: 0.5} if len(name.concepts) == 1 else {}
    return Answer(name.concepts, {name.key: 1.0, **generic} | {name.key: 1.0})


def bare_lesson(
    columns: Sequence[Sequence[str]], answers: list[Answer], language: str, origin: str, weight: float
) -> Lesson:
    return Lesson(table_features(list(map(sample_column, columns)), "file", language), answers, origin, weight)
