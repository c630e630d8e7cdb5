"""`listcrawl compact`."""

import click

from listcrawl.core.text.plurals import counted
from listcrawl.terminal import say


@click.command("compact", short_help="Copy a dataset into few large parts.")
@click.argument("dataset")
@click.option("--output", required=True, metavar="DIR", help="The new dataset: a folder or an s3:// address.")
@click.option("--latest", is_flag=True, help="Keep only the latest revision of each page.")
def command(dataset: str, output: str, latest: bool) -> None:
    """Write a copy of DATASET with few large parts. DATASET is only read, and may be growing meanwhile."""
    from listcrawl.dataset.compact import copy_dataset

    stored = copy_dataset(dataset, output, latest=latest).stored
    say(f"Copied {counted(stored.tables, 'table')} from {counted(stored.pages, 'page')} to {output}.")
