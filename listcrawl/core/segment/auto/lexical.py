"""What can be said of one word, or of the gap between two words, without looking at its neighbours.

Both descriptions are packed integers, so that a whole window becomes an array in one step.
"""

import re
import unicodedata
from functools import lru_cache
from struct import Struct
from zlib import crc32

from listcrawl.core.models.vectors import word_hash, word_row
from listcrawl.core.segment.auto.spans import BRACKETS

FEATURE_SPACE = 1 << 20
"""Every feature is a number below this: a hash, or one of the small counts that fill the range up to COUNTS."""
COUNTS = 2048
_HASHES = FEATURE_SPACE - COUNTS
WORD_FIELDS, GAP_FIELDS = 7, 11
_WORD, _GAP = Struct(f"{WORD_FIELDS}q"), Struct(f"{GAP_FIELDS}q")

# Training has few lists in most scripts, so each script's punctuation is read as its Latin counterpart.
_LIKE_SIGNS = str.maketrans(
    {
        **dict.fromkeys("–—−―‐‑‒", "-"),
        **dict.fromkeys("“”„‟«»‘’‚‹›'`", '"'),
        **dict.fromkeys("《「『", ' "'),
        **dict.fromkeys("》」』", '" '),
        **dict.fromkeys("（［【〔", " ("),
        **dict.fromkeys("）］】〕", ") "),
        **dict.fromkeys("，、،", ", "),
        **dict.fromkeys("；؛", "; "),
        **dict.fromkeys("。।۔", ". "),
        **dict.fromkeys("•·｜│¦►▶→⇒◆●■", " | "),
        **dict.fromkeys("€£¥₹₽₩", "$"),
        **{"：": ": ", "－": " - ", "／": " / ", "＝": " = ", "؟": "?", "[": "(", "]": ")"},
    }
)
_OPENING, _CLOSING = frozenset(BRACKETS) - {"<"}, frozenset(BRACKETS.values()) - {">"}
_STRONG = re.compile(r"[(|=;]|: | -|- ")
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_REPEATS = re.compile(r"(.)\1+")
_LETTER = re.compile(r"[^\W_]")


def feature(slot: str, value: str) -> int:
    return COUNTS + crc32(f"{slot}\t{value}".encode("utf-8", "replace")) % _HASHES


_CAPITALISED, _LOWER_CASE = feature("shape", "Xx"), feature("shape", "x")


@lru_cache(maxsize=1 << 16)
def describe_word(word: str) -> bytes:
    """Features for the word, its shape, ending and start; its vector's row; its length; whether it is lower case."""
    lower = word.lower()
    vector, whole = word_row(word) if word[:1].isalpha() else (0, False)
    start, ending = (lower[:4], lower[-3:]) if len(word) > 4 else ("", "")
    if word.isdecimal():
        start = f"#{min(int(word[:6]) // 16, 7)}{word[0] == '0'}"
    elif word[:1] >= "\u2e80":
        ending = lower[-1]
    features = (
        feature("word", lower),
        _shape_feature(word),
        feature("ending", ending),
        feature("start", start),
    )
    return _WORD.pack(*features, vector, min(len(word), 12) * 3 + bool(vector) + whole, word[:1].islower())


@lru_cache(maxsize=1 << 12)
def describe_gap(text: str, edge: str = "") -> bytes:
    """`edge` is `^` before a row's first word and `$` after its last.

    Four features for the gap itself, and one each for the tokens that have it as their last and their next
    punctuation; a number shared by like gaps; its brackets, its quotes; whether it is strong; whether it has any sign.
    """
    if _LETTER.search(text):
        text = "  "
    plain = _REPEATS.sub(r"\1", unicodedata.normalize("NFKC", text.translate(_LIKE_SIGNS)))[:6]
    signs = plain.replace(" ", "")
    kind = edge + (signs.rstrip(".;,") if edge == "$" else signs + plain[-1:])
    return _GAP.pack(
        *(feature("gap", edge + text[:8]), feature("like", edge + plain)),
        *(feature("first", edge + signs[:1]), feature("last", plain[-2:])),
        *(feature("behind", kind), feature("ahead", kind), word_hash(kind) % 65521),
        sum((sign in _OPENING) - (sign in _CLOSING) for sign in text),
        plain.count('"') if " " in plain or edge else 0,
        not edge and bool(_STRONG.search(plain)),
        bool(edge or (signs and plain != "-")),
    )


def _shape_feature(word: str) -> int:
    if len(word) > 1 and word.isalpha() and word[1:].islower():
        return _CAPITALISED if word[0].isupper() else _LOWER_CASE
    is_number = word[:1].isdigit()
    classes = "".join(map(_character_class, _YEAR.sub("\0", word) if is_number else word))
    return _feature_of_classes(classes, is_number)


@lru_cache(maxsize=1 << 10)
def _feature_of_classes(classes: str, is_number: bool) -> int:
    """The shape is `Xx` for `Paris`, `Y–99` for `1964–68`, `9,999` for `2,500`."""
    if is_number:
        runs = _REPEATS.sub(lambda run: run[0][:5] if run[1] == "9" else run[1], classes)
        return feature("shape", runs.replace("\0", "Y")[:9])
    return feature("shape", _REPEATS.sub(r"\1", classes)[:4] + "1" * (len(classes) == 1))


@lru_cache(maxsize=1 << 12)
def _character_class(character: str) -> str:
    if character.isalpha():
        return "X" if character.isupper() else "x" if character.islower() else "C" if character >= "\u2e80" else "a"
    return "9" if character.isdigit() else "a" if unicodedata.category(character)[0] == "M" else character
