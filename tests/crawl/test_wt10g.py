import gzip
import json
import subprocess
import sys

import pytest

from listcrawl.dataset.records import json_line
from tests.crawl.conftest import ROOT, Dataset, trec


@pytest.fixture
def corpus(tmp_path):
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
    corpus = shared / "corpus" / "wt10g"
    command = [sys.executable, "-m", "scrapy", "crawl", "wt10g", "-a", f"path={corpus}"]
    crawled = subprocess.run([*command, "-s", f"LISTCRAWL_OUTPUT={output.path}"], cwd=ROOT, capture_output=True)
    extracted = listcrawl("extract", corpus, "--format", "jsonl")

    assert crawled.returncode == 0, crawled.stderr
    assert len(output.pages) == 3000
    expected = [json.loads(line) for line in extracted.stdout.split("\n") if line]
    assert [json.loads(json_line({**table, "run_id": None})) for table in output.tables] == expected != []
