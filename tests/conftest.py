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


@pytest.fixture(scope="module")
def endpoint():
    servers = pytest.importorskip("moto.server", reason="needs moto, an S3-compatible server (the servers extra)")
    server = servers.ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


@pytest.fixture
def s3(endpoint, monkeypatch):
    """A client. Everything is spelled out, so that neither it nor listcrawl looks anywhere else for settings."""
    import boto3

    for name in [name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    settings = {
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_REGION": "us-east-1",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    return boto3.Session().client("s3", endpoint_url=endpoint)
