"""Fetched pages as WARC, from which `listcrawl collect` makes the same tables again."""

import json
import threading
from datetime import UTC, datetime
from io import BytesIO

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from listcrawl.core.model import Page
from listcrawl.dataset.folder import Folder

_MOST_BYTES_HELD = 64 * 1024 * 1024


class Archive:
    """One file for each batch of the dataset, stored whole and just before it, so no stored page is ever missing."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._records = bytearray()
        self._mutex = threading.Lock()

    @property
    def is_due(self) -> bool:
        """Whether so much is held in memory that the batch should be committed now."""
        return len(self._records) >= _MOST_BYTES_HELD

    def add(self, page: Page) -> None:
        record = warc_record(page)
        with self._mutex:
            self._records += record

    def commit(self, batch: str) -> None:
        """Called by whichever thread commits the dataset."""
        with self._mutex:
            records, self._records = self._records, bytearray()
        if records:
            self._folder.put(f"archive/{batch}.warc.gz", bytes(records))


def warc_record(page: Page) -> bytes:
    """The page as a `response` record. Its body is as it was sent, less any compression."""
    headers = [("Content-Length", str(len(page.body)))]
    if page.content_type:
        headers.append(("Content-Type", page.content_type))
    packed = BytesIO()
    writer = WARCWriter(packed, gzip=True, warc_version="1.1")
    record = writer.create_warc_record(
        page.url,
        "response",
        payload=BytesIO(page.body),
        length=len(page.body),
        warc_headers_dict=_fields(page),
        http_headers=StatusAndHeaders("200 OK", headers, protocol="HTTP/1.1"),
    )
    writer.write_record(record)
    return packed.getvalue()


def _fields(page: Page) -> dict[str, str]:
    """What the crawl knew about the page, and its body does not say."""
    fields = {"WARC-Date": f"{(page.fetched_at or datetime.now(UTC)).astimezone(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"}
    if page.truncated:
        fields["WARC-Truncated"] = "disconnect"
    if article := page.article:
        fields["Listcrawl-Article"] = " ".join(filter(None, (article.wiki, article.id, article.revision)))
    if page.queries:
        fields["Listcrawl-Queries"] = json.dumps([[query.label, query.terms] for query in page.queries])
    return fields
