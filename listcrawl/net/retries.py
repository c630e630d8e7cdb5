"""When to try a request again, and when to give up: one rule for Scrapy and for our own client.

A failure counts against a page only if its host is answering for other pages. Otherwise the host is having an outage,
which is waited out. The caller brings the clock.
"""

import logging
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from listcrawl.core.identity import wiki_of

logger = logging.getLogger(__name__)

PATIENCE = 600.0
"""The seconds for which a host may fail before it is given up."""
RETRIES = 3
FIRST_BACK_OFF, LONGEST_BACK_OFF = 1.0, 30.0
WORTH_A_WARNING = 10.0
"""The seconds of standing still after which a user should hear why."""
_PAGES_IN_AN_OUTAGE = 3
_PAGES_IN_A_BAN = 9


class Fault(NamedTuple):
    """A failure that may pass. A `refusal` is the host's wish that we wait for `pause` seconds."""

    cause: str
    kind: Literal["error", "gateway", "timeout", "cut", "refusal"] = "error"
    pause: float = 0.0


class FetchError(Exception):
    """A request has failed for good. The text is the cause, in a user's words."""


class HostDownError(FetchError):
    """No other request to the host is worth making."""


@dataclass
class Health:
    """How a host has been answering. `witness` is the last page that came, and `failing` those that failed since."""

    reached: bool = False
    answers: int = 0
    witness: str | None = None
    failing: set[str] = field(default_factory=set)
    denied: set[str] = field(default_factory=set)
    has_warned: bool = False

    def note_page(self, url: str | None) -> None:
        """Count an answer for a page, with its address if asking for it again would do no harm."""
        self.answers += 1
        self.witness, self.failing, self.has_warned = url or self.witness, set(), False
        self.denied = set()

    def note_denial(self, url: str, cause: str) -> None:
        """Count a page that we may not have. Raises HostDownError once that looks like a ban."""
        self.denied.add(url)
        if len(self.denied) >= _PAGES_IN_A_BAN:
            raise HostDownError(f"{len(self.denied)} pages in a row failed on {wiki_of(url)}: {cause}")


@dataclass
class Tries:
    """The failures of one request. No page can do without a `vital` one, so only `patience` limits its tries."""

    patience: float = PATIENCE
    retries: int = RETRIES
    vital: bool = False
    _failures: int = 0
    _own_failures: int = 0
    _began: float = 0.0
    _first_answers: int = 0
    _last_answers: int = 0

    def wait_after(self, fault: Fault, url: str, health: Health, now: float) -> float:
        """The seconds to wait before the next try. Raises FetchError if there is to be none."""
        self._count(fault, url, health, now)
        if not self.retries or self._own_failures >= self.retries:
            raise FetchError(fault.cause)
        if not health.reached and (self._failures > 1 or fault.kind == "timeout"):
            raise FetchError(fault.cause)
        if fault.pause > self.patience:
            raise HostDownError(f"{wiki_of(url)} asks us to wait {fault.pause:,.0f} s ({fault.cause}); try again later")
        if (left := self._began + self.patience - now) <= 0:
            kind = HostDownError if self.vital or health.answers == self._first_answers else FetchError
            raise kind(f"gave up on {wiki_of(url)} after {duration(now - self._began)}: {fault.cause}")
        wait = fault.pause or min(FIRST_BACK_OFF * 2 ** min(self._failures - 1, 16), LONGEST_BACK_OFF, left)
        self._report(fault, url, health, now - self._began + wait)
        return wait

    def witness(self, fault: Fault, health: Health) -> str | None:
        """A page to ask for again, where nothing else tells a broken page from a broken host."""
        if self.vital or fault.kind in ("refusal", "cut") or health.answers > self._last_answers:
            return None
        # A gateway may well serve the page that it has just cached, while the server behind it is down.
        return None if fault.kind == "gateway" and len(health.failing) >= _PAGES_IN_AN_OUTAGE else health.witness

    def _count(self, fault: Fault, url: str, health: Health, now: float) -> None:
        host_is_up = fault.kind == "cut" or (fault.kind != "refusal" and health.answers > self._last_answers)
        if not self._failures:
            self._began, self._first_answers = now, health.answers
        elif host_is_up and not self.vital:
            # A page that hangs is costly to try.
            self._own_failures += 2 if fault.kind == "timeout" else 1
        self._failures += 1
        self._last_answers = health.answers
        health.failing.add(url)

    def _report(self, fault: Fault, url: str, health: Health, seconds: float) -> None:
        warns = seconds >= WORTH_A_WARNING and not self._own_failures and not health.has_warned
        health.has_warned |= warns
        state = f"asks us to wait {fault.pause:.0f} s" if fault.pause else "is failing"
        message = f"{wiki_of(url)} {state} ({fault.cause}); trying again for up to {duration(self.patience)}"
        logger.log(logging.WARNING if warns else logging.INFO, message)


def duration(seconds: float) -> str:
    return f"{seconds / 60:.0f} minutes" if seconds >= 120 else f"{seconds:.0f} s"
