"""`listcrawl label`: name the columns of anonymous data, or of a dataset's tables again."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import click

from listcrawl.cli.options import extraction_options
from listcrawl.core.errors import PageRefusedError, UsageError
from listcrawl.core.excerpts import excerpt
from listcrawl.core.find import parse_html
from listcrawl.core.find.metadata import read_metadata
from listcrawl.core.label.headerless.columns import SourcePage, label_data
from listcrawl.core.label.labellers import labeller_named
from listcrawl.core.model import Column
from listcrawl.core.options import Options
from listcrawl.core.text.plurals import counted
from listcrawl.core.vocabulary.names import names_for
from listcrawl.search import open_lookups
from listcrawl.sources import read_pages
from listcrawl.sources.cell_files import read_data, read_queries
from listcrawl.terminal import data_output, json_for_terminal, print_rows, say


@click.command()
@click.argument("data")
@click.option("--pages", metavar="PATH", multiple=True, help="The pages that the data came from: a file or a folder.")
@click.option("--queries", metavar="FILE", help="JSON from each form field's label to the terms submitted to it.")
@click.option("--delimiter", metavar="CHARACTER", help="What parts the cells of DATA, if that is in doubt; or `tab`.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json"]),
    default="table",
    show_default=True,
    help="How the columns are printed.",
)
@click.option("--output", metavar="DIR", help="Where the copy of a dataset goes.")
@extraction_options("labeller", "index", "search_wiki")
def command(
    data: str,
    pages: tuple[str, ...],
    queries: str | None,
    delimiter: str | None,
    form: str,
    output: str | None,
    options: Options,
) -> None:
    """Name and type the columns of data with no header.

    DATA is a CSV, TSV or Parquet file. If it is a listcrawl dataset, a copy with new names is written to --output.
    """
    if data.startswith("s3://") or Path(data).is_dir():
        _label_dataset(data, output, pages, queries, options)
    elif output and Path(data).exists():
        raise UsageError(f"--output is for a dataset, and {data} is a file; its columns go to standard output")
    else:
        _label_file(data, delimiter, pages, queries, form, options)


def _label_file(
    path: str, delimiter: str | None, pages: Sequence[str], queries: str | None, form: str, options: Options
) -> None:
    data = read_data(path, delimiter)
    if _seems_headed(data.columns):
        say(f"the first row of {path} looks like a header, and is read as data; remove it for right names and types")
    for number, cells in enumerate(data.columns, 1):
        if _seems_serial_dates(cells):
            say(f"column {number} of {path} is read as numbers; if it holds a spreadsheet's dates, save them as dates")
    submitted = read_queries(queries) if queries else ()
    labeller = labeller_named(options.labeller, open_lookups(options).search)
    labelled = label_data(data.columns, source_pages(pages), submitted, labeller)
    if pages and not labelled.pages_used:
        say(f"no value of {path} was found on the pages, so the names do not come from them")
    columns = [
        replace(column, type=kind or column.type) for column, kind in zip(labelled.columns, data.types, strict=True)
    ]
    if form == "json":
        text = json.dumps(list(map(asdict, columns)), ensure_ascii=False, indent=2)
        print(*map(json_for_terminal, text.split("\n")), sep="\n", file=data_output(), flush=True)
    else:
        rows = [_described(*each) for each in zip(range(1, len(columns) + 1), columns, data.columns, strict=True)]
        print_rows(["column", "name", "concept", "type", "evidence", "confidence", "example"], rows)


def _seems_headed(columns: list[list[str | None]]) -> bool:
    """Whether most cells of the first row are usual names of columns, and come only there."""
    headers = sum(bool(first and rest and names_for(first) and first not in rest) for first, *rest in columns)
    return headers > max(len(columns) / 2, 1)


def _seems_serial_dates(cells: list[str | None]) -> bool:
    """Spreadsheets count days from 1900, which puts the years 1990 to 2040 in this range."""
    days = [int(cell) if len(cell) == 5 and cell.isdecimal() else 0 for cell in cells if cell]
    return bool(days) and all(32874 <= day <= 51500 for day in days)


def _described(number: int, column: Column, cells: list[str | None]) -> list[object]:
    example = next(filter(None, cells), "")
    shown = excerpt(example, 39, "…")
    return [number, column.name, column.concept, column.type, column.evidence, f"{column.confidence:.2f}", shown]


def source_pages(inputs: Sequence[str]) -> Iterator[SourcePage]:
    for page in read_pages(inputs) if inputs else ():
        try:
            tree = parse_html(page)
        except PageRefusedError as refusal:
            if refusal.status != "not_html":
                say(f"skipped a page of {page.source}: {refusal}")
        else:
            yield SourcePage(tree, read_metadata(tree, page).language, page.queries)


def _label_dataset(
    source: str, output: str | None, pages: Sequence[str], queries: str | None, options: Options
) -> None:
    from listcrawl.dataset.relabel import relabel_dataset
    from listcrawl.dataset.storage import Storage

    Storage(source).existing_batches()
    if not output:
        raise UsageError(f"label writes a relabelled copy of the dataset {source}: say where with --output DIR")
    if pages:
        raise UsageError("--pages is for a data file; to name a dataset's tables from their pages, collect them again")
    submitted = read_queries(queries) if queries else ()
    stored = relabel_dataset(source, output, submitted, options, open_lookups(options)).stored
    say(f"wrote {counted(stored.tables, 'table')} of {counted(stored.pages, 'page')} to {output}")
