"""Signals, a full disk and a second writer, against real processes."""

import signal

import pytest

from tests.crawl.conftest import Dataset, trec, wait_until
from tests.crawl.server import Reply

pytestmark = pytest.mark.usefixtures("no_models")

QUICK_PARTS = "from listcrawl.dataset.run import Run; Run.__init__.__kwdefaults__['part_seconds'] = 0.1\n"
# Stands still at the 20th page, so that the signal comes in the middle of the run on any machine.
STALL = """
import asyncio, pathlib
from listcrawl.pipelines import WritePipeline
plain = WritePipeline.process_item
async def stall(self, item):
    if self._crawl.pages == 20:
        pathlib.Path("stalled").touch()
        while {}:
            await asyncio.sleep(0.02)
    return await plain(self, item)
WritePipeline.process_item = stall
"""


def start_stuck(crawl, wiki, **given):
    """A crawl that has fetched three articles, and waits for a fourth that never comes."""
    wiki.fill(4).routes["/wiki/A4"] = wiki.hang
    return crawl.start("wikipedia_random", wiki=wiki.url, DOWNLOAD_TIMEOUT=250, **given)


def stored_pages(output):
    return len(output.pages) if any(output.path.glob("pages/*.parquet")) else 0


@pytest.mark.parametrize(
    ("signals", "status", "outcome"),
    [
        ([signal.SIGTERM], 1, "interrupted"),
        ([signal.SIGTERM, signal.SIGTERM], 1, "interrupted"),
        ([signal.SIGKILL], -signal.SIGKILL, "killed"),
    ],
)
def test_after_a_signal_the_same_command_completes_an_archive(crawl, output, tmp_path, signals, status, outcome):
    (tmp_path / "bundle").write_bytes(trec(range(50)))
    # With two signals the pipeline never yields, so only the second can end the crawl.
    stall = STALL.format("True" if len(signals) == 2 else "not self._crawl.ending")
    stall += "import listcrawl.crawl.state as c, scrapy.crawler as s\n"
    stall += "s.CrawlerProcessBase._log_shutdown = staticmethod(lambda _: pathlib.Path('heard').touch())"
    process = crawl.start("wt10g", path="bundle", LISTCRAWL_WORKERS=1, setup=QUICK_PARTS + stall)
    wait_until(lambda: (tmp_path / "stalled").exists() and stored_pages(output))
    process.signal(signals[0])
    for number in signals[1:]:
        wait_until((tmp_path / "heard").exists)
        process.signal(number)
    process.finish(status)
    assert 0 < len(output.pages) < 50

    crawl("wt10g", path="bundle", LISTCRAWL_WORKERS=1)
    assert [table["doc_id"] for table in output.tables] == [f"WTX-{number}" for number in range(50)]
    assert [report["outcome"] for report in output.reports] == [outcome, "finished"]


def test_sigterm_does_not_wait_for_a_pause_to_end(crawl, output, wiki):
    wiki.fill(3).routes["/wiki/A3"] = Reply(status=429, headers={"Retry-After": "500"})
    process = crawl.start("wikipedia_random", wiki=wiki.url, CONCURRENT_REQUESTS=1)
    wait_until(lambda: "/wiki/A3" in wiki.paths())
    process.signal(signal.SIGTERM)

    assert "interrupted" in process.finish(1).splitlines()[-1]
    assert len(output.pages) == 2
    assert output.reports[0]["counts"]["lost"] == 0


def test_an_idle_crawl_commits_and_a_kill_costs_neither_pages_nor_archive(crawl, output, wiki, tmp_path):
    process = start_stuck(crawl, wiki, LISTCRAWL_ARCHIVE=1, setup=QUICK_PARTS)
    wait_until(lambda: stored_pages(output) == 3 and "/wiki/A4" in wiki.paths())

    visits = len(wiki.visits)
    assert "another run is writing" in crawl.fails("wikipedia_random", wiki=wiki.url)
    assert len(wiki.visits) == visits

    process.signal(signal.SIGKILL)
    process.finish(-signal.SIGKILL)
    crawl.other("collect", output.path / "archive", "--output", tmp_path / "again", "--workers", 1)
    assert Dataset(tmp_path / "again").table_ids == output.table_ids

    wiki.routes["/wiki/A4"] = wiki.article
    crawl("wikipedia_random", wiki=wiki.url)
    assert wiki.paths()[visits:] == ["/w/api.php", "/robots.txt", "/wiki/A4"]
    assert len(set(output.table_ids)) == len(output.tables) == 4


def test_a_full_disk_is_one_line_and_the_next_run_completes(crawl, output, wiki):
    """No file may grow past 12 kB, which is room for an empty part and a report, and not for the tables."""
    setup = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))"
    line = crawl.fails("wikipedia_random", wiki=wiki.fill(10, tables=30).url, max_tables=0, setup=setup)

    assert line == "listcrawl: cannot write output: File too large"
    assert (output.tables, output.reports[0]["outcome"]) == ([], "failed")
    crawl("wikipedia_random", wiki=wiki.url, max_tables=0)
    assert len(output.tables) == 300
