"""A scriptable web server on loopback, and a mock wiki built on it."""

import gzip
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl, urlsplit

FILMS = "<ul><li>1994 – Salt Roads (Ana Reis)</li><li>1997 – Low Tide (Rui Melo)</li><li>2003 – Fog (Eva Luz)</li></ul>"
MENU = '<nav><ul><li><a href="#a">Home – start</a></li><li><a href="#b">Help – more</a></li></ul></nav>'


@dataclass
class Reply:
    """Sending the body takes `seconds`. It ends early if `cut` is "connection", or "gzip" for the packed stream."""

    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    seconds: float = 0
    cut: str = ""
    wrong_checksum: bool = False


@dataclass
class Visit:
    path: str
    query: dict
    headers: object
    body: bytes
    at: float


def redirect(location):
    return Reply(status=302, headers={"Location": location})


def in_turn(*replies):
    """A route that gives each reply once, and the last one from then on."""
    left = list(replies)
    return lambda visit: left.pop(0) if len(left) > 1 else left[0]


class Server(ThreadingTCPServer):
    """`routes` maps a path to HTML, to a Reply, or to a function of the Visit that gives any of these."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.routes, self.visits, self.released = {}, [], threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *exception):
        self.released.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """The crawl hangs up on purpose."""

    def hang(self, visit):
        self.released.wait()
        return Reply(status=500)

    def paths(self, prefix="/"):
        return [visit.path for visit in self.visits if visit.path.startswith(prefix)]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        visit = Visit(parts.path, dict(parse_qsl(parts.query)), self.headers, body, time.monotonic())
        self.server.visits.append(visit)
        reply = self.server.routes.get(parts.path, Reply(status=404))
        while callable(reply):
            reply = reply(visit)
        self.send(reply if isinstance(reply, Reply) else Reply(reply))

    do_POST = do_GET

    def send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": "text/html; charset=utf-8", "Set-Cookie": "visitor=1", **reply.headers}
        if "gzip" in self.headers.get("Accept-Encoding", ""):
            body, headers["Content-Encoding"] = gzip.compress(body, 0 if reply.cut else 1), "gzip"
        body = body[:-24] if reply.cut == "gzip" else body
        body = body[:-8] + bytes(4) + body[-4:] if reply.wrong_checksum else body
        self.send_response(reply.status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        body = body[:-24] if reply.cut == "connection" else body
        size = len(body) // (20 if reply.seconds else 1) + 1
        for start in range(0, len(body), size):
            time.sleep(reply.seconds / 20)
            self.wfile.write(body[start : start + size])

    def log_message(self, *arguments):
        pass


class MockWiki(Server):
    """Articles /wiki/A1, /wiki/A2 and so on, each with a menu and some tables, listed `batch` at a time."""

    batch = 500

    def fill(self, count, tables=1):
        self.revisions = dict.fromkeys(range(1, count + 1), 1)
        self.tables = tables
        self.routes |= {"/robots.txt": "User-agent: *\nDisallow: /w/\n", "/w/api.php": self.api}
        self.routes |= {f"/wiki/A{number}": self.article for number in self.revisions}
        return self

    def article(self, visit):
        number = int(visit.path.removeprefix("/wiki/A"))
        config = json.dumps({"wgArticleId": number, "wgRevisionId": self.revisions[number]})
        return f"<html lang=en><script>RLCONF={config}</script>{MENU}<p>SECRET PROSE</p>{FILMS * self.tables}"

    def api(self, visit):
        start = int(visit.query["grncontinue"]) if visit.query.get("continue") == "grncontinue||" else 0
        pages = {
            number: {"pageid": number, "lastrevid": revision, "fullurl": f"{self.url}/wiki/A{number}"}
            for number, revision in list(self.revisions.items())[start : start + self.batch]
        }
        reply = {"batchcomplete": "", **({"query": {"pages": pages}} if pages else {})}
        if start + self.batch < len(self.revisions):
            reply["continue"] = {"grncontinue": str(start + self.batch), "continue": "grncontinue||"}
        return Reply(json.dumps(reply), headers={"Content-Type": "application/json"})
