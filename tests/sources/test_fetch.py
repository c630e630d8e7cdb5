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
from listcrawl.net import hosts
from listcrawl.net.addresses import host_of, is_public_address, is_wikimedia, user_agent
from listcrawl.sources import fetch as fetching
from listcrawl.sources.fetch import fetch
from tests.sources.archives import FILMS, html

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
    assert headers["User-Agent"].startswith(f"listcrawl-bot/{__version__} (me@site.example) Python-urllib/3.")
    assert "Cookie" not in headers


@pytest.mark.parametrize(
    ("route", "message"),
    [
        ((403, {}, html()), "HTTP 403 Forbidden"),
        ((429, {"Retry-After": "120"}, b""), "Retry-After: 120"),
        (redirect("/"), "too many times"),
        (redirect("file:///no/such/page.html"), r"not an http\(s\) address"),
        (redirect("http://[broken"), "cannot fetch"),
        ((200, {"Content-Length": 9999}, html()), "closed before"),
        ((200, {"Content-Type": "image/png"}, b"\x89PNG"), "image/png"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 10**6) * 99), "over 32 MB"),
        (lambda handler: handler.wfile.write(b"hello\r\n"), "not HTTP"),
    ],
)
def test_a_failure_names_the_address_and_the_cause(serve, route, message):
    server = serve({"/": route})
    with pytest.raises(ListcrawlError, match=f"(?={server.url}.*{message}|{message}.*{server.url})"):
        read_lists(server.url)


def test_a_short_retry_after_is_waited_out(serve):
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
    monkeypatch.setattr(fetching, "DEADLINE", 0.3)
    with pytest.raises(ListcrawlError, match="timed out"):
        fetch(serve({"/": endless(start, b"x" * 100, 0.02)}).url)


def test_a_refused_connection(monkeypatch):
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
    monkeypatch.setattr(hosts, "addresses_of", lambda host: [host])
    monkeypatch.setattr(hosts, "is_public_address", lambda host: host != "localhost")
    with pytest.raises(ListcrawlError, match="from a public host to a private address"):
        fetch(outer.url)
    assert not inner.requests


def test_a_name_that_turns_private_between_requests_is_caught(serve, monkeypatch):
    server = serve({"/": redirect("/inner"), "/inner": PAGE})
    monkeypatch.setattr(fetching, "is_public_address", lambda _: not server.requests)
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


def test_wikimedia_gets_a_warning_and_one_request_a_second_without_a_contact(serve, monkeypatch):
    server = serve({"/": PAGE})
    monkeypatch.setattr(fetching, "is_wikimedia", lambda url: True)
    started = time.monotonic()
    with pytest.warns(UserWarning, match="LISTCRAWL_CONTACT"):
        fetch(server.url), fetch(server.url)
    assert time.monotonic() - started >= 1


def test_address_rules():
    private = "127.0.0.1 169.254.0.7 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1%lo fc00::1 ::ffff:10.0.0.1 2002:a00:1::"
    assert not any(map(is_public_address, private.split()))
    assert all(map(is_public_address, ("11.1.2.3", "2a00::1", "64:ff9b::b01:203")))
    assert [host_of(url) for url in ("HTTP://A.example./x", "ftp://a", "http://a:b", "http:///")] == [
        "a.example",
        *[None] * 3,
    ]
    assert is_wikimedia("https://pt.m.wikipedia.org/") and not is_wikimedia("https://wikipedia.org.example/")
    assert user_agent("Zé (x)\r\nA: b", "lib/1").endswith(" (Z%C3%A9 %28x%29 A: b) lib/1")
