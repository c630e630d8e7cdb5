"""The four stages in order. Crawls, `extract` and `collect` all come through here, and so agree."""

from listcrawl.core.filter import filter_lists, filter_tables
from listcrawl.core.label import label_tables
from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.model import Extraction, Page
from listcrawl.core.options import Options
from listcrawl.core.parse import parse_page
from listcrawl.core.segment import segment_lists


def extract(page: Page, options: Options, lookups: Lookups = NO_LOOKUPS) -> Extraction:
    """The page's named tables and rejected lists. A page that cannot be read comes back with its status."""
    return extract_parsed(parse_page(page, options), options, lookups)


def extract_parsed(extraction: Extraction, options: Options, lookups: Lookups = NO_LOOKUPS) -> Extraction:
    """The stages after parsing."""
    extraction = filter_lists(extraction, options)
    extraction = filter_tables(segment_lists(extraction, options, lookups), options)
    return label_tables(extraction, options, lookups)
