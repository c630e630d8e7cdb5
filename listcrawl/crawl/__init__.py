"""All of Scrapy: the spiders, pipelines, middlewares, settings and the crawl command."""
