"""Scores the released pipeline on lists that no model was trained or tuned on: python -m benchmarks.held_out

`held_out.jsonl` labels 774 lists of ../shared/unlabelled, drawn from the pages that are set aside (those whose address
has a CRC-32 divisible by 5). They were model-labelled from the bare rows. Only totals are printed: whoever reads the
errors on these lists spends them.
"""

from collections.abc import Iterator
from pathlib import Path

from threadpoolctl import threadpool_limits

from listcrawl.core.find import parse_page
from listcrawl.core.model import CandidateList, Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.evaluation.gold import GoldList, gold_list
from listcrawl.evaluation.measures import Score
from listcrawl.evaluation.scoring import score_list
from training.labels import LABELLED_ROWS, Label, find_labelled, labelled_pages, read_labels, require_matched

MODES = {"keep-all": Options(keep_all=True), "default": Options()}


def held_out() -> Iterator[tuple[Page, list[GoldList]]]:
    for page, labels in labelled_pages(read_labels([Path(__file__).with_suffix(".jsonl")])):
        lists = parse_page(page).lists
        found = [find_labelled(label, lists) for label in labels]
        require_matched([label for label, match in zip(labels, found, strict=True) if not match])
        yield page, [_gold(label, match[0]) for label, match in zip(labels, found, strict=True)]


def _gold(label: Label, candidate: CandidateList) -> GoldList:
    return gold_list({**label, "page": label["doc"], "lines": candidate.lines[:LABELLED_ROWS]})


def main() -> None:
    scores = dict.fromkeys(MODES, Score())
    for page, golds in held_out():
        for mode, options in MODES.items():
            tables = extract(page, options).tables
            scores[mode] += sum((score_list(gold, tables) for gold in golds), Score())
    print(f"{'':9}", *(f"{figure:>7}" for figure in Score().figures()))
    for mode, score in scores.items():
        print(f"{mode:9}", *(f"{'-' if v is None else round(v, 3):>7}" for v in score.figures().values()))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
