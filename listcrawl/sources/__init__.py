"""From a path to pages: HTML, TREC, WARC, ARC, Enterprise dumps and ZIM, told apart by content."""

from listcrawl.sources.files import file_size
from listcrawl.sources.reader import find_files, read_file, read_pages, require_pages
from listcrawl.sources.walk import random_walk

__all__ = ["file_size", "find_files", "random_walk", "read_file", "read_pages", "require_pages"]
