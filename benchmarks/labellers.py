"""Compare the labellers on the gold lists and on sites: python -m benchmarks.labellers [--index DIR]

The network is trained without any list that shares a page or a site with a gold list.
"""

import argparse
import json
from collections.abc import Iterator
from functools import partial

from listcrawl.baselines import costa
from listcrawl.cli.label import source_pages
from listcrawl.core.label.headerless.columns import label_data
from listcrawl.core.label.labellers import Labeller, labeller_named
from listcrawl.core.label.learned.network import Model
from listcrawl.core.label.page import label_page
from listcrawl.core.lockstep import alone
from listcrawl.core.lookups import Search
from listcrawl.core.model import Column, Extraction
from listcrawl.core.options import Options
from listcrawl.evaluation.scoring import name_key
from listcrawl.search import open_lookups
from listcrawl.sources.cell_files import read_data
from training.naming.lessons import labelled_table
from training.naming.train import train
from training.paths import SHARED
from training.segment.examples import Example, load_examples


def labellers(search: Search | None) -> dict[str, Labeller]:
    heuristics = {"h1": "form", "h2": "table_header", "h3": "pattern", "h4": "prefix"}
    names = ("c1", "c2", "auto")
    return {
        **{title: partial(costa.name_columns, heuristics=[kind], search=None) for title, kind in heuristics.items()},
        **{name: labeller_named(name, None) for name in names},
        **{f"{name} with the index": labeller_named(name, search) for name in names if search},
    }


def gold_columns(gold: list[Example], model: Model, labeller: Labeller) -> Iterator[tuple[Column, dict]]:
    """Each column of the labelled cells, as it is named, and its label."""
    for example in gold:
        extraction = Extraction(example.page, tables=(labelled_table(example),), evidence=example.evidence)
        [table] = alone(label_page(extraction, labeller, model))
        yield from zip(table.columns, example.label["columns"], strict=True)


def site_columns(labeller: Labeller) -> Iterator[tuple[Column, list[str]]]:
    for site in sorted((SHARED / "naming").iterdir()):
        columns = read_data(str(site / "data.csv")).columns
        named = label_data(columns, source_pages([str(site / "pages")]), (), labeller).columns
        yield from zip(named, json.loads((site / "expected.json").read_text("utf-8")), strict=True)


def is_accepted(column: Column, names: list[str]) -> bool:
    return name_key(column.name) in map(name_key, names)


def figures(labeller: Labeller, gold: list[Example], model: Model) -> str:
    columns = list(gold_columns(gold, model, labeller))
    names = sum(is_accepted(column, label["names"]) for column, label in columns) / len(columns)
    concepts = sum(column.concept == label["concept"] for column, label in columns) / len(columns)
    sites = [is_accepted(*pair) for pair in site_columns(labeller)]
    of_gold = f"of {len(columns):,} gold columns, names {names:.3f} and concepts {concepts:.3f}"
    return f"{of_gold}; sites {sum(sites)} of {len(sites)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--index", help="an index made by `listcrawl index`, for the labellers to search")
    search, examples = open_lookups(Options(index=parser.parse_args().index)).search, load_examples()
    model = train(example for example in examples if not example.near_gold)
    gold = [example for example in examples if example.is_gold and example.cells]
    for title, labeller in labellers(search).items():
        print(f"{title}: {figures(labeller, gold, model)}", flush=True)


if __name__ == "__main__":
    main()
