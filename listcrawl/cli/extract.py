"""`listcrawl extract`: prints the tables of some pages."""

import csv
import errno
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

import click

from listcrawl.cli.options import extraction_options
from listcrawl.core.errors import ListcrawlError
from listcrawl.core.model import Extraction, Page, Table
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.core.text.escape import for_spreadsheet, for_terminal
from listcrawl.core.text.plurals import counted
from listcrawl.dataset.records import json_line, table_record
from listcrawl.search import open_lookups
from listcrawl.sources import read_pages
from listcrawl.sources.given import fetch_page, is_url
from listcrawl.terminal import data_output, json_for_terminal, print_table, say, warnings_as_lines

_EXCERPT = 70


def _print_table(table: Table, is_first: bool) -> None:
    print_table(table)


def _print_json(table: Table, is_first: bool) -> None:
    print(json_for_terminal(json_line(table_record(table))))


def _print_csv(table: Table, is_first: bool) -> None:
    rows: list[Sequence[str | None]] = [[column.name for column in table.columns], *table.rows]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    if not is_first:
        writer.writerow([])
    writer.writerows([for_spreadsheet(for_terminal(cell or "")) for cell in row] for row in rows)


_PRINTERS: dict[str, Callable[[Table, bool], None]] = {"table": _print_table, "jsonl": _print_json, "csv": _print_csv}


@click.command("extract")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--format", "form", type=click.Choice(list(_PRINTERS)), default="table", show_default=True,
              help="Aligned text, one dataset record a line, or CSV with a blank line between tables.")  # fmt: skip
@click.option("--show-rejected", is_flag=True, help="Name each rejected list, with the reason, on standard error.")
@extraction_options()
def command(inputs: tuple[str, ...], form: str, show_rejected: bool, options: Options) -> None:
    """Print the tables in the lists of some pages.

    An INPUT is an HTML file, an archive (TREC, WARC, ARC, Enterprise dump, ZIM), a folder of them, an http(s) or s3
    address, or - for standard input.
    """
    if sys.stdout is None:
        raise ListcrawlError("standard output is closed")
    if form != "table":
        data_output()
    with warnings_as_lines():
        pages, lookups, tally = _pages(inputs), open_lookups(options), _Tally()
        for page in pages:
            extraction = extract(page, options, lookups)
            with _writing():
                for number, table in enumerate(extraction.tables, tally.tables):
                    _PRINTERS[form](table, number == 0)
            tally.add(extraction)
            if show_rejected:
                _show_rejected(extraction)
    tally.finish(inputs, always=form == "table", hint=not show_rejected)


def _pages(inputs: Sequence[str]) -> Iterator[Page]:
    """Every path is checked before anything is fetched or printed."""
    groups = [map(fetch_page, list(run)) if urls else read_pages(list(run)) for urls, run in groupby(inputs, is_url)]
    return (page for group in groups for page in group)


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if error.errno == errno.EPIPE:
            raise  # The reader has had enough, as `head` does, and click leaves quietly.
        raise ListcrawlError(f"cannot write to standard output: {error.strerror}") from None


def _show_rejected(extraction: Extraction) -> None:
    if extraction.rejections:
        say(f"Rejected in {_name(extraction)}:")
    for rejection in sorted(extraction.rejections, key=lambda rejection: rejection.list_index):
        line = (
            rejection.first_line if len(rejection.first_line) <= _EXCERPT else f"{rejection.first_line[:_EXCERPT]}..."
        )
        section = f"[{' > '.join(rejection.section)}] " if rejection.section else ""
        say(f"  list {rejection.list_index:<4}{rejection.reason:<15}{section}{line}")


def _name(extraction: Extraction) -> str:
    page = extraction.page
    return page.url or page.source + (f", {page.doc_id}" if page.doc_id else "")


def _name_refusal(extraction: Extraction) -> None:
    # An archive's images and style sheets are too many, and too ordinary, to name.
    if extraction.status != "not_html" or not extraction.page.fetched_at:
        say(f"listcrawl: skipped {_refusal(extraction)}")


def _refusal(extraction: Extraction) -> str:
    """A reader's detail names the page already; the parser's does not."""
    detail = extraction.detail or ""
    name = "" if detail.startswith(extraction.page.source) else f"{_name(extraction)}: "
    return f"{name}{detail} ({extraction.status})"


class _Tally:
    """Counts what was read, and names the pages that were refused."""

    def __init__(self) -> None:
        self.tables = 0
        self._rejected = 0
        self._statuses: Counter[str] = Counter()
        self._held: Extraction | None = None

    def add(self, extraction: Extraction) -> None:
        """The first page's refusal is held back, since it becomes the command's one error if no other page follows."""
        is_first = not self._statuses
        self.tables += len(extraction.tables)
        self._rejected += len(extraction.rejections)
        self._statuses[extraction.status] += 1
        if self._held:
            _name_refusal(self._held)
        self._held = extraction if is_first and extraction.status != "ok" else None
        if not is_first and extraction.status != "ok":
            _name_refusal(extraction)

    def finish(self, inputs: Sequence[str], always: bool, hint: bool) -> None:
        read = self._statuses.pop("ok", 0)
        skipped = ", ".join(f"{count:,} {status}" for status, count in sorted(self._statuses.items()))
        if not read:
            cause = f"no page could be read: {skipped}" if skipped else f"no pages in {', '.join(inputs)}"
            raise ListcrawlError(_refusal(self._held) if self._held else cause)
        parts = [f"{counted(self.tables, 'table')} from {counted(read, 'page')}"]
        if self._rejected:
            parts.append(f"{counted(self._rejected, 'list')} rejected{' (--show-rejected says why)' if hint else ''}")
        if skipped:
            parts.append(f"pages skipped: {skipped}")
        if always or skipped or not self.tables:
            say("; ".join(parts))
