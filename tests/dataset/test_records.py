import json
import pickle
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest

from listcrawl.core.model import Row
from listcrawl.dataset.known import KeySet
from listcrawl.dataset.records import encode, json_line, page_record, table_from_record, table_record
from listcrawl.dataset.schema import PAGES, TABLES, from_json
from tests.dataset.samples import day, page, records, store, table


def test_records_have_the_fields_of_the_schema_in_order():
    one = page("a")
    assert list(table_record(one.tables[0])) == TABLES.names
    assert list(page_record(one, "run")) == PAGES.names


def test_cells_offsets_and_links_line_up():
    record = table_record(page("a").tables[0])
    assert record["rows"] == [["1994", "Maré Alta"], [None, "Sem Data"]]
    assert record["offsets"] == [[0, 7], [None, 0]]
    assert record["links"] == [[None, "http://films.test/mare"], [None, None]]


def test_a_table_is_the_same_after_a_trip_through_parquet_or_json(tmp_path):
    one = page("a", fetched_at=day(1).replace(microsecond=123456))
    run = store(tmp_path, one)
    (stored,) = records(tmp_path)
    line = json_line(table_record(one.tables[0], run.id))
    assert json_line(stored) == line
    assert table_from_record(stored) == table_from_record(json.loads(line)) == one.tables[0]


def test_forms_context_units_and_the_users_fields_are_stored(tmp_path):
    plain = table(replace(page("a").page, extra=(("shop", "Cais"), ("aisle", "7"))))
    context = tuple(spans[:1] for spans in plain.cells)
    candidate = replace(plain.candidate, form="cards", selector="#films > div", context=context)
    rich = replace(plain, candidate=candidate, columns=[replace(plain.columns[0], unit="EUR"), plain.columns[1]])
    run = store(tmp_path, page("b"), replace(page("a"), page=rich.page, tables=(rich,)))
    without, stored = records(tmp_path)
    assert (without["extra"], stored["extra"]) == (None, [("shop", "Cais"), ("aisle", "7")])
    assert json_line(stored) == json_line(table_record(rich, run.id))
    assert table_from_record(stored) == table_from_record(json.loads(json_line(stored))) == rich


def test_content_hash_depends_on_the_text_alone():
    first, second = page("a").tables[0], page("b", "2", tables=2).tables[1]
    changed = replace(first, candidate=replace(first.candidate, rows=(Row("1995 – Maré Alta"), Row("Sem Data"))))
    hashes = [table_record(one)["content_hash"] for one in (first, second, changed)]
    assert hashes[0] == hashes[1] != hashes[2]


def test_awkward_values_are_stored_rather_than_stopping_the_run(tmp_path):
    in_lisbon = datetime(2024, 3, 1, 1, tzinfo=timezone(timedelta(hours=1)))
    info = replace(page("a").page, source="caf\udce9.html", title='"\\\0\u2028', fetched_at=in_lisbon)
    odd = table(info)
    odd = replace(odd, candidate=replace(odd.candidate, positions=(10**12, -(10**12))), confidence=None)
    store(tmp_path, replace(page("a"), page=info, tables=(odd,)), page("b", fetched_at=datetime(1, 1, 1)))
    first, second = records(tmp_path)
    assert (first["source"], first["page_title"], first["fetched_at"]) == ("caf?.html", '"\\\0\u2028', day(1))
    assert (first["positions"], first["confidence"]) == ([2**31 - 1, -(2**31)], None)
    assert second["fetched_at"].year == 1


def test_records_and_workers_do_without_pyarrow():
    code = "import sys, listcrawl.dataset.records, listcrawl.collect.tasks; sys.exit('pyarrow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_known_pages_are_found_before_and_after_merging_and_pickling(monkeypatch):
    monkeypatch.setattr("listcrawl.dataset.known._MERGE_AT", 7)
    known = KeySet((str(number), "1") for number in range(100))
    for number in range(100, 125):
        known.add((str(number), "1"))
    for each in (known, pickle.loads(pickle.dumps(known))):
        assert [number for number in range(200) if (str(number), "1") in each] == list(range(125))
        assert ("0", "2") not in each


def test_known_pages_take_about_eight_bytes_each():
    KeySet([("loads", "numpy")])
    tracemalloc.start()
    known = KeySet((str(number), "1") for number in range(20_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(known) == 20_000
    assert peak < 12 * 20_000


@pytest.mark.parametrize("lengths", [[100_000] * 9, [10, 700_000, 899_900, 899_900, 10, 1_100_000, 262_144]])
def test_records_of_any_length_are_read_across_blocks(lengths):
    extras = [{"number": str(k)} if k % 2 else None for k in range(len(lengths))]
    lines = [encode({"lead_in": "x" * length, "extra": extra}) for length, extra in zip(lengths, extras, strict=True)]
    records = from_json(lines, TABLES).to_pylist()
    assert [len(record["lead_in"]) for record in records] == lengths
    assert [record["extra"] and dict(record["extra"]) for record in records] == extras


def test_a_table_of_over_a_megabyte_is_stored_as_any_other_is(tmp_path):
    small = page("b", fetched_at=day(1))
    large = replace(small.tables[0], candidate=replace(small.tables[0].candidate, index=9, lead_in="é" * 600_000))
    store(tmp_path, page("a"), replace(small, tables=(*small.tables, large)), page("c"))
    _, usual, long, _ = records(tmp_path)
    assert long == {**usual, "table_id": large.table_id, "list_index": 9, "lead_in": large.candidate.lead_in}
