"""The file of examples that `extract` and `learn` take."""

from collections.abc import Callable
from typing import Any

import click

from listcrawl.core.errors import UsageError
from listcrawl.core.examples.given import Examples, checked_examples
from listcrawl.sources.delimited import read_rows

Callback = Callable[..., Any]


def example_options(required: bool) -> Callable[[Callback], Callback]:
    examples = click.option(
        "--examples",
        metavar="FILE",
        required=required,
        help="A CSV file of rows as you want them, whose header names the columns.",
    )
    delimiter = click.option("--delimiter", metavar="CHAR", help="What parts that file's cells, if it cannot be told.")
    return lambda command: examples(delimiter(command))


def read_examples(path: str, delimiter: str | None) -> Examples:
    header, *rows = read_rows(path, delimiter) or [[]]
    if not rows:
        raise UsageError(f"{path} needs a header that names the columns, and under it a row of the page")
    # A data frame saves its index as a first column with no name, and a spreadsheet may have an empty margin.
    while header[0] is None and all((row[0] or "0").isdecimal() for row in rows):
        header, *rows = (row[1:] for row in (header, *rows))
    if None in header:
        cause = f"its header has no name for column {header.index(None) + 1}"
        raise UsageError(f"{path}: {cause}; a cell that holds the file's delimiter needs quotes")
    try:
        return checked_examples([row for row in rows if row != header] or rows, header)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
