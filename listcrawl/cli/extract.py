"""`listcrawl extract`: prints the tables of some pages."""

import csv
import errno
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, groupby

import click

from listcrawl.cli.examples import example_options, read_examples
from listcrawl.cli.options import extraction_options
from listcrawl.collect.jobs import page_lots, settle_collector
from listcrawl.core.errors import ListcrawlError
from listcrawl.core.lookups import Lookups
from listcrawl.core.model import Extraction, Page, Rejection, Table
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract_together, follow_examples
from listcrawl.core.text.escape import for_spreadsheet, for_terminal
from listcrawl.core.text.misfits import misfit_note
from listcrawl.core.text.plurals import counted
from listcrawl.dataset.records import json_line, table_record
from listcrawl.search import open_lookups
from listcrawl.sources import CORRUPT, file_size, find_files, is_skipped, is_url_list, read_file
from listcrawl.sources.given import fetch_page, is_url
from listcrawl.terminal import data_output, json_for_terminal, print_table, say, warnings_as_lines

_SKIPPED_FILES_NAMED = 10


def _print_table(table: Table, is_first: bool) -> None:
    print_table(table)


def _print_json(table: Table, is_first: bool) -> None:
    print(json_for_terminal(json_line(table_record(table))))


def _print_csv(table: Table, is_first: bool) -> None:
    """A recipe's tables all have the same columns, and make one CSV file."""
    goes_on = not is_first and table.segmenter == "recipe"
    rows: list[Sequence[str | None]] = [*([] if goes_on else [[column.name for column in table.columns]]), *table.rows]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    if not is_first and not goes_on:
        writer.writerow([])
    writer.writerows([for_spreadsheet(for_terminal(cell or "")) for cell in row] for row in rows)


_PRINTERS: dict[str, Callable[[Table, bool], None]] = {"table": _print_table, "jsonl": _print_json, "csv": _print_csv}


@click.command("extract")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--format", "form", type=click.Choice(list(_PRINTERS)), default="table", show_default=True,
              help="Aligned text, one dataset record a line, or CSV with a blank line between tables.")  # fmt: skip
@click.option("--show-rejected", is_flag=True, help="Name each rejected list, with the reason, on standard error.")
@example_options(required=False)
@extraction_options()
def command(
    inputs: tuple[str, ...],
    form: str,
    show_rejected: bool,
    examples: str | None,
    delimiter: str | None,
    options: Options,
) -> None:
    """Print the tables in the lists of some pages.

    An INPUT is an HTML file, an archive of pages (such as WARC, TREC, ZIM or zip), a folder of them, an http(s) or s3
    address, a text file of addresses, or - for standard input.
    """
    if sys.stdout is None:
        raise ListcrawlError("standard output is closed")
    if form != "table":
        data_output()
    with warnings_as_lines():
        given = None if examples is None else read_examples(examples, delimiter)
        lots, lookups, tally = _lots_of(inputs, bool(options.search_wiki)), open_lookups(options), _Tally()
        pages, plain = chain.from_iterable(lots), _extractions(lots, options, lookups)
        for extraction in follow_examples(pages, given, options, lookups) if given else plain:
            with _writing():
                for number, table in enumerate(extraction.tables, tally.tables):
                    _PRINTERS[form](table, number == 0)
            tally.add(extraction)
            if show_rejected:
                _show_rejected(extraction)
    tally.finish(inputs, always=form == "table", hint=not show_rejected)


def pages_of(inputs: Sequence[str]) -> Iterator[Page]:
    """Every path is checked before anything is fetched or printed."""
    return _read(_checked(inputs))


def _lots_of(inputs: Sequence[str], is_slow: bool) -> Iterator[list[Page]]:
    """The same pages, many at a time where they are at hand. None is held back for a fetch, a pipe or slow work."""
    runs = groupby(_checked(inputs), lambda name: is_slow or is_url(name) or not file_size(name) or is_url_list(name))
    return chain.from_iterable(
        ([page] for page in _read(names)) if may_wait else (job.pages for job in page_lots(_read(names)))
        for may_wait, names in runs
    )


def _checked(inputs: Sequence[str]) -> list[str]:
    return [name for urls, run in groupby(inputs, is_url) for name in (run if urls else find_files(list(run)))]


def _read(names: Iterable[str]) -> Iterator[Page]:
    for name in names:
        yield from [fetch_page(name)] if is_url(name) else read_file(name, skipped=True, fetch=True)


def _extractions(lots: Iterable[list[Page]], options: Options, lookups: Lookups) -> Iterator[Extraction]:
    for number, lot in enumerate(lots):
        if number == 1:
            settle_collector()
        yield from extract_together(lot, options, lookups)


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
        say(f"  {rejection}")


def _name(extraction: Extraction) -> str:
    page = extraction.page
    return page.url or page.source + (f", {page.doc_id}" if page.doc_id else "")


def _refusal(extraction: Extraction) -> str:
    """A reader's detail names the page already; the parser's does not."""
    detail = extraction.detail or ""
    name = "" if detail.startswith(extraction.page.source) else f"{_name(extraction)}: "
    return f"{name}{detail} ({extraction.status})"


class _Tally:
    """Counts what was read, and names the pages and files that were not."""

    def __init__(self) -> None:
        self.tables = 0
        self._rejected = self._read = self._skipped_files = 0
        self._refused: Counter[str] = Counter()
        self._misfits: list[Rejection] = []
        self._held: str | None = None
        self._corruption: str | None = None

    def add(self, extraction: Extraction) -> None:
        """The first page's refusal is held back, since it becomes the command's one error if no other page follows."""
        if is_skipped(extraction.status, extraction.detail):
            self._skipped_files += 1
            if self._skipped_files <= _SKIPPED_FILES_NAMED:
                say(f"listcrawl: skipped {extraction.detail}")
            return
        if self._held:
            say(f"listcrawl: skipped {self._held}")
            self._held = None
        self.tables += len(extraction.tables)
        self._rejected += len(extraction.rejections) - len(extraction.misfits)
        self._misfits += extraction.misfits
        self._read += extraction.is_read
        if not extraction.is_read:
            self._refuse(extraction)
        elif extraction.status == "truncated":
            say(f"listcrawl: {_name(extraction)} is cut short, and only its whole rows are read")

    def finish(self, inputs: Sequence[str], always: bool, hint: bool) -> None:
        refused = ", ".join(f"{count:,} {status}" for status, count in sorted(self._refused.items()))
        if not self._read:
            cause = f"no page could be read: {refused}" if refused else f"no pages in {', '.join(inputs)}"
            raise ListcrawlError(self._held or cause)
        parts = [f"{counted(self.tables, 'table')} from {counted(self._read, 'page')}"]
        if self._rejected:
            parts.append(f"{counted(self._rejected, 'list')} rejected{' (--show-rejected says why)' if hint else ''}")
        if refused:
            parts.append(f"pages skipped: {refused}")
        if self._skipped_files:
            parts.append(f"{counted(self._skipped_files, 'file')} with no pages skipped")
        if always or refused or self._skipped_files or not self.tables:
            say("; ".join(parts))
        if note := misfit_note(self._misfits):
            say(f"listcrawl: {note}{'; --show-rejected shows each' * hint}")
        if self._corruption:
            raise ListcrawlError(f"pages are missing: {self._corruption}")

    def _refuse(self, extraction: Extraction) -> None:
        if not self._read and not self._refused:
            self._held = _refusal(extraction)
        # An archive's images and style sheets are too many, and too ordinary, to name.
        elif extraction.status != "not_html" or not extraction.page.fetched_at:
            say(f"listcrawl: skipped {_refusal(extraction)}")
        self._refused[extraction.status] += 1
        if CORRUPT in (extraction.detail or ""):
            self._corruption = self._corruption or extraction.detail
