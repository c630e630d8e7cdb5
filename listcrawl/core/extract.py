"""The four stages in order. Crawls, `extract` and `collect` all come through here, and so agree."""

from collections.abc import Callable

from listcrawl.core.filter import filter_lists, filter_tables
from listcrawl.core.label import label_tables
from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.model import Extraction, Page
from listcrawl.core.options import Options
from listcrawl.core.parse import parse_page
from listcrawl.core.segment import segment_lists


def extract(page: Page, options: Options, lookups: Lookups = NO_LOOKUPS) -> Extraction:
    """The page's named tables and rejected lists. A page that cannot be read comes back with its status."""
    extraction = parse_page(page, options)
    for stage in later_stages(options, lookups):
        extraction = stage(extraction)
    return extraction


def later_stages(options: Options, lookups: Lookups) -> tuple[Callable[[Extraction], Extraction], ...]:
    """The stages after parsing."""
    return (
        lambda parsed: filter_lists(parsed, options),
        lambda filtered: filter_tables(segment_lists(filtered, options, lookups), options),
        lambda segmented: label_tables(segmented, options, lookups),
    )
