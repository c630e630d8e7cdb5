import os
import subprocess
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real pages and gold labels beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the reference data in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def _no_settings_from_the_environment(monkeypatch):
    for name in [name for name in os.environ if name.startswith("LISTCRAWL_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def listcrawl():
    """Runs the real command in a process of its own."""

    def run(*arguments, **options):
        options = {"capture_output": True, "encoding": "utf-8", "timeout": 240, **options}
        return subprocess.run([sys.executable, "-m", "listcrawl", *map(str, arguments)], check=False, **options)

    return run
