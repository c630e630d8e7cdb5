"""The lattice finds the best cells of each row, whatever the network's weights."""

from itertools import combinations_with_replacement

import numpy as np
import pytest

from listcrawl.core.segment.auto.lattice import OUTSIDE_WEIGHT, Lattice, Template, unlikeness
from listcrawl.core.segment.auto.network import BEGIN, INSIDE, OUTSIDE
from listcrawl.core.segment.auto.reading import ListReading


def reading_of(counts, random):
    """Rows of so many tokens, with a cut plausible before each."""
    ends = np.cumsum(np.add(counts, 1)) - 1
    tags = np.log(random.dirichlet([2, 2, 2], ends[-1] + 1)).astype(np.float32)
    signatures = random.normal(size=(len(tags), 2)).astype(np.float32)
    return ListReading([[(0, 1)] * count for count in counts], ends - counts, ends, tags, signatures, tags[0])


def gain(reading, row, runs, template):
    total = 0
    for (first, after), mean, presence in zip(reading.firsts[row] + np.array(runs), *template, strict=True):
        if first < after:
            tags, offset = reading.tags[first:after], reading.signatures[first:after].mean(axis=0) - mean
            total += tags[0, BEGIN] + tags[1:, INSIDE].sum() - OUTSIDE_WEIGHT * tags[:, OUTSIDE].sum()
            total += presence - unlikeness(offset @ offset)
    return total


@pytest.mark.parametrize("width", [1, 2, 3])
def test_no_other_cells_score_higher(width):
    random, counts = np.random.default_rng(width), [3, 1, 4, 2, 4]
    reading = reading_of(counts, random)
    template = Template(random.normal(size=(width, 2)).astype(np.float32), random.random(width, np.float32) + 5)
    lattice = Lattice(reading)
    cells, gains = lattice.decode(template)
    for row, count in enumerate(counts):
        ways = combinations_with_replacement(range(count + 1), 2 * width)
        best = max(gain(reading, row, np.reshape(way, (-1, 2)), template) for way in ways)
        assert [gains[row], gain(reading, row, lattice.runs[cells[row]], template)] == pytest.approx([best] * 2, 1e-4)


def test_a_row_that_fits_no_column_still_has_a_cell():
    lattice = Lattice(reading_of([2, 1, 3], np.random.default_rng(0)))
    cells, _ = lattice.decode(Template(np.zeros((2, 2), np.float32), np.full(2, -100, np.float32)))
    firsts, afters = lattice.runs[cells].T
    assert (firsts < afters).sum(axis=0).tolist() == [1, 1, 1]


def test_a_row_of_many_doubtful_tokens_keeps_few_points_and_both_ends():
    points = np.unique(Lattice(reading_of([80], np.random.default_rng(0))).runs)
    assert (len(points), points[0], points[-1]) == (25, 0, 80)


def test_chosen_rows_are_read_as_in_the_whole_list():
    reading = reading_of([2, 1, 3, 2], np.random.default_rng(0))
    part = reading.of_rows([0, 2])
    assert (part.firsts.tolist(), part.ends.tolist()) == ([0, 3], [2, 6])
    np.testing.assert_array_equal(part.tags, reading.tags[[0, 1, 2, 5, 6, 7, 8]])
