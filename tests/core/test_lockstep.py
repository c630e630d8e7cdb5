"""Pages that go through the stages together give what each gives alone."""

import numpy as np
import pytest

from listcrawl.core.label.learned.network import shipped_model
from listcrawl.core.lockstep import Share, alone, in_lockstep
from listcrawl.core.lookups import NO_LOOKUPS
from listcrawl.core.model import Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract, steps
from training.naming.probes import probe_features


class Inverses:
    def __init__(self):
        self.calls = []

    def compute(self, numbers):
        self.calls.append(list(numbers))
        return [1 / number for number in numbers]

    def stage(self, *numbers):
        share = Share(self.compute, numbers)
        yield share
        try:
            return share.results()
        except ZeroDivisionError:
            return "crashed"

    def of_pages(self, *pages):
        def work(numbers):
            yield (yield from self.stage(*numbers))

        return in_lockstep(dict(enumerate(map(work, pages))))


def test_work_that_yields_nothing_keeps_its_place():
    assert in_lockstep({4: iter("ab"), 5: iter(""), 6: iter("c")}) == ["b", None, "c"]


def test_shares_are_computed_at_once_but_for_a_large_one():
    inverses = Inverses()
    assert inverses.of_pages([1, 2], [], [1] * 100, [4]) == [[1, 0.5], [], [1] * 100, [0.25]]
    assert inverses.calls == [[1, 2, 4], [1] * 100]
    assert alone(inverses.stage(2)) == [0.5]


def test_a_share_that_fails_costs_its_own_page_only():
    assert Inverses().of_pages([1], [0], [4]) == [[1], "crashed", [0.25]]


def test_no_page_starts_a_stage_while_another_waits_in_the_one_before():
    turns = []
    in_lockstep({0: iter([Share(list, []), "a", "b"]), 1: iter("ab")}, turns.append)
    assert turns == [0, 1, 0, 0, 1, 0, 1]


def test_a_prediction_does_not_depend_on_the_other_tables():
    tables = [table[:width] for table in probe_features() for width in (1, 2, 3)] * 2
    for table, together in zip(tables, shipped_model().predict(tables), strict=True):
        assert all(map(np.array_equal, together, shipped_model().predict([table])[0]))


@pytest.mark.parametrize("labeller", ["auto", "none"])
def test_pages_give_together_what_they_give_alone(labeller):
    rows = [
        "<li>1994 – <i>Salt Roads</i> (Ana Reis)<li>1997 – <i>Low Tide</i> (Rui Melo)",
        "",
        "<li>Tea: $2<li>Milk: $3",
    ]
    pages = [Page(f"<h2>Works</h2><ul>{row * count}</ul>".encode(), "page.html") for count in (1, 3) for row in rows]
    options = Options(labeller=labeller)
    together = in_lockstep({k: steps(page, options, NO_LOOKUPS) for k, page in enumerate(pages)})
    assert together == [extract(page, options) for page in pages]
    assert sum(len(extraction.tables) for extraction in together) >= 3
