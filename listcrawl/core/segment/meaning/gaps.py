"""What may lie between cells: separators, brackets and joining words. Anything else is put into a cell."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from listcrawl.core.model import Cells, Row, Span
from listcrawl.core.segment.auto.spans import BRACKETS, QUOTES, balanced, has_stray_bracket
from listcrawl.core.segment.meaning.columns import PRICE_WORDS
from listcrawl.core.segment.prefixes import RECURRING
from listcrawl.core.values.phrases import find_phrases
from listcrawl.core.vocabulary.names import introduced_by, names_for

_PAIRED = "".join(f"{opener}{closers}" for opener, closers in {**BRACKETS, **QUOTES}.items())
_SIGNS = re.escape(f"{_PAIRED}-–—―‐‑‒−,;:.…|¦/\\=*^_&×~•·∙‣◦●○■□▪▫►▶▸◆◇→⇒➔➜➤🔗─│、，；：。・／｜－～＝｢｣،؛।۔") + r"\s"
_CHUNK = re.compile(rf"[^{_SIGNS}]+(?:(?:\.? |[-./'’])[^{_SIGNS}]+)*")
_WORDS = """
    a an the in at on of for by as with and is are was were it means denotes via vs v aka
    o os as um uma em na nos nas de do da dos das por pelo pela pelos pelas com como e é são foi ao à
    el la los las en del con y es al le les un une du des d l au aux dans par avec et est sur chez
    der die das dem den ein eine im am bei von mit als und ist auf di il nel nella della per
    в во на и это как за
"""
JOINING_WORDS = frozenset(_WORDS.split())
"""Words that only tie one field to the next."""
# These say what a field is. That is the column's to say only where most of its cells have the same word.
_NAMING_WORDS = frozenset({"to", "from", "para", "m", "no", "из", "isbn", "now", "was"})
_SINCE = re.compile(r"since|desde|depuis|seit|from|to|para")
_ONLY_WORDS = re.compile(r"(?:[^\W\d]|[ .'’/-])+")
_WORD = re.compile(r"[^ .'’]+")
_COLON = re.compile(r"\.? ?[:：]")
_TOUCHING = re.compile(r"\.?[ \"“«„']*")
_OWN_SIGN = re.compile(r"(?:^|[-–—:,(] ?)(-{1,2})$")
_SIGNS_BEFORE, _SIGNS_AFTER = frozenset("-\\"), frozenset("-'’\"”")
_BRACKETED = frozenset({("(", ")"), ("[", "]")})
_OWED = re.compile(r"\D{0,4}\d[\d.,' ]*\D{0,4}")


class _Chunk(NamedTuple):
    """Words or symbols between two cells, with the columns of those cells."""

    row: int
    start: int
    end: int
    left: int | None
    right: int | None
    words: str


def with_gaps_closed(rows: Sequence[Row], cells: Cells) -> Cells:
    if chunks := _chunks(rows, cells):
        cells = _with_chunks_taken_in(rows, cells, chunks)
    columns = [k for k, column in enumerate(zip(*cells, strict=True)) if _may_own_signs(rows, column)]
    if not columns:
        return cells
    grid = list(map(list, cells))
    for column in columns:
        _keep_own_signs(rows, grid, column)
    return tuple(map(tuple, grid))


def _with_chunks_taken_in(rows: Sequence[Row], cells: Cells, chunks: list[_Chunk]) -> Cells:
    grid = list(map(list, cells))
    counts = Counter([(chunk.right, chunk.words) for chunk in chunks])
    worded = Counter([chunk.right for chunk in chunks])
    filled = [len(column) - column.count(None) for column in zip(*cells, strict=True)]
    for chunk in chunks:
        count, text = counts[chunk.right, chunk.words], rows[chunk.row].text
        # `directed by` may be missing from some rows, but `d. 1920` among bare years is another thing than they are.
        is_role = introduced_by(chunk.words) and not any(map(str.isdigit, text[chunk.end : chunk.end + 12]))
        among = (worded if is_role else filled)[chunk.right] if chunk.right is not None else len(rows)
        recurs = count >= RECURRING * among and (count > 1 or bool(is_role))
        if not _adds_nothing(rows[chunk.row], chunk, cells[chunk.row], recurs=recurs):
            _take_in(text, _less_joining_words(text, chunk), grid[chunk.row])
    return tuple(map(tuple, grid))


def _chunks(rows: Sequence[Row], cells: Cells) -> list[_Chunk]:
    chunks: list[_Chunk] = []
    for k, (text, _) in enumerate(rows):
        left, at = None, 0
        for right, span in enumerate(cells[k]):
            if span:
                if span[0] > at and (found := _found(text[at : span[0]])):
                    chunks += [_Chunk(k, at + a, at + b, left, right, text[at + a : at + b].lower()) for a, b in found]
                left, at = right, span[1]
        if at < len(text) and (found := _found(text[at:])):
            chunks += [_Chunk(k, at + a, at + b, left, None, text[at + a : at + b].lower()) for a, b in found]
    return chunks


@lru_cache(maxsize=1 << 10)
def _found(gap: str) -> list[Span]:
    """The runs of words and symbols. A value among them has its signs."""
    found: list[Span] = []
    for start, end in sorted([*(chunk.span() for chunk in _CHUNK.finditer(gap)), *(p[:2] for p in find_phrases(gap))]):
        overlaps = found and start < found[-1][1]
        found.append((found[-1][0], max(found.pop()[1], end)) if overlaps else (start, end))
    return found


def _adds_nothing(row: Row, chunk: _Chunk, cells: Sequence[Span | None], *, recurs: bool) -> bool:
    words = _WORD.findall(chunk.words)
    if any(mark.kind == "struck" for mark in row.marks) and (
        chunk.words in JOINING_WORDS or PRICE_WORDS.fullmatch(chunk.words)
    ):
        return True
    following = cells[chunk.right] if chunk.right is not None else None
    if not following:
        return False
    first = row.text[following[0]]
    is_letter = len(words[0]) == 1 and words[0] != "v" and row.text[chunk.start + 1] == "."
    is_term = is_letter or row.text[chunk.end] == ":" or row.text[max(chunk.start - 1, 0)] == "-"
    # The English `no` denies what follows, and the Portuguese one leads to a name.
    if not is_term and all(word in JOINING_WORDS or (word == "no" and not first.islower()) for word in words):
        return True
    if not recurs or not _ONLY_WORDS.fullmatch(chunk.words) or (first.isdecimal() and _SINCE.fullmatch(words[-1])):
        return False
    is_label = _COLON.match(row.text, chunk.end)
    rest = " ".join(word for word in words if word not in JOINING_WORDS)
    return bool(
        is_label or rest in _NAMING_WORDS or introduced_by(chunk.words) or introduced_by(rest) or names_for(rest)
    )


def _less_joining_words(text: str, chunk: _Chunk) -> _Chunk:
    """In `112th | overall by the | Twins`, only the first word needs a cell."""
    words = text[chunk.start : chunk.end].split(" ")
    follows_cell = chunk.left is not None and chunk.right is not None and text[chunk.start - 2].isalnum()
    while follows_cell and len(words) > 1 and words[-1] in JOINING_WORDS:
        words.pop()
    return chunk._replace(end=chunk.start + len(" ".join(words)))


def _balanced(text: str, span: Span, limits: Span) -> Span:
    start, end = balanced(text, span, limits)
    opener = text.rfind("(", limits[0], start) if has_stray_bracket(text, (start, end)) else -1
    return (opener, end) if opener >= 0 and ")" not in text[opener:start] else (start, end)


def _take_in(text: str, chunk: _Chunk, cells: list[Span | None]) -> None:
    """Widen the cell that the chunk stands closest to."""
    left = cells[chunk.left] if chunk.left is not None else None
    right = cells[chunk.right] if chunk.right is not None else None
    if (left and left[1] >= chunk.end) or (right and right[0] <= chunk.start):
        return
    if left and chunk.left is not None and not (right and _leans_right(text, chunk, left, right)):
        end = chunk.end + (text[chunk.end : chunk.end + 1] == "." and _is_abbreviation(chunk.words))
        low = max((span[1] for span in cells[: chunk.left] if span), default=0)
        high = right[0] if right else len(text)
        cells[chunk.left] = _balanced(text, (left[0], min(end, high)), (low, high))
    elif right and chunk.right is not None:
        high = min((span[0] for span in cells[chunk.right + 1 :] if span), default=len(text))
        cells[chunk.right] = _balanced(text, (chunk.start, right[1]), (left[1] if left else 0, high))
    else:
        cells[0] = 0, len(text)


def _leans_right(text: str, chunk: _Chunk, left: Span, right: Span) -> bool:
    """A word between two cells opens the second, unless it follows a number or a separator comes after it."""
    before = text[left[1] : chunk.start]
    if chunk.words == "@":
        return True
    if (
        " " not in before
        or text[chunk.start] in "!?"
        or (before == " " and text[left[1] - 1].isdecimal() and not text[right[0]].isdecimal())
    ):
        return False
    touches = _TOUCHING.fullmatch(text, chunk.end, right[0]) is not None
    touches = touches and (text[chunk.end] != "." or (len(chunk.words) < 5 and chunk.words[-1].isalpha()))
    return touches or (before not in (" ", ", ") and text[chunk.end] not in ")]")


def _is_abbreviation(words: str) -> bool:
    last = words.rpartition(" ")[2]
    return "." in last or (len(last) < 3 and last.isalpha())


def _may_own_signs(rows: Sequence[Row], column: Sequence[Span | None]) -> bool:
    """A quick test, which spares most columns `_keep_own_signs`."""
    around = {
        (text[span[0] - 1 : span[0]], text[span[1] : span[1] + 1])
        for (text, _), span in zip(rows, column, strict=True)
        if span
    }
    if any(before in _SIGNS_BEFORE or after in _SIGNS_AFTER for before, after in around):
        return True
    if around.isdisjoint(_BRACKETED):
        return False
    return not around <= _BRACKETED or any(mark.kind == "code" for row in rows for mark in row.marks)


def _keep_own_signs(rows: Sequence[Row], grid: list[list[Span | None]], column: int) -> None:
    """Signs that are separators elsewhere: an affix's hyphen, and brackets that only some of a column's cells have."""
    bracketed, filled = [], 0
    for row, cells in zip(rows, grid, strict=True):
        if span := cells[column]:
            filled += 1
            before, after = row.text[span[0] - 1 : span[0]], row.text[span[1] : span[1] + 1]
            if (before, after) in _BRACKETED:
                bracketed.append((row, cells, span))
            elif before in _SIGNS_BEFORE or after in _SIGNS_AFTER:
                cells[column] = _with_signs(row.text, span, cells)
    for row, cells, (start, end) in bracketed:
        if _is_own_bracket(row, start, end, is_rare=len(bracketed) < filled) and _is_free(cells, start - 1, end):
            cells[column] = start - 1, end + 1


def _with_signs(text: str, span: Span, cells: list[Span | None]) -> Span:
    start, end = span
    hyphen = _OWN_SIGN.search(text, max(start - 4, 0), start)
    if hyphen and text[start].islower() and not text[: hyphen.start(1)][-1:].isalnum():
        start = hyphen.start(1) if _is_free(cells, hyphen.start(1)) else start
    is_affix = text[end : end + 1] == "-" and re.match(r"$|[:),]| [-–—(]", text[end + 1 : end + 3])
    is_apostrophe = text[end : end + 1] in ("'", "’") and not re.search(r"(?<!\w)['‘`]", text[:end])
    is_inches = text[end : end + 1] in ('"', "”") and not re.search(r'(?<!\w)["“„]', text[:end])
    return start, end + (bool(is_affix or is_apostrophe or is_inches) and _is_free(cells, end))


def _is_own_bracket(row: Row, start: int, end: int, *, is_rare: bool) -> bool:
    """`[seq]` as code or among bare words, and `($4.20)` among amounts, where it is money owed."""
    if any(mark.kind == "code" and mark.start < start and mark.end > end for mark in row.marks):
        return True
    opens_field = (
        start == 1
        or row.text[max(start - 3, 0) : start - 1].strip() in ("-", "–", "—", "|")
        or (row.text[max(start - 3, 0) : start - 1].endswith(": "))
    )
    return is_rare and opens_field and (row.text[end] == ")") == bool(_OWED.fullmatch(row.text, start, end))


def _is_free(cells: list[Span | None], *offsets: int) -> bool:
    return not any(span and span[0] <= offset < span[1] for span in cells for offset in offsets)
