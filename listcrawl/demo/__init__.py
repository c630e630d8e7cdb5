"""A small sample wiki, and the crawl of it that `listcrawl demo` shows."""
