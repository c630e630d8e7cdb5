import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from listcrawl.core import find
from listcrawl.core.options import Options
from listcrawl.evaluation import run
from listcrawl.evaluation.gold import read_gold

FILMS = [["1951", "High Tide", "Rui Prado"], ["1964", "The Lamp", "Ana Serra"], ["1978", "Seven Keys", "Ivo Matos"]]
LINES = ["{} – {} ({})".format(*film) for film in FILMS]


@pytest.fixture
def evaluate(tmp_path, listcrawl):
    """Runs the command in a folder with one page and two collections."""
    for folder in ("pages", "gold"):
        (tmp_path / folder).mkdir()
    items = "".join(f"<li>{line}" for line in LINES)
    html = f"<h2>Films</h2><ul>{items}</ul><nav><ul><li>Home | top<li>Help | faq</ul></nav>"
    (tmp_path / "pages/a.html").write_text(html, encoding="utf-8")
    labels = {
        "films": {"page": "a.html", "lines": LINES, "rows": FILMS},
        "$menus$": {"page": "a.html", "kind": "menu", "lines": ["Home | top", "Help | faq"]},
    }
    for name, label in labels.items():
        (tmp_path / f"gold/{name}.jsonl").write_text(json.dumps(label))
    return lambda *arguments: listcrawl("evaluate", *arguments, cwd=tmp_path)


def test_json_has_each_segmenter_and_collection(evaluate):
    result = evaluate("gold", "--pages", "pages", "--segmenter", "csp", "--segmenter", "ccsp", "--format", "json")
    figures = json.loads(result.stdout)
    assert list(figures) == ["csp", "ccsp"]
    assert list(figures["csp"]) == ["$menus$", "films", "all"]
    assert [figures[name]["all"]["cell_f"] for name in ("csp", "ccsp")] == [0.4, 1]
    assert (figures["ccsp"]["all"]["menus"], result.stderr) == (0, "")


def test_extraction_options_apply(evaluate):
    result = evaluate("gold", "--pages", "pages", "--segmenter", "listextract", "--keep-all", "--format", "json")
    assert json.loads(result.stdout)["listextract"]["all"]["menus"] == 1
    assert result.stderr.count("types and syntax alone") == 1


def test_the_default_is_a_table_for_auto_and_a_chart_can_go_with_it(evaluate, tmp_path):
    pytest.importorskip("matplotlib")
    result = evaluate("gold", "--pages", "pages", "--chart", "chart.svg")
    assert ["auto", "films", "1", *["1.000"] * 8] in [line.split() for line in result.stdout.splitlines()]
    assert {"films", "$menus$", "all", "auto", "1.00"} <= set(
        ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()
    )


def test_a_page_is_parsed_again_only_to_look_for_a_missing_list(evaluate, tmp_path, monkeypatch):
    parsed, parse = [], find.parse_html
    monkeypatch.setattr(find, "parse_html", lambda page: parsed.append(page) or parse(page))

    def unmatched():
        found = run.evaluate(read_gold(tmp_path / "gold"), tmp_path / "pages", ["auto"], Options(labeller="none"))
        return [one.lines[0] for one in found.unmatched]

    assert (unmatched(), len(parsed)) == ([], 1)
    (tmp_path / "gold/typo.jsonl").write_text(json.dumps({"page": "a.html", "kind": "plain", "lines": ["a b"]}))
    assert unmatched() == ["a b"]


def test_a_gold_list_that_is_not_on_its_page_is_pointed_out(evaluate, tmp_path):
    (tmp_path / "typo.jsonl").write_text(json.dumps({"page": "a.html", "lines": ["a b"], "rows": [["a", "b"]]}))
    result = evaluate("typo.jsonl", "--pages", "pages", "--segmenter", "mc", "--format", "json")
    assert json.loads(result.stdout)["mc"]["typo"]["cell_r"] == 0
    assert "typo.jsonl, line 1" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("missing.jsonl --pages pages", 1, "missing.jsonl: No such file"),
        ("gold --pages missing", 1, "missing is not a folder"),
        ("gold/films.jsonl --pages gold", 1, "line 1: there is no page a.html in gold"),
        ("pages/a.html --pages pages", 1, "a.html, line 1: expected one JSON object"),
        ("gold --pages pages --chart chart.txt", 2, "must end in .svg"),
        ("gold --pages pages --chart missing/chart.png", 1, "no folder missing"),
    ],
)
def test_wrong_input_gets_one_line(evaluate, arguments, status, cause):
    result = evaluate(*arguments.split())
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (status, "", 1)
    assert cause in result.stderr


def test_it_agrees_with_extract_and_the_reference_scorer(shared, listcrawl):
    gold, pages, options = (
        shared / "joined",
        shared / "joined/pages",
        ("--segmenter", "cmct", "--keep-all", "--labeller", "none", "--forms", "list", "--no-group"),
    )
    tables = listcrawl("extract", pages, "--format", "jsonl", *options).stdout
    command = [sys.executable, "-X", "utf8", shared / "tools/score.py", gold, "--json"]
    reference = subprocess.run(command, input=tables, capture_output=True, encoding="utf-8", check=True)
    ours = listcrawl("evaluate", gold, "--pages", pages, "--format", "json", *options)
    assert json.loads(ours.stdout) == {"cmct": json.loads(reference.stdout)}
