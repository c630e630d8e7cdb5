"""From a page's bytes to named tables, with no network, no Scrapy and no global state."""
