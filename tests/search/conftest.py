from contextlib import ExitStack, closing

import pytest

from listcrawl.core.model import Page
from listcrawl.search.reader import open_index
from listcrawl.search.writer import add_pages


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def index_of(folder):
    """Adds pages, each given as HTML under its name, and opens the index."""
    with ExitStack() as opened:

        def build(**pages):
            add_pages(folder, [Page(f"<html><body>{html}".encode(), name) for name, html in pages.items()])
            return opened.enter_context(closing(open_index(folder)))

        yield build


@pytest.fixture(autouse=True)
def _a_cache_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
