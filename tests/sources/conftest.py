import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from listcrawl.sources import read_pages


@pytest.fixture
def read(tmp_path):
    """The pages of a file with this content, under a name that says nothing about it."""

    def read(content):
        path = tmp_path / "input"
        path.write_bytes(content)
        return list(read_pages([path]))

    return read


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        route = self.server.routes.get(self.path, (404, {}, b""))
        if callable(route):
            route(self)
        else:
            self.reply(*route)

    def reply(self, status, headers, body):
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    """Starts servers on loopback. `routes` maps a path to (status, headers, body), or to a function of the handler."""
    servers = []
    monkeypatch.setenv("no_proxy", "*")

    def serve(routes, tls=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        server.routes, server.requests, server.handle_error = routes, [], lambda *_: None
        server.url = f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
