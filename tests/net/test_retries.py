"""The rule for trying again, at its real times."""

import pytest

from listcrawl.net.retries import Fault, FetchError, Health, HostDownError, Tries

URL = "http://films.test/a"
GATEWAY = Fault("HTTP 502", "gateway")


def waits(fault, health, *, others_answer=False, **given):
    """The waits of a request that always fails, and how it is given up."""
    tries, found = Tries(**given), []
    with pytest.raises(FetchError) as end:
        while True:
            found.append(tries.wait_after(fault, URL, health, sum(found)))
            health.answers += others_answer
    return found, end.value


@pytest.mark.parametrize("fault", [GATEWAY, Fault("maxlag", "refusal", 5), Fault("the connection was refused")])
def test_an_outage_is_waited_out_for_ten_minutes_with_one_warning(fault, caplog):
    found, end = waits(fault, Health(reached=True))

    assert (sum(found), max(found) <= 30, type(end)) == (600, True, HostDownError)
    assert str(end) == f"gave up on films.test after 10 minutes: {fault.cause}"
    assert [fault.cause in message for message in caplog.messages] == [True]


@pytest.mark.parametrize(("fault", "expected"), [(GATEWAY, [1, 2, 4]), (Fault("timed out", "timeout"), [1, 2])])
def test_a_page_that_fails_while_others_come_is_soon_lost(fault, expected):
    found, end = waits(fault, Health(reached=True), others_answer=True)

    assert (found, type(end), str(end)) == (expected, FetchError, fault.cause)


def test_an_api_call_outlasts_a_fault_that_pages_do_not_share():
    assert sum(waits(GATEWAY, Health(reached=True), others_answer=True, vital=True)[0]) == 600


@pytest.mark.parametrize(("fault", "expected"), [(Fault("refused"), [1]), (Fault("timed out", "timeout"), [])])
def test_a_host_that_was_never_reached_fails_fast(fault, expected):
    assert waits(fault, Health(), vital=True)[0] == expected


def test_a_page_that_a_gateway_has_cached_is_no_witness_against_an_outage():
    health, tries = Health(reached=True), Tries()
    health.note_page("http://films.test/cached")
    tries.wait_after(GATEWAY, URL, health, 0)
    assert tries.witness(GATEWAY, health) == "http://films.test/cached"

    health.failing |= {"b", "c"}
    assert tries.witness(GATEWAY, health) is None
