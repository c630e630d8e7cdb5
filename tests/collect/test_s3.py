from tests.collect.samples import bundle, collect
from tests.dataset.samples import records, reports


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
    copied = records(tmp_path / "copy")
    assert sorted((table["source"], table["doc_id"], table["rows"][0][1]) for table in copied) == sorted(
        (f"s3://corpus/in/B{number // 10}", f"D{number}", f"Harbour {number}") for number in range(30)
    )
    assert [report["outcome"] for report in reports(tmp_path / "copy")] == ["finished"] * 4


def test_a_missing_bucket_is_one_line(s3, tmp_path):
    status, messages = collect(bundle(tmp_path / "in", range(1)), "--output", "s3://missing/out")
    assert (status, messages.count("\n")) == (1, 1)
    assert messages.startswith("listcrawl: cannot write s3://missing/out")
