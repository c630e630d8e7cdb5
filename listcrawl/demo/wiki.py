"""The sample wiki and a shop's page, served on loopback with as much of MediaWiki's API as the spider needs."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from socketserver import ThreadingTCPServer
from string import Template
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

SHOP = "/shop"
_ROBOTS = "User-agent: *\nDisallow: /w/\nDisallow: /wiki/Special:\n"


class _Article(NamedTuple):
    id: int
    title: str
    language: str
    content: str

    @property
    def path(self) -> str:
        return f"/wiki/{quote(self.title.replace(' ', '_'))}"


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 32

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.replies = _replies(self.url)

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A crawl that is interrupted hangs up on us, which needs no traceback."""


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        if not (reply := self.server.replies.get(urlsplit(self.path).path)):
            self.send_error(404)
            return
        content_type, body = reply[0], reply[1].encode()
        self.send_response(200)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """The crawl reports on itself."""


@contextmanager
def sample_wiki() -> Iterator[str]:
    """The wiki's address, for as long as the context lasts."""
    with _Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server.url
        finally:
            server.shutdown()


def _replies(url: str) -> dict[str, tuple[str, str]]:
    skin, articles = Template((files(__package__) / "skin.html").read_text("utf-8")), list(_articles())
    listing = [
        {"pageid": one.id, "title": one.title, "lastrevid": one.id, "fullurl": url + one.path} for one in articles
    ]
    pages = {one.path: skin.substitute(one._asdict(), revision=one.id, url=url + one.path) for one in articles}
    return {
        "/robots.txt": ("text/plain", _ROBOTS),
        "/w/api.php": ("application/json", json.dumps({"query": {"pages": listing}})),
        SHOP: ("text/html", (files(__package__) / "shop.html").read_text("utf-8")),
        **{path: ("text/html", html) for path, html in pages.items()},
    }


def _articles() -> Iterator[_Article]:
    """A file's name starts with its language, and its first line is its heading."""
    found = sorted((files(__package__) / "articles").iterdir(), key=lambda file: file.name)
    for number, file in enumerate((file for file in found if file.name.endswith(".html")), 1):
        content = file.read_text("utf-8")
        yield _Article(number, re.sub("<[^>]+>", "", content.splitlines()[0]), file.name[:2], content)
