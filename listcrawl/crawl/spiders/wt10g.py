"""The pages of TREC's WT10G collection, or of any other archive that `listcrawl extract` reads."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import suppress
from functools import partial
from itertools import takewhile

from scrapy import Request
from scrapy.http import Response
from scrapy.utils.misc import load_object

from listcrawl.collect.pool import extraction_pool
from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.identity import identify
from listcrawl.core.model import Extraction, Page
from listcrawl.core.options import convert
from listcrawl.core.pipeline import Stage, steps
from listcrawl.crawl.failures import PassedOver
from listcrawl.crawl.item import PageItem
from listcrawl.crawl.pipelines import FilterPipeline, LabelPipeline, SegmentPipeline
from listcrawl.crawl.spiders.base import PageSpider, choice
from listcrawl.net.background import in_background
from listcrawl.sources import file_size, find_files, folder_samples, random_walk, read_file, require_pages


class Wt10gSpider(PageSpider):
    """Workers on every core parse the pages, and do the work of the listcrawl pipelines that come first."""

    name = "wt10g"

    def __init__(self, path: str = "", order: str = "sequential", seed: str | int = 0) -> None:
        super().__init__()
        if not path:
            raise UsageError("wt10g needs a folder or a bundle to read: -a path=PATH")
        self.path = path
        self.order = choice("order", order, "sequential", "random")
        self.seed = convert("seed", seed, int)
        self._files = require_pages(find_files([path]))
        self._is_piped = len(self._files) == 1 and not file_size(self._files[0])
        self._share_read, self._pages_read = 0.0, 0

    async def start(self) -> AsyncIterator[Request]:
        # Scrapy takes items from a callback only as fast as the pipelines do. From here it would take them all at once.
        yield Request("data:,", self._items, dont_filter=True)

    async def _items(self, response: Response) -> AsyncIterator[PageItem]:
        crawl, stages = self.crawl, self._leading_stages()
        work = partial(steps, stages=stages, stored=crawl.run.known if crawl.run else ())
        try:
            if crawl.run:
                crawl.run.follow_moves(folder_samples(self._files))
            with (
                suppress(PassedOver),
                extraction_pool(crawl.config.options, crawl.lookups, crawl.config.workers, work) as pool,
            ):
                lots = pool.map(self._new_pages())
                while lot := await crawl.unless_ending(self._next(lots)):
                    for extraction in takewhile(lambda _: not crawl.ending, lot):
                        # Reading runs ahead of the workers, by as much as a small input's whole size.
                        crawl.share_of_input = self._share_read * (crawl.pages + crawl.skipped) / self._pages_read
                        if self._is_wanted(extraction):
                            yield PageItem(None, extraction, stages)
        except (ListcrawlError, OSError) as error:
            crawl.fail(str(error))

    def _is_wanted(self, extraction: Extraction) -> bool:
        """A worker gives only the identity of a page that is known. The write pipeline decides on any other."""
        crawl = self.crawl
        if crawl.gaps.note(extraction.status, extraction.detail):
            return False
        if known := bool(crawl.run and extraction.page in crawl.run.known):
            crawl.skip(read=True)
        return not known

    def _next(self, lots: Iterator[list[Extraction]]) -> Awaitable[list[Extraction] | None]:
        # A pipe may never answer, and the process must not wait for it to exit.
        return asyncio.wrap_future(in_background(lambda: next(lots, None), daemon=self._is_piped))

    def _new_pages(self) -> Iterator[Page]:
        pages = random_walk(self.path, self.seed, skipped=True) if self.order == "random" else self._in_order()
        for page in takewhile(lambda _: not self.crawl.ending, pages):
            self._pages_read += 1
            if not self.crawl.skip_if_stored(*identify(page), read=True):
                yield page

    def _in_order(self) -> Iterator[Page]:
        total = max(1, sum(map(file_size, self._files)))

        def advance(size: int) -> None:
            self._share_read += size / total

        for file in self._files:
            yield from read_file(file, advance, skipped=True)

    def _leading_stages(self) -> tuple[Stage, ...]:
        """Any other pipeline, a subclass of ours too, must see the page as it would with no workers."""
        stock = (FilterPipeline, SegmentPipeline, LabelPipeline)
        orders = self.settings.getwithbase("ITEM_PIPELINES")
        paths = sorted((path for path in orders if orders[path] is not None), key=lambda path: orders[path])
        return tuple(pipeline.stage for pipeline in takewhile(stock.__contains__, map(load_object, paths)))
