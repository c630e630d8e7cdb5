import json

import pytest

from listcrawl.core.options import Options
from listcrawl.dataset.paths import from_named_input, without_local_paths
from listcrawl.dataset.run import Run
from tests.dataset.inputs import films
from tests.dataset.samples import collect, records, reports, unread


@pytest.mark.parametrize(
    ("source", "short"),
    [
        ("/home/ana/my pages/1990s/a.html", "my pages/1990s/a.html"),
        (r"C:\Users\Ana\my pages\a.html", "my pages/a.html"),
        ("/home/ana/other/a.html", "a.html"),
        ("s3://bucket/my pages/a.html", "s3://bucket/my pages/a.html"),
        ("wikipedia_random", "wikipedia_random"),
    ],
)
def test_a_source_starts_at_the_named_input(source, short):
    assert from_named_input(source, {"my pages"}) == short


def test_a_report_loses_folders_and_keeps_addresses_and_patterns():
    kept = {"url": "http://films.test/a/b", "follow": "/films/[0-9]+/", "output": "s3://bucket/a/b", "path": "in/B01"}
    report = {
        "arguments": {"inputs": ["/home/Ana Reis/pages/", r"D:\My Data\a.warc"], **kept},
        "failure": r"cannot read /home/Ana Reis/pages/a.html, D:\My Data\a.warc or '/var/tmp/x' at /robots.txt",
    }
    assert without_local_paths(report) == {
        "arguments": {"inputs": ["pages/", "a.warc"], **kept},
        "failure": "cannot read pages/a.html, a.warc or 'x' at /robots.txt",
    }


def test_nothing_that_a_run_stores_holds_a_local_path(tmp_path):
    output, pages = tmp_path / "my data" / "out", tmp_path / "my pages"
    pages.mkdir()
    (pages / "a.html").write_bytes(films("A"))
    collect(output, pages)
    with Run(output, "collect", {"inputs": [pages], "output": str(output)}, Options(index=str(tmp_path / "i"))) as run:
        run.add(unread("b", "damaged", detail=f"{pages}/b.gz: corrupt"))
        run.close("failed", f"cannot write {output}: No space left on device")
    assert tmp_path.name not in json.dumps([reports(output), records(output), records(output, "pages")])
    assert reports(output)[-1]["failure"] == "cannot write out: No space left on device"
