"""Every format that pages are read from."""

from listcrawl.sources import compression, dump, html, mhtml, tar, trec, url_list, warc, zim, zips
from listcrawl.sources.source import Format

FORMATS = (
    compression.COMPRESSED,
    zim.ZIM,
    tar.TAR,
    zips.ZIP,
    warc.WARC,
    trec.TREC,
    warc.ARC,
    dump.DUMP,
    mhtml.MHTML,
    url_list.URL_LIST,
    html.HTML,
)
"""The first that matches counts."""


def format_of(head: bytes) -> Format | None:
    """The format of a file that starts with these bytes, or None if it holds no pages."""
    sure = next((each for each in FORMATS if each.opens(head)), None)
    return sure or next((each for each in FORMATS if each.resembles(head)), None)
