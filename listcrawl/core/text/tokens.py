"""Cuts a row into the tokens that the network reads."""

import re
from bisect import bisect_right

from listcrawl.core.model import Row, Span

_IDEOGRAPHS = "\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff々"
# `\w` leaves out vowel signs and other combining marks, which would cut Indic, Thai and Arabic words apart.
_COMBINING = (
    "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05c1-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u0900-\u0963"
    "\u0970-\u0dff\u0e31-\u0e3e\u0e47-\u0e4e\u0eb1-\u0ecd\u0f71-\u0fbc\u102b-\u103e\u17b4-\u17d3\u200c\u200d"
)
_PICTURES = "∅∞\u2600-\u2793\u2b50\ufe0f\u200d\U0001f000-\U0001faff"
_TOKEN = re.compile(
    rf"""(?![ ,.()":;])(?:  # Turning these away first spares them all the other tests.
      (?:https?://|ftp://|www\.)[^\s<>()"]*[\w/]
    | \d+(?:[.,:/–⁄٫٬'’-]\d+)*(?:⁻?[^\W_{_IDEOGRAPHS}]+|[年月日])?
    | [dl](?=['’]\w)
    | [^\W{_IDEOGRAPHS}]+(?:(?:[{_COMBINING}]+|['’@](?=\w))[^\W{_IDEOGRAPHS}]*)*
    | [{_IDEOGRAPHS}]+
    | (?<!\S)(?:[-–—−]|\?+)(?!\S)
    | ^[*+/<>=!&|%^~†‡]{{1,3}}(?=:?\ )
    | (?<![^\s(])[{_PICTURES}]+(?![^\s),.:]))""",
    re.VERBOSE,
)
PLACEHOLDERS = "-–—−?"
"""What a token that is no word starts with."""
_PROSE_EDGE = 2
_MAX_TOKENS, _TAIL_TOKENS = 80, 20


def tokenize(row: Row) -> list[Span]:
    """Words, numbers with their inner punctuation, URLs, and the dashes and symbols that may be whole cells.

    No token crosses an edge of the markup, except within a word, as in `<b>un</b>tie`. The middle of a long run of
    prose is skipped, as no cell ends there. So is an image's text, which is a cell whatever the network makes of it.
    """
    tokens = [match.span() for match in _TOKEN.finditer(row.text)]
    edges = {edge for mark in row.marks for edge in mark[1:3]}
    for edge in edges:
        k = bisect_right(tokens, (edge, 0)) - 1
        if k >= 0 and tokens[k][1] > edge and not (row.text[edge].islower() and row.text[edge - 1].isalpha()):
            tokens[k : k + 1] = _cut(row.text, tokens[k], edge)
    for kind, start, end, _ in row.marks:
        if kind == "image" and start < end:
            tokens = [token for token in tokens if not start <= token[0] < end]
    if len(tokens) > 2 * _PROSE_EDGE + 4:
        tokens = _without_inner_prose(row.text, tokens, edges)
    if len(tokens) > _MAX_TOKENS:
        del tokens[_MAX_TOKENS - _TAIL_TOKENS : -_TAIL_TOKENS]
    return tokens or [(0, len(row.text))]


def _cut(text: str, token: Span, edge: int) -> list[Span]:
    halves = ((token[0], edge), (edge, token[1]))
    return [match.span() for half in halves for match in _TOKEN.finditer(text, *half)]


def _without_inner_prose(text: str, tokens: list[Span], edges: set[int]) -> list[Span]:
    """Keep only the edges of each run of lower-case words with nothing but spaces between them."""
    kept: list[Span] = []
    run = 0
    for start, end in tokens:
        plain = text[start].islower() and start not in edges and start - 1 not in edges
        run = run + 1 if plain and kept and kept[-1][1] == start - 1 and text[start - 1] == " " else 0
        if run > 2 * _PROSE_EDGE + 1:
            del kept[-_PROSE_EDGE]
        kept.append((start, end))
    return kept
