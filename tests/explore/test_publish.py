import json
import os
import subprocess
import sys
from datetime import UTC, datetime
from importlib.util import find_spec

import pyarrow.parquet as pq
import pytest

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.dataset import parts
from listcrawl.export import huggingface
from tests.explore.corpus import SHOP, listing, page, store

NAVIGATION = listing("", "a:term, b:term", "«North» – «Sea»", "«South» – «Sea»")
LOAD = """
import datasets, json, sys
corpus = datasets.load_dataset(sys.argv[1])
shop = [table for split in corpus.values() for table in split if table["page_title"] == "Shop"]
print(json.dumps([{name: len(split) for name, split in corpus.items()}, *shop], default=str))
"""


def films(name, **more):
    own = listing("Films", "year:year, title:work", f"«1990» «{name}»", f"«1995» «{name} II»")
    return page(name, "en", own, NAVIGATION, **{"license": "CC-BY-SA-4.0", **more})


def articles(numbers):
    return [films(f"Article {n}", fetched_at=datetime(2024, 3, 1 + n % 9, tzinfo=UTC)) for n in numbers]


def splits(folder):
    found = {}
    for path in sorted(folder.glob("*.parquet")):
        found.setdefault(path.name.partition("-")[0], []).extend(pq.read_table(path).to_pylist())
    return found


def places(folder, field="table_id"):
    return {(table[field], split) for split, tables in splits(folder).items() for table in tables}


@pytest.fixture
def publish(run, tmp_path):
    def export(*flags, out="corpus"):
        return run("export", tmp_path / "data", tmp_path / out, "--format", "huggingface", *flags).stderr

    return export


@pytest.mark.skipif(not find_spec("datasets"), reason="needs Hugging Face's datasets (the servers extra)")
def test_load_dataset_opens_it(tmp_path, publish):
    store(tmp_path / "data", *articles(range(40)), SHOP, page("Fjord", "no", NAVIGATION))
    publish()
    offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(tmp_path / "cache")}
    command = [sys.executable, "-c", LOAD, tmp_path / "corpus"]
    sizes, shop = json.loads(subprocess.check_output(command, env=os.environ | offline))
    assert sizes == {split: len(tables) for split, tables in splits(tmp_path / "corpus").items()}
    assert (list(sizes), sum(sizes.values())) == (["train", "validation", "test"], 42)
    assert shop["rows"] == [["Tea", "Sea Fog", "€4.20"], ["Tea", "Low Tide", None]]
    assert (shop["form"], shop["columns"][2]["unit"], shop["extra"][0]["value"]) == ("cards", "EUR", "Cais")


def test_no_table_comes_twice_and_none_moves_as_the_corpus_grows(tmp_path, publish):
    store(tmp_path / "data", *articles(range(30)))
    assert "Left out 29 duplicates." in publish()
    store(tmp_path / "data", *articles(range(30, 200)))
    publish(out="larger")
    assert places(tmp_path / "corpus") < places(tmp_path / "larger")
    found = splits(tmp_path / "larger")
    assert len({table["content_hash"] for tables in found.values() for table in tables}) == 201
    assert sum(map(len, found.values())) == 201
    assert 140 < len(found["train"]) < 180
    assert len(places(tmp_path / "larger", "page_id")) == 200


def test_the_same_cells_with_other_separators_are_a_duplicate(tmp_path, publish):
    other = listing("", "a:term, b:term", "«North»: «Sea»", "«South»: «Sea»")
    store(tmp_path / "data", page("A", "en", NAVIGATION, other))
    assert "Exported 1 table " in publish()


def test_a_site_that_is_no_wiki_is_in_one_split(tmp_path, publish):
    shapes = ["https://shop{}.test/", "https://www.shop{}.test/index.php/sale", "https://m.shop{}.test/zh/sale"]
    urls = [shape.format(n) for n in range(30) for shape in shapes]
    store(tmp_path / "data", *(films(url, url=url, revision="aa") for url in urls))
    publish()
    sites = {(url.split("shop")[1].split(".")[0], split) for url, split in places(tmp_path / "corpus", "url")}
    assert (len(sites), len({split for _, split in sites})) == (30, 3)


def test_the_card_is_made_from_the_data(tmp_path, publish):
    odd = "mine | <script>`x`\n# Title"
    store(tmp_path / "data", *articles(range(3)), SHOP, films("Odd", license=odd), films("Bare", license=None))
    publish()
    card = (tmp_path / "corpus" / "README.md").read_text("utf-8")
    expected = [
        'license: ["cc-by-sa-4.0", "other", "unknown"]',
        "7 tables with 14 rows, from 6 pages",
        "as a table that is here | 4 |",
        "| `cards` | 1 |",
        "| `en` | 7 |",
        "| `en.example.org` | 7 | 2024-03-01 to 2024-03-03 |",
        "[CC-BY-SA-4.0](https://spdx.org/licenses/CC-BY-SA-4.0.html)",
        "attribution, share alike",
        "| `mine   <script> x  # Title` |",
        "**No known licence: ",
        "not measured on this corpus",
        *(f"| `{name}` |" for name in huggingface.SCHEMA.names),
    ]
    assert [text for text in expected if text not in card] == []
    assert str(tmp_path) not in card


def test_tables_with_no_known_licence_can_be_left_out_and_take_no_copy_along(tmp_path, publish, run):
    store(store(tmp_path / "data", films("Bare", license=None)), films("Free"))
    assert "Left out 2 tables with no known licence." in publish("--licensed-only")
    assert [table["license"] for tables in splits(tmp_path / "corpus").values() for table in tables] == [
        "CC-BY-SA-4.0"
    ] * 2
    assert "| With no known licence | 2 |" in (tmp_path / "corpus" / "README.md").read_text("utf-8")
    with pytest.raises(ListcrawlError, match="none of the chosen tables has a known licence"):
        run("export", tmp_path / "data", tmp_path / "csv", "--licensed-only", "--keyword", "bare")


def test_filters_choose_tables_and_rows(tmp_path, publish):
    store(tmp_path / "data", *articles(range(2)), SHOP)
    publish("--query", "select title where year > 1992", "--keyword", "article 1")
    [[table]] = splits(tmp_path / "corpus").values()
    assert (table["rows"], table["lines"]) == ([["1995", "Article 1 II"]], ["1995 Article 1 II"])
    with pytest.raises(UsageError, match="without --join-siblings"):
        publish("--join-siblings", out="joined")


def test_a_large_split_is_sharded_and_an_overwrite_leaves_nothing_stale(tmp_path, publish, monkeypatch):
    store(store(tmp_path / "data", *articles(range(20))), *articles(range(20, 40)))
    with monkeypatch.context() as patch:
        patch.setattr(huggingface, "SHARD_BYTES", 100)
        patch.setattr(parts, "_ROW_GROUP_BYTES", 1)
        publish()
    assert (len(list(tmp_path.glob("corpus/train-*"))), len(places(tmp_path / "corpus"))) == (2, 41)
    publish("--overwrite", "--keyword", "article 7")
    assert len(list((tmp_path / "corpus").iterdir())) in (2, 3)
    (tmp_path / "corpus" / "README.md").write_text("My own card")
    with pytest.raises(ListcrawlError, match="other files"):
        publish("--overwrite")
