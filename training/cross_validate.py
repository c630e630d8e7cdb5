"""Scores the whole pipeline by five-fold cross-validation on the gold set: python -m training.cross_validate

Each gold page is extracted with the filter, segmenter and labeller that have not seen its fold, and the predictions are
pooled. The tables go to build/out-of-fold-default.jsonl and build/out-of-fold-keep-all.jsonl, as `listcrawl extract`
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
from listcrawl.core.group import group_lists
from listcrawl.core.label import label_tables
from listcrawl.core.model import CandidateList, Extraction
from listcrawl.core.options import Options
from listcrawl.core.segment import segment_lists
from listcrawl.core.segment.auto import Auto
from listcrawl.core.segment.auto.network import Network
from listcrawl.core.segment.auto.verdict import Judge
from listcrawl.dataset.records import Record, json_line, table_record
from listcrawl.evaluation.gold import GoldList, read_gold
from listcrawl.evaluation.matching import letters, match_table
from listcrawl.evaluation.run import Gold, score_records, tables_by_page
from listcrawl.evaluation.scoring import score_list
from listcrawl.sources import read_file
from training.naming.train import train as train_names
from training.paths import BUILD, FOLDS, SHARED, fold_file
from training.segment.examples import load_examples

MODES = {"keep-all": Options(keep_all=True), "default": Options()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--no-names", action="store_true", help="save the time of training a labeller for each fold")
    names = not parser.parse_args().no_names
    if not all(fold_file("judge", fold).exists() for fold in FOLDS):
        raise SystemExit("the models for each fold are missing: run make train first")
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


def fold_segmenter(fold: int) -> Auto:
    """The segmenter that has not seen the fold."""
    network, judge, kinds = (dict(np.load(fold_file(name, fold))) for name in ("network", "judge", "kinds"))
    return Auto(Network(network), Judge(*map(judge.get, Judge._fields)), kinds["weights"].astype(np.float32))


def _print_calibration(gold: Gold, tables: list[Record]) -> None:
    """Of the tables whose rows are all labelled, since a confidence speaks for the whole table."""
    found, judged = tables_by_page(tables), []
    for one in chain.from_iterable(gold.values()):
        of_page = found[PurePath(one.page).name]
        if one.kind != "citation" and (match := match_table(one, [(table.lines, table.rows) for table in of_page])):
            table = of_page[match.which]
            if len(table.lines) <= len(one.lines):
                judged.append((table.confidence or 0, score_list(one, of_page).right_tables))
    print("confidence  tables  mean  right")
    for low, high in pairwise((0, 0.2, 0.4, 0.6, 0.8, 0.9, 1.001)):
        band = [(confidence, right) for confidence, right in judged if low <= confidence < high]
        mean, right = np.mean(band, axis=0)
        print(f"{low:.1f} to {high:.1f} {len(band):7} {mean:5.2f} {right:6.2f}")


def _out_of_fold(gold: Gold, fold: int, names: bool) -> Iterator[tuple[str, Record]]:
    auto = fold_segmenter(fold)
    namer = train_names([e for e in load_examples() if not (e.near_gold and e.fold == fold)]) if names else None
    for parsed, labelled in _pages(gold, fold):
        for mode, options in MODES.items():
            found = filter_lists(group_lists(parsed, options), options, auto.kind_weights)
            found = replace(found, lists=tuple(one for one in found.lists if _may_be_scored(one, labelled)))
            kept = filter_tables(segment_lists(found, options, segmenter=auto.segment), options)
            for table in (label_tables(kept, options, model=namer) if namer else kept).tables:
                yield mode, table_record(table)


def _pages(gold: Gold, fold: int) -> Iterator[tuple[Extraction, list[GoldList]]]:
    by_page: dict[str, list[GoldList]] = defaultdict(list)
    for one in (one for collection in gold.values() for one in collection if one.fold == fold):
        by_page[one.page].append(one)
    for name, labelled in by_page.items():
        for page in read_file(str(SHARED / "pages" / name)):
            yield parse_page(page, MODES["keep-all"]), labelled


def _may_be_scored(candidate: CandidateList, labelled: list[GoldList]) -> bool:
    """Whether it has the start or the end of a gold row. The others need no segmenting."""
    text = letters(" ".join(candidate.lines))
    keys = (letters(line) for one in labelled for line in one.lines)
    return any(key[:12] in text or key[-12:] in text for key in keys)


if __name__ == "__main__":
    main()
