import json
import random
import subprocess
import sys

import pytest
from click.testing import CliRunner

from listcrawl.cli.evaluate import command
from listcrawl.core.errors import ListcrawlError
from listcrawl.evaluation.gold import gold_page, read_gold_pages
from listcrawl.evaluation.pages import Tally, page_figures, score_page
from listcrawl.evaluation.scoring import FoundTable

FILMS = [("1951", "High Tide", "drama"), ("1951", "The Lamp", "comedy"), ("1964", "Far Shore", "musical")]
ROWS = [{"text": f"{title} ({genre})", "context": [year]} for year, title, genre in FILMS]
GOLD = {"page": "ana.html", "fold": 1, "tables": [{"blocks": 2, "rows": ROWS}]}


def table(rows):
    return FoundTable([" ".join(row) for row in rows], rows)


def figures(*tables, gold=GOLD):
    return page_figures(score_page(gold_page(gold), map(table, tables)))


def test_a_table_is_whole_only_in_one_piece_and_with_its_context():
    assert figures(FILMS)["grouped"] == 1
    assert figures([row[1:] for row in FILMS])["whole"] == 0
    in_pieces = figures(FILMS[:2], FILMS[2:])
    assert (in_pieces["whole"], in_pieces["rows"], in_pieces["clean"]) == (0, 1, 1)


def test_junk_costs_cleanness_and_an_optional_table_does_not():
    junk = [("Home", "1"), ("About", "2")]
    assert figures(FILMS, junk)["clean"] == 0.5
    optional = {"optional": True, "rows": ["Home 1", "About 2"]}
    assert figures(FILMS, junk, gold={**GOLD, "tables": [*GOLD["tables"], optional]})["clean"] == 1


def test_the_command_tells_whole_pages_by_their_labels(tmp_path):
    lists = "".join(f"<h3>{year}</h3><ul><li><i>{title}</i> ({genre})</ul>" for year, title, genre in FILMS)
    (tmp_path / "ana.html").write_text(f"<h2>Films</h2>{lists}")
    other_fold = {"page": "missing.html", "fold": 2, "tables": []}
    (tmp_path / "gold.jsonl").write_text(f"{json.dumps(GOLD)}\n{json.dumps(other_fold)}")
    arguments = [str(tmp_path / "gold.jsonl"), "--pages", str(tmp_path), "--fold", "1", "--format", "json"]
    results = [json.loads(CliRunner().invoke(command, [*arguments, flag]).stdout) for flag in ("--group", "--no-group")]
    assert [result["auto"]["all"]["whole"] for result in results] == [1, 0]


@pytest.mark.parametrize("tables", [None, [{}], [{"rows": [5]}], [{"rows": [{"text": "a", "context": "b"}]}]])
def test_a_bad_label_is_named_by_file_and_line(tmp_path, tables):
    (tmp_path / "gold.jsonl").write_text(f"{json.dumps(GOLD)}\n{json.dumps({**GOLD, 'tables': tables})}")
    with pytest.raises(ListcrawlError, match=r"gold\.jsonl, line 2: "):
        read_gold_pages(tmp_path)


def spoiled(page, chance):
    """The page's gold tables, some of them cut, merged, interrupted or without their context."""
    tables = []
    for gold in page.tables:
        has_context, fault = chance.random() < 0.8, chance.randrange(7)
        rows = [[*row.context * has_context, *(row.cells or row.text.split(" ", 1))] for row in gold.rows[:60]]
        if fault == 0:
            rows = [[row[0], "flag", *row[1:]] for row in rows if chance.random() < 0.85]
        if fault == 1 and tables:
            tables[-1] += rows
        else:
            tables += [rows[:3], rows[3:]] if fault == 2 else [rows, [["Home", "page"]]] if fault == 3 else [rows]
    return [table(rows) for rows in tables if rows]


def test_every_figure_agrees_with_the_reference_scorer(shared):
    chance, total, records = random.Random(13), Tally(), []
    for page in (page for pages in read_gold_pages(shared / "whole").values() for page in pages if page.fold == 0):
        tables = spoiled(page, chance)
        total.update(score_page(page, tables))
        records += [json.dumps({"source": page.page, "lines": one.lines, "rows": one.rows}) for one in tables]
    scorer = [sys.executable, shared / "tools/score_pages.py", shared / "whole", "--fold", "0", "--json"]
    printed = subprocess.run(scorer, input="\n".join(records), capture_output=True, text=True, check=True).stdout
    assert page_figures(total) == json.loads(printed)["all"]
    assert 0.2 < page_figures(total)["whole"] < 0.8
