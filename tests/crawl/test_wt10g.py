import gzip
import json
import os
import select
import signal
import subprocess
import sys

import pytest

from listcrawl.dataset.records import json_line
from tests.crawl.conftest import ROOT, Dataset, trec, wait_until


@pytest.fixture
def corpus(tmp_path, no_models):
    for bundle in range(4):
        path = tmp_path / "corpus" / f"WTX00{bundle // 2}" / f"B0{bundle % 2}.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(trec(range(10 * bundle, 10 * bundle + 10))))
    return tmp_path / "corpus"


def numbers(dataset):
    return [int(page["doc_id"].removeprefix("WTX-")) for page in dataset.pages]


def test_it_reads_in_order_and_the_next_run_carries_on(crawl, output, corpus):
    crawl("wt10g", path=corpus, max_tables=13, LISTCRAWL_WORKERS=2)
    assert numbers(output) == list(range(13))

    assert "Skipped 13 pages" in crawl("wt10g", path=corpus, LISTCRAWL_WORKERS=1)
    assert numbers(output) == list(range(40))


def test_a_random_walk_depends_on_its_seed_alone(crawl, corpus, tmp_path):
    def walk(seed, workers):
        folder = tmp_path / f"{seed}-{workers}"
        given = {"order": "random", "seed": seed, "max_pages": 15}
        crawl("wt10g", path=corpus, LISTCRAWL_OUTPUT=folder, LISTCRAWL_WORKERS=workers, **given)
        return numbers(Dataset(folder))

    first = walk(1, workers=1)
    assert len(set(first)) == 15
    assert walk(1, workers=2) == first != walk(2, workers=1)


def test_a_truncated_bundle_is_named_and_the_rest_is_read(crawl, output, corpus):
    bundle = corpus / "WTX000" / "B01.gz"
    bundle.write_bytes(bundle.read_bytes()[:-30])
    said = crawl("wt10g", path=corpus, LISTCRAWL_WORKERS=1)

    assert "1 damaged" in said and "B01.gz" in said
    assert {f"WTX-{number}" for number in [*range(10), *range(20, 40)]} <= {page["doc_id"] for page in output.pages}


def test_a_failed_checksum_fails_the_crawl_at_its_end_and_a_skipped_file_is_named(crawl, output, corpus):
    bundle = corpus / "WTX000" / "B01.gz"
    bundle.write_bytes(bundle.read_bytes()[:-1] + b"!")
    (corpus / "paper.pdf").write_bytes(b"%PDF-1.4" + bytes(1000))
    said = crawl("wt10g", path=corpus, LISTCRAWL_WORKERS=1, status=1)

    assert "B01.gz" in said.splitlines()[-1] and "skipped 1 file: corpus/paper.pdf" in said
    assert (len(output.tables), len(output.pages)) == (30, 31)


def test_a_slow_pipeline_holds_the_reading_back(crawl, corpus, tmp_path):
    (tmp_path / "slow.py").write_text(
        "import asyncio, gc\n"
        "from listcrawl.pipelines import PageItem\n"
        "class Slow:\n"
        "    async def process_item(self, item):\n"
        "        await asyncio.sleep(0.5)\n"
        "        assert sum(type(one) is PageItem for one in gc.get_objects()) < 10\n"
        "        return item\n"
    )
    said = crawl("wt10g", path=corpus, max_pages=1, ITEM_PIPELINES='{"slow.Slow": 900}', LISTCRAWL_WORKERS=1)

    assert "Found " in said


def test_the_real_pages_give_the_tables_of_extract(shared, output, listcrawl):
    corpus = shared / "corpus" / "wt10g" / "WTX001" / "B01.gz"
    command = [sys.executable, "-m", "scrapy", "crawl", "wt10g", "-a", f"path={corpus}"]
    crawled = subprocess.run([*command, "-s", f"LISTCRAWL_OUTPUT={output.path}"], cwd=ROOT, capture_output=True)
    extracted = listcrawl("extract", corpus, "--format", "jsonl")

    assert crawled.returncode == 0, crawled.stderr
    assert len(output.pages) == gzip.decompress(corpus.read_bytes()).count(b"<DOCNO>")
    expected = [json.loads(line) for line in extracted.stdout.split("\n") if line]
    assert [json.loads(json_line({**table, "run_id": None})) for table in output.tables] == expected != []


def test_a_dump_with_one_damaged_line_and_nothing_new_is_a_success(crawl, output, tmp_path, no_models):
    lines = [
        json.dumps(
            {
                "name": f"A{number}",
                "identifier": number,
                "url": f"http://wiki.test/wiki/A{number}",
                "version": {"identifier": 7},
                "article_body": {"html": "<p>Text</p>"},
            }
        )
        for number in (1, 2, 3)
    ]
    (tmp_path / "dump").write_text("\n".join([*lines, lines[0][:50], ""]))
    for _ in range(2):
        crawl("wt10g", path="dump", LISTCRAWL_WORKERS=1)

    assert [report["counts"]["lost"] for report in output.reports] == [1, 1]


def test_a_signal_ends_a_crawl_whose_input_has_stalled(crawl, output, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    pipe = os.open(tmp_path / "pipe", os.O_RDWR)
    process = crawl.start("wt10g", path="pipe")
    os.write(pipe, b"<DOC>")
    wait_until(lambda: output.reports and not select.select([pipe], [], [], 0)[0])
    process.signal(signal.SIGTERM)

    assert "interrupted" in process.finish(1)
    os.close(pipe)


def test_an_output_that_is_no_folder_is_wrong_usage(crawl, corpus):
    assert "s3://" in crawl.fails("wt10g", path=corpus, LISTCRAWL_OUTPUT="ftp://127.0.0.1/x", status=2)


@pytest.mark.parametrize("setting", ["CONCURRENT_REQUESTS", "DOWNLOAD_TIMEOUT", "ROBOTSTXT_OBEY"])
def test_a_wrong_value_for_one_of_scrapys_settings_is_wrong_usage(crawl, output, corpus, setting):
    assert setting in crawl.fails("wt10g", path=corpus, status=2, **{setting: "soon"})
    assert not output.path.exists()


def test_a_feed_that_cannot_be_opened_fails_before_the_crawl(crawl, output, corpus):
    assert "B00.gz" in crawl.fails("wt10g", "-o", corpus / "WTX000/B00.gz/pages.jsonl", path=corpus)
    assert not output.path.exists()


def test_a_file_of_another_kind_is_no_success(crawl, output, tmp_path):
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.4" + bytes(1000))

    assert "paper.pdf" in crawl.fails("wt10g", path="paper.pdf")
    assert not output.path.exists()
