"""`listcrawl index`."""

import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from listcrawl.core.errors import ListcrawlError, PageRefusedError, UsageError
from listcrawl.core.model import Page
from listcrawl.core.text.plurals import counted
from listcrawl.search.reader import open_index
from listcrawl.search.writer import Tally, add_pages
from listcrawl.sources import CORRUPT, file_size, find_files, is_skipped, read_file
from listcrawl.terminal import say

_REFUSALS_NAMED = 10


@click.command("index")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--output", metavar="DIR", required=True, help="The index folder, to make or to add to.")
def command(inputs: tuple[str, ...], output: str) -> None:
    """Build a full-text index of pages, for --index.

    An INPUT is a file or a folder of any supported format. Pages that the index has already are skipped, so run the
    same command again to add new pages, or to go on after an interruption.
    """
    if "://" in output or not output:
        raise UsageError(f"an index must be a local folder, not {output!r}")
    folder, files = Path(output).expanduser(), find_files(inputs)
    refusals: list[str] = []
    skipped: list[str] = []
    corrupt: list[str] = []

    def name_refusal(page: Page, refusal: PageRefusedError) -> None:
        if CORRUPT in refusal.detail:
            corrupt.append(refusal.detail)
        # Archives are full of images, and nobody needs to be told of each.
        if refusal.status != "not_html" and len(refusals) < _REFUSALS_NAMED:
            refusals.append(refusal.detail if page.detail else f"{page.url or page.source}: {refusal.detail}")

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        tally = add_pages(folder, _pages(files, progress, skipped), name_refusal)
    if not (tally.added or tally.replaced or tally.known):
        raise ListcrawlError(f"no page could be indexed: {refusals[0] if refusals else 'the input holds no HTML'}")
    for refusal in (*refusals, *skipped[:_REFUSALS_NAMED]):
        say(f"Skipped {refusal}")
    with closing(open_index(folder)) as index:
        say(f"{_describe(tally, len(skipped))}. The index {folder} has {counted(index.page_count(), 'page')}.")
    if corrupt:
        raise ListcrawlError(f"pages are missing: {corrupt[0]}")


def _pages(files: list[str], progress: Progress, skipped: list[str]) -> Iterator[Page]:
    task = progress.add_task("Indexing", total=sum(map(file_size, files)))
    for file in files:
        for page in read_file(file, lambda count: progress.advance(task, count), skipped=True):
            if is_skipped(page.status, page.detail):
                skipped.append(page.detail or file)
            else:
                yield page


def _describe(tally: Tally, skipped: int) -> str:
    others = {"updated": tally.replaced, "indexed already": tally.known, "not readable as HTML": tally.refused}
    others["skipped as other kinds of file"] = skipped
    return ", ".join([f"Added {counted(tally.added, 'page')}", *(f"{n:,} {what}" for what, n in others.items() if n)])
