"""A disk that is really full: a small tmpfs, in a mount namespace that ends with the test."""

import shutil
import subprocess
import sys

import pytest

from tests.collect.samples import bundle, expected_tables, stored_tables
from tests.dataset.samples import count_in_every_reader, reports

MOUNT = "mount -t tmpfs -o size=100k tmpfs disk"
TWO_RUNS = f"""
{MOUNT}
"$@"; echo $?
cp -r disk/output when-full
mount -o remount,size=10m disk
"$@" 2>/dev/null; echo $?
cp -r disk/output at-last
"""


def in_namespace(folder, script, *arguments):
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=240, check=False)


def test_a_full_disk_fails_the_run_and_the_same_command_finishes_it(tmp_path):
    (tmp_path / "disk").mkdir()
    if not shutil.which("unshare") or in_namespace(tmp_path, f"{MOUNT} && mount -o remount,size=1m disk").returncode:
        pytest.skip("this system does not let a test mount a tmpfs")
    archive = bundle(tmp_path / "bundle", range(1500))
    options = ["--output=disk/output", "--segmenter=ccsp", "--labeller=none", "--workers=1"]
    done = in_namespace(tmp_path, TWO_RUNS, sys.executable, "-m", "listcrawl", "collect", archive, *options)

    assert done.stdout.split() == ["1", "0"]
    assert done.stderr.splitlines()[-1] == "listcrawl: cannot write disk/output: No space left on device"
    assert count_in_every_reader(tmp_path / "when-full") == reports(tmp_path / "when-full")[0]["counts"]["tables"]
    assert [report["outcome"] for report in reports(tmp_path / "at-last")] == ["failed", "finished"]
    assert stored_tables(tmp_path / "at-last") == expected_tables(archive)
