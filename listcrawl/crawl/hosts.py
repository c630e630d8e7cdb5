"""How fast each host may be asked, and when to give up on it. The caller brings the clock."""

import math
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from listcrawl.core.identity import wiki_of
from listcrawl.net.addresses import is_wikimedia
from listcrawl.net.wikis import seconds_asked

DEFAULT_PAUSE = 5.0
LONGEST_PAUSE = 600.0
_SHORTEST_PAUSE = 1.0
_CAUTIOUS_SECONDS = 60.0
_SLOW_REPLY = 1.0
_PATIENT_TIMES, _PATIENT_SECONDS = 5, 20.0
# One more than are fetched at once, so that a few pages that hang, and fill every connection, are not enough.
_FAILING_PAGES, _FAILING_SECONDS = 9, 15.0


class Rate(NamedTuple):
    """`gap` is the time between two starts, and `rest` the pause after a slow reply, in seconds."""

    at_once: float = math.inf
    gap: float = 0.0
    rest: float = 0.0


# Wikimedia allows under 10 pages at once and under 20 a second, and 200 API calls a minute (10 without a contact).
WIKIMEDIA = Rate(at_once=8, gap=0.1)
WIKIMEDIA_API = Rate(at_once=1, gap=0.35, rest=5)
ANONYMOUS = Rate(at_once=8, gap=1.0)
ANONYMOUS_API = Rate(at_once=1, gap=6.5, rest=5)
ANONYMOUS_PAGES = 500


@dataclass
class Lane:
    """The requests that share a rate."""

    rate: Rate = field(default_factory=Rate)
    active: int = 0
    opens_at: float = -math.inf

    def wait(self, now: float) -> float:
        return math.inf if self.active >= self.rate.at_once else self.opens_at - now

    def begin(self, now: float) -> None:
        self.active += 1
        self.opens_at = now + self.rate.gap

    def end(self, began: float, now: float) -> None:
        self.active -= 1
        if now - began > _SLOW_REPLY:
            self.opens_at = max(self.opens_at, now + self.rate.rest)


@dataclass
class Refusals:
    """The times in a row that a server has asked us to wait."""

    times: int = 0
    seconds: float = 0.0

    def add(self, seconds: float) -> None:
        self.times += 1
        self.seconds += seconds

    @property
    def hopeless(self) -> bool:
        return self.times >= _PATIENT_TIMES and self.seconds > _PATIENT_SECONDS


@dataclass
class Host:
    """Every request takes the lane `all`, and an API call takes `api` as well."""

    all: Lane = field(default_factory=Lane)
    api: Lane = field(default_factory=Lane)
    paused_until: float = -math.inf
    refusals: Refusals = field(default_factory=Refusals)
    failing: set[str] = field(default_factory=set)
    failing_since: float = math.inf

    def lanes(self, api: bool) -> list[Lane]:
        return [self.all, self.api] if api else [self.all]

    def wait(self, now: float, api: bool = False) -> float:
        """The seconds until a request may start: 0 for now, infinite while it depends on another's end."""
        # A server that limits our rate would refuse the same burst again.
        if self.all.active and now < self.paused_until + _CAUTIOUS_SECONDS:
            return math.inf
        return max(0.0, self.paused_until - now, *(lane.wait(now) for lane in self.lanes(api)))

    def pause(self, now: float, seconds: float) -> None:
        """Hold back every request. Replies to requests that were out together count as one refusal."""
        if now >= self.paused_until:
            self.refusals.add(seconds)
        self.paused_until = max(self.paused_until, now + seconds)

    def slow_to(self, now: float, gap: float) -> None:
        self.all.rate = self.all.rate._replace(gap=max(gap, self.all.rate.gap))
        self.all.opens_at = max(self.all.opens_at, now + gap)

    def note_answer(self) -> None:
        self.refusals, self.failing, self.failing_since = Refusals(), set(), math.inf

    def note_failure(self, url: str, began: float) -> None:
        self.failing.add(url)
        self.failing_since = min(self.failing_since, began)

    def is_down(self, now: float, *, forbids: bool = False) -> bool:
        """Whether page after page has failed. A fault gets some time to pass, and a ban gets none."""
        return len(self.failing) >= _FAILING_PAGES and (forbids or now - self.failing_since >= _FAILING_SECONDS)


class Hosts:
    """Wikimedia's limits hold over all its wikis, so they count as one host. Other hosts have no fixed rate."""

    def __init__(self, contact: str | None, at_once: int = 0) -> None:
        # Scrapy 2.19 lets more than CONCURRENT_REQUESTS_PER_DOMAIN out when they are queued in one turn of its loop.
        self._usual = Rate(at_once or math.inf)
        pages, api = (WIKIMEDIA, WIKIMEDIA_API) if contact else (ANONYMOUS, ANONYMOUS_API)
        self._wikimedia = Host(Lane(pages._replace(at_once=min(pages.at_once, self._usual.at_once))), Lane(api))
        self._others: dict[str, Host] = {}
        self._pages_left = math.inf if contact else ANONYMOUS_PAGES

    def of(self, url: str) -> Host:
        return self._wikimedia if is_wikimedia(url) else self._others.setdefault(wiki_of(url), Host(Lane(self._usual)))

    def take_page(self, url: str) -> bool:
        """Count a page that is about to be fetched. False once a crawl with no contact has had its share."""
        if not is_wikimedia(url):
            return True
        self._pages_left -= 1
        return self._pages_left >= 0


def pause_asked(retry_after: bytes | None, now: datetime | None = None) -> float:
    """The seconds that a `Retry-After` header asks for, as a number or as a date."""
    seconds = seconds_asked((retry_after or b"").decode("latin-1"), now or datetime.now(UTC))
    return DEFAULT_PAUSE if seconds is None else max(_SHORTEST_PAUSE, seconds)
