"""The package works when it is installed from a wheel, away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).resolve().parents[1]


def test_the_wheel_has_all_that_the_demo_and_a_crawl_need(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        learned = [entry.file_size for entry in archive.infolist() if entry.filename.endswith(".npz")]
    assert 0 < sum(learned) < 20_000_000

    def run(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", check=True)

    assert str(tmp_path / "site") in run("-c", "import listcrawl; print(listcrawl.__file__)").stdout
    assert "Sardinhas ao Luar" in run("-m", "listcrawl", "demo").stdout
    (tmp_path / "page.html").write_text("<ul><li>1994 - Salt Road (Ana Reis)<li>1997 - Low Tide (Rui Melo)</ul>")
    assert "1 table" in run("-m", "listcrawl", "crawl", "wt10g", "-a", "path=page.html").stderr
    run("-m", "listcrawl", "report", "output", "--output", "report.html")
