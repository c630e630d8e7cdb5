import time
from types import SimpleNamespace

import pytest

from listcrawl.net import fetcher, pacing


@pytest.fixture(autouse=True)
def a_cache_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def clock(monkeypatch):
    """Time that passes only while our client waits. Keeps the `waits`."""
    clock = SimpleNamespace(waits=[], now=float(round(time.time())))

    def sleep(seconds):
        clock.waits.append(round(seconds, 3))
        clock.now += seconds + 1e-4

    clock.time = clock.monotonic = lambda: clock.now
    monkeypatch.setattr(pacing, "time", clock)
    monkeypatch.setattr(fetcher, "time", clock)
    monkeypatch.setattr(fetcher.Fetcher, "_sleep", staticmethod(sleep))
    return clock
