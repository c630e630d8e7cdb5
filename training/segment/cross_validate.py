"""Scores the whole pipeline by five-fold cross-validation on the gold set, pooling the out-of-fold predictions.

    python -m training.segment.cross_validate [--names]

Each gold page is extracted with the models that have not seen its fold, which `training.segment.segmenter` leaves in
build/. The tables go to build/out-of-fold-default.jsonl and build/out-of-fold-keep-all.jsonl, as `listcrawl extract`
would print them, so that ../shared/tools/score.py can score them too.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import PurePath

import numpy as np

from listcrawl.core.filter import filter_lists, filter_tables
from listcrawl.core.find import parse_page
from listcrawl.core.label import label_tables
from listcrawl.core.model import Extraction
from listcrawl.core.options import Options
from listcrawl.core.segment import segment_lists
from listcrawl.core.segment.auto import Auto
from listcrawl.core.segment.auto.network import Network
from listcrawl.core.segment.auto.verdict import Judge
from listcrawl.dataset.records import Record, json_line, table_record
from listcrawl.evaluation.gold import GoldList, read_gold
from listcrawl.evaluation.matching import match_table
from listcrawl.evaluation.run import Gold, score_records, tables_by_page
from listcrawl.evaluation.scoring import score_list
from listcrawl.sources import read_file
from training.naming.train import train as train_names
from training.paths import BUILD, FOLDS, SHARED, fold_file
from training.segment.examples import load_examples

MODES = {"keep-all": Options(keep_all=True), "default": Options()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--names", action="store_true", help="also train and score the naming model for each fold")
    names = parser.parse_args().names
    if not all(fold_file("judge", fold).exists() for fold in FOLDS):
        raise SystemExit("the models for each fold are missing: run python -m training.segment.segmenter first")
    gold = read_gold(SHARED / "gold")
    records: dict[str, list[Record]] = defaultdict(list)
    for fold in FOLDS:
        for mode, record in _out_of_fold(gold, fold, names):
            records[mode].append(record)
    for mode, tables in records.items():
        (BUILD / f"out-of-fold-{mode}.jsonl").write_text("".join(f"{json_line(t)}\n" for t in tables), "utf-8")
        results = score_records(gold, tables)
        print(f"{mode:16}", *(f"{figure:>7}" for figure in results["all"]))
        for collection, figures in results.items():
            print(f"{collection:16}", *(f"{'-' if v is None else round(v, 3):>7}" for v in figures.values()))
    _print_calibration(gold, records["default"])


def _print_calibration(gold: Gold, tables: list[Record]) -> None:
    found, judged = tables_by_page(tables), []
    for one in chain.from_iterable(gold.values()):
        of_page = found[PurePath(one.page).name]
        if match := match_table(one, [(table.lines, table.rows) for table in of_page]):
            judged.append((of_page[match.which].confidence, score_list(one, of_page).right_tables))
    print("confidence  tables  mean  right")
    for low, high in pairwise((0, 0.2, 0.4, 0.6, 0.8, 0.9, 1.001)):
        band = [(confidence, right) for confidence, right in judged if low <= confidence < high]
        mean, right = np.mean(band, axis=0)
        print(f"{low:.1f} to {high:.1f} {len(band):7} {mean:5.2f} {right:6.2f}")


def _out_of_fold(gold: Gold, fold: int, names: bool) -> Iterator[tuple[str, Record]]:
    weights = np.load(fold_file("kinds", fold))["weights"].astype(np.float32)
    network, judge = Network(dict(np.load(fold_file("network", fold)))), Judge(**np.load(fold_file("judge", fold)))
    segmenter = Auto(network, judge, weights).segment
    namer = train_names([example for example in load_examples() if example.fold != fold]) if names else None
    for parsed in _pages(gold, fold):
        for mode, options in MODES.items():
            segmented = segment_lists(filter_lists(parsed, options, weights), options, segmenter=segmenter)
            kept = filter_tables(segmented, options)
            for table in (label_tables(kept, options, model=namer) if namer else kept).tables:
                yield mode, table_record(table)


def _pages(gold: Gold, fold: int) -> Iterator[Extraction]:
    """The fold's pages, with only those lists that a scorer could take for a gold one."""
    by_page: dict[str, list[GoldList]] = defaultdict(list)
    for one in (one for collection in gold.values() for one in collection if one.fold == fold):
        by_page[one.page].append(one)
    for name, labelled in by_page.items():
        for parsed in map(parse_page, read_file(str(SHARED / "pages" / name))):
            lists = (
                c for c in parsed.lists if any(match_table(one, [(c.lines, [()] * len(c.rows))]) for one in labelled)
            )
            yield replace(parsed, lists=tuple(lists))


if __name__ == "__main__":
    main()
