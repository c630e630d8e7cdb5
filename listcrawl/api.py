"""`read_lists`: a page's tables in one call, with no Scrapy project."""

import unicodedata
import warnings
from collections.abc import Iterable
from typing import Any

from listcrawl.collect.blas import one_blas_thread
from listcrawl.core.errors import ListcrawlError, PageRefusedError, UsageError
from listcrawl.core.model import Extraction, Table
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.net.addresses import host_of
from listcrawl.search import open_lookups
from listcrawl.sources.given import pages_in


def read_lists(source: Any, *, section: str | None = None, base_url: str | None = None, **options: Any) -> list[Table]:
    """The tables in a page's lists, in the page's order; empty where it has none.

    `source` is a URL, HTML (a string that holds `<`, or bytes), a path, an open file, a parsel Selector, or a response
    of Scrapy, requests or httpx. `section` keeps the tables anywhere under a heading of that name, in any letter case.
    `base_url` is the page's address, against which its links are resolved. The options are those of
    `listcrawl extract`, such as `min_rows=3` or `keep_all=True`.

    Raises ListcrawlError if an argument is wrong, or if the source holds no page that can be read.
    """
    chosen = Options.of(**options)
    if not isinstance(section, str | None):
        raise UsageError(f"section must be text, not {section!r}")
    if base_url is not None and not (isinstance(base_url, str) and host_of(base_url)):
        raise UsageError(f"base_url must be an http(s) address, not {base_url!r}")
    lookups = open_lookups(chosen)
    with one_blas_thread():
        tables = _tables(extract(page, chosen, lookups) for page in pages_in(source, base_url))
    return [table for table in tables if section is None or _folded(section) in map(_folded, table.section)]


def _tables(extractions: Iterable[Extraction]) -> list[Table]:
    """One bad page of an archive is a warning. With nothing else to read, it is the error."""
    tables: list[Table] = []
    refusals, any_read = [], False
    for extraction in extractions:
        tables += extraction.tables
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
    return tables


def _folded(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).casefold().split())
