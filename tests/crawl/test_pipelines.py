import json
import re
import subprocess
import sys

import pytest

from listcrawl.core.lookups import NO_LOOKUPS
from listcrawl.core.model import Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from tests.crawl.conftest import ROOT, trec
from tests.crawl.server import FILMS, MENU, Reply

PAGE = Page(
    f"{MENU}{FILMS}<h2>News</h2><ul><li>Alone – here</ul><h3>Paint</h3><ol><li>red<li>blue</ol>".encode(),
    "test",
    "http://a.example/",
)


def stages(*names):
    return extract(PAGE, Options(), NO_LOOKUPS, names)


def pipelines(*names):
    ours = {"Filter", "Segment", "Label", "Write"}
    paths = [f"listcrawl.pipelines.{name}Pipeline" if name in ours else name for name in names]
    left_out = {f"listcrawl.pipelines.{name}Pipeline": None for name in ours}
    return json.dumps(left_out | {path: order for order, path in enumerate(paths)})


def test_the_usual_order_is_extract():
    assert stages("filter", "segment", "label") == extract(PAGE, Options())


@pytest.mark.parametrize("order", [("segment", "filter", "label"), ("segment", "label", "filter")])
def test_the_filter_may_come_later(order):
    late, usual = stages(*order), extract(PAGE, Options())

    assert [table.rows for table in late.tables] == [table.rows for table in usual.tables]
    assert [rejection.reason for rejection in late.rejections] == ["menu", "too_few_rows", "no_separators"]
    assert late.list_count == 4


def test_without_the_filter_every_list_is_a_table():
    assert (len(stages("segment").tables), stages("segment").rejections) == (4, ())


def test_without_the_write_pipeline_limits_hold_and_a_feed_gets_the_tables(crawl, output, wiki, tmp_path):
    given = {"wiki": wiki.fill(30).url, "max_tables": 3, "ITEM_PIPELINES": pipelines("Filter", "Segment")}
    said = crawl("wikipedia_random", "-o", "pages.jsonl", **given)
    pages = [json.loads(line) for line in (tmp_path / "pages.jsonl").read_text().splitlines()]

    assert "Found 3 tables on 3 pages" in said
    assert not output.path.exists()
    assert [list(page) for page in pages] == [["url", "tables"]] * 3
    assert pages[0]["tables"][0]["rows"][0] == ["1994", "Salt Roads", "Ana Reis"]
    assert pages[0]["tables"][0]["columns"][0]["name"] == "column_1"


def test_workers_leave_the_stages_after_a_users_pipeline_to_the_pipelines(crawl, output, tmp_path):
    (tmp_path / "bundle").write_bytes(trec(range(4)))
    (tmp_path / "own.py").write_text(
        "class Odd:\n"
        "    def process_item(self, item):\n"
        "        assert item.tables[0].columns[0].name == 'column_1'\n"
        "        item.tables = item.tables * (int(item.url[-1]) % 2)\n"
        "        return item\n"
    )
    crawl("wt10g", path="bundle", ITEM_PIPELINES=pipelines("Filter", "Segment", "own.Odd", "Label", "Write"))

    assert [(table["doc_id"], table["columns"][0]["type"]) for table in output.tables] == [
        ("WTX-1", "integer"),
        ("WTX-3", "integer"),
    ]


def test_a_pipeline_that_raises_fails_the_crawl(crawl, output, wiki, tmp_path):
    (tmp_path / "own.py").write_text("class Broken:\n    def process_item(self, item):\n        return 1 / 0\n")
    given = {"ITEM_PIPELINES": pipelines("own.Broken", "Write"), "LOG_FILE": "log"}

    assert "ZeroDivisionError" in crawl.fails("wikipedia_random", wiki=wiki.fill(30).url, **given)
    assert output.reports[0]["outcome"] == "failed"
    assert "Traceback" in (tmp_path / "log").read_text()


def test_a_page_that_trips_a_bug_costs_that_page_only(crawl, output, wiki):
    setup = (
        "import listcrawl.core.pipeline as s; real = s.labelling\n"
        "s.labelling = lambda found, *rest: 1 / 0 if found.page.doc_id == '2' else real(found, *rest)"
    )
    crawl("wikipedia_random", wiki=wiki.fill(3).url, setup=setup)

    assert {page["url"][-1]: page["status"] for page in output.pages} == {"1": "ok", "2": "crashed", "3": "ok"}


def test_the_manuals_spider_runs_in_a_project_of_its_own(site, output, tmp_path):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/crawling.md").read_text("utf-8"), re.DOTALL)[1]
    site.routes["/films"] = MENU + FILMS
    site.routes |= {"/cut": Reply(FILMS, cut="gzip"), "/corrupt": Reply(FILMS, wrong_checksum=True)}
    urls = [f"{site.url}{path}" for path in site.routes]
    (tmp_path / "films.py").write_text(example.replace('["https://example.org/films"]', repr(urls)))
    command = [sys.executable, "-m", "scrapy", "runspider", "films.py", "-s", "HTTPPROXY_ENABLED=0"]
    command += ["-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True).stderr

    statuses = {page["url"].removeprefix(site.url): page["status"] for page in output.pages}
    assert statuses == {"/films": "ok", "/cut": "truncated", "/corrupt": "damaged"}
    cut, table = sorted(output.tables, key=lambda table: table["url"])
    assert cut["lines"] == table["lines"][:2]
    assert (table["source"], table["rows"][2]) == ("films", ["2003", "Fog", "Eva Luz"])
    assert output.reports[0]["outcome"] == "finished"
    assert "'listcrawl/rejections/menu': 1" in said
    assert "Salt Roads" not in said and "Deprecat" not in said
