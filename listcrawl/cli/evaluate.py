"""`listcrawl evaluate`."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track

from listcrawl.cli.options import extraction_options
from listcrawl.core.options import SEGMENTERS, Options, setting_name
from listcrawl.core.text.plurals import counted
from listcrawl.evaluation.chart import check_chart, draw_chart
from listcrawl.evaluation.gold import TOTAL, read_gold
from listcrawl.evaluation.run import Results, evaluate
from listcrawl.search import open_lookups
from listcrawl.terminal import data_output, print_line, print_rows, say

# Two tables, as all the figures side by side are wider than a terminal.
_TABLES = (
    ("records", "cell_p", "cell_r", "cell_f", "align_f", "rows", "lists", "tables", "sound"),
    ("keep_p", "keep_r", "keep_f", "menus", "cites", "concept", "name", "sure_p", "sure_r"),
)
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
@click.option("--format", "form", type=click.Choice(("table", "json")), default="table", help="How to print figures.")
@click.option("--chart", metavar="FILE", type=_PATH, help="Also draw a chart, as .svg, .png or .pdf.")
@extraction_options(*(option.name for option in fields(Options) if option.name != "segmenter"))
def command(
    gold: Path, pages: Path, segmenters: Sequence[str], form: str, chart: Path | None, options: Options
) -> None:
    """Score extracted tables against gold labels.

    GOLD is a .jsonl file or a folder of them, one for each collection. Add --keep-all to judge segmenters apart from
    the filter.
    """
    if chart:
        check_chart(chart)
    collections = read_gold(gold)
    lookups = open_lookups(replace(options, segmenter="listextract") if "listextract" in segmenters else options)
    evaluation = evaluate(collections, pages, list(dict.fromkeys(segmenters)), options, lookups, _with_progress)
    if form == "json":
        print(json.dumps(evaluation.results, indent=2), file=data_output())
    else:
        _print_tables(evaluation.results)
    if missed := evaluation.unmatched:
        say(f"Found no list like {counted(len(missed), 'gold list')}, scored as missed; the first: {missed[0].origin}")
    if chart:
        draw_chart(_without_lone_total(evaluation.results), chart)


def _with_progress(paths: Sequence[Path]) -> Iterable[Path]:
    return track(paths, "Scoring", console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def _print_tables(results: Results) -> None:
    for names in _TABLES:
        rows = [
            [segmenter, collection, *(_shown(figures[name]) for name in names)]
            for segmenter, collections in results.items()
            for collection, figures in collections.items()
        ]
        print_rows(["segmenter", "collection", *names], rows)
        if names is not _TABLES[-1]:
            print_line()


def _shown(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:.3f}" if isinstance(figure, float) else str(figure)


def _without_lone_total(results: Results) -> Results:
    """The total of one collection would only repeat its panel."""
    return {
        segmenter: {name: figures for name, figures in collections.items() if name != TOTAL or len(collections) != 2}
        for segmenter, collections in results.items()
    }
