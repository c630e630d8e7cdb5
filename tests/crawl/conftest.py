"""Crawls run in processes of their own, as Twisted's reactor starts only once."""

import json
import os
import time
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests.crawl.process import Process
from tests.crawl.server import FILMS, MockWiki, Server
from tests.mediawiki.server import mediawiki  # noqa: F401

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Dataset:
    path: Path

    @property
    def tables(self):
        return pq.read_table(self.path / "tables").to_pylist()

    @property
    def pages(self):
        return pq.read_table(self.path / "pages").to_pylist()

    @property
    def table_ids(self):
        return sorted(table["table_id"] for table in self.tables)

    @property
    def reports(self):
        return [json.loads(path.read_text()) for path in sorted(self.path.glob("runs/*.json"))]


class Crawler:
    """Runs `listcrawl crawl`. Names in capitals are settings, and `setup` is Python to run in that process first."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []

    def start(self, *words, setup="", env=None, **given):
        given = {"HTTPPROXY_ENABLED": 0, **given}
        options = [f"-{'s' if name.isupper() else 'a'}{name}={value}" for name, value in given.items()]
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache"), **(env or {})}
        process = Process(["crawl", *map(str, words), *options], self.folder, setup, environment)
        self.processes.append(process)
        return process

    def __call__(self, *words, status=0, **given):
        """What the crawl said, once it has ended with that status."""
        return self.start(*words, **given).finish(status)

    def other(self, *words):
        """Runs another command than `crawl`, which must succeed."""
        self.processes.append(process := Process(list(map(str, words)), self.folder, "", dict(os.environ)))
        process.finish(0)

    def fails(self, *words, status=1, **given):
        """The one line that a failed crawl says, apart from its progress."""
        (line,) = [line for line in self(*words, status=status, **given).splitlines() if "pages/s" not in line]
        assert line.startswith("listcrawl: ")
        return line


def wait_until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def trec(numbers):
    record = "<DOC>\n<DOCNO>WTX-{0}</DOCNO>\n<DOCHDR>\nhttp://old.example/{0}\n</DOCHDR>\n<html>{1}</html>\n</DOC>\n"
    return "".join(record.format(number, FILMS) for number in numbers).encode()


@pytest.fixture
def crawl(tmp_path):
    crawler = Crawler(tmp_path)
    yield crawler
    for process in crawler.processes:
        process.end()


@pytest.fixture
def no_models(monkeypatch):
    """For tests of plumbing: with no model to load, a worker starts quickly."""
    monkeypatch.setenv("LISTCRAWL_SEGMENTER", "ccsp")
    monkeypatch.setenv("LISTCRAWL_LABELLER", "none")


@pytest.fixture
def output(tmp_path):
    return Dataset(tmp_path / "output")


@pytest.fixture
def site():
    with Server() as server:
        yield server


@pytest.fixture
def wiki():
    with MockWiki() as server:
        yield server
