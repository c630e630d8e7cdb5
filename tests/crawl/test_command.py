"""Wrong usage, settings and exit statuses."""

import subprocess
import sys

import pytest
from scrapy.settings import Settings

from listcrawl.crawl.config import Config
from tests.crawl.conftest import ROOT, Dataset, trec


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("", 2, "the spiders are site, wikipedia_random, wt10g"),
        ("wiki", 2, "no spider 'wiki'"),
        ("wt10g --min-rows 3", 2, "unexpected '--min-rows'"),
        ("wt10g", 2, "-a path=PATH"),
        ("wt10g -a path", 2, "NAME=VALUE"),
        ("wt10g -a path=bundle -a max_table=3", 2, "no argument max_table"),
        ("wt10g -a path=bundle -a max_pages=-1", 2, "max_pages"),
        ("wt10g -a path=bundle -a max_tables=many", 2, "max_tables"),
        ("wt10g -a path=bundle -a order=shuffled", 2, "sequential or random"),
        ("wt10g -a path=bundle -s LISTCRAWL_SEGMENTER=best", 2, "segmenter"),
        ("wt10g -a path=bundle -s LISTCRAWL_OUPUT=x", 2, "nearest is LISTCRAWL_OUTPUT"),
        ("wt10g -a path=bundle -s LISTCRAWL_WORKERS=-2", 2, "LISTCRAWL_WORKERS"),
        ("wt10g -a path=bundle -L LOUD", 2, "LOG_LEVEL"),
        ("wt10g -a path=bundle -s TWISTED_REACTOR=twisted.internet.selectreactor.SelectReactor", 2, "asyncio"),
        ("site -a url=example.org", 2, "http://"),
        ("site -a url=http://127.0.0.1 -a follow=(", 2, "regular expression"),
        ("site -a url=http://127.0.0.1 -a queries=nowhere", 1, "nowhere"),
        ("wt10g -a path=nowhere", 1, "nowhere"),
        ("wt10g -a path=empty", 1, "empty"),
        ("wt10g -a path=bundle -s LISTCRAWL_INDEX=nowhere", 1, "nowhere"),
        ("wt10g -a path=bundle -s LISTCRAWL_OUTPUT=bundle/output", 1, "cannot write"),
        ("wt10g -a path=bundle --logfile nowhere/log", 1, "nowhere/log"),
    ],
)
def test_a_false_start_is_one_line_and_leaves_nothing(crawl, output, tmp_path, words, status, cause):
    (tmp_path / "bundle").write_bytes(trec([1]))
    (tmp_path / "empty").mkdir()

    assert cause in crawl.fails(*words.split(), status=status)
    assert not output.path.exists()


def test_scrapy_crawl_has_the_same_exit_status():
    command = [sys.executable, "-m", "scrapy", "crawl", "wt10g", "-a", "path=no-such-folder"]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    assert (ended.returncode, len(ended.stderr.splitlines())) == (1, 1)


def test_scrapy_fetch_works_and_leaves_the_dataset_alone(site, output):
    site.routes["/"] = "<p>Hello"
    settings = ["-s", f"LISTCRAWL_OUTPUT={output.path}", "-s", "HTTPPROXY_ENABLED=0"]
    command = [sys.executable, "-m", "scrapy", "fetch", site.url, *settings]

    assert "<p>Hello" in subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert not output.path.exists()


def test_a_setting_counts_before_the_environment(monkeypatch):
    for name, value in {"OUTPUT": "there", "MIN_ROWS": "9", "ARCHIVE": "yes", "CONTACT": " "}.items():
        monkeypatch.setenv(f"LISTCRAWL_{name}", value)
    config = Config.of(Settings({"LISTCRAWL_MIN_ROWS": 4, "LISTCRAWL_KEEP_ALL": "1"}))

    assert (config.output, config.archive, config.contact) == ("there", True, None)
    assert (config.options.min_rows, config.options.keep_all) == (4, True)


def test_settings_reach_the_pipelines_and_nolog_is_silent(crawl, wiki, tmp_path):
    env = {"LISTCRAWL_OUTPUT": "corpus", "LISTCRAWL_MIN_ROWS": "4"}

    assert crawl("wikipedia_random", "--nolog", wiki=wiki.fill(1).url, env=env) == ""
    assert Dataset(tmp_path / "corpus").reports[0]["rejections"] == {"menu": 1, "too_few_rows": 1}
