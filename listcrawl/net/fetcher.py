"""Polite requests outside Scrapy: in turn, through redirects, and again after a fault, by the rules of a crawl."""

import re
import threading
import time
from collections import defaultdict
from contextlib import suppress
from typing import Self
from urllib.parse import quote, urljoin, urlsplit, urlunsplit

from protego import Protego

from listcrawl.core.errors import PageRefusedError
from listcrawl.net import deadline
from listcrawl.net.addresses import escape_final_semicolon, host_of, origin_of
from listcrawl.net.client import Client, PassingError, Reply
from listcrawl.net.codings import decode_body
from listcrawl.net.contact import BOT_NAME
from listcrawl.net.destinations import why_not_follow
from listcrawl.net.hosts import Host, Hosts
from listcrawl.net.replies import CUT_SHORT, fault_in
from listcrawl.net.retries import Fault, FetchError, HostDownError, Tries
from listcrawl.net.robots import FORBIDDEN, read_rules

_MOST_REDIRECTS = 10
_REDIRECTS = (301, 302, 303, 307, 308)
_URL_CHARACTERS = "%/:?@!$&'()*+,;=[]"


class Fetcher:
    """Every method raises FetchError if no final reply comes within its `patience`. Any thread may call them."""

    def __init__(self, contact: str | None, *, searches: bool = False) -> None:
        self.hosts = Hosts(contact, searched=searches)
        self._client = Client(contact)
        self._closed = threading.Event()
        self._robots: dict[str, Protego | FetchError] = {}
        self._reading_robots: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def page(self, url: str, patience: float, *, obeys_robots: bool) -> Reply:
        """A user name and password in the URL go to its own server only."""
        parts = urlsplit(url.strip())
        login = f"{parts.username}:{parts.password or ''}" if parts.username else None
        return self._follow(normalized(url), Tries(patience), login=login, obeys_robots=obeys_robots)

    def call(self, url: str, patience: float) -> Reply:
        """A request to a MediaWiki's API, which may redirect on its own host only."""
        return self._follow(normalized(url), Tries(patience, vital=True), api=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        """Threads that are waiting to send a request give up."""
        self._closed.set()
        self._client.close()

    def _follow(
        self,
        first: str,
        tries: Tries,
        *,
        login: str | None = None,
        api: bool = False,
        obeys_robots: bool = False,
        public_only: bool = False,
    ) -> Reply:
        url = first
        for _ in range(_MOST_REDIRECTS + 1):
            if obeys_robots and not self._rules(url, tries.patience, public_only).can_fetch(url, BOT_NAME):
                raise FetchError(FORBIDDEN)
            reply = self._persist(url, tries, api, public_only, login if origin_of(url) == origin_of(first) else None)
            if reply.status not in _REDIRECTS or not reply.fields.get("location"):
                return reply
            url, public_only = _target(reply, same_host=api), public_only or reply.public
        raise FetchError("it redirects too many times")

    def _rules(self, page: str, patience: float, public_only: bool) -> Protego:
        url = f"{origin_of(page)}/robots.txt"
        with self._reading_robots[url]:
            if url not in self._robots:
                try:
                    reply = self._follow(url, Tries(patience, vital=True), public_only=public_only)
                    pacer = self.hosts.of(url).pages
                    self._robots[url] = read_rules(url, reply.status, plain_body(reply), BOT_NAME, pacer)
                except FetchError as error:
                    self._robots[url] = error
        if isinstance(rules := self._robots[url], FetchError):
            raise FetchError(f"cannot fetch {url}: {rules}")
        return rules

    def _persist(self, url: str, tries: Tries, api: bool, public_only: bool, login: str | None) -> Reply:
        """The first reply that has no passing fault, or the last one if each is cut short."""
        host = self.hosts.of(url)
        while True:
            reply, fault = self._try(url, host, tries.patience, api, public_only, login)
            if reply and not fault:
                if not tries.vital and (reply.status < 300 or reply.status in (404, 410)):
                    host.health.note_page(None if login else url)
                return reply
            assert fault
            try:
                self._sleep(tries.wait_after(fault, url, host.health, time.monotonic()))
            except FetchError:
                if reply and fault is CUT_SHORT and not tries.vital:
                    return reply
                raise
            if witness := tries.witness(fault, host.health):
                host.health.answers += not self._try(witness, host, tries.patience, False, public_only, None)[1]

    def _try(
        self, url: str, host: Host, patience: float, api: bool, public_only: bool, login: str | None
    ) -> tuple[Reply | None, Fault | None]:
        pacer = host.api if api else host.pages
        while not (turn := pacer.try_turn()):
            if pacer.pause_left > patience:
                raise HostDownError(f"it has asked us to stay away for another {pacer.pause_left:,.0f} s")
            self._sleep(pacer.wait)
        with turn:
            silence = deadline.SILENCE if host.health.reached else deadline.FIRST_SILENCE
            try:
                reply = self._client.get(url, silence, public_only=public_only, login=login)
            except PassingError as error:
                return None, error.fault
            host.health.reached = True
            fault = fault_in(reply.status, reply.fields, plain_body(reply) if api else None)
            if fault and fault.pause:
                host.pause(fault.pause)
        return reply, fault or (CUT_SHORT if reply.cut and reply.status < 300 else None)

    def _sleep(self, seconds: float) -> None:
        if self._closed.wait(seconds):
            raise FetchError("the run has ended")


def plain_body(reply: Reply) -> bytes:
    """What can be unpacked of a body that is no page."""
    with suppress(PageRefusedError):
        return decode_body(reply.body, reply.fields).data
    return reply.body


def normalized(url: str) -> str:
    """The URL as it is sent and stored: in ASCII, with no password and no fragment. Raises ValueError."""
    parts = urlsplit(url.strip())
    if not host_of(url.strip()) or re.search(r"\s", parts.netloc):
        raise ValueError("it is not a valid http(s) address")
    host = parts.netloc.rpartition("@")[2].encode("idna").decode()
    path, query = (quote(part, safe=_URL_CHARACTERS, errors="surrogateescape") for part in (parts.path, parts.query))
    return urlunsplit((parts.scheme, host, path or "/", query, ""))


def _target(redirect: Reply, *, same_host: bool) -> str:
    location = quote(redirect.fields["location"].encode("latin-1"), safe=_URL_CHARACTERS + "#")
    try:
        target = urljoin(redirect.url, escape_final_semicolon(location))
        if same_host and host_of(target) != host_of(redirect.url):
            raise FetchError(f"it redirects to {target[:200].partition('?')[0]}")
        # Behind a proxy the peer tells nothing, and only the name can be checked.
        if reason := why_not_follow(redirect.url, target):
            raise FetchError(f"refused a redirect to {target[:200]}: {reason}")
        return normalized(target)
    except ValueError:
        raise FetchError(f"it redirects to {location[:200]}, which is no valid address") from None
