"""Writes a grid of cells as the rows of a list, in a style drawn at random."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from listcrawl.core.model import Mark, MarkKind, Row, Span

Grid = list[list[Row | None]]
"""Row × column."""
Written = tuple[list[Row], list[tuple[Span | None, ...]]]

_SEPARATORS = (
    *[" - ", " – "] * 5,
    *[", ", ": "] * 8,
    *(" — ", " — ", "—", " | ", " | ", " / ", " -- ", " = ", "; ", " : ", ". ", "- ", " ~ ", " ... ", " :: ", " => "),
)
_BRACKETS = (*[(" (", ")")] * 16, (" [", "]"), (" <", ">"), ("(", ")"), (", (", ")"), (" {", "}"))
_QUOTES = (('"', '"'), ("“", "”"), ("«", "»"), ("'", "'"))
_SHORT = 60


class Style(NamedTuple):
    """How one column is written."""

    before: str
    after: str = ""
    mark: MarkKind | None = None
    shares_bracket: bool = False
    """Whether it goes inside the bracket of the column before, as in `(1999, Sony)`."""


def restyled(grid: Grid, random: Random, joining: Sequence[Sequence[str]] = ()) -> Written:
    """`joining` has, for each column, words that may introduce it, such as `directed by`."""
    usual = random.choice(_SEPARATORS)
    styles: list[Style] = []
    for k in range(len(grid[0])):
        column = [cell.text for row in grid if (cell := row[k])]
        styles.append(_style(column, styles, usual, joining[k] if joining else (), random))
    if random.random() < 0.3:
        sparse, share = random.randrange(len(styles)), random.choice([0.2, 0.2, 0.5])
        grid = [[None if k == sparse and random.random() < share else c for k, c in enumerate(row)] for row in grid]
    return written(grid, styles, random.choice(["", "", "", ".", ";"]))


def written(grid: Grid, styles: list[Style], ending: str = "") -> Written:
    rows, cells = [], []
    for row in grid:
        text, closing, marks, spans = "", "", [], []
        for cell, style in zip(row, styles, strict=True):
            if cell:
                if style.shares_bracket and closing == ")":
                    text += ", "
                else:
                    text += closing + style.before if text else style.before[-1] * bool(style.after)
                span = (len(text), len(text) + len(cell.text))
                marks += [Mark(mark.kind, mark.start + span[0], mark.end + span[0]) for mark in cell.marks]
                marks += [Mark(style.mark, *span)] if style.mark and not cell.marks else []
                text, closing = text + cell.text, style.after
            spans.append(cell and span)
        if text:
            rows.append(Row(text + closing + ending, tuple(marks)))
            cells.append(tuple(spans))
    return rows, cells


def _style(column: list[str], earlier: list[Style], usual: str, joining: Sequence[str], random: Random) -> Style:
    before = usual if random.random() < 0.55 else random.choice(_SEPARATORS)
    words = random.choice(joining) + " " if joining and earlier and random.random() < 0.25 else ""
    short = all(len(text) < _SHORT for text in column)
    titles = short and any(text[:1].isupper() for text in column)
    mark = random.choice(["link", "italic", "bold"]) if titles and random.random() < 0.15 else None
    if earlier and short and not any("(" in text for text in column):
        if earlier[-1].after == ")" and random.random() < 0.4 and not any("," in text for text in column):
            return Style(" (", ")", mark, shares_bracket=True)
        if random.random() < 0.35:
            opening, closing = random.choice(_BRACKETS)
            return Style(opening + words, closing, mark)
    if words:
        return Style((before if words[0].isupper() else random.choice([" ", " ", ", "])) + words, "", mark)
    if titles and random.random() < 0.07:
        opening, closing = random.choice(_QUOTES)
        return Style(before + opening, closing)
    return Style(before, "", mark)
