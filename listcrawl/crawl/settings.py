"""Scrapy's settings for this project. `listcrawl.crawl.config` reads the LISTCRAWL_ ones."""

from listcrawl.core.model import MAX_PAGE_BYTES as _MAX_PAGE_BYTES
from listcrawl.net.contact import BOT_NAME as _BOT_NAME
from listcrawl.net.deadline import SILENCE as _SILENCE
from listcrawl.net.replies import PASSING_STATUSES as _PASSING_STATUSES
from listcrawl.net.retries import RETRIES as _RETRIES

BOT_NAME = "listcrawl"
SPIDER_MODULES = ["listcrawl.crawl.spiders"]
# Scrapy's own `crawl` exits with 0 even when every request has failed.
COMMANDS_MODULE = "listcrawl.crawl.commands"

ITEM_PIPELINES = {
    "listcrawl.pipelines.FilterPipeline": 200,
    "listcrawl.pipelines.SegmentPipeline": 400,
    "listcrawl.pipelines.LabelPipeline": 600,
    "listcrawl.pipelines.WritePipeline": 800,
}
# An archive's pages go through the pipelines in order, so that a limit always falls on the same page.
CONCURRENT_ITEMS = 1

DOWNLOADER_MIDDLEWARES = {
    # It comes before robots.txt, which would otherwise be fetched from the address that the guard refuses.
    "listcrawl.crawl.middlewares.DestinationGuard": 40,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "listcrawl.crawl.middlewares.RobotsTxt": 100,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
    "listcrawl.crawl.middlewares.Retry": 550,
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,
    "listcrawl.crawl.middlewares.Unpacking": 590,
    # Replies pass from high numbers to low, and Scrapy's redirects are at 600.
    "listcrawl.crawl.middlewares.WholeLocation": 610,
}
DOWNLOAD_HANDLERS = {
    # A pause has to be kept here: from a middleware, requests that are queued already would still go out.
    "http": "listcrawl.crawl.downloading.PacedHandler",
    "https": "listcrawl.crawl.downloading.PacedHandler",
    "file": None,
    "ftp": None,
    "s3": None,
}

ROBOTSTXT_OBEY = True
# Matched against the whole User-Agent, a contact such as me@fastmail.com would meet the rules for the robot "fast".
ROBOTSTXT_USER_AGENT = _BOT_NAME
# Wikimedia serves requests without cookies from its caches.
COOKIES_ENABLED = False
# Scrapy's default also asks for English.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
# A page that refreshes itself is still a page. The site spider follows the address as a link.
METAREFRESH_ENABLED = False
# Scrapy drops a longer request without calling back, and the spiders count on an answer to each.
URLLENGTH_LIMIT = 0
SCHEDULER_MEMORY_QUEUE = "scrapy.squeues.FifoMemoryQueue"

# Scrapy checks no certificate by default.
DOWNLOAD_VERIFY_CERTIFICATES = True
# Both run Python for whoever connects.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

RETRY_TIMES = _RETRIES
RETRY_HTTP_CODES = sorted(_PASSING_STATUSES)
# What came of a reply that ended early is wanted, as a truncated page, if no whole one can be had.
DOWNLOAD_FAIL_ON_DATALOSS = False
# Our handler counts it from the last byte that came.
DOWNLOAD_TIMEOUT = _SILENCE
DNS_TIMEOUT = 10
DOWNLOAD_MAXSIZE = _MAX_PAGE_BYTES

# The progress line and the summary say what Scrapy's INFO lines would. A log file gets those lines too.
LOG_LEVEL = "WARNING"
