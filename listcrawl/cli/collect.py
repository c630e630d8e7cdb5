"""`listcrawl collect`."""

from typing import Any

import click

from listcrawl.cli.options import extraction_options
from listcrawl.core.errors import ListcrawlError
from listcrawl.dataset import MAX_LOST
from listcrawl.terminal import say


@click.command("collect", short_help="Add the tables of archives and folders to a dataset.")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--output", required=True, metavar="DIR", envvar="LISTCRAWL_OUTPUT", help="A folder or an s3:// address.")
@click.option(
    "--workers",
    type=click.IntRange(min=0),
    metavar="N",
    envvar="LISTCRAWL_WORKERS",
    help="Worker processes on this machine.  [default: one for each core]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster instead.")
@click.option(
    "--page-timeout",
    type=click.FloatRange(max=86_400),
    metavar="SECONDS",
    help="Give up on a page after this long.  [default: 60]",
)
@click.option(
    "--max-lost",
    type=click.FloatRange(0, 1),
    default=MAX_LOST,
    show_default=True,
    metavar="SHARE",
    envvar="LISTCRAWL_MAX_LOST",
    help="Fail if a larger share of the pages is damaged, hangs or crashes.",
)
@extraction_options()
def command(**arguments: Any) -> None:
    """Add the tables of folders, archives (TREC, WARC, dumps, ZIM, zip and others) and lists of URLs to a dataset.

    Pages that the dataset has are skipped, so the same command carries on after any interruption.
    """
    from listcrawl.collect.archives import Collection, collect
    from listcrawl.collect.progress import Progress

    with Progress() as progress:
        run = collect(Collection(**arguments), progress.update)
    log = run.log
    if log.outcome == "finished":
        progress.finish()
    if log.outcome == "finished" or log.stored.pages or log.error_count:
        for line in run.summary().splitlines():
            say(line)
    if log.outcome != "finished":
        raise ListcrawlError(log.failure or "interrupted; the same command carries on from here")
