"""What headings, labels and parent rows are: values of one field, such as years, or the names of different things."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from listcrawl.core.model import Row
from listcrawl.core.text.stems import WORD, phrase_key, stem
from listcrawl.core.values.times import MONTHS
from listcrawl.core.vocabulary.gazetteer import classes_of

TIME, LETTER = "time", "letter"

_LETTERS = re.compile(r"[^\W\d](?: ?[-–/] ?[^\W\d])?|0[-–]9|#")
_NUMBERED = re.compile(
    r"(?:(\D{2,20}?) ?#?(?:\d{1,4}\b|(?<= )(?:[IVX]{1,5}|[A-Z])\b(?![.'’]))|#?\d{1,3}(?:[.)ºª°]|st|nd|rd|th|-?[йя]) )"
)
_FIRST_PART = re.compile(r" [-–—] |,| \(|: ")
_YEAR = re.compile(r"(?<!\d)(?:\d{3,4}(?!\d)|\d0s\b)|\d[/.:]\d")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_SETS = {"country": "place", "state": "place", "city": "place", "language": "language", "instrument": "instrument"}
_LONGEST_VALUE = 60


@lru_cache(maxsize=4096)
def value_class(label: str) -> str | None:
    """The kind of value that the label is, where its words alone tell."""
    label = label.strip(" :.")
    if _LETTERS.fullmatch(label):
        return LETTER
    first = _FIRST_PART.split(label, maxsplit=1)[0]
    if is_time(first) or is_time(label):
        return TIME
    if numbered := _NUMBERED.match(label):
        return f"numbered {phrase_key(numbered[1] or '')}"
    if len(first) > _LONGEST_VALUE or names_a_thing(first):
        return None
    key = phrase_key(first)
    classes = classes_of(key)
    if key in words("regions") or "country" in classes:
        return "place"
    known = next((kind for name, kind in _SETS.items() if name in classes), None)
    return None if known == "place" and "common" in classes else known or ("person" if _is_person(first) else None)


def is_time(text: str) -> bool:
    """Whether the text is only a year, a date, a weekday, a decade, a century, or a range of them."""
    if len(text) > _LONGEST_VALUE:
        return False
    is_named = False
    for word in WORD.findall(text.lower()):
        if word in MONTHS or stem(word) in words("times"):
            is_named = is_named or word in MONTHS or len(word) > 2
        elif stem(word) not in words("time joiners") and word.strip("ivx"):
            return False
    return is_named or bool(_YEAR.search(text))


def common_class(labels: Sequence[str]) -> str | None:
    """The class of at least half of the labels, and of two or more."""
    counts = Counter(filter(None, map(value_class, labels)))
    kind, count = counts.most_common(1)[0] if counts else (None, 0)
    return kind if count >= 2 and 2 * count >= len(labels) else None


@lru_cache(maxsize=4096)
def names_a_thing(label: str) -> bool:
    """Whether the label says what its rows are (`Albums`, `Former members`), and so is no value in them."""
    stems = phrase_key(label).split()
    return not words("things").isdisjoint(stems) and words("honours").isdisjoint(stems)


def is_name(row: Row) -> bool:
    """Short, and in capitals as names and titles are, or set off by italics or a link."""
    text = row.text
    if len(text) > _LONGEST_VALUE or text[:1].islower():
        return False
    words = _LONG_WORD.findall(text)
    return sum(word[0].islower() for word in words) <= len(words) / 3 or any(
        mark.kind in ("italic", "link") and mark.end - mark.start > len(text) / 2 for mark in row.marks
    )


def is_apparatus(label: str) -> bool:
    """Whether the label heads links or references."""
    return is_links_heading(label) or phrase_key(label) in words("references")


def is_works_heading(label: str) -> bool:
    return not words("works").isdisjoint(phrase_key(label).split())


def is_links_heading(label: str) -> bool:
    return phrase_key(label) in words("links")


def shared_word(labels: Sequence[str]) -> str | None:
    """A word that most labels have, as `War epics` and `Biblical epics` do."""
    counts = Counter(word for label in labels for word in dict.fromkeys(phrase_key(label).split()) if len(word) > 3)
    word, count = counts.most_common(1)[0] if counts else (None, 0)
    return word if count >= 2 and count >= 0.6 * len(labels) else None


@cache
def words(name: str) -> frozenset[str]:
    """The keys of the words and phrases under a name of `words.txt`."""
    text = Path(__file__).with_name("words.txt").read_text("utf-8")
    lines = text.partition(f"[{name}]\n")[2].partition("\n[")[0].splitlines()
    return frozenset(phrase_key(word) for line in lines if line[:1] != "#" for word in line.split())


def _is_person(name: str) -> bool:
    parts = name.split()
    if not 2 <= len(parts) <= 4 or not (parts[0].istitle() and parts[-1][0].isupper()):
        return False
    return "given" in classes_of(stem(parts[0])) and "common" not in classes_of(stem(parts[-1]))
