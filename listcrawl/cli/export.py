"""`listcrawl export`."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from listcrawl.cli.filters import filter_flags
from listcrawl.collect.stopping import Stopping
from listcrawl.core.text.plurals import counted
from listcrawl.dataset.snapshot import again_if_replaced
from listcrawl.terminal import say

if TYPE_CHECKING:
    from listcrawl.export.layout import Exported
    from listcrawl.query.filters import Filters

_SECONDS_BETWEEN_LINES = 5.0


@click.command("export", short_help="Write a dataset's tables as files, or as a corpus to publish.")
@click.argument("dataset")
@click.argument("output", metavar="OUT")
@click.option(
    "--format",
    type=click.Choice(["parquet", "csv", "xlsx", "jsonl", "huggingface"]),
    help="The files' format.  [default: the ending of OUT, or csv]",
)
@click.option(
    "--query", metavar="QUERY", help="Only the tables that this query finds, and the rows that its where keeps."
)
@filter_flags
@click.option(
    "--join-siblings", is_flag=True, help="Join sibling lists of one shape, with their heading or parent row."
)
@click.option("--records", is_flag=True, help="Turn each list of `key: value` rows into one row, with a column a key.")
@click.option("--stack", is_flag=True, help="Make one table of all, with their columns lined up by name.")
@click.option("--licensed-only", is_flag=True, help="Leave out the tables that have no known licence.")
@click.option("--overwrite", is_flag=True, help="Replace an earlier export at OUT.")
@again_if_replaced
def command(dataset: str, query: str | None, filters: Filters, all_revisions: bool, **choices: Any) -> None:
    """Write each table of DATASET as an ordinary one, with named, typed columns, its source and its licence.

    OUT becomes a folder with a file for each table, and index.json to list them. If OUT ends in .xlsx or .jsonl, it
    becomes one file. If it ends in .csv or .parquet and the tables are alike, as a shop's pages or a recipe's are, it
    becomes one file with one table. The format huggingface makes a folder that `datasets.load_dataset` opens, with
    splits, no table twice and a dataset card. Nothing is uploaded.

    \b
      listcrawl export output tables --format parquet
      listcrawl export output products.csv --query "select name, price"
      listcrawl export output films.xlsx --query "select * from filmography" --join-siblings
      listcrawl export output corpus --format huggingface --licensed-only
    """
    from listcrawl.dataset.reader import open_dataset
    from listcrawl.export import Export, export
    from listcrawl.query.parsing import parse

    request = Export(statement=None if query is None else parse(query), filters=filters, **choices)
    with Stopping(), open_dataset(dataset, all_revisions) as opened:
        exported = export(opened, request, _Progress().update)
    if exported.cut_cells:
        say(f"{counted(exported.cut_cells, 'text')} had to be cut to the 32,767 characters of an Excel cell.")
    say(f"Exported {counted(exported.tables, 'table')} with {counted(exported.rows, 'row')} to {request.output}.")
    _say_more(exported)
    if request.output.lower().endswith((".csv", ".parquet")) and Path(request.output).is_dir():
        unlike = ', and choose like tables, as with --query "select name, price", or stack them all with --stack'
        say(
            f"{request.output} is a folder with a file for each table. For one file, give a name that no folder has"
            f"{unlike if exported.tables > 1 else ''}."
        )


def _say_more(exported: Exported) -> None:
    left_out = [counted(exported.repeats, "duplicate")] if exported.repeats else []
    left_out += [f"{counted(exported.unlicensed, 'table')} with no known licence"] if exported.unlicensed else []
    if left_out:
        say(f"Left out {' and '.join(left_out)}.")
    if exported.splits:
        splits = ", ".join(f"{exported.splits.get(name, 0):,} {name}" for name in ("train", "validation", "test"))
        say(f"Splits: {splits}. Read the licences in its README.md before you publish it.")


class _Progress:
    def __init__(self) -> None:
        self._last_line_at = time.monotonic()

    def update(self, done: int, total: int) -> None:
        if time.monotonic() - self._last_line_at >= _SECONDS_BETWEEN_LINES:
            self._last_line_at = time.monotonic()
            say(f"{done:,} of {counted(total, 'table')} exported")
