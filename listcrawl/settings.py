"""The settings of listcrawl's Scrapy project, under the name that `scrapy.cfg` and users' projects refer to."""

from listcrawl.crawl.settings import *  # noqa: F403
