"""Regression floors. The released models were trained on the gold lists, so these scores are not their accuracy."""

import json

import pytest

FLOORS = {
    "default": {"keep_f": 0.95, "tables": 0.72, "sound": 0.94, "sure_p": 0.94, "sure_r": 0.5},
    "keep-all": {"cell_f": 0.945, "tables": 0.78},
}


def figures(listcrawl, gold, pages, *flags):
    done = listcrawl("evaluate", gold, "--pages", pages, "--labeller", "none", "--format", "json", *flags)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["auto"]["all"]


@pytest.mark.parametrize("mode", FLOORS)
def test_the_gold_scores_do_not_fall(listcrawl, shared, mode):
    flags = ["--fold", "0", *(["--keep-all"] if mode == "keep-all" else [])]
    found = figures(listcrawl, shared / "gold", shared / "pages", *flags)
    assert {name: found[name] for name, floor in FLOORS[mode].items() if found[name] < floor} == {}
    assert mode == "keep-all" or (found["menus"] <= 0.08 and found["cites"] <= 0.1)


def test_lists_with_no_separators_do_not_fall(listcrawl, shared):
    assert figures(listcrawl, shared / "joined", shared / "joined/pages", "--keep-all")["cell_f"] >= 0.89
