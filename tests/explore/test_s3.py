import json

from tests.explore.corpus import PAGES, store


def test_every_reader_works_on_a_bucket(s3, tmp_path, run):
    s3.create_bucket(Bucket="explore")
    dataset = store("s3://explore/corpus", *PAGES)
    assert json.loads(run("show", dataset, "--format", "json").stdout)["tables"] == 12
    assert "Grande" in run("show", dataset, PAGES[6].tables[0].table_id).stdout
    assert run("query", dataset, "select title from films where year > 1990").stderr.startswith("3 rows\n")
    assert run("query", dataset, "--sql", "select count(*) n from columns", "--format", "csv").stdout == "n\n28\n"
    assert "Exported 12 tables" in run("export", dataset, tmp_path / "out").stderr
    assert "shows 12 of 12" in run("report", dataset, "--output", tmp_path / "report.html").stderr
