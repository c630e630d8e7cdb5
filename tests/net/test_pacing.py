"""Wikimedia's rates, on a pretend clock. Nothing here opens a connection."""

import subprocess
import sys
from datetime import UTC, datetime
from itertools import cycle

import pytest

from listcrawl.core.errors import UsageError
from listcrawl.net.contact import can_reach, check_contact, contact_advice, user_agent
from listcrawl.net.hosts import Hosts
from listcrawl.net.pacing import Pacer, Rate
from listcrawl.net.replies import describe_status, pause_asked

WIKIPEDIA = "https://pt.wikipedia.org/wiki/A"
CONTACT = "ana@films.org"


def starts(clock, *pacers, reply_takes=0.01, seconds=15):
    """When clients with endless work start their requests, and the most that they have out at once."""
    began, started, out, most = clock.now, [], [], 0
    for tick, pacer in zip(range(seconds * 20), cycle(pacers)):
        clock.now = began + (now := tick / 20)
        while out and out[0][0] + reply_takes <= now:
            out.pop(0)[1].close()
        while turn := pacer.try_turn():
            started.append(now)
            out.append((now, turn))
        most = max(most, len(out))
    for _, turn in out:
        turn.close()
    return started, most


@pytest.mark.parametrize("reply_takes", [0.01, 3])
def test_pages_of_two_runs_on_two_wikis_are_under_10_at_once_and_under_20_a_second(clock, reply_takes):
    pacers = [Hosts(CONTACT).of(url).pages for url in (WIKIPEDIA, "https://en.wiktionary.org/")]
    started, most = starts(clock, *pacers, reply_takes=reply_takes, seconds=10)

    assert most <= 8
    assert len(started) > 20
    assert all(later - earlier > 1 for earlier, later in zip(started, started[15:], strict=False))


@pytest.mark.parametrize(("contact", "a_minute"), [(CONTACT, 200), (None, 10), ("anyone", 10)])
def test_api_calls_of_a_crawl_and_a_search_go_one_at_a_time(clock, contact, a_minute):
    pacers = [Hosts(contact, searched=searched).of(WIKIPEDIA).api for searched in (False, True)]
    started, most = starts(clock, *pacers, reply_takes=0.2)

    assert most == 1
    assert a_minute * 0.7 <= 60 * (len(started) - 1) / started[-1] <= a_minute


def test_a_slow_api_reply_is_followed_by_a_rest_of_5_seconds(clock):
    started, _ = starts(clock, Hosts(CONTACT).of(WIKIPEDIA).api, reply_takes=1.5)

    assert started[1] - started[0] == pytest.approx(6.5, abs=0.06)


def test_without_a_contact_wikimedia_gets_one_request_a_second_and_500_pages(clock):
    hosts, known = Hosts(None), Hosts(CONTACT)

    assert len(starts(clock, hosts.of(WIKIPEDIA).pages)[0]) == 15
    assert len(starts(clock, hosts.of("https://wikipedia.org.example/").pages, seconds=1)[0]) == 160
    assert sum(hosts.take_page(WIKIPEDIA) for _ in range(600)) == 500
    assert hosts.take_page("https://wiki.example/A")
    assert all(known.take_page(WIKIPEDIA) for _ in range(600))


def test_a_pause_holds_everything_and_then_requests_go_one_at_a_time(clock):
    pacer = Pacer(Rate(8))
    pacer.pause(7)
    pacer.pause(2)
    started, most = starts(clock, pacer)

    assert (started[0], most) == (7, 1)


def test_another_process_holds_the_turn_until_it_is_killed(clock):
    code = (
        "from listcrawl.net.hosts import Hosts\n"
        f"turn = Hosts({CONTACT!r}).of({WIKIPEDIA!r}).api.try_turn(); print(flush=True); input()"
    )
    pacer, clock.now = Hosts(CONTACT).of(WIKIPEDIA).api, clock.now + 1000
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert pacer.try_turn() is None
        other.kill()
    assert starts(clock, pacer, seconds=1)[0]


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        *{"12": 12, " 1.5": 1.5, "0": 1, None: 5, "soon": 5, "-3": 5}.items(),
        ("Thu, 01 Jan 2026 00:00:40 GMT", 40),
        ("Wed, 01 Jan 2025 00:00:00 GMT", 1),
    ],
)
def test_retry_after_is_a_number_or_a_date(header, seconds):
    assert pause_asked(header, datetime(2026, 1, 1, tzinfo=UTC)) == seconds


def test_wikimedia_needs_a_contact_that_could_be_somebodys():
    real = (CONTACT, "Ana <ana@uni.edu.br>", "https://films.org/bot", "wikipedia:pt; User:Ana", "zé@exemplo.pt")
    assert all(map(can_reach, real))
    for contact in (
        "you@example.org",
        "YOUR_EMAIL",
        "a@b",
        "https://www.example.com/me",
        "a@x.test",
        "http://10.0.0.1",
    ):
        check_contact("https://wiki.example/", contact)
        with pytest.raises(UsageError, match="your own e-mail address"):
            check_contact(WIKIPEDIA, contact)
    assert user_agent("Zé (x)\r\nA: b", "lib/1").endswith(" (Z%C3%A9 %28x%29 A: b) lib/1")


def test_only_other_machines_miss_a_contact():
    local = ("http://127.0.0.1:80/", "http://localhost/", "http://[::1]/", "http://wiki.localhost/")
    assert [contact_advice(url, None) for url in local] == [None] * 4
    assert "Wikimedia" not in contact_advice("https://wiki.example/", None)
    assert "500 pages" in contact_advice(WIKIPEDIA, None)


def test_a_403_comes_with_its_explanation_as_one_short_line():
    body = b"<title>Error</title><style>p {}</style><p>Please set\n a user-agent &amp; \x1b[2J wait.</p>"

    assert describe_status(403, body) == 'HTTP 403 Forbidden: "Please set a user-agent & [2J wait."'
    assert len(describe_status(403, b"no " * 10**6)) < 350
    assert describe_status(404, body) == "HTTP 404 Not Found"
