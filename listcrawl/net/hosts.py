"""What a run keeps for each host: its pace, and how it has been answering."""

import threading
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from listcrawl.core.hashing import digest
from listcrawl.core.identity import wiki_of
from listcrawl.net.addresses import is_wikimedia, origin_of
from listcrawl.net.cache import cache_folder
from listcrawl.net.contact import ANONYMOUS_PAGES, can_reach
from listcrawl.net.pacing import Pacer, Rate, SharedPacer
from listcrawl.net.retries import Health

AT_ONCE = 8
# Wikimedia allows under 10 requests at once and under 20 a second, and 200 API calls a minute (10 without a contact).
WIKIMEDIA = Rate(at_once=8, gap=0.1)
WIKIMEDIA_API = Rate(at_once=1, gap=0.35, rest=5)
ANONYMOUS = Rate(at_once=8, gap=1.0)
ANONYMOUS_API = Rate(at_once=1, gap=6.5, rest=5)
SEARCHED_WIKI = Rate(at_once=1, gap=0.05, rest=1)


@dataclass(frozen=True, slots=True)
class Host:
    pages: Pacer
    api: Pacer
    health: Health = field(default_factory=Health)

    def pause(self, seconds: float) -> None:
        self.pages.pause(seconds)
        self.api.pause(seconds)


class Hosts:
    """Wikimedia's limits hold for an operator over all its wikis, so all of a user's processes keep one pace there.

    Any other host gets `at_once` requests at a time. If it is `searched`, which workers do, they share its pace too.
    """

    def __init__(self, contact: str | None, at_once: int = AT_ONCE, *, searched: bool = False) -> None:
        self._known_to_wikimedia, self._at_once, self._searched = can_reach(contact), at_once, searched
        self._pacers: dict[str, tuple[Pacer, Pacer]] = {}
        self._hosts: dict[str, Host] = {}
        self._wikimedia_pages = 0
        self._mutex = threading.Lock()

    def of(self, url: str) -> Host:
        origin, name = origin_of(url), "wikimedia" if is_wikimedia(url) else wiki_of(url)
        with self._mutex:
            if name not in self._pacers:
                self._pacers[name] = self._wikimedia_pacers() if is_wikimedia(url) else self._other_pacers(name)
            if origin not in self._hosts:
                self._hosts[origin] = Host(*self._pacers[name])
            return self._hosts[origin]

    def take_page(self, url: str) -> bool:
        """Count a page that is about to be fetched. False once a run with no contact has had its share."""
        if self._known_to_wikimedia or not is_wikimedia(url):
            return True
        with self._mutex:
            self._wikimedia_pages += 1
            return self._wikimedia_pages <= ANONYMOUS_PAGES

    @cached_property
    def _folder(self) -> Path:
        return cache_folder() / "pace"

    def _wikimedia_pacers(self) -> tuple[Pacer, Pacer]:
        pages, api = (WIKIMEDIA, WIKIMEDIA_API) if self._known_to_wikimedia else (ANONYMOUS, ANONYMOUS_API)
        pages = pages._replace(at_once=min(pages.at_once, self._at_once))
        return SharedPacer(pages, self._folder / "wikimedia"), SharedPacer(api, self._folder / "wikimedia-api")

    def _other_pacers(self, name: str) -> tuple[Pacer, Pacer]:
        pages = Pacer(Rate(self._at_once))
        return pages, SharedPacer(SEARCHED_WIKI, self._folder / digest(name)) if self._searched else pages
