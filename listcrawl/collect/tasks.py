"""The work done on each page: for a spider's pipelines, or straight into the dataset's records."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from listcrawl.core.find import refused
from listcrawl.core.identity import identify
from listcrawl.core.lockstep import AnyShare, Share
from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.model import Extraction, Page, Status
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract, steps
from listcrawl.dataset.known import KnownPages
from listcrawl.dataset.records import PageEntry

Stages = Callable[[Page, Options, Lookups], Iterator[Extraction | AnyShare]]

_WARM_UP = Page(b"<ul><li>1994 - Salt Roads (A. Reis)<li>1997 - Low Tide (B. Melo)</ul>", "warm-up")


@dataclass
class Extracting:
    """Gives each page's Extraction. `stages` must be picklable."""

    options: Options
    lookups: Lookups = NO_LOOKUPS
    stages: Stages = steps

    def prepare(self) -> None:
        _warm_up(self.options)

    def read(self, page: Page) -> Iterator[Extraction | AnyShare]:
        return self.stages(page, self.options, self.lookups)

    def refuse(self, page: Page, status: Status, detail: str) -> Extraction:
        return refused(page, status, detail)


@dataclass
class Collecting:
    """Gives each page's records, or None for a page that is `known`, which is found out as early as can be."""

    options: Options
    lookups: Lookups
    run_id: str
    known: KnownPages

    def prepare(self) -> None:
        _warm_up(self.options)

    def read(self, page: Page) -> Iterator[PageEntry | AnyShare | None]:
        if self.known:
            page_id, revision = identify(page)
            if revision and (page_id, revision) in self.known:
                return
        extraction = None
        for step in steps(page, self.options, self.lookups, described=False):
            if isinstance(step, Share):
                yield step
                continue
            if extraction is None and self.known and step.page in self.known:
                return
            extraction = step
            yield None
        yield PageEntry.of(extraction, self.run_id) if extraction else None

    def refuse(self, page: Page, status: Status, detail: str) -> PageEntry:
        return PageEntry.of(refused(page, status, detail), self.run_id)


def _warm_up(options: Options) -> None:
    """Models load on first use."""
    extract(_WARM_UP, options)
