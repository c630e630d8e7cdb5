"""Slow, refusing and broken servers, all on loopback."""

import json
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from random import Random

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from listcrawl.sources import read_pages
from tests.crawl.server import FILMS, MockWiki, Reply, Server, in_turn, redirect
from tests.mediawiki.server import free_port

# Every wait is a fiftieth of what it would be.
QUICK = (
    "import listcrawl.net.retries as r, listcrawl.net.replies as p\n"
    "r.FIRST_BACK_OFF /= 50; r.LONGEST_BACK_OFF /= 50; p.SHORTEST_PAUSE /= 50; p.DEFAULT_PAUSE /= 50\n"
)
MAXLAG = json.dumps({"error": {"code": "maxlag", "info": "Waiting for a database server"}})


def test_retry_after_pauses_the_requests_that_are_queued_too(crawl, output, wiki):
    wiki.fill(20).routes["/wiki/A3"] = in_turn(Reply(status=429, headers={"Retry-After": "1"}), wiki.article)
    crawl("wikipedia_random", wiki=wiki.url, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    refused = wiki.paths().index("/wiki/A3")

    assert wiki.visits[refused + 1].at - wiki.visits[refused].at >= 1
    assert len(output.pages) == 20


def failing_for(seconds, reply, route, began):
    """A route that gives the reply for that long after the first visit to any route that shares `began`."""

    def answer(visit):
        began.append(visit.at)
        return reply if visit.at < began[0] + seconds else route

    return answer


@pytest.mark.parametrize(
    ("paths", "reply"),
    [
        ("/wiki/", Reply(status=502)),
        ("/wiki/A2", Reply(status=503, headers={"Retry-After": "0"})),
        ("/robots.txt", Reply(status=502)),
        ("/w/", Reply(MAXLAG)),
        ("/w/", Reply(json.dumps({"error": {"code": "internal_api_error_DBQueryError"}}))),
    ],
    ids=["pages", "some pages", "robots", "maxlag", "internal error"],
)
def test_30_pages_outlast_a_minute_of_failures(crawl, output, wiki, paths, reply):
    began, routes = [], wiki.fill(30).routes
    routes |= {path: failing_for(60 / 50, reply, routes[path], began) for path in routes if path.startswith(paths)}
    crawl("wikipedia_random", wiki=wiki.url, LISTCRAWL_MAX_LOST=0, setup=QUICK)

    assert [page["status"] for page in output.pages] == ["ok"] * 30


def test_an_outage_in_the_middle_of_a_chain_of_pages_loses_none(crawl, output, site):
    began = []

    def page(visit):
        began.extend([visit.at] * (visit.path == "/2"))
        down = began and visit.at < began[0] + 60 / 50
        return Reply(status=502) if down else f'{FILMS}<a href="/{int(visit.path[1:]) + 1}">next</a>'

    site.routes = {f"/{number}": page for number in range(5)}
    crawl("site", url=f"{site.url}/0", setup=QUICK)

    assert len(output.tables) == 5


@pytest.mark.parametrize(
    ("path", "reply", "cause"),
    [
        ("/w/", Reply(MAXLAG), " s: maxlag"),
        ("/wiki/", Reply(status=429), " s: HTTP 429"),
        ("/wiki/", Reply(status=502), " s: HTTP 502"),
        ("/robots.txt", Reply(status=503), "robots.txt: gave up"),
        ("/wiki/", Reply(status=503, headers={"Retry-After": "86400"}), "wait 86,400 s"),
        ("/w/", Reply("<p>Set a user-agent.", 403), 'HTTP 403 Forbidden: "Set a user-agent."'),
        ("/wiki/", Reply("<p>Set a user-agent.", 403), 'HTTP 403 Forbidden: "Set a user-agent."'),
        ("/wiki/", Reply(status=404), "HTTP 404"),
    ],
)
def test_a_server_that_goes_on_failing_ends_the_crawl_with_the_cause(crawl, output, wiki, path, reply, cause):
    wiki.fill(300).routes |= {route: reply for route in wiki.routes if route.startswith(path)}

    assert cause in crawl.fails("wikipedia_random", wiki=wiki.url, LISTCRAWL_PATIENCE=0.3, setup=QUICK)
    assert len(set(wiki.paths("/wiki/"))) < (40 if path == "/wiki/" else 1)
    assert not output.reports[0]["counts"]["tables"]
    assert cause in output.reports[0]["failure"]


def test_scrapys_own_time_limit_ends_the_wait_for_an_outage(crawl, output, wiki):
    wiki.fill(30).routes |= {route: Reply(status=502) for route in wiki.routes if route.startswith("/wiki/")}
    crawl("wikipedia_random", wiki=wiki.url, CLOSESPIDER_TIMEOUT=0.5)

    assert output.reports[0]["counts"]["lost"] == 0


def test_a_download_may_take_longer_than_the_time_out_while_bytes_come(crawl, output, site):
    site.routes["/"] = Reply(FILMS + Random(0).randbytes(5000).hex(), seconds=2)
    crawl("site", url=site.url, DOWNLOAD_TIMEOUT=1)

    assert (len(output.tables), site.paths()) == (1, ["/robots.txt", "/"])


@pytest.mark.parametrize("cut", ["connection", "gzip"])
def test_a_cut_reply_is_fetched_again_or_marked_and_never_stands_for_the_page(crawl, output, wiki, cut):
    def broken(visit):
        return Reply(wiki.article(visit), cut=cut)

    wiki.fill(2).routes |= {"/wiki/A1": broken, "/wiki/A2": in_turn(broken, wiki.article)}
    crawl("wikipedia_random", wiki=wiki.url, LISTCRAWL_ARCHIVE=1, setup=QUICK)

    assert {page["doc_id"]: page["status"] for page in output.pages} == {"1": "truncated", "2": "ok"}
    assert {page.url[-1]: page.truncated for page in read_pages([output.path / "archive"])} == {"1": True, "2": False}
    assert sorted(len(table["rows"]) for table in output.tables) == [2, 3]

    wiki.routes["/wiki/A1"] = wiki.article
    crawl("wikipedia_random", wiki=wiki.url)
    assert [len(table["rows"]) for table in output.tables] == [3, 3]


def test_crawl_delay_is_kept(crawl, wiki):
    wiki.fill(3).routes["/robots.txt"] = "User-agent: listcrawl-bot\nCrawl-delay: 0.3\n"
    crawl("wikipedia_random", wiki=wiki.url)

    assert wiki.visits[-1].at - wiki.visits[1].at >= 0.9


def test_no_server(crawl):
    line = crawl.fails("wikipedia_random", wiki=f"http://127.0.0.1:{free_port()}", setup=QUICK)

    assert "connection was refused" in line


def test_no_dns(crawl):
    """The resolver of the test's process refuses the name without asking anyone."""
    assert "does not resolve" in crawl.fails("site", url="http://nowhere.invalid/", setup=QUICK)


def test_a_server_that_never_answers_fails_fast(crawl, wiki):
    wiki.routes["/w/api.php"] = wiki.hang
    setup = "import listcrawl.net.deadline as d; d.FIRST_SILENCE = 0.3"

    assert "timed out" in crawl.fails("wikipedia_random", wiki=wiki.url, setup=setup)
    assert len(wiki.visits) <= 1


def test_a_wiki_whose_pages_all_hang_is_given_up(crawl, wiki):
    wiki.fill(300).routes |= {route: wiki.hang for route in wiki.routes if route.startswith("/wiki/")}
    setup = QUICK + (
        "import listcrawl.crawl.spiders.live as live; plain = live.LiveSpider.request\n"
        "live.LiveSpider.request = lambda *given, meta: plain(*given, meta={**meta, 'download_timeout': 0.2})"
    )

    assert "timed out" in crawl.fails("wikipedia_random", wiki=wiki.url, LISTCRAWL_PATIENCE=0.1, setup=setup)
    assert len(wiki.visits) < 40


def test_lost_pages_fail_the_run_above_the_share_and_are_fetched_by_the_next(crawl, output, wiki):
    wiki.fill(5).routes |= {"/wiki/A1": Reply(status=500), "/wiki/A2": in_turn(Reply(status=502), wiki.article)}
    said = crawl("wikipedia_random", wiki=wiki.url, LISTCRAWL_MAX_LOST=0.1, setup=QUICK, status=1)

    assert said.splitlines()[-1] == "listcrawl: lost 1 of 5 pages, more than the 10% allowed"
    assert "/wiki/A1: HTTP 500" in said
    assert (output.reports[0]["outcome"], len(output.pages)) == ("failed", 4)

    wiki.routes["/wiki/A1"] = wiki.article
    crawl("wikipedia_random", wiki=wiki.url)
    assert len(output.pages) == 5


def test_wikimedias_rules_reach_the_network(crawl, output, wiki):
    """The rule that tells Wikimedia's hosts is replaced by one that takes the mock for one, with a lower cap."""
    setup = (
        "import listcrawl.net.hosts as h, listcrawl.net.contact as c; h.is_wikimedia = c.is_wikimedia = bool\n"
        "c.is_loopback = lambda url: False; h.ANONYMOUS_PAGES = 2; h.ANONYMOUS = h.ANONYMOUS._replace(gap=0.4)"
    )
    given = {"wiki": wiki.fill(9).url, "setup": setup}
    assert "you@example.org" in crawl.fails("wikipedia_random", LISTCRAWL_CONTACT="you@example.org", status=2, **given)
    assert not (wiki.visits or output.path.exists())
    said = crawl("wikipedia_random", **given)

    assert len(output.pages) == len(wiki.paths("/wiki/")) == 2
    assert wiki.visits[-1].at - wiki.visits[0].at >= 0.8
    assert "the most on Wikimedia's sites" in said and said.count("set LISTCRAWL_CONTACT") == 1


def test_a_reply_from_a_name_that_has_turned_private_is_not_read(crawl, output, site):
    """The first three look-ups of a peer are those of robots.txt and of the first page."""
    setup = "import listcrawl.crawl.middlewares as m; n = iter([True] * 3)\n"
    setup += "m.is_public_address = lambda _: next(n, False)"
    site.routes |= {"/": '<a href="/inner">a</a>', "/inner": FILMS}

    assert "to a private address" in crawl("site", url=site.url, setup=setup)
    assert len(output.pages) == 1


def test_redirects_lead_neither_off_http_nor_from_public_to_private(crawl, output, wiki, site, tmp_path):
    """The wiki on 127.0.0.1 is taken for a public host, and the other server, as `localhost`, stays private."""
    setup = (
        "import listcrawl.net.destinations as h\n"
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

    only_certifi = f"import certifi, os; os.environ.pop('SSL_CERT_FILE', 0); certifi.where = lambda: {str(file)!r}"
    with MockWiki(tls) as wiki:
        assert "certificate" in crawl.fails("wikipedia_random", wiki=wiki.fill(1).url, setup=QUICK)
        assert wiki.visits == []
        crawl("wikipedia_random", wiki=wiki.url, env={"SSL_CERT_FILE": str(file)})
        crawl("wikipedia_random", wiki=wiki.url, setup=only_certifi)
    assert len(output.tables) == 1


def test_a_limit_of_one_page_gets_past_a_broken_one(crawl, output, wiki):
    wiki.fill(30).routes["/wiki/A1"] = Reply(status=500)
    crawl("wikipedia_random", wiki=wiki.url, max_pages=1)

    assert len(output.pages) == 1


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
    said = crawl("site", url=site.url, CONCURRENT_REQUESTS=1, DOWNLOAD_TIMEOUT=2, setup=QUICK)

    assert "1 unfetched" in said
    assert len(output.pages) == 2


def test_a_password_in_the_address_is_refused_and_not_repeated(crawl, site):
    line = crawl.fails("site", url=site.url.replace("//", "//ana:secret@"), status=2)

    assert "password" in line and "secret" not in line
