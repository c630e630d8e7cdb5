"""The wiki back end: against Debian's MediaWiki, and against a mock for what a healthy wiki never does."""

import gzip
import json
import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from listcrawl.baselines.costa.global_phase import search_label
from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.options import Options
from listcrawl.net import deadline
from listcrawl.search import open_lookups, wiki_cache
from tests.mediawiki.server import serve
from tests.net.conftest import clock  # noqa: F401

# ruff: noqa: F811
ARTICLES = {
    "Primeiro": "'''Recife''' é uma [[Município|cidade]] antiga & bela.",
    "Segundo": "Olinda é uma cidade. Fica perto de Recife, diz Joana d'Arc.",
    "Terceiro": "Gatos e cães. A banda Olinda vendeu 2.500 discos.",
}
FOUND = {"query": {"searchinfo": {"totalhits": 7}, "search": [{"snippet": "a <span>b</span> &lt;c"}]}}


def search_of(url, **options):
    return open_lookups(Options(search_wiki=url, **options)).search


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    with serve(ARTICLES, tmp_path_factory.mktemp("wiki")) as wiki:
        yield wiki


@pytest.fixture
def mock():
    """Gives each of `replies` (status, headers, body) in turn, and then results. Keeps `requests`."""
    state = SimpleNamespace(replies=[], requests=[], delay=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            request = SimpleNamespace(path=url.path, query=dict(parse_qsl(url.query)), headers=self.headers)
            request.start = time.time()
            state.requests.append(request)
            status, headers, body = state.replies.pop(0) if state.replies else (200, {}, FOUND)
            threading.Event().wait(state.delay)
            request.end = time.time()
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as state.server:
        state.url = f"http://127.0.0.1:{state.server.server_port}"
        threading.Thread(target=state.server.serve_forever, args=(0.01,)).start()
        yield state
        state.server.shutdown()


def test_a_real_wiki_counts_pages_by_their_text(wiki):
    search = search_of(wiki.url)
    queries = (["É uma"], ["Olinda", "cidade"], ["cidade uma"], ["Joana d'Arc"], ["2.500 discos"], ["Nada"])
    assert [search.count(phrases) for phrases in queries] == [2, 1, 0, 1, 1, 0]


def test_a_real_wikis_snippets_are_plain_text(wiki):
    assert search_of(f"{wiki.url}/wiki/Primeiro").snippets("antiga", 5) == ["Recife é uma cidade antiga & bela."]


def test_a_real_wiki_reads_no_syntax_in_a_cell(wiki):
    search = search_of(f"{wiki.url}/w/api.php")
    assert [search.count([text]) for text in ('gatos" OR "recife', "Rec*", 'gatos" -"nada', "all:gatos", "\\")] == [
        0
    ] * 5
    assert search.count(['-"Gatos" e (cães)\\']) == 1


def test_a_real_wiki_names_a_column(wiki):
    assert search_label([], ["Recife", "Olinda"], search_of(wiki.url), "pt").label == "cidade"


def test_a_request_keeps_wikimedias_rules(mock, monkeypatch):
    monkeypatch.setenv("LISTCRAWL_CONTACT", "ops@example.org")
    mock.replies = [(200, {"Content-Encoding": "gzip"}, gzip.compress(json.dumps(FOUND).encode()))]
    assert search_of(mock.url).snippets('insource:/x/ "A" OR b*', 3) == ["a b <c"]
    [request] = mock.requests
    assert (request.path, request.query["srsearch"]) == ("/w/api.php", '"insource x a or b"')
    assert (request.query["srwhat"], request.query["maxlag"]) == ("text", "5")
    assert "-bot/" in request.headers["User-Agent"]
    assert "(ops@example.org) Python-urllib3/" in request.headers["User-Agent"]


def test_nothing_is_sent_for_a_query_that_is_empty_or_too_long(mock):
    search = search_of(mock.url)
    assert [search.count(phrases) for phrases in ([], ["–"], ["word " * 61])] == [0, 0, 0]
    assert mock.requests == []


def test_an_answer_is_kept_for_a_day_and_shared_by_runs(mock, clock, monkeypatch):
    monkeypatch.setattr(wiki_cache, "time", clock)
    search = search_of(mock.url)
    assert search.count(["Oslo"]) == search_of(mock.url).count(["OSLO"]) == 7
    assert search.snippets("Oslo", 10) == ["a b <c"]
    assert len(mock.requests) == 1
    clock.now += 24 * 3600 + 1
    search.count(["Oslo"])
    assert len(mock.requests) == 2


def test_workers_ask_one_at_a_time_and_each_question_once(mock):
    mock.delay = 0.02
    copies = [pickle.loads(pickle.dumps(search_of(mock.url))) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda search: [search.count([word]) for word in "abcd"], copies)) == [[7] * 4] * 3
    assert len(mock.requests) == 4
    assert all(second.start >= first.end for first, second in pairwise(mock.requests))


def test_a_busy_wiki_is_waited_for(mock, clock):
    mock.replies = [
        (429, {"Retry-After": "30"}, b""),
        (200, {"Retry-After": "5"}, {"error": {"code": "maxlag"}}),
        (503, {"Retry-After": formatdate(0, usegmt=True)}, b""),
        (200, {}, {"error": {"code": "internal_api_error_DBQueryError"}}),
        (502, {}, b""),
    ]
    assert search_of(mock.url).count(["a"]) == 7
    assert clock.waits == [30, 5, 1, 8, 16]


def test_the_api_is_looked_for_once(mock):
    mock.replies = [(404, {}, b"")]
    search = search_of(f"{mock.url}/docs/")
    assert search.count(["a"]) == search.count(["b"]) == 7
    assert [request.path for request in mock.requests] == ["/docs/w/api.php", "/docs/api.php", "/docs/api.php"]


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([(403, {}, b"")], "HTTP 403"),
        ([(503, {}, b"")] * 9, "after 2 minutes: HTTP 503"),
        ([(429, {"Retry-After": "900"}, b"")], "wait 900 s"),
        ([(200, {}, {"error": {"code": "readapidenied", "info": "Log in."}})], "readapidenied: Log in."),
        ([(200, {}, b"<html>")] * 2, "no MediaWiki API answers at"),
        ([(200, {}, {"query": {"search": 3}})], "not a list of search results"),
    ],
)
def test_a_failure_names_the_wiki_and_the_cause(mock, clock, replies, cause):
    mock.replies = list(replies)
    with pytest.raises(ListcrawlError, match=f"cannot search the wiki {mock.url}: .*{cause}"):
        search_of(mock.url).count(["a"])
    assert len(mock.requests) == len(replies)


def test_a_redirect_is_followed_only_on_the_wikis_host(mock):
    elsewhere = mock.url.replace("127.0.0.1", "localhost")
    mock.replies = [(301, {"Location": "/moved/api.php"}, b""), (302, {"Location": f"{elsewhere}/api.php"}, b"")]
    with pytest.raises(ListcrawlError, match=f"it redirects to {elsewhere}"):
        search_of(mock.url).count(["a"])
    assert [request.path for request in mock.requests] == ["/w/api.php", "/moved/api.php"]


def test_a_wiki_that_does_not_answer_is_given_up(mock, monkeypatch):
    monkeypatch.setattr(deadline, "FIRST_SILENCE", 0.05)
    mock.server.shutdown()
    with pytest.raises(ListcrawlError, match="timed out"):
        search_of(mock.url).count(["a"])


@pytest.mark.parametrize("url", ["pt.wikipedia.org", "ftp://127.0.0.1/", "http://"])
def test_the_wiki_must_be_an_http_url(url):
    with pytest.raises(UsageError, match="search_wiki"):
        search_of(url)


def test_an_index_and_a_wiki_are_searched_together(mock, index_of, folder):
    index_of(a="<table><tr><th>City<tr><td>Oslo</table>")
    search = search_of(mock.url, index=str(folder))
    assert (search.count(["Oslo"]), search.snippets("Oslo", 2)) == (8, ["City Oslo", "a b <c"])
    assert search.headers("Oslo") == {"city": 1}
