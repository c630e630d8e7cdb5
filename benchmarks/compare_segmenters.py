"""Regenerate the table and the chart in docs/baselines.md that compare all nine segmenters.

    python -m benchmarks.compare_segmenters            measure everything
    python -m benchmarks.compare_segmenters --reuse    keep the baselines' figures from the last run

`auto` is trained on the gold set, so its gold figures come from out-of-fold predictions, which
`make train` leaves in build/.
"""

import argparse
import json
import re
import sys
from pathlib import Path

from benchmarks.listextract_phases import corpus_index
from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.options import RULES, SEGMENTERS, Options
from listcrawl.evaluation.chart import check_chart, draw_chart
from listcrawl.evaluation.gold import TOTAL, read_gold
from listcrawl.evaluation.measures import Figures
from listcrawl.evaluation.run import Results, evaluate, score_records
from training.paths import BUILD, ROOT, SHARED

OUT_OF_FOLD = BUILD / "out-of-fold-keep-all.jsonl"
SAVED_BASELINES = BUILD / "baseline-figures.json"
DOC, CHART = ROOT / "docs/baselines.md", ROOT / "docs/segmenters.svg"
ALL_GOLD = "all gold"
_OPTIONS = Options(keep_all=True, labeller="none", forms="list", group=False)
_MARKED = re.compile(r"(?<=<!-- comparison -->\n).*?(?=<!-- /comparison -->)", re.DOTALL)


def measure_baselines() -> Results:
    index, baselines = corpus_index(), ("listextract", *RULES)
    gold = evaluate(read_gold(SHARED / "gold"), SHARED / "pages", baselines, _OPTIONS, Lookups(corpus=index)).results
    joined = _on_joined(baselines, Lookups(corpus=index))
    return {name: _side_by_side(gold[name], joined[name]) for name in baselines}


def measure_auto(out_of_fold: Path) -> dict[str, Figures]:
    if not out_of_fold.exists():
        sys.exit(f"{out_of_fold} is missing: run make train first")
    with out_of_fold.open(encoding="utf-8") as lines:
        gold = score_records(read_gold(SHARED / "gold"), map(json.loads, lines))
    return _side_by_side(gold, _on_joined(("auto",), NO_LOOKUPS)["auto"])


def markdown(results: Results) -> str:
    """A row for each segmenter: `cell_f` on each collection, and `tables` on the whole gold set."""
    collections = list(next(iter(results.values())))
    rows = [["segmenter", *collections, f"`tables`, {ALL_GOLD}"], ["---", *["---:"] * (len(collections) + 1)]]
    for name, figures in results.items():
        values = [*(figures[collection]["cell_f"] for collection in collections), figures[ALL_GOLD]["tables"]]
        rows.append([f"`{name}`", *(f"{value:.3f}" for value in values)])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def write_docs(results: Results, doc: Path = DOC, chart: Path = CHART) -> None:
    text, replaced = _MARKED.subn(lambda _: markdown(results), doc.read_text(encoding="utf-8"))
    if replaced != 1:
        sys.exit(f"{doc} must have one pair of <!-- comparison --> and <!-- /comparison --> lines")
    panels = {name: {key: row[key] for key in row if key != ALL_GOLD} for name, row in results.items()}
    draw_chart(panels, chart)
    doc.write_text(text, encoding="utf-8")


def _on_joined(segmenters: tuple[str, ...], lookups: Lookups) -> Results:
    return evaluate(read_gold(SHARED / "joined"), SHARED / "joined/pages", segmenters, _OPTIONS, lookups).results


def _side_by_side(gold: dict[str, Figures], joined: dict[str, Figures]) -> dict[str, Figures]:
    return {ALL_GOLD if name == TOTAL else name: figures for name, figures in gold.items()} | {"joined": joined[TOTAL]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--reuse", action="store_true", help=f"read the baselines from build/{SAVED_BASELINES.name}")
    parser.add_argument("--out-of-fold", type=Path, default=OUT_OF_FOLD, metavar="FILE", help="auto's predictions")
    arguments = parser.parse_args()
    check_chart(CHART)
    if not (arguments.reuse and SAVED_BASELINES.exists()):
        BUILD.mkdir(exist_ok=True)
        SAVED_BASELINES.write_text(json.dumps(measure_baselines()))
    measured = {"auto": measure_auto(arguments.out_of_fold), **json.loads(SAVED_BASELINES.read_text())}
    results = {name: measured[name] for name in SEGMENTERS}
    write_docs(results)
    print(markdown(results), end="")


if __name__ == "__main__":
    main()
