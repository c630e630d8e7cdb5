"""Pages from the network outside a crawl: one that the user names, or those of a list of URLs."""

import logging
import warnings
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from datetime import UTC, datetime
from functools import partial
from itertools import islice

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.find.limits import TOO_LARGE
from listcrawl.core.model import MAX_PAGE_BYTES, Page
from listcrawl.net import retries
from listcrawl.net.addresses import host_of, is_wikimedia, origin_of
from listcrawl.net.background import in_background
from listcrawl.net.contact import ANONYMOUS_PAGES, check_contact, contact_advice, contact_in_environment
from listcrawl.net.fetcher import Fetcher, normalized, plain_body
from listcrawl.net.hosts import AT_ONCE
from listcrawl.net.replies import describe_status
from listcrawl.net.retries import FetchError, HostDownError
from listcrawl.sources.origin import Origin
from listcrawl.sources.responses import with_body

logger = logging.getLogger(__name__)

BRIEF_PATIENCE = 5.0
"""The seconds for which a host may fail where someone waits for its page, or where it has few to give."""
_FEW_PAGES = 2


def fetch(url: str) -> Page:
    """The page at the URL, refused if it is not HTML or too large. Raises ListcrawlError if it cannot be fetched."""
    try:
        address = normalized(url)
    except ValueError:
        raise UsageError(f"{url!r} is not a valid http(s) address") from None
    check_contact(address, contact := contact_in_environment())
    if is_wikimedia(address) and (advice := contact_advice(address, contact)):
        warnings.warn(advice, stacklevel=2)
    try:
        with Fetcher(contact) as fetcher:
            return _fetch(fetcher, url, BRIEF_PATIENCE, obeys_robots=False)
    except FetchError as error:
        raise ListcrawlError(f"cannot fetch {address}: {error}") from None


def fetch_all(urls: Iterable[str]) -> Iterator[Page]:
    """A page for each URL, in order, under a crawl's rules of politeness. One that fails has the status `unfetched`."""
    urls, contact = list(urls), contact_in_environment()
    for url in urls:
        check_contact(url, contact)
    if advice := max((contact_advice(url, contact) or "" for url in urls), key=len, default=""):
        logger.warning(advice)
    with Fetcher(contact) as fetcher:
        listed = _ListedPages(fetcher, urls)
        started = (in_background(partial(listed.get, url)) for url in urls)
        under_way: deque[Future[Page]] = deque(islice(started, AT_ONCE))
        while under_way:
            page = under_way.popleft().result()
            under_way.extend(islice(started, 1))
            yield page


class _ListedPages:
    """A host that is down, or has banned us, costs its own pages only, and is asked for no more of them."""

    def __init__(self, fetcher: Fetcher, urls: list[str]) -> None:
        self._fetcher = fetcher
        self._counts = Counter(map(host_of, urls))
        self._given_up: dict[str, str] = {}

    def get(self, url: str) -> Page:
        try:
            address = normalized(url)
        except ValueError:
            return _unfetched(url.rpartition("@")[2][:200], "it is not a valid http(s) address")
        if cause := self._given_up.get(origin_of(address)):
            return _unfetched(address, cause)
        if not self._fetcher.hosts.take_page(address):
            return _unfetched(address, f"Wikimedia's sites give {ANONYMOUS_PAGES} pages with no LISTCRAWL_CONTACT")
        patience = retries.PATIENCE if self._counts[host_of(url)] > _FEW_PAGES else BRIEF_PATIENCE
        try:
            return _fetch(self._fetcher, url, patience, obeys_robots=True)
        except FetchError as error:
            if isinstance(error, HostDownError):
                self._given_up[origin_of(address)] = str(error)
            return _unfetched(address, str(error))


def _fetch(fetcher: Fetcher, url: str, patience: float, *, obeys_robots: bool) -> Page:
    reply = fetcher.page(url, patience, obeys_robots=obeys_robots)
    if not 200 <= reply.status < 300:
        cause = describe_status(reply.status, plain_body(reply))
        if reply.status in (401, 403):
            fetcher.hosts.of(reply.url).health.note_denial(reply.url, cause)
        raise FetchError(cause)
    origin = Origin(reply.url, named=True)
    page = Page(b"", reply.url, reply.url, fetched_at=datetime.now(UTC), truncated=reply.cut)
    if len(reply.body) > MAX_PAGE_BYTES:
        return origin.refuse(page, "too_large", TOO_LARGE)
    return with_body(page, reply.body, reply.fields, origin)


def _unfetched(url: str, cause: str) -> Page:
    return Page(b"", url, url, status="unfetched", detail=f"{url}: {cause}")
