"""How many like pages a recipe from two rows reads exactly: python -m benchmarks.recipes

The sites are those of `sites.py`. A page is exact if it gives one table, with every cell of every row right.
"""

import argparse
import warnings
from collections import Counter

from benchmarks.sites import SITES, Cells, Site, page
from listcrawl import Recipe, learn, read_lists

SIZES = (1, 1, 2, 3, 5, 8, 13, 20, 30, 40)


def learned(site: Site, seed: int) -> Recipe:
    """From the fullest row of a page, and the emptiest. It has been through its file's text."""
    html, rows = page(site, seed, 8)
    by_fullness: list[Cells] = sorted(rows, key=lambda cells: cells.count(None))
    return Recipe.from_json(learn(html, examples=[by_fullness[0], by_fullness[-1]]).to_json())


def measure(site: Site, seed: int, errors: bool = False) -> Counter[str]:
    recipe, counts = learned(site, seed), Counter[str]()
    for k, size in enumerate((*SIZES, 0, 0, 0), 1):
        html, rows = page(site, 100 * seed + k, size)
        tables = read_lists(html, recipe=recipe)
        is_right = [table.rows for table in tables] == [rows] * bool(rows)
        counts.update({"pages": 1, "exact": is_right} if rows else {"without": 1, "empty": is_right})
        if errors and not is_right:
            found = [cells for table in tables for cells in table.rows]
            print(f"  seed {seed}, page {k}: wanted", *[cells for cells in rows if cells not in found][:2], end=" ")
            print(f"of {len(rows)}, found", *[cells for cells in found if cells not in rows][:2], f"of {len(found)}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(301, 306), help="a recipe for each, on each site")
    parser.add_argument("--errors", action="store_true")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    totals = {"text": Counter[str](), "cards": Counter[str]()}
    for name, site in SITES.items():
        counts = sum((measure(site, seed, arguments.errors) for seed in arguments.seeds), Counter[str]())
        totals[site.form] += counts
        _print(name, counts)
    for form, counts in totals.items():
        _print(f"all {form}", counts)


def _print(name: str, c: Counter[str]) -> None:
    print(
        f"{name:10} exact: {c['exact']} of {c['pages']};  nothing from pages without it: {c['empty']} of {c['without']}"
    )


if __name__ == "__main__":
    main()
