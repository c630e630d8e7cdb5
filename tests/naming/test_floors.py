"""Regression floors. The shipped model was trained on the gold lists, so these figures are never quoted as accuracy."""

import json
from dataclasses import replace

from listcrawl.cli.label import source_pages
from listcrawl.core.find import parse_page
from listcrawl.core.label import label_tables
from listcrawl.core.label.headerless.columns import label_data
from listcrawl.core.label.labellers import labeller_named
from listcrawl.core.model import Column, Extraction, Table
from listcrawl.core.options import Options
from listcrawl.evaluation.scoring import name_key
from listcrawl.sources import read_file
from listcrawl.sources.cell_files import read_data


def is_accepted(column, names):
    return name_key(column.name) in map(name_key, names)


def named_columns(shared, gold):
    parsed = parse_page(next(read_file(str(shared / "pages" / gold["page"]))))
    candidate = next((each for each in parsed.lists if each.lines[:8] == gold["lines"]), None)
    if candidate is None:
        return []
    cells = tuple(tuple(span and tuple(span) for span in row) for row in gold["spans"])
    table = Table(parsed.page, replace(candidate, rows=candidate.rows[:8]), cells, [Column("")] * len(cells[0]), "gold")
    return label_tables(Extraction(parsed.page, tables=(table,), evidence=parsed.evidence), Options()).tables[0].columns


def test_gold_columns(shared):
    lines = [
        line for path in sorted(shared.glob("gold/*.jsonl")) for line in path.read_text("utf-8").split("\n") if line
    ]
    records = [gold for gold in map(json.loads, lines) if gold["kind"] == "record"][::3]
    pairs = [pair for gold in records for pair in zip(named_columns(shared, gold), gold["columns"], strict=False)]
    assert len(pairs) > 550
    assert sum(column.concept == label["concept"] for column, label in pairs) / len(pairs) >= 0.95
    assert sum(is_accepted(column, label["names"]) for column, label in pairs) / len(pairs) >= 0.87


def test_sites(shared):
    accepted = []
    for site in sorted((shared / "naming").iterdir()):
        data, pages = read_data(str(site / "data.csv")), source_pages([str(site / "pages")])
        columns = label_data(data.columns, pages, (), labeller_named("auto", None)).columns
        accepted += map(is_accepted, columns, json.loads((site / "expected.json").read_text("utf-8")))
    assert len(accepted) == 47
    assert sum(accepted) >= 45
