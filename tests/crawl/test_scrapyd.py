import json
import os
import re
import subprocess
import sys
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.crawl.conftest import ROOT, wait_until
from tests.mediawiki.server import free_port, wait_for_port


@pytest.fixture
def scrapyd(tmp_path):
    """Calls the API of a Scrapyd that runs in tmp_path with the manual's configuration."""
    pytest.importorskip("scrapyd", reason="needs Scrapyd: pip install scrapyd")
    manual, port, log = (ROOT / "docs/scheduling.md").read_text("utf-8"), free_port(), tmp_path / "scrapyd.log"
    configuration = re.search(r"```ini\n(# scrapy\.cfg.*?)```", manual, re.DOTALL)[1]
    assert "bind_address = 127.0.0.1" in configuration
    (tmp_path / "scrapy.cfg").write_text(
        configuration.replace("http_port = 6800", f"http_port = {port}\npoll_interval = 0.1")
    )
    with log.open("w") as output:
        env = {**os.environ, "no_proxy": "*"}
        process = subprocess.Popen(
            [sys.executable, "-m", "scrapyd"], cwd=tmp_path, env=env, stdout=output, stderr=output
        )

    def call(path, *form):
        with build_opener(ProxyHandler({})).open(
            f"http://127.0.0.1:{port}/{path}", urlencode(form).encode() or None
        ) as reply:
            return json.load(reply)

    try:
        wait_for_port(port, process, log)
        yield call
    finally:
        process.terminate()
        process.wait()


def test_a_job_runs_through_scrapyd(scrapyd, wiki, output, tmp_path):
    job = scrapyd(
        "schedule.json",
        *[("project", "listcrawl"), ("spider", "wikipedia_random"), ("wiki", wiki.fill(5).url), ("max_tables", 3)],
        ("setting", f"LISTCRAWL_OUTPUT={output.path}"),
    )
    assert job["status"] == "ok", job
    wait_until(lambda: scrapyd("listjobs.json?project=listcrawl")["finished"])

    assert [table["rows"][0][1] for table in output.tables] == ["Salt Roads"] * 3
    assert output.reports[0]["outcome"] == "finished"
    (log,) = tmp_path.glob("logs/listcrawl/wikipedia_random/*.log")
    assert "Stored 3 tables from 3 pages" in log.read_text()
