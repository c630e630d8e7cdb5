"""What the model learns from: each table's features, and what is known of its columns' concepts and names."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from listcrawl.core.find import parse_html
from listcrawl.core.label.learned.features import Features, table_features
from listcrawl.core.label.samples import sample_column, sample_table
from listcrawl.core.model import Column, Table
from listcrawl.core.text.stems import phrase_key
from listcrawl.core.vocabulary.language import page_language
from listcrawl.core.vocabulary.names import CONCEPTS, GENERIC_NAMES, LANGUAGES, Name, names_for, vocabulary
from listcrawl.sources import read_pages
from training.paths import SHARED
from training.segment.examples import Example

_COLUMNS_A_NAME = 50
_KEYS = {key: position for position, key in enumerate(vocabulary())}
_BY_SPELLING: dict[tuple[str, str], list[Name]] = {}
for _name in vocabulary().values():
    for _language in LANGUAGES:
        _BY_SPELLING.setdefault((_language, phrase_key(_name.spelled(_language))), []).append(_name)
_BY_SPELLING["ru", phrase_key("имя")] = [vocabulary()["name"]]


class Answer(NamedTuple):
    """The concepts that a column may have, and how far each name is accepted, the best first."""

    concepts: tuple[str, ...]
    accepted: dict[str, float]

    def targets(self) -> np.ndarray:
        """The values wanted of the network's outputs."""
        targets = np.zeros(len(CONCEPTS) + 2 * len(_KEYS), np.float32)
        targets[[CONCEPTS.index(concept) for concept in self.concepts]] = 1
        for rank, (key, degree) in enumerate(self.accepted.items()):
            targets[len(CONCEPTS) + _KEYS[key]] = degree
            targets[len(CONCEPTS) + len(_KEYS) + _KEYS[key]] = degree * (rank == 0)
        return targets


class Lesson(NamedTuple):
    """One table. Tables of one `origin` are no independent witnesses to a feature."""

    features: list[Features]
    answers: list[Answer]
    origin: str
    weight: float = 1.0


def labelled_table(example: Example) -> Table:
    """The example's labelled rows as a table that has no names yet."""
    candidate = replace(example.candidate, rows=example.candidate.rows[: len(example.cells)])
    columns = [Column(f"column_{number}") for number in range(1, len(example.cells[0]) + 1)]
    return Table(example.page, candidate, example.cells, columns, "gold")


def list_lessons(examples: Iterable[Example]) -> Iterator[Lesson]:
    """Each labelled list as it stands. One in three is also taught as bare columns, as `listcrawl label` gets them."""
    records = [example for example in examples if example.kind == "record" and example.cells]
    on_page = Counter(example.page.page_id for example in records)
    for number, example in enumerate(records):
        table = labelled_table(example)
        language = page_language(example.page, example.evidence, [table])
        samples = sample_table(table)
        answers = [_answer(column, language) for column in example.label["columns"]]
        weight = (1.3 if example.is_gold else 1.0) * min(1.0, (3 / on_page[example.page.page_id]) ** 0.5)
        yield Lesson(table_features(samples, table, language), answers, example.page.page_id, weight)
        if number % 3 == 0:
            yield Lesson(table_features(samples, None, language), answers, example.page.page_id, weight / 2)


def _answer(column: dict, language: str) -> Answer:
    concept, keys = column["concept"], [phrase_key(name) for name in column["names"]]
    language = language if language in LANGUAGES else "en"
    in_own = {name.key for key in keys for name in _BY_SPELLING.get((language, key), [])}
    accepted: dict[str, float] = {}
    for key in keys:
        meant = _BY_SPELLING.get(("en", key)) or _BY_SPELLING.get((language, key), [])
        # `year` and `years` are one word, and two names.
        for name in sorted(meant, key=lambda name: name.concepts[0] != concept)[: 1 if key != "role" else 2]:
            if name.key not in ("role", "part") or (name.key == "part") == (concept == "person"):
                accepted.setdefault(name.key, 1.0 if name.key in in_own else 0.6)
    return Answer((concept,), accepted)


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
    return Lesson(table_features(list(map(sample_column, columns)), None, language), answers, origin, weight)
