"""From a path to pages. `formats.py` names every format; each is told by its content."""

from listcrawl.sources.files import file_size
from listcrawl.sources.origin import is_skipped
from listcrawl.sources.reader import find_files, folder_samples, is_url_list, read_file, read_pages, require_pages
from listcrawl.sources.stream import CORRUPT
from listcrawl.sources.walk import random_walk

__all__ = [
    "CORRUPT",
    "file_size",
    "find_files",
    "folder_samples",
    "is_skipped",
    "is_url_list",
    "random_walk",
    "read_file",
    "read_pages",
    "require_pages",
]
