"""`listcrawl report`."""

import click

from listcrawl.cli.filters import all_revisions_flag
from listcrawl.core.text.plurals import counted
from listcrawl.dataset.snapshot import again_if_replaced
from listcrawl.terminal import say


@click.command("report", short_help="Draw a dataset's charts and a sample of its tables in one HTML file.")
@click.argument("dataset")
@click.option("--output", default="report.html", show_default=True, metavar="FILE", help="The file to write.")
@click.option("--overwrite", is_flag=True, help="Replace FILE even if it is not an earlier report.")
@all_revisions_flag
@again_if_replaced
def command(dataset: str, output: str, overwrite: bool, all_revisions: bool) -> None:
    """Write one HTML file that works offline, with charts of DATASET and a searchable sample of its tables."""
    from listcrawl.dataset.reader import open_dataset
    from listcrawl.report import write_report

    with open_dataset(dataset, all_revisions) as opened:
        shown = write_report(opened, output, overwrite)
        if not (tables := opened.count("tables")):
            say(opened.explain_emptiness())
    say(f"Wrote {output}, which shows {shown:,} of {counted(tables, 'table')}. Open it in a browser.")
