import json

import pytest

from listcrawl.core.errors import ListcrawlError
from listcrawl.evaluation.gold import read_gold

LABEL = {"page": "a.html", "lines": ["São Tomé: São"], "rows": [["São Tomé", "São"]]}


def read(tmp_path, content):
    (tmp_path / "mine.jsonl").write_bytes(content)
    return read_gold(tmp_path)["mine"]


def test_cells_can_be_given_as_text_or_as_spans(tmp_path):
    by_spans = {"page": "a.html", "lines": LABEL["lines"], "spans": [[[0, 8], [10, 13]]]}
    first, second = read(tmp_path, f"{json.dumps(LABEL)}\n{json.dumps(by_spans)}".encode())
    assert first.spans == second.spans == (((0, 8), (10, 13)),)
    assert (first.kind, first.length) == ("record", 1)


def test_a_cell_is_found_however_its_line_spells_spaces_and_accents(tmp_path):
    [one] = read(tmp_path, json.dumps(LABEL | {"lines": [" Sa\u0303o\xa0Tomé:  São"]}).encode())
    assert [one.lines[0][slice(*span)] for span in one.spans[0]] == LABEL["rows"][0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_as_any_editor_saves_it(tmp_path, encoding):
    [one] = read(tmp_path, f"\r\n{json.dumps(LABEL, ensure_ascii=False)}\r\n \r\n".encode(encoding))
    assert one.lines == ("São Tomé: São",)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{'page': 1}", "one JSON object on each line"),
        ("[]", "one JSON object on each line"),
        ("[" * 100_000, "one JSON object on each line"),
        ({"page": None}, "`page` must be"),
        ({"kind": "table"}, "`kind` must be one of record, plain"),
        ({"lines": "one"}, "`lines` must be"),
        ({"lines": []}, "`lines` must be"),
        ({"length": "8"}, "`length` must be"),
        ({"rows": None}, "needs `rows` or `spans`"),
        ({"rows": []}, "one entry for each of `lines`"),
        ({"lines": ["a b", "c"], "rows": [["a", "b"], ["c"]]}, "same length"),
        ({"rows": [["São", "Paulo"]]}, "the cell 'Paulo' is not in"),
        ({"rows": [["São", 1994]]}, "the cell 1994 must be a string"),
        ({"spans": [[[0, 99]]]}, r"the span \[0, 99\]"),
        ({"spans": [[[4, 8], [0, 3]]]}, r"the span \[0, 3\]"),
        ({"spans": [[0, 8]]}, "the span 0"),
        ({"columns": [{}]}, "`columns` must list 2"),
        ({"columns": ["a", "b"]}, "must be an object"),
        ({"columns": [{"names": "a"}, {}]}, "`names` must be a list"),
        ({"columns": [{"concept": "city"}, {}]}, "`concept` must be one of .*place"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_label_is_named_by_file_and_line(tmp_path, line, cause):
    bad = line if isinstance(line, str) else json.dumps(LABEL | line)
    with pytest.raises(ListcrawlError, match=rf"mine\.jsonl, line 2: .*{cause}"):
        read(tmp_path, f"{json.dumps(LABEL)}\n{bad}".encode())


def test_no_labels_is_an_error(tmp_path):
    with pytest.raises(ListcrawlError, match="no gold lists"):
        read(tmp_path, b"\n")


def test_a_collection_cannot_take_the_totals_name(tmp_path):
    (tmp_path / "all.jsonl").write_text(json.dumps(LABEL))
    with pytest.raises(ListcrawlError, match="rename"):
        read(tmp_path, json.dumps(LABEL).encode())
