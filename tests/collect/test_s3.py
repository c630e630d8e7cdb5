import os

import pytest

from tests.collect.samples import bundle, collect, expected_tables, stored_tables
from tests.dataset.samples import reports

moto_server = pytest.importorskip("moto.server", reason="needs moto, an S3-compatible server (the servers extra)")


@pytest.fixture(scope="module")
def endpoint():
    server = moto_server.ThreadedMotoServer("127.0.0.1", 0, verbose=False)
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


def names(s3, prefix):
    found = s3.list_objects_v2(Bucket="corpus", Prefix=prefix)["Contents"]
    return [one["Key"] for one in found if not one["Key"].endswith("/")]


def test_collect_reads_writes_recovers_and_compacts_in_a_bucket(s3, tmp_path, listcrawl):
    s3.create_bucket(Bucket="corpus")
    for number in range(3):
        source = bundle(tmp_path / "in" / f"B{number}", range(10 * number, 10 * number + 10))
        s3.upload_file(str(source), "corpus", f"in/B{number}")
    assert collect("s3://corpus/in/B0", "--output", "s3://corpus/out")[0] == 0
    s3.delete_object(Bucket="corpus", Key=names(s3, "out/pages/")[-1])
    assert collect("s3://corpus/in/B1", "--output", "s3://corpus/out")[0] == 0
    status, messages = collect("s3://corpus/in", "--output", "s3://corpus/out/", "--workers", 2)
    assert (status, "Skipped 10 pages" in messages) == (0, True)
    assert [name.replace("/tables/", "/pages/") for name in names(s3, "out/tables/")] == names(s3, "out/pages/")

    assert listcrawl("compact", "s3://corpus/out", "--output", tmp_path / "copy").returncode == 0
    expected = [line.replace(str(tmp_path), "s3://corpus") for line in expected_tables(tmp_path / "in")]
    assert sorted(stored_tables(tmp_path / "copy")) == sorted(expected)
    assert [report["outcome"] for report in reports(tmp_path / "copy")] == ["finished"] * 4


def test_a_missing_bucket_is_one_line(s3, tmp_path):
    status, messages = collect(bundle(tmp_path / "in", range(1)), "--output", "s3://missing/out")
    assert (status, messages.count("\n")) == (1, 1)
    assert messages.startswith("listcrawl: cannot write s3://missing/out")
