"""When unsure, cut less: what dropping a boundary does to a table, whatever the network's weights."""

import numpy as np
import pytest

from listcrawl.core.model import CandidateList, Row
from listcrawl.core.options import Options
from listcrawl.core.segment.auto import released
from listcrawl.core.segment.auto.boundaries import find_boundaries
from listcrawl.core.segment.auto.joining import without_boundaries
from listcrawl.core.segment.auto.network import INSIDE
from listcrawl.core.segment.auto.reading import ListReading
from listcrawl.core.segment.auto.splitting import Split, row_spans
from listcrawl.core.text.tokens import tokenize


def joined(table, dropped, doubtful=()):
    """`table` gives each line's cells. The network is sure of every cut but those in the `doubtful` rows."""
    lines = list(table)
    tokens = [tokenize(Row(line)) for line in lines]
    bounds = np.array([[tokens_of(cell, *row) for cell in table[row[0]]] for row in zip(lines, tokens, strict=True)])
    counts = np.array(list(map(len, tokens)))
    firsts, tags = np.cumsum(counts + 1) - counts - 1, np.full((sum(counts + 1), 3), -9.0)
    for row in doubtful:
        tags[firsts[row] : firsts[row] + counts[row], INSIDE] = -1
    reading = ListReading(tokens, firsts, firsts + counts, tags, tags, tags[0])
    cells = tuple(map(row_spans, lines, tokens, bounds.tolist()))
    split = Split(cells, bounds.tolist(), np.zeros(bounds.shape[:2]))
    boundaries = [boundary for boundary in find_boundaries(reading, split) if boundary[:2] in dropped]
    return texts(lines, without_boundaries(lines, reading, split, boundaries).cells)


def tokens_of(cell, line, tokens):
    start = line.index(cell or "")
    inside = [k for k, token in enumerate(tokens) if cell and start <= token[0] < start + len(cell)]
    return (inside[0], inside[-1] + 1) if cell else (0, 0)


def texts(lines, cells):
    return [[span and line[slice(*span)] for span in row] for line, row in zip(lines, cells, strict=True)]


@pytest.mark.parametrize(
    ("line", "cells", "dropped", "wanted"),
    [
        ("Mayor of Ashby, 1921", ["Mayor", "Ashby", "1921"], (0, 1), ["Mayor of Ashby", "1921"]),
        ("1994: Drift (live)", ["1994", "Drift", "live"], (1, 2), ["1994", "Drift (live)"]),
        ("1994: Prize «Hope»", ["1994", "Prize", "Hope"], (1, 2), ["1994", "Prize «Hope»"]),
        ('"Drift" live - 1994', ["Drift", "live", "1994"], (0, 1), ['"Drift" live', "1994"]),
        ("A: Drift (1999, Sony)", ["A", "Drift", "1999", "Sony"], (1, 2), ["A", "Drift (1999, Sony)"]),
        ("A: (1999, Sony) live", ["A", "1999", "Sony", "live"], (2, 3), ["A", "(1999, Sony) live"]),
        ("A: (1999, Sony) live - B", ["A", "1999", "Sony", "live", "B"], (2, 3), ["A", "(1999, Sony) live", "B"]),
    ],
)
def test_joined_cells_keep_their_words_brackets_and_quotes(line, cells, dropped, wanted):
    assert joined({line: cells}, [dropped]) == [wanted]


def test_a_joined_cell_stands_in_the_fuller_column():
    table = {"Lord Tom - bass": ["Lord", "Tom", "bass"], "Ivo - drums": [None, "Ivo", "drums"]}
    assert joined(table, [(0, 1)]) == [["Lord Tom", "bass"], ["Ivo", "drums"]]


def test_one_doubtful_row_costs_no_column():
    table = {f"{name} (199{k})": [name, f"199{k}"] for k, name in enumerate(["Drift", "Salt", "Class of"])}
    assert joined(table, [(0, 1)], doubtful=[2]) == [["Drift", "1990"], ["Salt", "1991"], ["Class of (1992)", None]]
    assert joined(table, [(0, 1)], doubtful=[1, 2]) == [[line] for line in table]


def test_a_list_with_no_likely_boundary_is_one_column():
    lines = ["1960 – Breathless (Jean-Luc Godard)", "1979 – Alien (Ridley Scott)"]
    candidate, judge = CandidateList(0, tuple(map(Row, lines))), released().judge
    doubting = judge.boundaries.copy()
    doubting[0] -= 30
    split = released()._replace(judge=judge._replace(boundaries=doubting)).segment(candidate, Options(), None)
    assert len(released().segment(candidate, Options(), None).cells[0]) == 3
    assert texts(lines, split.cells) == [[line] for line in lines]
