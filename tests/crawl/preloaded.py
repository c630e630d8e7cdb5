"""What every command's process would otherwise import and load for itself."""

import gc

import scrapy.cmdline
import scrapy.utils.misc
from scrapy.settings import default_settings

import listcrawl.cli.collect
import listcrawl.cli.main
import listcrawl.collect.archives
import listcrawl.crawl.commands.crawl
import listcrawl.crawl.middlewares
import listcrawl.crawl.spiders.site
import listcrawl.crawl.spiders.wt10g  # noqa: F401
from listcrawl.core.model import Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from tests.crawl.server import FILMS

for package in ("scrapy.commands", "scrapy.spidermiddlewares"):
    list(scrapy.utils.misc.walk_modules_iter(package))
for component in (*default_settings.EXTENSIONS_BASE, *default_settings.DOWNLOADER_MIDDLEWARES_BASE):
    scrapy.utils.misc.load_object(component)
extract(Page(FILMS.encode(), "preloaded"), Options())
gc.freeze()
