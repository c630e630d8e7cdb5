"""`read_lists` and `learn`: a page's tables, or a recipe for them, in one call and with no Scrapy project."""

import unicodedata
import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from listcrawl.collect.blas import one_blas_thread
from listcrawl.collect.jobs import page_lots
from listcrawl.core.errors import ListcrawlError, PageRefusedError, UsageError
from listcrawl.core.examples.given import checked_examples
from listcrawl.core.group.context import own_start
from listcrawl.core.model import Extraction, Page, Rejection, Table
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract_together, follow_examples, learn_recipe
from listcrawl.core.text.misfits import misfit_note
from listcrawl.core.text.pieces import moved, row_from
from listcrawl.net.addresses import host_of
from listcrawl.search import open_lookups
from listcrawl.sources.given import pages_in

if TYPE_CHECKING:
    from listcrawl.core.recipe import Recipe


class Tables(list[Table]):
    """A list of tables. `rejected` has each list that gave none, and each row that does not fit the examples."""

    def __init__(self, tables: Iterable[Table] = (), rejected: Iterable[Rejection] = ()) -> None:
        super().__init__(tables)
        self.rejected = list(rejected)


def read_lists(
    source: Any,
    *,
    section: str | None = None,
    base_url: str | None = None,
    examples: Any = None,
    columns: Any = None,
    **options: Any,
) -> Tables:
    """The tables in a page's lists, in the page's order; empty where it has none.

    `source` is a URL, HTML (a string that holds `<`, or bytes), a path, an open file, a parsel Selector, or a response
    of Scrapy, requests or httpx. `section` keeps the tables anywhere under a heading of that name, in any letter case.
    `base_url` is the page's address, against which its links are resolved. The options are those of
    `listcrawl extract`, such as `min_rows=3` or `keep_all=True`.

    `examples` are rows as they are wanted, each a list of cells with None where the row has no such field. They pick
    one table and fix its columns, which `columns` names.

    Raises ListcrawlError if an argument is wrong, if an example is not on the page, or if no page can be read.
    """
    chosen = Options.of(**options)
    if not isinstance(section, str | None):
        raise UsageError(f"section must be text, not {section!r}")
    if examples is None and columns is not None:
        raise UsageError("columns names the cells of examples, so give examples too")
    given = None if examples is None else checked_examples(examples, columns)
    pages, lookups = _pages(source, base_url), open_lookups(chosen)
    with one_blas_thread():
        plain = (one for job in page_lots(pages) for one in extract_together(job.pages, chosen, lookups))
        tables = _tables(follow_examples(pages, given, chosen, lookups) if given else plain)
    if chosen.select and not (tables or tables.rejected):
        tables.rejected.append(Rejection(0, "no_match", (), f"no rows are in {chosen.select}"))
    return tables if section is None else _under(section, tables)


def learn(source: Any, *, examples: Any, columns: Any = None, base_url: str | None = None, **options: Any) -> "Recipe":
    """A recipe that reads the examples' table from like pages. The arguments are those of `read_lists`."""
    chosen, given = Options.of(**options), checked_examples(examples, columns)
    with one_blas_thread():
        recipe, extraction = learn_recipe(_pages(source, base_url), given, chosen, open_lookups(chosen))
    if note := misfit_note(extraction.rejections):
        warnings.warn(note, stacklevel=2)
    return recipe


def _pages(source: Any, base_url: str | None) -> Iterable[Page]:
    if base_url is not None and not (isinstance(base_url, str) and host_of(base_url)):
        raise UsageError(f"base_url must be an http(s) address, not {base_url!r}")
    return pages_in(source, base_url)


def _under(section: str, tables: Tables) -> Tables:
    kept = Tables(rejected=tables.rejected)
    for table in tables:
        if _folded(section) in map(_folded, table.section):
            kept.append(table)
        elif part := _part_under(section, table):
            kept.append(part)
        else:
            kept.rejected.append(
                Rejection(table.candidate.index, "no_match", tuple(table.section), table.lines[0][:200])
            )
    return kept


def _part_under(section: str, table: Table) -> Table | None:
    """The rows under a heading that grouping has made their context. It is their section again, and no column."""
    one, wanted = table.candidate, _folded(section)
    for width in range(1, len(one.context[0]) + 1 if one.context else 0):
        kept = [k for k, cells in enumerate(table.rows) if _folded(cells[width - 1] or "") == wanted]
        if kept and width < len(table.columns):
            starts = {k: own_start(one.rows[k], one.context[k][:width]) for k in kept}
            cells = tuple(moved(table.cells[k][width:], -start) for k, start in starts.items())
            candidate = replace(
                one,
                rows=tuple(row_from(one.rows[k], start) for k, start in starts.items()),
                section=(*one.section, *filter(None, table.rows[kept[0]][:width])),
                positions=one.positions and tuple(one.positions[k] for k in kept),
                context=tuple(spans[:rest] for spans in cells) if (rest := len(one.context[0]) - width) else (),
                fields=(),
            )
            return replace(table, candidate=candidate, cells=cells, columns=table.columns[width:])
    return None


def _tables(extractions: Iterable[Extraction]) -> Tables:
    """One bad page of an archive is a warning. With nothing else to read, it is the error."""
    tables, refusals, any_read = Tables(), [], False
    for extraction in extractions:
        tables += extraction.tables
        tables.rejected += sorted(extraction.rejections, key=lambda rejection: rejection.list_index)
        any_read |= extraction.is_read
        if extraction.status == "truncated":
            name = extraction.page.url or extraction.page.source
            warnings.warn(f"{name} is cut short, and only its whole rows are read", stacklevel=3)
        elif not extraction.is_read:
            refusals.append(PageRefusedError(extraction.status, extraction.detail or extraction.status))
    if not any_read:
        raise refusals[0] if refusals else ListcrawlError("the source holds no pages")
    for refusal in refusals:
        if refusal.status != "not_html":
            warnings.warn(str(refusal), stacklevel=3)
    if note := misfit_note(tables.rejected):
        warnings.warn(f"{note}; the result's `rejected` has each", stacklevel=3)
    return tables


def _folded(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).casefold().split())
