"""What is done for speed changes no table, and keeps no page in memory."""

import gc

import numpy as np
import pytest

from listcrawl.core.find import parse_page
from listcrawl.core.lockstep import alone, in_lockstep
from listcrawl.core.model import CandidateList, Mark, Page, Row
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.core.segment.auto import released
from listcrawl.core.segment.auto.features import describe, describe_all
from listcrawl.core.segment.auto.reading import read_list, read_together
from listcrawl.core.text.tokens import tokenize

LISTS = [
    [Row(f"{1950 + k} – Harbour {k} (dir. Ana Reis, {k} min)", (Mark("italic", 7, 14),)) for k in range(70)],
    [Row("x")],
    [Row("– Tea: $2"), Row('"Milk" (fresh'), Row("1950 – Harbour 0")],
    [Row(", ".join(["Lisboa"] * 120))] * 2,
    [Row("東京、大阪"), Row("…")],
]


def test_a_window_is_described_alike_alone_and_among_others():
    parts = [(rows[:12], [tokenize(row) for row in rows[:12]]) for rows in LISTS]
    for part, window in zip(parts, describe_all(parts), strict=True):
        for apart, together in zip(describe(*part), window, strict=True):
            np.testing.assert_array_equal(together, apart)


def test_lists_that_are_read_together_do_not_see_each_other():
    network = released().network
    candidates = [CandidateList(k, tuple(rows), section=(f"Part {k}",) * (k % 2)) for k, rows in enumerate(LISTS)]
    for candidate, together in zip(candidates, alone(read_together(network, candidates)), strict=True):
        apart = read_list(network, candidate)
        assert together.tokens == apart.tokens
        for name in ("tags", "signatures", "kinds"):
            np.testing.assert_allclose(getattr(together, name), getattr(apart, name), atol=1e-3)


def test_a_page_is_read_alike_to_the_last_bit_whatever_pages_it_waits_with():
    def work(rows):
        yield (yield from read_together(released().network, [CandidateList(0, tuple(rows))]))

    pages = LISTS * 4
    for rows, (together,) in zip(pages, in_lockstep(dict(enumerate(map(work, pages)))), strict=True):
        apart = read_list(released().network, CandidateList(0, tuple(rows)))
        assert all(map(np.array_equal, together[1:], apart[1:]))


@pytest.mark.parametrize("between", ["", "<h2>For {}</h2>"])
def test_a_page_is_freed_without_the_garbage_collector(between):
    card = '<div class="card"><h3><a href="/{0}">Cup {0}</a></h3><b class="price">${0}.50</b><p>Plain {0}.</p></div>'
    grids = (f"{between.format(n)}<div>{''.join(card.format(f'{n}{k}') for k in range(5))}</div>" for n in (1, 2))
    page = Page(f"<h1>Stock</h1>{''.join(grids)}<ul><li>1994 - Salt<li>1997 - Tide</ul>".encode(), "page.html")
    assert sum(one.form == "cards" for one in parse_page(page, Options()).lists) == 1 + bool(between)
    extract(page, Options())
    gc.collect()
    gc.disable()
    try:
        extract(page, Options())
        assert gc.collect() == 0
    finally:
        gc.enable()
