"""What the network sees of a column and of the text around its list. Train it again after any change here."""

import re
from functools import cache, lru_cache
from operator import attrgetter
from typing import Literal, NamedTuple
from urllib.parse import unquote

from listcrawl.core.label.headings import MENTION_PLACES, NO_SURROUNDINGS, PAGE_WORDS, Surroundings
from listcrawl.core.label.learned.words import (
    Bag,
    bag,
    gap_features,
    placed_classes,
    read_word,
    shape_features,
    text_features,
)
from listcrawl.core.label.samples import Cell, ColumnSample
from listcrawl.core.models.vectors import word_row
from listcrawl.core.text.stems import words_in
from listcrawl.core.vocabulary.formats import format_of
from listcrawl.core.vocabulary.gazetteer import classes_of, look_up
from listcrawl.core.vocabulary.lives import years_between
from listcrawl.core.vocabulary.names import LANGUAGES, name_positions

Setting = Literal["row", "card", "context", "file"]
"""Where columns stand. Only in a row do the gaps between cells say something, and in a file not even their order."""

Cue = tuple[int, int]
"""The position of a name that the page uses near a column, and where it is used."""

WORD_GROUPS = 4
CUE_KINDS = MENTION_PLACES + 2
_IN_CELLS, _OFFERED = MENTION_PLACES, MENTION_PLACES + 1
_WORDS_READ, _WORDS_OF_PROSE, _PROSE = 4, 3, 9
_TEXT_READ = 80
_LINK_NOTE = re.compile(r"_\(([^()]+)\)$")
_FILE_TYPE = re.compile(r"\.([a-z]{1,4})$")
_kind, _stem = attrgetter("kind"), attrgetter("stem")


class Features(NamedTuple):
    """A column's features. Those of its cells count 1 / `cell_count` each, and the others count whole."""

    of_cells: Bag
    cell_count: int
    of_column: Bag
    word_groups: tuple[list[int], ...]
    """The rows of the word vectors of its words, its cells' first and last words, and the words above its list."""
    cues: list[Cue]
    kind: str
    """A format, `text`, `prose` or `figures`."""
    is_ordered: bool


def table_features(
    samples: list[ColumnSample], setting: Setting, language: str, around: Surroundings = NO_SURROUNDINGS
) -> list[Features]:
    heading, title = _read_phrase("heading", around.heading), _read_phrase("title", around.title)
    shared = (
        _table_bag(setting, language, min(len(samples), 5), around.in_cell, around.is_numbered)
        + heading.features
        + title.features
        + _read_phrase("outer", around.outer).features
        + text_features("lead", words_in(around.lead_in[-50:])[-5:])
    )
    above, cues, positions = heading.rows or title.rows, _cues(around), name_positions()
    is_ordered = setting in ("row", "card")
    found: list[Features] = []
    kinds_seen: list[str] = []
    for position, sample in enumerate(samples):
        cells = _Cells(setting, title.words)
        kinds = list(map(cells.add, sample.cells))
        kind = max(kinds, key=kinds.count, default="empty")
        own = shared + _column_features(sample, kind)
        if is_ordered:
            # The first column of words is usually the one that a heading speaks of.
            place = f"{kind}{min(kinds_seen.count(kind), 2)}"
            own += _place_features(position, len(samples) - 1 - position, place)
            own += placed_classes(place, heading.classes)
        kinds_seen.append(kind)
        own_cues = [(positions[key], _IN_CELLS) for key in dict.fromkeys(cells.meanings)] if cells.meanings else []
        if any(words := sample.words):
            own_cues += [(len(positions) + k, _OFFERED) for k, word in enumerate(words, PAGE_WORDS) if word]
        groups = (cells.words, cells.firsts, cells.lasts, above)
        found.append(Features(b"".join(cells.bags), len(kinds) or 1, own, groups, cues + own_cues, kind, is_ordered))
    return found


class _Cells:
    """Gathers the features of a column's cells."""

    def __init__(self, setting: Setting, title_words: list[str]) -> None:
        self._setting, self._title_words = setting, title_words
        self.bags: list[Bag] = []
        self.words: list[int] = []
        self.firsts: list[int] = []
        self.lasts: list[int] = []
        self.meanings: list[str] = []

    def add(self, cell: Cell) -> str:
        """Add the cell's features, and return its rough kind."""
        (text, before, after, marks, _), bags = cell, self.bags
        words = words_in(text[:_TEXT_READ])
        bags += shape_features(text), _size_features(len(text).bit_length(), min(len(words), 7))
        if self._setting == "row":
            bags += gap_features("before", before[-30:]), gap_features("after", after[:30])
        if self._setting in ("row", "card"):
            bags.append(_mark_features(cell) if marks else _UNMARKED)
        if known_format := format_of(text):
            length = years_between(text) if known_format in ("period", "date") else None
            bags.append(bag(f"format={known_format}", f"years={length and min(length // 20, 3)}"))
            return known_format
        if not words:
            return "figures"
        self._add_words(words)
        return "prose" if len(words) > _PROSE or text[0].islower() else "text"

    def _add_words(self, words: list[str]) -> None:
        bags, is_prose = self.bags, len(words) > _PROSE
        read = list(map(read_word, words[: _WORDS_OF_PROSE if is_prose else _WORDS_READ]))
        first, last = read[0], read[-1] if len(read) == len(words) else read_word(words[-1])
        for word in read:
            bags.append(word.anywhere)
            self.words.append(word.row)
        self.firsts.append(first.row)
        self.lasts.append(last.row)
        bags += first.first, last.last, _kind_features(tuple(map(_kind, read[:3])))
        if len(words) == 1:
            bags.append(first.alone)
        elif len(words) <= 4 and (classes := classes_of(" ".join(map(_stem, read)))):
            bags.append(placed_classes("whole", classes))
        if not is_prose:
            self.meanings += first.meanings + last.meanings
        if words[-1] in self._title_words:
            bags.append(_IN_TITLE)


_UNMARKED, _IN_TITLE = bag("unmarked"), bag("in_title")


@cache
def _table_bag(setting: Setting, language: str, width: int, in_cell: bool, is_numbered: bool) -> Bag:
    known = language if language in (*LANGUAGES, "unknown") else "other"
    return bag(setting, f"language={known}", f"width={width}", f"in_cell={in_cell}", f"numbered={is_numbered}")


@cache
def _kind_features(kinds: tuple[str, ...]) -> Bag:
    return bag("kinds=" + "".join(kinds))


@cache
def _size_features(length: int, words: int) -> Bag:
    return bag(f"length={length}", f"words={words}")


@lru_cache(maxsize=5_000)
def _place_features(position: int, to_end: int, place: str) -> Bag:
    return bag(f"at={min(position, 3)}", f"to_end={min(to_end, 2)}", f"nth={place}")


def _column_features(sample: ColumnSample, kind: str) -> Bag:
    values = sample.values[:30]
    variety = int(3 * len(set(values)) / len(values)) if len(values) > 1 else -1
    features = _count_features(int(sample.filled * 4), variety, min(len(values).bit_length(), 4), kind)
    if len(values) > 2 and kind in ("number", "year") and all(v.isdecimal() and len(v) < 9 for v in values):
        numbers = list(map(int, values))
        features += bag(f"rising={numbers == sorted(numbers)},{numbers[0] <= 1}")
    return features


@cache
def _count_features(filled: int, variety: int, rows: int, kind: str) -> Bag:
    return bag(f"filled={filled}", f"variety={variety}", f"rows={rows}", f"kind={kind}")


def _mark_features(cell: Cell) -> Bag:
    features: dict[Bag, None] = {}
    first, last = cell.start, cell.start + len(cell.text)
    for kind, start, end, target in cell.marks[:4]:
        extent = "whole" if start <= first + 1 and end >= last - 1 else "opening" if start <= first else "part"
        features[bag(f"{kind}={extent}")] = None
        if target and extent != "part":
            features[_link_features(target)] = None
    return b"".join(features)


def _link_features(target: str) -> Bag:
    if "/wiki/" in target or "redlink=1" in target:
        note = _LINK_NOTE.search(target) if target[-1] == ")" else None
        return bag("to=article") + (text_features("to", words_in(unquote(note[1]))[:3]) if note else b"")
    file_type = _FILE_TYPE.search(target[-5:])
    ending = file_type[1] if file_type else target[-1] == "/"
    return bag(f"to={target[:4]}", f"to_file={ending}", f"to_home={'~' in target}")


class _Phrase(NamedTuple):
    features: Bag
    words: list[str]
    rows: list[int]
    classes: tuple[str, ...]


@lru_cache(maxsize=5_000)
def _read_phrase(where: str, text: str) -> _Phrase:
    words = words_in(text[:_TEXT_READ])[:5]
    found = list(map(look_up, words))
    features = text_features(where, words)
    if 1 < len(words) < 4:
        features += placed_classes(where, classes_of(" ".join([stem for stem, _ in found])))
    if known_format := format_of(text):
        features += bag(where + known_format)
    rows = [word_row(word)[0] for word in words] if where != "outer" else []
    return _Phrase(features, words, rows, sum([classes for _, classes in found[:3]], ()))


def _cues(around: Surroundings) -> list[Cue]:
    positions = name_positions()
    mentioned = [(positions[key], place) for place, keys in enumerate(around.mentions) if keys for key in keys]
    return mentioned + [(len(positions) + k, _OFFERED) for k, word in enumerate(around.words) if word]
