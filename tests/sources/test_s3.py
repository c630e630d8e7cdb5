import gzip

import pytest

from listcrawl import ListcrawlError
from listcrawl.sources import file_size, find_files, read_pages
from tests.sources.archives import html, outline, trec, warc

OBJECTS = {
    "in/WTX001/B01.gz": gzip.compress(trec(0) + trec(1)),
    "in/info/sample": trec(9),
    "in/notes.txt": b"No page.",
    "in/z páginas.warc": warc(2),
    "in2/other": html(3),
}


@pytest.fixture(scope="module")
def bucket(endpoint):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {
            "AWS_ENDPOINT_URL_S3": endpoint,
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_REGION": "us-east-1",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "*",
        }.items():
            patch.setenv(name, value)
        client = pytest.importorskip("boto3").client("s3")
        client.create_bucket(Bucket="sources")
        for key, content in OBJECTS.items():
            client.put_object(Bucket="sources", Key=key, Body=content)
        yield "s3://sources"


def test_a_prefix_reads_like_a_folder(bucket):
    pages = list(read_pages([f"{bucket}/in/"]))
    assert outline(pages) == [0, 1, 2]
    assert pages[2].source == f"{bucket}/in/z páginas.warc"
    assert outline(read_pages([bucket])) == [0, 1, 2, 3]


def test_one_object(bucket):
    (file,) = find_files([f"{bucket}/in2/other"])
    assert (file_size(file), outline(read_pages([file]))) == (len(html(3)), [3])


@pytest.mark.parametrize("address", ["s3://sources/missing", "s3://missing/a", "s3://"])
def test_a_wrong_address_is_named(bucket, address):
    with pytest.raises(ListcrawlError, match=address):
        find_files([address])
