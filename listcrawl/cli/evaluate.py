"""`listcrawl evaluate`."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TypeVar

import click
from rich.console import Console
from rich.progress import track

from listcrawl.cli.options import extraction_options
from listcrawl.core.errors import UsageError
from listcrawl.core.options import SEGMENTERS, Options, setting_name
from listcrawl.core.text.plurals import counted
from listcrawl.evaluation.chart import check_chart, draw_chart
from listcrawl.evaluation.gold import TOTAL, GoldList, GoldPage, labels_whole_pages, read_gold, read_gold_pages
from listcrawl.evaluation.pages import SHAPES
from listcrawl.evaluation.run import Results, evaluate, evaluate_pages
from listcrawl.search import open_lookups
from listcrawl.terminal import data_output, print_line, print_rows, say

# Two tables, as all the figures side by side are wider than a terminal.
_TABLES = (
    ("records", "cell_p", "cell_r", "cell_f", "align_f", "rows", "lists", "tables", "sound"),
    ("keep_p", "keep_r", "keep_f", "menus", "cites", "concept", "name", "sure_p", "sure_r"),
)
_PAGE_TABLES = (("pages", "wanted", "whole", *SHAPES, "rows", "clean"),)
_Label = TypeVar("_Label", GoldList, GoldPage)
_PATH = click.Path(path_type=Path)


@click.command("evaluate")
@click.argument("gold", type=_PATH)
@click.option("--pages", metavar="DIR", type=_PATH, required=True, help="The folder of the pages that GOLD names.")
@click.option(
    "--segmenter",
    "segmenters",
    type=click.Choice(SEGMENTERS),
    multiple=True,
    default=("auto",),
    envvar=setting_name("segmenter"),
    help="A segmenter to score; repeat it to compare several.  [default: auto]",
)
@click.option(
    "--fold", "folds", type=int, multiple=True, help="Score only the labels of this fold; repeat it for several."
)
@click.option("--format", "form", type=click.Choice(("table", "json")), default="table", help="How to print figures.")
@click.option("--chart", metavar="FILE", type=_PATH, help="Also draw a chart, as .svg, .png or .pdf.")
@extraction_options(*(option.name for option in fields(Options) if option.name != "segmenter"))
def command(
    gold: Path,
    pages: Path,
    segmenters: Sequence[str],
    folds: Sequence[int],
    form: str,
    chart: Path | None,
    options: Options,
) -> None:
    """Score extracted tables against gold labels.

    GOLD is a .jsonl file or a folder of them, one for each collection, with labels of single lists or of whole pages.
    Add --keep-all to judge segmenters apart from the filter.
    """
    if chart:
        check_chart(chart)
    lookups = open_lookups(replace(options, segmenter="listextract") if "listextract" in segmenters else options)
    arguments = pages, list(dict.fromkeys(segmenters)), options, lookups, _with_progress
    if is_whole := labels_whole_pages(gold):
        evaluation = evaluate_pages(_in_folds(read_gold_pages(gold), folds), *arguments)
    else:
        evaluation = evaluate(_in_folds(read_gold(gold), folds), *arguments)
    if form == "json":
        print(json.dumps(evaluation.results, indent=2), file=data_output())
    else:
        _print_tables(evaluation.results, _PAGE_TABLES if is_whole else _TABLES)
    if missed := evaluation.unmatched:
        say(f"Found no list like {counted(len(missed), 'gold list')}, scored as missed; the first: {missed[0].origin}")
    if chart:
        draw_chart(_without_lone_total(evaluation.results), chart)


def _with_progress(paths: Sequence[Path]) -> Iterable[Path]:
    return track(paths, "Scoring", console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def _in_folds(gold: dict[str, list[_Label]], folds: Sequence[int]) -> dict[str, list[_Label]]:
    chosen = {name: [one for one in labels if not folds or one.fold in folds] for name, labels in gold.items()}
    if not any(chosen.values()):
        raise UsageError(f"no label has the fold {' or '.join(map(str, folds))}")
    return chosen


def _print_tables(results: Results, tables: Sequence[Sequence[str]]) -> None:
    for names in tables:
        rows = [
            [segmenter, collection, *(_shown(figures[name]) for name in names)]
            for segmenter, collections in results.items()
            for collection, figures in collections.items()
        ]
        print_rows(["segmenter", "collection", *names], rows)
        if names is not tables[-1]:
            print_line()


def _shown(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:.3f}" if isinstance(figure, float) else str(figure)


def _without_lone_total(results: Results) -> Results:
    """The total of one collection would only repeat its panel."""
    return {
        segmenter: {name: figures for name, figures in collections.items() if name != TOTAL or len(collections) != 2}
        for segmenter, collections in results.items()
    }
