import datetime
import gzip
import socket
import ssl
import time
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from listcrawl import ListcrawlError, __version__, read_lists
from listcrawl.net import client, deadline, destinations, hosts
from listcrawl.net.addresses import host_of, is_public_address, is_wikimedia
from listcrawl.sources import fetch as fetching
from listcrawl.sources.fetch import fetch, fetch_all
from tests.net.conftest import a_cache_of_its_own, clock  # noqa: F401
from tests.sources.archives import FILMS, html

# ruff: noqa: F811
PAGE = (200, {}, html())


def redirect(location):
    return 302, {"Location": location, "Set-Cookie": "a=b"}, b""


def test_a_page_is_fetched_through_redirects_with_our_name_and_no_cookies(serve, monkeypatch):
    monkeypatch.setenv("LISTCRAWL_CONTACT", "me@site.example")
    packed = (200, {"Content-Encoding": "gzip"}, gzip.compress(html()))
    server = serve({"/S%C3%A3o%20Br%C3%A1s": redirect("/b#top"), "/b": packed})
    (table,) = read_lists(f"{server.url}/São Brás#Films")
    assert (table.rows, table.page.url, bool(table.page.fetched_at)) == (FILMS, f"{server.url}/b", True)
    headers = server.requests[1].headers
    assert headers["User-Agent"].startswith(f"listcrawl-bot/{__version__} (me@site.example) Python-urllib3/2.")
    assert "Cookie" not in headers


@pytest.mark.parametrize(
    ("route", "message"),
    [
        ((403, {}, b"<p>Say who you are."), "HTTP 403 Forbidden: .Say who you are"),
        ((429, {"Retry-After": "120"}, b""), "wait 120 s"),
        (redirect("/"), "too many times"),
        (redirect("file:///no/such/page.html"), r"not an http\(s\) address"),
        (redirect("http://[broken"), "no valid address"),
        ((200, {"Content-Type": "image/png"}, b"\x89PNG"), "image/png"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 10**6) * 99), "over 32 MB"),
        (lambda handler: handler.wfile.write(b"hello\r\n"), "not HTTP"),
    ],
)
def test_a_failure_names_the_address_and_the_cause(serve, route, message):
    server = serve({"/": route})
    with pytest.raises(ListcrawlError, match=f"(?={server.url}.*{message}|{message}.*{server.url})"):
        read_lists(server.url)


def test_a_short_retry_after_is_waited_out(serve, clock):
    replies = iter([(503, {"Retry-After": "0"}, b""), PAGE])
    assert fetch(serve({"/": lambda handler: handler.reply(*next(replies))}).url).body == html()


def endless(start, piece, pause):
    def route(handler):
        handler.wfile.write(start)
        while True:
            handler.wfile.write(piece)
            time.sleep(pause)

    return route


def test_an_endless_body_is_too_large(serve):
    assert fetch(serve({"/": endless(b"HTTP/1.0 200 OK\r\n\r\n", bytes(1 << 20), 0)}).url).status == "too_large"


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nServer: ", b"HTTP/1.0 200 OK\r\n\r\n"], ids=["header", "body"])
def test_a_trickle_times_out(serve, monkeypatch, start):
    monkeypatch.setattr(deadline, "FIRST_SILENCE", 0.2)
    with pytest.raises(ListcrawlError, match="timed out"):
        fetch(serve({"/": endless(start, b"x", 0.05)}).url)


def test_a_slow_line_is_no_fault(serve, monkeypatch):
    def slowly(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n<html>")
        for _ in range(15):
            time.sleep(0.1)
            handler.wfile.write(b"x" * 100)

    monkeypatch.setattr(deadline, "FIRST_SILENCE", 1)
    assert len(fetch(serve({"/": slowly}).url).body) == 1506


@pytest.mark.parametrize(
    "route",
    [
        (200, {"Content-Length": 9999}, html()[:-20]),
        (200, {"Content-Encoding": "gzip"}, gzip.compress(html(), 0)[:-28]),
        lambda handler: handler.wfile.write(
            b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nfff\r\n" + html()[:-20]
        ),
    ],
    ids=["length", "gzip", "chunks"],
)
def test_a_reply_that_ends_early_is_truncated(serve, clock, route):
    page = fetch(serve({"/": route}).url)
    assert (page.status, page.truncated, page.body) == ("ok", True, html()[:-20])


def test_a_title_keeps_its_final_semicolon(serve):
    assert fetch(serve({"/": redirect("/wiki/Steins;"), "/wiki/Steins%3B": PAGE}).url).body == html()


def test_a_proxy_in_the_environment_is_used(serve, monkeypatch):
    proxy = serve({"http://127.0.0.1:1/": PAGE})
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", proxy.url.replace("//", "//me:secret@"))
    assert fetch("http://127.0.0.1:1/").body == html()
    assert proxy.requests[0].headers["Proxy-Authorization"] == "Basic bWU6c2VjcmV0"


def test_a_refused_connection(monkeypatch, clock):
    monkeypatch.setenv("no_proxy", "*")
    with socket.socket() as unused, pytest.raises(ListcrawlError, match="refused"):
        unused.bind(("127.0.0.1", 0))
        fetch(f"http://127.0.0.1:{unused.getsockname()[1]}/")


def test_a_password_goes_to_its_own_server_only_and_is_not_stored(serve):
    other = serve({"/": PAGE})
    server = serve({"/": redirect(other.url), "/own": PAGE})
    url = server.url.replace("//", "//me:secret@")
    assert (fetch(url).url, fetch(f"{url}/own").url) == (f"{other.url}/", f"{server.url}/own")
    assert server.requests[0].headers["Authorization"] == "Basic bWU6c2VjcmV0"
    assert "Authorization" not in other.requests[0].headers


def test_a_public_host_cannot_redirect_to_a_private_one(serve, monkeypatch):
    inner = serve({"/": PAGE})
    outer = serve({"/": redirect(inner.url.replace("127.0.0.1", "localhost"))})
    monkeypatch.setattr(destinations, "addresses_of", lambda host: [host])
    monkeypatch.setattr(destinations, "is_public_address", lambda host: host != "localhost")
    with pytest.raises(ListcrawlError, match="from a public host to a private address"):
        fetch(outer.url)
    assert not inner.requests


def test_a_name_that_turns_private_between_requests_is_caught(serve, monkeypatch):
    server = serve({"/": redirect("/inner"), "/inner": PAGE})
    monkeypatch.setattr(client, "is_public_address", lambda _: not server.requests)
    with pytest.raises(ListcrawlError, match="from a public host to a private address"):
        fetch(server.url)
    assert len(server.requests) == 1


def test_tls_is_verified(serve, tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=test"), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, tmp_path / "server.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(path)
    server = serve({"/": PAGE}, tls)
    with pytest.raises(ListcrawlError, match="certificate is not trusted"):
        fetch(server.url)
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    assert fetch(server.url).body == html()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none"))
    monkeypatch.setattr("certifi.where", lambda: str(path))
    assert fetch(server.url).body == html()


def test_wikimedia_gets_a_warning_and_one_request_a_second_without_a_contact(serve, monkeypatch, clock):
    server = serve({"/": PAGE})
    monkeypatch.setattr("listcrawl.net.contact.is_loopback", lambda url: False)
    for module in (fetching, hosts):
        monkeypatch.setattr(module, "is_wikimedia", lambda url: True)
    with pytest.warns(UserWarning, match="LISTCRAWL_CONTACT"):
        fetch(server.url), fetch(server.url)
    assert clock.waits == [1]


def test_address_rules():
    private = "127.0.0.1 169.254.0.7 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1%lo fc00::1 ::ffff:10.0.0.1 2002:a00:1::"
    assert not any(map(is_public_address, private.split()))
    assert all(map(is_public_address, ("11.1.2.3", "2a00::1", "64:ff9b::b01:203")))
    assert [host_of(url) for url in ("HTTP://A.example./x", "ftp://a", "http://a:b", "http:///")] == [
        "a.example",
        *[None] * 3,
    ]
    assert is_wikimedia("https://pt.m.wikipedia.org/") and not is_wikimedia("https://wikipedia.org.example/")


def test_a_list_is_fetched_in_order_under_robots_txt_and_a_failure_costs_its_own_page(serve):
    robots = (200, {}, b"User-agent: listcrawl-bot\nDisallow: /private\nCrawl-delay: 0.1")
    server = serve({"/robots.txt": robots, "/a": PAGE, "/b": PAGE, "/moved": redirect("/private"), "/private": PAGE})
    began = time.monotonic()
    pages = list(fetch_all([*(server.url + path for path in ("/a", "/private", "/gone", "/moved", "/b")), "http://"]))

    assert time.monotonic() - began >= 0.4
    assert sorted(request.path for request in server.requests) == ["/a", "/b", "/gone", "/moved", "/robots.txt"]
    assert [page.status for page in pages] == ["ok", "unfetched", "unfetched", "unfetched", "ok", "unfetched"]
    assert pages[1].detail == f"{server.url}/private: robots.txt forbids it"


def test_a_list_outlasts_an_outage_and_soon_gives_up_a_broken_page(serve, clock, monkeypatch):
    monkeypatch.setattr(fetching, "AT_ONCE", 1)
    back_at = clock.now + 60

    def route(handler):
        handler.reply(*(PAGE if clock.now > back_at else (502, {}, b"")))

    server = serve({"/0": route, "/1": route, "/2": (500, {}, b"")})
    assert [page.status for page in fetch_all(f"{server.url}/{n}" for n in range(3))] == ["ok", "ok", "unfetched"]
    assert clock.waits == [1, 2, 4, 8, 16, 30, 1, 2, 4]


@pytest.mark.parametrize(("status", "cause"), [(403, "9 pages in a row"), (503, "after 10 minutes: HTTP 503")])
def test_a_listed_host_that_bans_us_or_stays_down_is_left_alone(serve, clock, monkeypatch, status, cause):
    monkeypatch.setattr(fetching, "AT_ONCE", 1)
    server = serve({f"/{number}": (status, {}, b"") for number in range(100)})
    *_, last, other = fetch_all([*(server.url + path for path in server.routes), serve({"/": PAGE}).url])

    assert (cause in last.detail, len(server.requests) < 30, other.status) == (True, True, "ok")
