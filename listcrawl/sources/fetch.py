"""Fetches one URL, for `read_lists` and `listcrawl extract`."""

import os
import re
import ssl
import sys
import time
import warnings
from base64 import b64encode
from concurrent.futures import Future
from datetime import UTC, datetime
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from threading import Thread
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes, urljoin, urlsplit, urlunsplit
from urllib.request import AbstractHTTPHandler, OpenerDirector, ProxyHandler, Request

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.find.limits import TOO_LARGE
from listcrawl.core.model import MAX_PAGE_BYTES, Page
from listcrawl.net.addresses import host_of, is_public_address, is_wikimedia, user_agent
from listcrawl.net.hosts import why_not_follow
from listcrawl.sources.origin import Origin
from listcrawl.sources.responses import with_body

DEADLINE = 20.0
"""Seconds for everything: names, connections, redirects and the body."""
_MOST_REDIRECTS = 10
_LONGEST_RETRY_AFTER = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_URL_CHARACTERS = "%/:?@!$&'()*+,;=[]"
_last_wikimedia_request = float("-inf")


class _FetchError(Exception):
    """The cause of a failure, in the user's words."""


class _Reply(NamedTuple):
    status: int
    fields: dict[str, str]
    body: bytes


def fetch(url: str) -> Page:
    """The page at the URL, refused if it is not HTML or too large. Raises ListcrawlError if it cannot be fetched."""
    try:
        address = _normalized(url)
    except ValueError:
        raise UsageError(f"{url!r} is not a valid http(s) address") from None
    if is_wikimedia(address) and not _contact():
        warnings.warn("Wikimedia asks for your e-mail address or URL: set LISTCRAWL_CONTACT", stacklevel=2)
    # A socket's time-out bounds neither DNS nor a server that sends a byte now and then. A thread can be left behind.
    result: Future[Page] = Future()
    Thread(target=_fetch_into, args=(result, address, _credentials(url)), daemon=True).start()
    try:
        return result.result(DEADLINE)
    except (_FetchError, OSError, HTTPException, ValueError) as error:
        raise ListcrawlError(f"cannot fetch {address}: {_describe(error)}") from None


def _fetch_into(result: Future[Page], url: str, credentials: str | None) -> None:
    try:
        result.set_result(_follow(url, credentials))
    except Exception as error:
        result.set_exception(error)


def _follow(first: str, credentials: str | None) -> Page:
    url, client = first, _Client(time.monotonic() + DEADLINE)
    for _ in range(_MOST_REDIRECTS + 1):
        reply = client.get_patiently(url, credentials if urlsplit(url)[:2] == urlsplit(first)[:2] else None)
        if reply.status in _REDIRECTS and (location := reply.fields.get("location")):
            url = _redirect(url, location)
        elif 200 <= reply.status < 300:
            return _page(url, reply)
        else:
            raise _FetchError(_describe_status(url, reply))
    raise _FetchError("it redirects too many times")


def _redirect(url: str, location: str) -> str:
    target = urljoin(url, quote(location.encode("latin-1"), safe=_URL_CHARACTERS + "#"))
    if reason := why_not_follow(url, target):
        raise _FetchError(f"refused a redirect to {target[:200]}: {reason}")
    return _normalized(target)


def _page(url: str, reply: _Reply) -> Page:
    origin, page = Origin(url, named=True), Page(b"", url, url, fetched_at=datetime.now(UTC))
    if len(reply.body) > MAX_PAGE_BYTES:
        return origin.refuse(page, "too_large", TOO_LARGE)
    return with_body(page, reply.body, reply.fields, origin)


class _Client(AbstractHTTPHandler):
    """Plain requests, with verified TLS and the environment's proxy, and with no cookies and no redirects."""

    def __init__(self, deadline: float) -> None:
        super().__init__()
        self._deadline = deadline
        self._met_public_host = False
        self._opener = OpenerDirector()
        self._opener.add_handler(ProxyHandler())
        self._opener.add_handler(self)

    def get_patiently(self, url: str, credentials: str | None) -> _Reply:
        reply = self._get(url, credentials)
        wait = reply.fields.get("retry-after", "")
        if reply.status in (429, 503) and re.fullmatch("[0-9]", wait) and int(wait) <= _LONGEST_RETRY_AFTER:
            time.sleep(int(wait))
            return self._get(url, credentials)
        return reply

    def _get(self, url: str, credentials: str | None) -> _Reply:
        _keep_pace(url)
        headers = {
            "User-Agent": user_agent(_contact(), "Python-urllib/{}.{}".format(*sys.version_info)),
            "Accept": "text/html,application/xhtml+xml;q=0.9,*/*;q=0.1",
            "Accept-Encoding": "gzip",
            **({"Authorization": credentials} if credentials else {}),
        }
        with self._opener.open(Request(url, headers=headers), timeout=self._time_left()) as response:
            # http.client has joined the chunks already.
            fields = {name.lower(): value for name, value in response.getheaders()} | {"transfer-encoding": ""}
            return _Reply(response.status, fields, self._read(response) if 200 <= response.status < 300 else b"")

    def _read(self, response: HTTPResponse) -> bytes:
        body = bytearray()
        while len(body) <= MAX_PAGE_BYTES and self._time_left() and (chunk := response.read1(1 << 18)):
            body += chunk
        if response.length and len(body) <= MAX_PAGE_BYTES:
            raise _FetchError("the connection closed before the page's end")
        return bytes(body)

    def _time_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    def http_open(self, request: Request) -> HTTPResponse:
        return self.do_open(self._checked(HTTPConnection, request), request)

    def https_open(self, request: Request) -> HTTPResponse:
        return self.do_open(self._checked(HTTPSConnection, request), request, context=ssl.create_default_context())

    http_request = https_request = AbstractHTTPHandler.do_request_

    def _checked(self, kind: type[HTTPConnection], request: Request) -> type[HTTPConnection]:
        """A name can resolve one way when it is checked and another when it is used, so the peer is checked too."""
        if request.host != urlsplit(request.full_url).netloc:
            return kind  # The peer is a proxy.
        check = self._check_peer

        class Checked(kind):  # type: ignore[valid-type,misc]
            def connect(self) -> None:
                super().connect()
                check(self.sock.getpeername()[0])

        return Checked

    def _check_peer(self, address: str) -> None:
        if is_public_address(address):
            self._met_public_host = True
        elif self._met_public_host:
            raise _FetchError("refused a redirect: it leads from a public host to a private address")


def _keep_pace(url: str) -> None:
    """Wikimedia's rate holds for a loop over `read_lists` too."""
    global _last_wikimedia_request
    if is_wikimedia(url):
        time.sleep(max(_last_wikimedia_request + (0.1 if _contact() else 1.0) - time.monotonic(), 0))
        _last_wikimedia_request = time.monotonic()


def _contact() -> str:
    return os.environ.get("LISTCRAWL_CONTACT", "").strip()


def _normalized(url: str) -> str:
    """The URL as it is sent and stored: in ASCII, with no password and no fragment."""
    parts = urlsplit(url.strip())
    if not host_of(url.strip()) or re.search(r"\s", parts.netloc):
        raise ValueError(url)
    host = parts.netloc.rpartition("@")[2].encode("idna").decode()
    path, query = (quote(part, safe=_URL_CHARACTERS, errors="surrogateescape") for part in (parts.path, parts.query))
    return urlunsplit((parts.scheme, host, path or "/", query, ""))


def _credentials(url: str) -> str | None:
    parts = urlsplit(url.strip())
    pair = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
    return f"Basic {b64encode(pair).decode()}" if parts.username else None


def _describe_status(url: str, reply: _Reply) -> str:
    phrases = {status.value: status.phrase for status in HTTPStatus}
    text = f"HTTP {reply.status} {phrases.get(reply.status, '')}".strip()
    if wait := reply.fields.get("retry-after"):
        return f"{text} (Retry-After: {wait[:40]})"
    needs_contact = reply.status in (403, 429) and is_wikimedia(url) and not _contact()
    return f"{text}; set LISTCRAWL_CONTACT to your e-mail address or URL" if needs_contact else text


def _describe(error: Exception) -> str:
    cause = error.reason if isinstance(getattr(error, "reason", None), Exception) else error  # type: ignore[attr-defined]
    if isinstance(cause, TimeoutError):
        return f"timed out after {DEADLINE:.0f} seconds"
    if isinstance(cause, ssl.SSLCertVerificationError):
        return f"the TLS certificate is not trusted ({cause.verify_message})"
    if isinstance(cause, HTTPException) and not isinstance(cause, OSError):
        return f"the reply is cut short or is not HTTP ({type(cause).__name__})"
    return " ".join(str(getattr(cause, "strerror", None) or cause).split())
