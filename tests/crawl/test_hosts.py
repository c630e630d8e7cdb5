"""Wikimedia's rates, on a pretend clock. Nothing here opens a connection."""

from datetime import UTC, datetime

import pytest

from listcrawl.crawl.hosts import Host, Hosts, pause_asked

WIKIPEDIA = "https://pt.wikipedia.org/wiki/A"


def starts(host, *, api=False, reply_takes=0.01, seconds=60):
    """When a client with endless work starts its requests, and the most that it has out at once."""
    started, out, most = [], [], 0
    for now in (tick / 100 for tick in range(seconds * 100)):
        while out and out[0] + reply_takes <= now:
            began = out.pop(0)
            for lane in host.lanes(api):
                lane.end(began, now)
        while not host.wait(now, api) and len(out) < 50:
            for lane in host.lanes(api):
                lane.begin(now)
            started.append(now)
            out.append(now)
        most = max(most, len(out))
    return started, most


@pytest.mark.parametrize("reply_takes", [0.01, 3])
def test_pages_are_under_10_at_once_and_under_20_a_second(reply_takes):
    started, most = starts(Hosts("me@example.org").of(WIKIPEDIA), reply_takes=reply_takes)

    assert most < 10
    assert len(started) > 100
    assert all(later - earlier > 1 for earlier, later in zip(started, started[19:], strict=False))


@pytest.mark.parametrize(("contact", "a_minute"), [("me@example.org", 200), (None, 10)])
def test_api_calls_go_one_at_a_time(contact, a_minute):
    started, most = starts(Hosts(contact).of(WIKIPEDIA), api=True, reply_takes=0.2)

    assert most == 1
    assert a_minute * 0.8 <= len(started) <= a_minute


def test_a_slow_api_reply_is_followed_by_a_rest_of_5_seconds():
    started, _ = starts(Hosts("me@example.org").of(WIKIPEDIA), api=True, reply_takes=1.5)

    assert started[1] - started[0] == pytest.approx(6.5, abs=0.02)


def test_without_a_contact_wikimedia_gets_one_request_a_second_and_500_pages():
    hosts = Hosts(None)

    assert len(starts(hosts.of(WIKIPEDIA))[0]) == 60
    assert sum(hosts.take_page(WIKIPEDIA) for _ in range(600)) == 500
    assert hosts.take_page("https://wiki.example/A")


def test_with_a_contact_there_is_no_cap():
    hosts = Hosts("me@example.org")

    assert all(hosts.take_page(WIKIPEDIA) for _ in range(600))


def test_all_of_wikimedias_wikis_share_one_limit_and_other_hosts_have_none():
    hosts = Hosts(None)

    assert hosts.of(WIKIPEDIA) is hosts.of("https://en.wiktionary.org/")
    assert len(starts(hosts.of("https://wikipedia.org.example/"), seconds=1)[0]) > 1000


def test_a_pause_holds_everything_and_then_requests_go_one_at_a_time():
    host = Host()
    host.pause(0, 7)
    host.pause(1, 2)
    started, most = starts(host)

    assert (started[0], most) == (7, 1)
    assert host.refusals.times == 1


def test_a_host_is_down_after_many_failures_over_some_time_with_no_answer_between():
    host = Host()
    for number in range(8):
        host.note_failure(f"/{number}", began=0)
    assert not host.is_down(100)
    host.note_failure("/8", began=0)
    assert (host.is_down(1), host.is_down(1, forbids=True), host.is_down(20)) == (False, True, True)
    host.note_answer()
    assert not host.is_down(100)


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        (b"12", 12),
        (b" 1.5", 1.5),
        (b"0", 1),
        (None, 5),
        (b"soon", 5),
        (b"-3", 5),
        (b"Thu, 01 Jan 2026 00:00:40 GMT", 40),
        (b"Wed, 01 Jan 2025 00:00:00 GMT", 1),
    ],
)
def test_retry_after_is_a_number_or_a_date(header, seconds):
    assert pause_asked(header, datetime(2026, 1, 1, tzinfo=UTC)) == seconds
