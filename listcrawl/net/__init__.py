"""Everything that opens a connection outside Scrapy, and the rules of politeness that Scrapy shares."""
