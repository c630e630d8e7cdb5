import pytest

from listcrawl.core.errors import ListcrawlError
from listcrawl.net import s3 as store


def test_a_conditional_write_is_refused_unless_the_object_is_as_expected(s3):
    s3.create_bucket(Bucket="locks")
    url = "s3://locks/a/lock"
    assert store.read_tagged(url) is None
    first = store.put_if(url, b"first")
    assert store.put_if(url, b"second") is None
    renewed = store.put_if(url, b"renewed", first)
    assert store.put_if(url, b"late", first) is None
    store.delete_if(url, first)

    content, etag, age = store.read_tagged(url)
    assert (content, etag, -1 <= age < 60) == (b"renewed", renewed, True)
    store.delete_if(url, renewed)
    assert store.read_tagged(url) is None
    with pytest.raises(ListcrawlError, match=r"s3://missing/lock.*NoSuchBucket"):
        store.put_if("s3://missing/lock", b"")


def test_each_bucket_is_reached_in_its_own_region(monkeypatch):
    """Nothing is sent: both the look-up of the region and the file system are stand-ins."""
    for name in ("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("AWS_REGION", "us-east-1")
    monkeypatch.setattr(store, "_region_of", {"in": "eu-west-1", "out": "sa-east-1"}.get)
    monkeypatch.setattr(store, "_filesystem", lambda place: place.region)

    regions = [store.filesystem(f"s3://{bucket}/a") for bucket in ("in", "out", "unknown")]
    assert regions == ["eu-west-1", "sa-east-1", "us-east-1"]
