"""The one HTTP client outside Scrapy: single requests on urllib3, bounded in size and in time."""

import os
import socket
import ssl
from concurrent.futures import wait
from functools import cache
from http.client import BadStatusLine, RemoteDisconnected
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi
import urllib3
from urllib3 import exceptions
from urllib3.connection import HTTPConnection, HTTPSConnection

from listcrawl.core.model import MAX_PAGE_BYTES
from listcrawl.net.addresses import is_public_address
from listcrawl.net.background import in_background
from listcrawl.net.contact import user_agent
from listcrawl.net.deadline import Deadline
from listcrawl.net.destinations import TO_PRIVATE
from listcrawl.net.hosts import AT_ONCE
from listcrawl.net.retries import Fault, FetchError

_ERROR_BYTES = 1 << 16
_PIECE_BYTES = 1 << 18


class Reply(NamedTuple):
    """`body` is as it was sent, but for its chunks, and ends just past the size limit.

    `cut` is whether the connection ended before the body did, and `public` whether the peer was on the open internet.
    """

    url: str
    status: int
    fields: dict[str, str]
    body: bytes
    cut: bool
    public: bool


class PassingError(Exception):
    """There was no reply, and another try may bring one."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Client:
    """Verified TLS, the environment's proxy, and no cookies. Any thread may use it."""

    def __init__(self, contact: str | None) -> None:
        self._headers = {
            "User-Agent": user_agent(contact, f"Python-urllib3/{urllib3.__version__}"),  # type: ignore[attr-defined]
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
            "Accept-Encoding": "gzip",
        }
        self._managers: dict[tuple[str | None, bool, bool], urllib3.PoolManager] = {}

    def get(self, url: str, silence: float, *, public_only: bool = False, login: str | None = None) -> Reply:
        """One request. With `public_only`, nothing is sent to a private address. Raises PassingError or FetchError."""
        headers = {**self._headers, **urllib3.make_headers(basic_auth=_login_text(login))}
        deadline = Deadline(silence)
        # A socket's time-out bounds neither DNS nor a header that comes a byte at a time. A thread can be left behind.
        reply = in_background(lambda: self._exchange(url, headers, deadline, silence, public_only))
        while not reply.done() and deadline.left > 0:
            wait([reply], deadline.left)
        try:
            return reply.result(0)
        except (exceptions.HTTPError, OSError, ValueError) as error:
            raise _failure(error, deadline) from None

    def close(self) -> None:
        for manager in list(self._managers.values()):
            manager.clear()

    def _exchange(self, url: str, headers: dict[str, str], deadline: Deadline, silence: float, guard: bool) -> Reply:
        # Each redirect and each retry must wait for its host's turn, and pass the guard, so urllib3 makes none itself.
        response = self._manager(url, guard).urlopen(
            "GET", url, headers=headers, timeout=silence, redirect=False, retries=False, preload_content=False
        )
        public = getattr(response.connection, "is_public", False)
        try:
            body, cut = _read(response, deadline)
        finally:
            response.close()
            response.release_conn()
        fields = {name.lower(): value for name, value in response.headers.itermerged()} | {"transfer-encoding": ""}
        return Reply(url, response.status, fields, body, cut, public)

    def _manager(self, url: str, public_only: bool) -> urllib3.PoolManager:
        """Connections that were opened with no guard are kept apart, so that a guarded request never reuses one."""
        scheme, host = urlsplit(url)[:2]
        proxy = None if proxy_bypass(host) else getproxies().get(scheme)
        if (key := (proxy, scheme == "https", public_only)) not in self._managers:
            self._managers[key] = _new_manager(*key)
        return self._managers[key]


class _Connection(HTTPConnection):
    """A name can resolve one way when it is checked and another when it is used, so it is the peer that counts."""

    public_only = is_public = False

    def connect(self) -> None:
        super().connect()
        self.is_public = is_public_address(self.sock.getpeername()[0])
        if self.public_only and not self.is_public:
            self.close()
            raise FetchError(f"refused a redirect: {TO_PRIVATE}")


def _new_manager(proxy: str | None, secure: bool, public_only: bool) -> urllib3.PoolManager:
    tls = _tls(os.environ.get("SSL_CERT_FILE")) if secure else None
    if proxy:
        address = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
        login = urllib3.make_headers(proxy_basic_auth=_login_text(address.auth))
        return urllib3.ProxyManager(address.url, proxy_headers=login, maxsize=AT_ONCE, ssl_context=tls)
    manager = urllib3.PoolManager(maxsize=AT_ONCE, ssl_context=tls)
    manager.pool_classes_by_scheme = _pool_classes(public_only)
    return manager


def _login_text(login: str | None) -> str | None:
    """A URL's `name:password` as urllib3 takes it, with one character for each byte."""
    return unquote_to_bytes(login).decode("latin-1") if login else None


@cache
def _pool_classes(public_only: bool) -> dict[str, Any]:
    plain = type("Connection", (_Connection,), {"public_only": public_only})
    secure = type("SecureConnection", (plain, HTTPSConnection), {})
    return {
        "http": type("Pool", (urllib3.HTTPConnectionPool,), {"ConnectionCls": plain}),
        "https": type("SecurePool", (urllib3.HTTPSConnectionPool,), {"ConnectionCls": secure}),
    }


@cache
def _tls(_certificate_file: str | None) -> ssl.SSLContext:
    """The system's roots, or those in SSL_CERT_FILE, and Mozilla's, since Python on a plain Mac finds none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _read(response: urllib3.BaseHTTPResponse, deadline: Deadline) -> tuple[bytes, bool]:
    """The body stays packed: urllib3 would unpack a gzip stream that ends early without a word."""
    body, limit = bytearray(), MAX_PAGE_BYTES if response.status < 300 else _ERROR_BYTES
    deadline.put_off()
    try:
        while len(body) <= limit and (piece := response.read1(_PIECE_BYTES, decode_content=False)):
            if deadline.left <= 0:
                raise TimeoutError
            body += piece
            deadline.put_off(len(piece))
    except (exceptions.ProtocolError, exceptions.SSLError):
        return bytes(body), True
    return bytes(body), False


def _failure(error: Exception, deadline: Deadline) -> Exception:
    cause: BaseException = error
    while inner := next((one for one in cause.args if isinstance(one, Exception)), None) or cause.__cause__:
        cause = inner
    if isinstance(cause, TimeoutError):
        return PassingError(Fault(deadline.cause, "timeout"))
    if isinstance(cause, ssl.SSLCertVerificationError):
        return FetchError(f"the TLS certificate is not trusted ({cause.verify_message})")
    if isinstance(cause, BadStatusLine) and not isinstance(cause, RemoteDisconnected):
        return FetchError("the reply is not HTTP")
    if isinstance(cause, socket.gaierror):
        return PassingError(Fault("the host's name does not resolve; check the address and the network"))
    text = " ".join(str(getattr(cause, "strerror", None) or cause).split())[:200]
    text = f"the proxy failed: {text}" if isinstance(error, exceptions.ProxyError) else text
    return PassingError(Fault(text)) if isinstance(cause, OSError) else FetchError(text)
