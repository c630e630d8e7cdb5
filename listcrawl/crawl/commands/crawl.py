"""`scrapy crawl`, with progress, a summary, one line for a failure, and an exit status that tells the truth."""

import argparse
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import NoReturn

from scrapy import exceptions, signals
from scrapy.commands import crawl as builtin
from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.defer import deferred_from_coro
from twisted.python.failure import Failure

from listcrawl.collect.progress import Progress, describe
from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.crawl.state import Crawl
from listcrawl.terminal import say

_PROGRESS_SECONDS = 0.25


class Command(builtin.Command):
    # `listcrawl crawl` brings the settings along, in any folder.
    requires_project = False

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        try:
            super().process_options(args, opts)
            _check_kinds(self.settings)
            _check_feeds(self.settings)
            _prepare_log(self.settings)
        except exceptions.UsageError as error:
            _exit(UsageError(str(error)))
        except (ListcrawlError, OSError) as error:
            _exit(error)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            self._crawl(self._create_crawler(self._spider_name(args)), opts.spargs)
        except (ListcrawlError, OSError) as error:
            _exit(error)

    def _spider_name(self, args: list[str]) -> str:
        assert self.crawler_process
        names = sorted(self.crawler_process.spider_loader.list())
        if len(args) > 1:
            extra = args[0] if args[0].startswith("-") else args[1]
            raise UsageError(
                f"unexpected {extra!r}; give a spider, its arguments as -a NAME=VALUE and settings as -s NAME=VALUE"
            )
        if not args or args[0] not in names:
            raise UsageError(
                f"{f'there is no spider {args[0]!r}' if args else 'name a spider'}; the spiders are {', '.join(names)}"
            )
        return args[0]

    def _crawl(self, crawler: Crawler, arguments: dict[str, str]) -> None:
        assert self.crawler_process
        crawl, quiet = Crawl.of(crawler), not crawler.settings.getbool("LOG_ENABLED")
        false_starts: list[Failure] = []
        deferred_from_coro(self.crawler_process.crawl(crawler, **arguments)).addErrback(false_starts.append)
        with _progress(crawler, crawl, quiet):
            self.crawler_process.start()
            # A second signal stops Scrapy without closing anything.
            crawl.close("shutdown")
        for failure in false_starts:
            failure.raiseException()
        if not quiet and (crawl.outcome == "finished" or crawl.pages):
            for line in crawl.summary().splitlines():
                say(line)
        if crawl.outcome != "finished":
            kind = UsageError if crawl.misused else ListcrawlError
            raise kind(crawl.failure or "interrupted; the same command carries on from here")
        if any(name.startswith("feedexport/failed_count") for name in crawler.stats.get_stats()):
            raise ListcrawlError(f"cannot write the feed {', '.join(map(str, crawler.settings.getdict('FEEDS')))}")


@contextmanager
def _progress(crawler: Crawler, crawl: Crawl, quiet: bool) -> Iterator[None]:
    def show() -> None:
        if not quiet and (crawl.pages or crawl.skipped or sys.stderr.isatty()):
            progress.update(crawl.share_done, crawl.pages + crawl.skipped, crawl.tables)

    def start() -> None:
        create_looping_call(show).start(_PROGRESS_SECONDS)

    began = monotonic()
    with Progress() as progress:
        crawler.signals.connect(start, signals.spider_opened)
        yield
        if not quiet and crawl.outcome == "finished" and not sys.stderr.isatty():
            say(describe(1, crawl.pages + crawl.skipped, crawl.tables, monotonic() - began))


class _Warnings(logging.Handler):
    """Our warnings as plain lines. The failure is left out, as it comes last, after the summary."""

    def emit(self, record: logging.LogRecord) -> None:
        if not getattr(record, "final", False):
            say(f"Warning: {record.getMessage()}")


def _check_kinds(settings: Settings) -> None:
    """Scrapy converts a setting only where it is used, and answers a wrong one with a traceback."""
    kinds = {
        bool: (settings.getbool, "0 or 1"),
        int: (settings.getfloat, "a number"),
        float: (settings.getfloat, "a number"),
    }
    for name, default in Settings().items():
        if type(default) in kinds and isinstance(settings[name], str):
            read, kind = kinds[type(default)]
            try:
                read(name)
            except ValueError:
                raise UsageError(f"{name} must be {kind}, not {settings[name]!r}") from None


def _check_feeds(settings: Settings) -> None:
    """Scrapy would crawl to the end for a file that it cannot open, and call that a success."""
    for feed in map(str, settings.getdict("FEEDS")):
        if ":" not in feed and "%" not in feed and not Path(feed).is_fifo():
            Path(feed).parent.mkdir(parents=True, exist_ok=True)
            Path(feed).open("ab").close()


def _prepare_log(settings: Settings) -> None:
    level = settings["LOG_LEVEL"]
    if isinstance(level, str) and level not in logging.getLevelNamesMapping():
        raise UsageError(f"LOG_LEVEL must be DEBUG, INFO, WARNING, ERROR or CRITICAL, not {level!r}")
    if settings["LOG_FILE"]:
        logging.FileHandler(settings["LOG_FILE"]).close()
        settings.set("LOG_LEVEL", "INFO" if level == "WARNING" else level, "project")
    elif settings.getbool("LOG_ENABLED") and level in ("WARNING", "ERROR"):
        ours = logging.getLogger("listcrawl")
        ours.propagate = False
        ours.addHandler(_Warnings(level))


def _exit(error: Exception) -> NoReturn:
    cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
    say(f"listcrawl: {cause}")
    sys.exit(2 if isinstance(error, UsageError) else 1)
