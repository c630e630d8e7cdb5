"""The features of one word, one shape or one gap. They recur from page to page, so each is hashed once and kept."""

import re
from array import array
from functools import cache, lru_cache
from struct import Struct
from typing import NamedTuple
from zlib import crc32

from listcrawl.core.models.vectors import word_row
from listcrawl.core.text.stems import WORD, words_in
from listcrawl.core.vocabulary.gazetteer import look_up, meanings_in

Bag = bytes
"""Features as their 32-bit hashes, end to end. Joining two bags costs next to nothing."""

_RUN = re.compile("a(?<=aa)a*|A(?<=AA)A*|x(?<=xx)x*|9(?<=999999)9*")
_OF_NAMES = ("given", "surname", "city")
_VAGUE = ("common", *_OF_NAMES, "of", "in", "and", "article")
_WORD, _TAIL, _FIRST, _FIRST_TAIL, _LAST_TAIL, _SHAPE, _OPENS, _CLOSES = range(1, 9)
"""Seeds of the hash, which set the features of one text apart."""
_one, _two, _three = (Struct(f"{count}I").pack for count in (1, 2, 3))


class Word(NamedTuple):
    """A word's features anywhere in a cell, and those that it adds as the first and as the last."""

    anywhere: Bag
    first: Bag
    last: Bag
    kind: str
    row: int
    """Of the word vectors."""
    meanings: tuple[str, ...]
    stem: str
    alone: Bag
    """Those that it adds as a cell's only word."""


class _Shapes(dict[int, str]):
    """A self-filling table for str.translate: capitals to `A`, small letters to `a`, others to `x`, digits to 9."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        shape = "A" if char.isupper() else "a" if char.islower() else "x" if char.isalpha() else char
        self[code] = "9" if char.isdigit() else "-" if char in "–—−" else shape
        return self[code]


_SHAPES = _Shapes()
_ASCII_SHAPES = bytes(range(128)).decode().translate(_SHAPES).encode().ljust(256)


@lru_cache(maxsize=20_000)
def bag(*features: str) -> Bag:
    return array("I", [crc32(feature.encode("utf-8", "replace")) for feature in features]).tobytes()


_UNKNOWN = bag("unknown")


@lru_cache(maxsize=50_000)
def read_word(word: str) -> Word:
    stem, classes = look_up(word)
    anywhere, first, last, kind, meanings, alone = _class_features(classes, word[0].islower())
    key, tail = stem.encode(), stem[-3:].encode()
    return Word(
        _one(crc32(key, _WORD)) + (anywhere or _UNKNOWN + _one(crc32(stem[-2:].encode(), _TAIL))),
        _two(crc32(key, _FIRST), crc32(tail, _FIRST_TAIL)) + first,
        _one(crc32(tail, _LAST_TAIL)) + last,
        "I" if len(word) == 1 and word.isupper() else kind,
        word_row(word)[0],
        meanings,
        stem,
        alone,
    )


@cache
def _class_features(classes: tuple[str, ...], is_small: bool) -> tuple[Bag, Bag, Bag, str, tuple[str, ...], Bag]:
    """A word's classes as features for each place in a cell, one letter for them all, and the names that it means."""
    alone = placed_classes("whole", classes)
    if is_small:
        classes = tuple(name for name in classes if name not in _OF_NAMES)
    kind = next((name[0] for name in ("given", "common", "surname") if name in classes), "u")
    first, last = (bag(*[f"{end}:{name}" for name in classes]) for end in ("first", "last"))
    return bag(*classes), first, last, kind if is_small else kind.upper(), meanings_in(classes), alone


def shape_features(text: str) -> Bag:
    """Of a long text, only the ends are read."""
    ends = text if len(text) <= 24 else text[:20] + text[-4:]
    letters = ends.encode().translate(_ASCII_SHAPES).decode() if ends.isascii() else ends.translate(_SHAPES)
    return _shape_features(_RUN.sub("", letters), "AAA" in letters)


@lru_cache(maxsize=20_000)
def _shape_features(shape: str, has_acronym: bool) -> Bag:
    coded = shape.encode("utf-8", "replace")
    ends = _three(crc32(coded[:14], _SHAPE), crc32(coded[:4], _OPENS), crc32(coded[-3:], _CLOSES))
    return ends + _sign_features(frozenset(shape), min(shape.count(" a"), 2), has_acronym)


@lru_cache(maxsize=5_000)
def _sign_features(signs: frozenset[str], small_words: int, has_acronym: bool) -> Bag:
    return bag(f"small={small_words},{has_acronym}", *[f"has={sign}" for sign in sorted(signs) if sign not in "aA "])


@lru_cache(maxsize=5_000)
def gap_features(side: str, gap: str) -> Bag:
    signs = "".join(WORD.sub("a", gap).translate(_SHAPES).split())
    nearest = signs[-1:] if side == "before" else signs[:1]
    own = bag(f"{side}={signs[:4]}" if gap else f"{side}_edge", f"{side}_sign={nearest}")
    return own + text_features(side, words_in(gap)[-3:])


def text_features(where: str, words: list[str]) -> Bag:
    return b"".join([_placed_word(where, word) for word in dict.fromkeys(words)])


@lru_cache(maxsize=20_000)
def _placed_word(where: str, word: str) -> Bag:
    stem, classes = look_up(word)
    return _one(crc32(f"{where}={stem}".encode())) + placed_classes(where, classes)


@lru_cache(maxsize=20_000)
def placed_classes(where: str, classes: tuple[str, ...]) -> Bag:
    keeps_all = where in ("before", "after", "whole")
    return b"".join([bag(f"{where}:{name}") for name in classes if keeps_all or name not in _VAGUE])
