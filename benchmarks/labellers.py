"""Compare the labellers, and write the table into docs/naming.md: python -m benchmarks.labellers [--index DIR]"""

import argparse
import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from listcrawl.baselines import costa
from listcrawl.cli.label import source_pages
from listcrawl.core.label.headerless.columns import label_data
from listcrawl.core.label.labellers import Labeller, labeller_named
from listcrawl.core.label.learned.network import Model
from listcrawl.core.label.page import label_page
from listcrawl.core.lookups import Search
from listcrawl.core.model import Column, Extraction
from listcrawl.core.options import Options
from listcrawl.evaluation.scoring import name_key
from listcrawl.search import open_lookups
from listcrawl.search.writer import add_pages
from listcrawl.sources import read_pages
from listcrawl.sources.cell_files import read_data
from training.naming.lessons import labelled_table
from training.naming.train import train
from training.paths import BUILD, ROOT, SHARED
from training.segment.examples import Example, load_examples

DOC = ROOT / "docs/naming.md"
HEADER = "| labeller | gold: names | gold: concepts | sites: names |\n| --- | --- | --- | --- |\n"


def labellers(search: Search) -> dict[str, Labeller]:
    alone = {
        "h1, form fields": "form",
        "h2, table headers": "table_header",
        "h3, patterns": "pattern",
        "h4, prefixes": "prefix",
    }
    return {
        **{title: partial(costa.name_columns, heuristics=[kind], search=None) for title, kind in alone.items()},
        "`c1`": labeller_named("c1", None),
        "`c2`": labeller_named("c2", None),
        "`c1` with the index": labeller_named("c1", search),
        "`c2` with the index": labeller_named("c2", search),
        "`auto`, the default": labeller_named("auto", None),
        "`auto` with the index": labeller_named("auto", search),
    }


def gold_columns(gold: list[Example], models: list[Model], labeller: Labeller) -> Iterator[tuple[Column, dict]]:
    """Each column as named by the model that did not see its fold."""
    for example in gold:
        table = labelled_table(example)
        extraction = Extraction(example.page, tables=(table,), evidence=example.evidence)
        named = label_page(extraction, labeller, models[example.fold])[0]
        yield from zip(named.columns, example.label["columns"], strict=True)


def site_columns(labeller: Labeller) -> Iterator[tuple[Column, list[str]]]:
    for site in sorted((SHARED / "naming").iterdir()):
        columns = read_data(str(site / "data.csv")).columns
        named = label_data(columns, source_pages([str(site / "pages")]), (), labeller).columns
        yield from zip(named, json.loads((site / "expected.json").read_text("utf-8")), strict=True)


def is_accepted(column: Column, names: list[str]) -> bool:
    return name_key(column.name) in map(name_key, names)


def _row(title: str, labeller: Labeller, gold: list[Example], models: list[Model]) -> str:
    columns = list(gold_columns(gold, models, labeller))
    names = sum(is_accepted(column, label["names"]) for column, label in columns) / len(columns)
    concepts = sum(column.concept == label["concept"] for column, label in columns) / len(columns)
    sites = [is_accepted(*pair) for pair in site_columns(labeller)]
    own_concepts = f"{concepts:.3f}" if "auto" in title else ""
    return (
        f"| {title} | {names:.3f} | {own_concepts} | {sum(sites) / len(sites):.3f} ({sum(sites)} of {len(sites)}) |\n"
    )


def _corpus_search(folder: Path) -> Search:
    if not folder.exists():
        add_pages(folder, read_pages([str(SHARED / "corpus")]))
    return open_lookups(Options(index=str(folder))).search


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--index", type=Path, default=BUILD / "corpus-index", help="an index of ../shared/corpus; built if missing"
    )
    search, examples = _corpus_search(parser.parse_args().index), load_examples()
    models = [train(example for example in examples if example.fold != fold) for fold in range(5)]
    gold = [example for example in examples if example.is_gold and example.cells]
    table = HEADER
    for title, labeller in labellers(search).items():
        table += (row := _row(title, labeller, gold, models))
        print(row, end="", flush=True)
    print(f"{len(gold)} gold lists, {sum(len(example.cells[0]) for example in gold)} columns")
    DOC.write_text(re.sub(rf"{re.escape(HEADER)}(?:\|.*\n)*", lambda _: table, DOC.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
