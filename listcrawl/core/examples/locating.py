"""Finds typed cells in a row's text, whatever their letter case, accents, spacing, quotes and dashes."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice

from listcrawl.core.model import Row, Span, Spans

Typed = tuple[str | None, ...]
"""An example as the user gives it."""

_QUOTES, _DASHES = "\"'`´“”„‟«»‘’‚‹›′″「」『』", "-–—−―‐‑‒"
_NO_LETTERS = re.compile(r"[\W_]+")
_FLOAT_ENDING = re.compile(r"(?<=\d)\.0$")
"""pandas writes the year 1994 as `1994.0` in a column that has an empty cell."""
_MOST_PLACES = 40
_UNSPACED = "\u0e00"
"""From here on, scripts may have no spaces between words."""


class _Folding(dict[int, str]):
    """A table for `str.translate`, filled as characters are met."""

    def __init__(self, ignored: str) -> None:
        super().__init__(dict.fromkeys(map(ord, ignored), ""))

    def __missing__(self, code: int) -> str:
        sign = chr(code)
        plain = "'" if sign in _QUOTES else "-" if sign in _DASHES else unicodedata.normalize("NFKD", sign.casefold())
        self[code] = "".join(c for c in plain if not (c.isspace() or unicodedata.combining(c) or c == "\u200b"))
        return self[code]


_CLOSE, _LOOSE = _Folding(""), _Folding(f"{_QUOTES}{_DASHES},;()|·•")


def letters(text: str) -> str:
    """What any spelling of the text has: a quick test of whether a row may hold it."""
    return _NO_LETTERS.sub("", text.translate(_CLOSE))


def cell_letters(cell: str) -> str:
    """The letters that a row must have to hold the typed cell."""
    return letters(_FLOAT_ENDING.sub("", cell))


def is_spelled(cell: str, text: str) -> bool:
    """Whether the text is the cell, with no sign more or less."""
    return cell.translate(_CLOSE) == text.translate(_CLOSE)


def locate(cells: Typed, row: Row, in_order: bool = True) -> Spans | None:
    """Where the cells are in the row; None if they are not all there, each as whole words."""
    edges = {edge for mark in row.marks for edge in mark[1:3]}
    places = [list(_places(cell, row.text, edges)) for cell in cells if cell]
    if (chosen := (_in_order if in_order else _in_any_order)(places)) is None:
        return None
    spans = iter(chosen)
    return tuple(next(spans) if cell else None for cell in cells)


def _places(cell: str, text: str, edges: set[int]) -> Iterator[tuple[Span, int]]:
    """Each place with its cost. Signs may be left out or added only if the cell is nowhere as it was typed."""
    spellings = (_CLOSE, cell), (_LOOSE, cell), (_LOOSE, cell.rstrip(".:")), (_CLOSE, _FLOAT_ENDING.sub("", cell))
    for folding, typed in spellings:
        key, folded = typed.translate(folding), text.translate(folding)
        if key and key in folded:
            origins = [k for k, sign in enumerate(text) for _ in folding[ord(sign)]]
            starts = (found.start() for found in re.finditer(f"(?={re.escape(key)})", folded))
            spans = ((origins[at], _with_marks(text, origins[at + len(key) - 1] + 1)) for at in starts)
            whole = (span for span in spans if not any(_is_in_word(text, at) and at not in edges for at in span))
            if found := list(islice(whole, _MOST_PLACES)):
                yield from ((span, _cost(cell, text, span, edges)) for span in found)
                return


def _with_marks(text: str, end: int) -> int:
    while end < len(text) and unicodedata.combining(text[end]):
        end += 1
    return end


def _is_in_word(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) == 2 and (pair.isdecimal() or (pair.isalpha() and max(pair) < _UNSPACED))


def _cost(cell: str, text: str, span: Span, edges: set[int]) -> int:
    """Of several places, the likeliest is the one that is spelled as typed, and that the row sets apart."""
    start, end = span
    before, after = text[max(start - 2, 0) : start].strip(), text[end : end + 2].strip()
    runs_on = (before[-1:].isalnum() and start not in edges) + (after[:1].isalnum() and end not in edges)
    touches = (text[start - 1 : start].strip() != "" and before[:1].isalnum()) + text[end + 1 : end + 2].isalnum() * (
        text[end : end + 1] != " "
    )
    return 2 * runs_on + touches + (text[start:end] != cell)


def _in_order(places: Sequence[list[tuple[Span, int]]]) -> list[Span] | None:
    ways: list[tuple[int, list[Span]]] = [(0, [])]
    for options in places:
        onward = (
            min((way for way in ways if not way[1] or way[1][-1][1] <= span[0]), default=None) for span, _ in options
        )
        ways = [(way[0] + cost, [*way[1], span]) for way, (span, cost) in zip(onward, options, strict=True) if way]
    return min(ways)[1] if ways else None


def _in_any_order(places: Sequence[list[tuple[Span, int]]]) -> list[Span] | None:
    """Each cell takes its best place. The longest choose first, as they may hold the text of shorter ones."""
    chosen: dict[int, Span] = {}
    for k in sorted(range(len(places)), key=lambda k: -max((end - start for (start, end), _ in places[k]), default=0)):
        free = [(cost, s) for s, cost in places[k] if all(s[1] <= o[0] or o[1] <= s[0] for o in chosen.values())]
        if not free:
            return None
        chosen[k] = min(free)[1]
    return [chosen[k] for k in range(len(places))]
