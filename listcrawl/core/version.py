"""The release of listcrawl, stored with every table."""

__version__ = "0.2.0"
