"""A row as words with delimiters between them, and the fields that runs of those words make."""

import re
from itertools import islice
from typing import NamedTuple

from listcrawl.baselines.listextract.value_types import type_of
from listcrawl.core.model import Span

MOST_WORDS = 150
"""Whatever follows this many words of a row counts as part of the last, which bounds the time that a row takes."""

_CLOSING = dict(zip('([（【“«「『《"', ')]）】”»」』》"', strict=True))
_OPENING = {closing: opening for opening, closing in _CLOSING.items()}
_DIVIDING = rf"\s{re.escape(''.join([*_CLOSING, *_OPENING]))}|，、：；。"
_TOKEN = re.compile(rf"[^{_DIVIDING}]+")
# These divide only at a word's end, and a dash only between spaces: `2,500`, `3:55` and `1964–68` stay whole.
_ENDING = ",;:،؛"
_NO_WORD = "-‐‑‒–—―−/\\·・•*=~<>→." + _ENDING


class Run(NamedTuple):
    """The words from `start` up to, and without, `stop`."""

    start: int
    stop: int

    @property
    def length(self) -> int:
        return self.stop - self.start


class Field(NamedTuple):
    """`before` and `after` are the delimiters around it."""

    run: Run
    span: Span
    text: str
    type: str | None
    before: str
    after: str


class Line:
    """`delimiters` has the punctuation before each of `words`, and after the last."""

    def __init__(self, text: str) -> None:
        self._text, self._spans = text, _word_spans(text)
        self.words = [text[start:end] for start, end in self._spans]
        self.whole = Run(0, len(self.words))
        edges = [0, *(offset for span in self._spans for offset in span), len(text)]
        self.delimiters = ["".join(text[start:end].split()) for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def field(self, run: Run) -> Field:
        start, end = self._with_partner_brackets(self._spans[run.start][0], self._spans[run.stop - 1][1])
        text = self._text[start:end]
        return Field(run, (start, end), text, type_of(text), self.delimiters[run.start], self.delimiters[run.stop])

    def _with_partner_brackets(self, start: int, end: int) -> Span:
        """`Dune (1984` becomes `Dune (1984)`, whereas `1984` stays without its brackets."""
        inside, before, after = self._text[start:end], self._text[start - 1 : start], self._text[end : end + 1]
        # A straight quotation mark may belong to the neighbour, unless a space or the row's edge is beyond it.
        if before in _CLOSING and _lacks(before, _CLOSING[before], inside) and self._is_free(before, start - 2):
            start, inside = start - 1, before + inside
        if after in _OPENING and _lacks(after, _OPENING[after], inside) and self._is_free(after, end + 1):
            end += 1
        return start, end

    def _is_free(self, bracket: str, beyond: int) -> bool:
        return bracket != '"' or not 0 <= beyond < len(self._text) or self._text[beyond].isspace()


def _lacks(bracket: str, partner: str, text: str) -> bool:
    return text.count(partner) % 2 == 1 if bracket == partner else text.count(partner) > text.count(bracket)


def _word_spans(text: str) -> list[Span]:
    """A row with no words is one word."""
    words = (token for token in _TOKEN.finditer(text) if token[0].strip(_NO_WORD))
    spans = [(word.start(), word.start() + len(word[0].rstrip(_ENDING))) for word in islice(words, MOST_WORDS)]
    if next(words, None):
        spans[-1] = (spans[-1][0], len(text))
    return spans or [(0, len(text))]
