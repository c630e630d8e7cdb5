"""What all spiders share: their limits, and arguments that are checked before any request."""

from inspect import signature
from typing import Any, ClassVar, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.reactor import is_asyncio_reactor_installed, is_reactor_installed
from twisted.python.failure import Failure

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.options import convert
from listcrawl.crawl.item import PageItem
from listcrawl.crawl.state import Crawl

_REACTOR = "twisted.internet.asyncioreactor.AsyncioSelectorReactor"


class PageSpider(Spider):
    """Yields one PageItem for each page. A subclass's arguments are the parameters of its `__init__`."""

    default_max_tables: ClassVar[int] = 0
    default_max_pages: ClassVar[int] = 0
    crawl: Crawl

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        # In another project, ours fill in whatever that project leaves at Scrapy's default.
        settings.setmodule("listcrawl.settings", SETTINGS_PRIORITIES["default"] + 1)
        # The dataset is the state. A JOBDIR does not survive a kill, and a finished one would leave nothing to do.
        settings.set("JOBDIR", None, SETTINGS_PRIORITIES["cmdline"])

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        # Scrapyd adds arguments of its own, such as _job.
        given = {name: value for name, value in kwargs.items() if not name.startswith("_")}
        limits = {"max_tables": cls.default_max_tables, "max_pages": cls.default_max_pages}
        limits = {name: _limit(name, given.pop(name, default)) for name, default in limits.items()}
        cls._check_names(given)
        _check_reactor(cls.name, crawler.settings["TWISTED_REACTOR"])
        spider = super().from_crawler(crawler, *args, **given)
        spider.crawl = crawl = Crawl.of(crawler)
        crawl.max_tables, crawl.max_pages = limits.values()
        crawl.arguments = {**given, **limits}
        crawler.signals.connect(spider._count, signals.item_scraped)
        crawler.signals.connect(spider._fail, signals.item_error)
        crawler.signals.connect(spider._fail, signals.spider_error)
        return spider

    @classmethod
    def _check_names(cls, given: dict[str, Any]) -> None:
        names = list(signature(cls).parameters)
        if unknown := [name for name in given if name not in names]:
            raise UsageError(
                f"{cls.name} has no argument {unknown[0]}; it takes {', '.join(names)}, max_tables, max_pages"
            )

    def _count(self, item: Any) -> None:
        """The pipelines do the counting, unless all of ours were left out."""
        if isinstance(item, PageItem) and not self.crawl.last_pipeline:
            self.crawl.count(item.extraction)

    def _fail(self, failure: Failure) -> None:
        error = failure.value
        self.crawl.fail(str(error) if isinstance(error, ListcrawlError) else f"unexpected error: {error!r}"[:300])


def _check_reactor(spider: str, setting: str | None) -> None:
    if not (is_asyncio_reactor_installed() if is_reactor_installed() else setting == _REACTOR):
        raise UsageError(f"{spider} needs asyncio's reactor; set TWISTED_REACTOR to {_REACTOR}, as Scrapy's default is")


def _limit(name: str, value: object) -> int:
    limit: int = convert(name, value, int)
    if limit < 0:
        raise UsageError(f"{name} must be 0 (no limit) or more, not {limit}")
    return limit


def choice(name: str, value: str, *choices: str) -> str:
    if value not in choices:
        raise UsageError(f"{name} must be {' or '.join(choices)}, not {value!r}")
    return value
