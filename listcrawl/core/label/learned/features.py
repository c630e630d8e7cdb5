"""What the model sees of a column and of the text around its list. Retrain the model after any change here."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from listcrawl.core.label.samples import Cell, ColumnSample
from listcrawl.core.model import Table
from listcrawl.core.models.vectors import word_row
from listcrawl.core.text.stems import WORD, phrase_key, stem
from listcrawl.core.vocabulary.formats import format_of
from listcrawl.core.vocabulary.gazetteer import classes_of

WORD_GROUPS = 4
_WORDS_READ = 6
_TEXT_READ = 120
_RUN = re.compile("a(?<=aa)a*|A(?<=AA)A*|x(?<=xx)x*")
_LONG_NUMBER = re.compile("9{5,}")
_LINK_NOTE = re.compile(r"_\(([^()]+)\)$")
_FILE_TYPE = re.compile(r"\.([a-z]{1,4})$")

Names = tuple[str, ...]


class Features(NamedTuple):
    """A column's features. Those of its cells count 1 / `cell_count` each, and the others count whole."""

    of_cells: list[str]
    cell_count: int
    of_column: list[str]
    word_groups: tuple[list[int], ...]
    """The rows of the word vectors of its words, its cells' first and last words, and the words above its list."""


class _Word(NamedTuple):
    anywhere: Names
    first: Names
    last: Names
    kind: str
    row: int


class _Shapes(dict[int, str]):
    """A self-filling table for str.translate: capitals to `A`, small letters to `a`, others to `x`, digits to 9."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        shape = "A" if char.isupper() else "a" if char.islower() else "x" if char.isalpha() else char
        self[code] = "9" if char.isdigit() else "-" if char in "–—−" else shape
        return self[code]


_SHAPES = _Shapes()


def table_features(samples: list[ColumnSample], table: Table | None, language: str) -> list[Features]:
    """Each column's features. Columns with no list behind them (`table` is None) come in no meaningful order."""
    context, topics = _context_features(table) if table else (["bare"], [])
    context += (f"language={language}", f"width={min(len(samples), 5)}")
    title_words = set(WORD.findall(table.page.title or "")[:6]) if table else set()
    above = [_word(word).row for word in WORD.findall(_heading(table))[:5]] if table else []
    found = []
    kinds_seen: list[str] = []
    for position, sample in enumerate(samples):
        of_cells: list[str] = []
        groups: tuple[list[int], ...] = ([], [], [], above)
        kinds = [_add_cell(cell, title_words, table is not None, of_cells, groups) for cell in sample.cells]
        kind = max(kinds, key=kinds.count, default="empty")
        own = [*context, *_column_features(sample), f"kind={kind}"]
        if table:
            # The first column of words is usually the one that a heading speaks of.
            place = f"{kind}{min(kinds_seen.count(kind), 2)}"
            own += (f"at={min(position, 3)}", f"to_end={min(len(samples) - 1 - position, 2)}", f"nth={place}")
            own += (f"{topic}&{place}" for topic in topics)
        kinds_seen.append(kind)
        found.append(Features(of_cells, max(len(sample.cells), 1), own, groups))
    return found


def _column_features(sample: ColumnSample) -> list[str]:
    values = sample.values[:30]
    variety = int(3 * len(set(values)) / len(values)) if len(values) > 1 else "one"
    features = [f"filled={int(sample.filled * 4)}", f"variety={variety}", f"rows={min(len(values).bit_length(), 4)}"]
    if len(values) > 2 and all(value.isdecimal() and len(value) < 9 for value in values):
        numbers = list(map(int, values))
        features.append(f"rising={numbers == sorted(numbers)},{numbers[0] <= 1}")
    return features


def _add_cell(
    cell: Cell, title_words: set[str], in_list: bool, features: list[str], groups: tuple[list[int], ...]
) -> str:
    """Add the cell's features, and return its rough kind: a format, `text`, `prose` or `figures`."""
    text = cell.text[:_TEXT_READ]
    words = WORD.findall(text)
    features += _shape_features(_RUN.sub("", text[:40].translate(_SHAPES)))
    features += _size_features(len(cell.text).bit_length(), min(len(words), 7))
    if in_list:
        features += _gap_features("before", cell.before[-30:])
        features += _gap_features("after", cell.after[:30])
        features += _mark_features(cell) if cell.marks else ("unmarked",)
    if known_format := format_of(cell.text):
        features.append(f"format={known_format}")
        return known_format
    if not words:
        return "figures"
    read = list(map(_word, words[:_WORDS_READ]))
    for word in read:
        features += word.anywhere
        groups[0].append(word.row)
    first, last = read[0], _word(words[-1])
    features += first.first + last.last
    groups[1].append(first.row)
    groups[2].append(last.row)
    features.append("kinds=" + "".join([word.kind for word in read[:3]]))
    if len(words) <= 4:
        features += _whole_features(" ".join(map(stem, words)))
    if words[-1] in title_words:
        features.append("in_title")
    return "prose" if len(words) > 9 or text[0].islower() else "text"


@lru_cache(maxsize=20_000)
def _whole_features(key: str) -> Names:
    return tuple([f"whole:{name}" for name in classes_of(key)])


@cache
def _size_features(length: int, words: int) -> Names:
    return f"length={length}", f"words={words}"


@lru_cache(maxsize=20_000)
def _shape_features(shape: str) -> tuple[str, ...]:
    shape = _LONG_NUMBER.sub("99999", shape)
    signs = [f"has={sign}" for sign in sorted(set(shape))]
    small = min(shape.count(" a"), 3)
    return f"shape={shape[:14]}", f"opens={shape[:4]}", f"closes={shape[-3:]}", f"small={small}", *signs


@lru_cache(maxsize=50_000)
def _word(word: str) -> _Word:
    key = stem(word)
    anywhere, first, last, kind = _class_features(classes_of(key), word[0].islower())
    return _Word(
        (f"word={key}", *(anywhere or ("unknown", f"tail={key[-2:]}"))),
        (f"first={key}", f"first_tail={key[-3:]}", *first),
        (f"last_tail={key[-3:]}", *last),
        "I" if len(word) == 1 and word.isupper() else kind,
        word_row(word)[0],
    )


@cache
def _class_features(classes: tuple[str, ...], is_small: bool) -> tuple[Names, Names, Names, str]:
    """A word's classes as features for anywhere, the first and the last word of a cell, and one letter for them all."""
    if is_small:
        classes = tuple(name for name in classes if name not in ("given", "surname", "city"))
    kind = next((name[0] for name in ("given", "common", "surname") if name in classes), "u")
    first, last = (tuple(f"{end}:{name}" for name in classes) for end in ("first", "last"))
    return classes, first, last, kind if is_small else kind.upper()


@lru_cache(maxsize=5_000)
def _gap_features(side: str, gap: str) -> tuple[str, ...]:
    signs = "".join(WORD.sub("a", gap).translate(_SHAPES).split())
    nearest = signs[-1:] if side == "before" else signs[:1]
    features = [f"{side}={signs[:4]}" if gap else f"{side}_edge", f"{side}_sign={nearest}"]
    return *features, *_text_features(side, WORD.findall(gap)[-3:])


def _mark_features(cell: Cell) -> Iterable[str]:
    features: dict[str, None] = {}
    for kind, start, end, target in cell.marks[:4]:
        extent = "whole" if start <= 1 and end >= len(cell.text) - 1 else "opening" if start <= 0 else "part"
        features[f"{kind}={extent}"] = None
        if target and extent != "part":
            features.update(dict.fromkeys(_link_features(target)))
    return features


def _link_features(target: str) -> list[str]:
    if "/wiki/" in target or "redlink=1" in target:
        note = _LINK_NOTE.search(target) if target[-1] == ")" else None
        return ["to=article", *_text_features("to", WORD.findall(unquote(note[1]))[:3] if note else ())]
    file_type = _FILE_TYPE.search(target[-5:])
    return [
        f"to={target[:4]}",
        f"to_file={file_type[1] if file_type else target[-1] == '/'}",
        f"to_home={'~' in target}",
    ]


def _heading(table: Table) -> str:
    candidate = table.candidate
    return candidate.header or (candidate.section[-1] if candidate.section else table.page.title or "")


def _context_features(table: Table) -> tuple[list[str], list[str]]:
    """The features of the text around a list, and those of them that say what the list is about."""
    candidate = table.candidate
    *outer, heading = candidate.section or ("",)
    near = _phrase_features("heading", candidate.header or heading)
    topics = [feature for feature in near if feature.startswith("heading:")][:4]
    features = [*near, *_phrase_features("outer", heading if candidate.header else outer[-1] if outer else "")]
    features += _phrase_features("title", table.page.title or "")
    features += _text_features("lead", WORD.findall(candidate.lead_in or candidate.parent or "")[-10:])
    if candidate.header:
        features.append("in_cell")
    if candidate.positions:
        features.append("numbered")
    return features, topics


@lru_cache(maxsize=5_000)
def _phrase_features(where: str, text: str) -> tuple[str, ...]:
    words = WORD.findall(text[:_TEXT_READ])[:6]
    whole = [f"{where}:{name}" for name in classes_of(phrase_key(text))] if 1 < len(words) < 4 else []
    known_format = format_of(text)
    return *whole, *_text_features(where, words), *([f"{where}_format={known_format}"] if known_format else [])


def _text_features(where: str, words: Iterable[str]) -> list[str]:
    features: list[str] = []
    for word in words:
        features += _placed_word(where, word)
    return list(dict.fromkeys(features))


@lru_cache(maxsize=20_000)
def _placed_word(where: str, word: str) -> tuple[str, ...]:
    key = stem(word)
    vague = ("common", "given", "surname", "city", "of", "in", "and", "article")
    classes = [name for name in classes_of(key) if where in ("before", "after") or name not in vague]
    return f"{where}={key}", *[f"{where}:{name}" for name in classes]
