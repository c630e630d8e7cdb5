"""Slow, refusing and broken servers, all on loopback."""

import json
import ssl
import time
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.crawl.server import FILMS, MockWiki, Reply, Server, in_turn, redirect
from tests.mediawiki.server import free_port

NO_BACK_OFF = "import listcrawl.crawl.middlewares as m; m._BACK_OFF_SECONDS = 0"
SHORT_PAUSES = (
    "import listcrawl.crawl.hosts as h; h._SHORTEST_PAUSE = 0.05; h._PATIENT_SECONDS = h._FAILING_SECONDS = 0"
)
MAXLAG = json.dumps({"error": {"code": "maxlag", "info": "Waiting for a database server"}})


def test_retry_after_pauses_the_requests_that_are_queued_too(crawl, output, wiki):
    wiki.fill(20).routes["/wiki/A3"] = in_turn(Reply(status=429, headers={"Retry-After": "1"}), wiki.article)
    crawl("wikipedia_random", wiki=wiki.url, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    refused = wiki.paths().index("/wiki/A3")

    assert wiki.visits[refused + 1].at - wiki.visits[refused].at >= 1
    assert len(output.pages) == 20


def test_maxlag_is_waited_out(crawl, output, wiki):
    wiki.fill(2).routes["/w/api.php"] = in_turn(Reply(MAXLAG, headers={"Retry-After": "1"}), wiki.api)
    crawl("wikipedia_random", wiki=wiki.url)

    assert wiki.visits[1].at - wiki.visits[0].at >= 1
    assert len(output.pages) == 2


@pytest.mark.parametrize(
    ("path", "reply", "cause"),
    [
        ("/w/", Reply(MAXLAG, headers={"Retry-After": "0"}), "maxlag"),
        ("/wiki/", Reply(status=429, headers={"Retry-After": "0"}), "times in a row (HTTP 429"),
        ("/wiki/", Reply(status=503, headers={"Retry-After": "86400"}), "wait 86,400 s"),
        ("/w/", Reply(status=403), "HTTP 403"),
        ("/wiki/", Reply(status=403), "HTTP 403"),
        ("/wiki/", Reply(status=404), "HTTP 404"),
    ],
)
def test_a_server_that_goes_on_refusing_ends_the_crawl(crawl, output, wiki, path, reply, cause):
    wiki.fill(300).routes |= {route: reply for route in wiki.routes if route.startswith(path)}

    assert cause in crawl.fails("wikipedia_random", wiki=wiki.url, setup=SHORT_PAUSES)
    assert len(wiki.visits) < 40
    assert output.tables == []
    assert cause in output.reports[0]["failure"]


def test_a_robots_txt_that_cannot_be_read_forbids_everything(crawl, wiki):
    wiki.fill(3).routes["/robots.txt"] = Reply(status=503)

    assert "robots.txt: HTTP 503" in crawl.fails("wikipedia_random", wiki=wiki.url, setup=NO_BACK_OFF)
    assert wiki.paths("/wiki/") == []


def test_crawl_delay_is_kept(crawl, wiki):
    wiki.fill(3).routes["/robots.txt"] = "User-agent: listcrawl-bot\nCrawl-delay: 0.3\n"
    crawl("wikipedia_random", wiki=wiki.url)

    assert wiki.visits[-1].at - wiki.visits[1].at >= 0.9


def test_no_server(crawl):
    line = crawl.fails("wikipedia_random", wiki=f"http://127.0.0.1:{free_port()}", setup=NO_BACK_OFF)

    assert "connection was refused" in line


def test_no_dns(crawl):
    """The resolver of the test's process refuses the name without asking anyone."""
    assert "does not resolve" in crawl.fails("site", url="http://nowhere.invalid/", setup=NO_BACK_OFF)


def test_a_server_that_never_answers_is_tried_twice(crawl, wiki):
    wiki.routes["/w/api.php"] = wiki.hang

    assert "timed out" in crawl.fails("wikipedia_random", wiki=wiki.url, DOWNLOAD_TIMEOUT=0.5)
    assert len(wiki.visits) <= 2


def test_a_wiki_whose_pages_all_hang_is_given_up(crawl, wiki):
    wiki.fill(300).routes |= {route: wiki.hang for route in wiki.routes if route.startswith("/wiki/")}
    setup = (
        "import listcrawl.crawl.hosts as h, listcrawl.crawl.spiders.live as live; h._FAILING_SECONDS = 0\n"
        "plain = live.LiveSpider.request\n"
        "live.LiveSpider.request = lambda *given, meta: plain(*given, meta={**meta, 'download_timeout': 0.3})"
    )

    assert "in a row failed" in crawl.fails("wikipedia_random", wiki=wiki.url, setup=setup)
    assert len(wiki.visits) < 40


def test_lost_pages_fail_the_run_above_the_share_and_are_fetched_by_the_next(crawl, output, wiki):
    wiki.fill(5).routes |= {"/wiki/A1": Reply(status=500), "/wiki/A2": in_turn(Reply(status=502), wiki.article)}
    said = crawl("wikipedia_random", wiki=wiki.url, LISTCRAWL_MAX_LOST=0.1, setup=NO_BACK_OFF, status=1)

    assert said.splitlines()[-1] == "listcrawl: lost 1 of 5 pages, more than the 10% allowed"
    assert "/wiki/A1: HTTP 500" in said
    assert (output.reports[0]["outcome"], len(output.pages)) == ("failed", 4)

    wiki.routes["/wiki/A1"] = wiki.article
    crawl("wikipedia_random", wiki=wiki.url)
    assert len(output.pages) == 5


def test_wikimedias_rules_reach_the_network(crawl, output, wiki):
    """The rule that tells Wikimedia's hosts is replaced by one that takes the mock for one, with a lower cap."""
    setup = "import listcrawl.crawl.hosts as h; h.is_wikimedia = lambda url: True; h.ANONYMOUS_PAGES = 2"
    began = time.monotonic()
    said = crawl("wikipedia_random", wiki=wiki.fill(9).url, LISTCRAWL_CONTACT="", setup=setup)

    assert len(output.pages) == len(wiki.paths("/wiki/")) == 2
    assert wiki.visits[-1].at - began >= 3
    assert "the most on Wikimedia's sites" in said


def test_redirects_lead_neither_off_http_nor_from_public_to_private(crawl, output, wiki, site, tmp_path):
    """The wiki on 127.0.0.1 is taken for a public host, and the other server, as `localhost`, stays private."""
    setup = (
        "import listcrawl.net.hosts as h\n"
        "h.is_private_host = h.is_wholly_private_host = lambda host: host == 'localhost'"
    )
    (tmp_path / "secret.html").write_text(FILMS, encoding="utf-8")
    site.routes["/"] = FILMS
    private = f"http://localhost:{site.port}/"
    wiki.fill(3).routes |= {"/wiki/A1": redirect(private), "/wiki/A2": redirect((tmp_path / "secret.html").as_uri())}
    urls = ["/wiki/A1", "/wiki/A2", "/wiki/A3", private, "data:,x"]
    pages = [{"pageid": number, "fullurl": url} for number, url in enumerate(urls, 1)]
    wiki.routes["/w/api.php"] = json.dumps({"query": {"pages": pages}})
    crawl("wikipedia_random", wiki=wiki.url, LISTCRAWL_MAX_LOST=1, setup=setup)

    assert site.visits == []
    assert [page["doc_id"] for page in output.pages] == ["3"]
    causes = [error["detail"] for error in output.reports[0]["errors"]]
    assert (sum("private address" in cause for cause in causes), sum("http(s)" in cause for cause in causes)) == (2, 2)


def test_a_private_wiki_may_redirect_to_a_private_address(crawl, output, wiki):
    with Server() as other:
        other.routes["/"] = FILMS
        wiki.fill(1).routes["/wiki/A1"] = redirect(f"http://localhost:{other.port}/")
        crawl("wikipedia_random", wiki=wiki.url)

    assert other.paths() == ["/robots.txt", "/"]
    assert len(output.tables) == 1


def test_a_certificate_must_be_trusted(crawl, output, tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "own.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + private)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file)

    with MockWiki(tls) as wiki:
        assert "certificate" in crawl.fails("wikipedia_random", wiki=wiki.fill(1).url, setup=NO_BACK_OFF)
        assert wiki.visits == []
        crawl("wikipedia_random", wiki=wiki.url, env={"SSL_CERT_FILE": str(file)})
    assert len(output.tables) == 1


def test_a_limit_of_one_page_does_not_slow_giving_up(crawl, wiki):
    """Pages are asked for together after the first fault. One by one, the first would have had all its tries."""
    wiki.fill(300).routes |= {route: Reply(status=500) for route in wiki.routes if route.startswith("/wiki/")}
    setup = f"{SHORT_PAUSES}; import listcrawl.crawl.middlewares as m; m._BACK_OFF_SECONDS = 1000"

    assert "in a row failed" in crawl.fails("wikipedia_random", wiki=wiki.url, max_pages=1, setup=setup)


def test_a_random_link_that_works_does_not_hide_a_ban_on_its_articles(crawl, wiki):
    wiki.fill(300).routes |= {route: Reply(status=403) for route in wiki.routes if route.startswith("/wiki/")}
    wiki.routes["/wiki/Special:Random"] = in_turn(*(redirect(f"/wiki/A{number}") for number in wiki.revisions))

    assert "in a row failed" in crawl.fails("wikipedia_random", wiki=wiki.url, via="link", CONCURRENT_REQUESTS=1)
    assert len(wiki.paths("/wiki/A")) == 9


def test_a_link_to_the_site_under_a_scheme_that_it_lacks_costs_that_page_only(crawl, output, site):
    site.routes |= {
        "/": f'<a href="https://127.0.0.1:{site.port}/secure">a</a> <a href="/films">b</a>',
        "/films": FILMS,
    }
    said = crawl("site", url=site.url, CONCURRENT_REQUESTS=1, DOWNLOAD_TIMEOUT=2, setup=NO_BACK_OFF)

    assert "1 unfetched" in said
    assert len(output.pages) == 2


def test_a_password_in_the_address_is_refused_and_not_repeated(crawl, site):
    line = crawl.fails("site", url=site.url.replace("//", "//ana:secret@"), status=2)

    assert "password" in line and "secret" not in line
