import pytest

from benchmarks.compare_segmenters import ALL_GOLD, DOC, write_docs


def test_only_the_marked_table_and_the_chart_are_rewritten(tmp_path):
    pytest.importorskip("matplotlib")
    doc, chart, original = tmp_path / "doc.md", tmp_path / "chart.svg", DOC.read_text(encoding="utf-8")
    doc.write_text(original, encoding="utf-8")
    figures = {"web": {"cell_f": 0.5, "tables": 0.1}, ALL_GOLD: {"cell_f": 0.75, "tables": 0.25}}
    write_docs({"auto": figures}, doc, chart)
    before, table, after = doc.read_text(encoding="utf-8").split("comparison -->")
    assert "| `auto` | 0.500 | 0.750 | 0.250 |" in table
    assert [before, after] == original.split("comparison -->")[::2]
    assert ">0.50<" in chart.read_text()
