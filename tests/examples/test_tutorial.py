"""The tutorial runs as it is written, against its site on loopback."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.crawl.server import Server

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.fixture
def blocks():
    server = Server()
    server.routes = {f"/{path.name}": path.read_text("utf-8") for path in DOCS.glob("tutorial/*.html")}
    server.routes["/"] = server.routes["/index.html"]
    text = (DOCS / "tutorial.md").read_text("utf-8").replace("http://127.0.0.1:8000", server.url)
    yield re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    server.shutdown()
    server.server_close()


def test_the_commands_print_what_is_shown_and_end_in_one_file(blocks, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    environment |= {"PYTHON": sys.executable, "PYTHONPATH": str(DOCS.parent), "XDG_CACHE_HOME": str(tmp_path)}
    printed = ""
    for language, text in blocks:
        if language == "sh":
            script = f'listcrawl() {{ "$PYTHON" -m listcrawl "$@"; }}\n{text}'
            done = subprocess.run(
                ["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, check=False
            )
            assert done.returncode == 0, done.stderr
            printed = done.stdout.decode()
        elif language == "text":
            assert printed.endswith(text)

    rows = list(csv.DictReader((tmp_path / "sailings.csv").read_text("utf-8-sig").splitlines()))
    assert sorted(row["to"] for row in rows) == [
        "Cape Sorrel",
        "Gull Island",
        "Gull Island",
        "Little Skerry",
        "St. Brendan",
    ]
    assert {row["source_url"].rpartition("/")[2] for row in rows} == {"north.html", "south.html"}
    assert {row["departs"] for row in rows} >= {"07:15", "10:30"}


def test_the_python_runs(blocks):
    (code,) = [text for language, text in blocks if language == "python"]
    with pytest.warns(UserWarning, match="1 row left out"):
        exec(code, names := {})
    assert names["frame"].shape == (1, 6)
