"""What holds for any page, however its blocks are nested."""

import random
from collections import Counter
from itertools import count

import pytest

from listcrawl.core.find import parse_page
from listcrawl.core.group import group_lists
from listcrawl.core.model import Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract

LABELS = ["2019", "2020:", "March", "France", "Spain", "<b>Albums</b>", "A", "Week 2", ":", "–", "", "Show more"]
HOLDERS = [
    *("<ul>{}</ul>", "<ol>{}</ol>", "<div>{}</div>", "<p>{}</p>", "<dl>{}</dl>", "<table><tr><td>{}</table>"),
    *("<li>{label}{}</li>", "<li>{label}<ul>{}</ul></li>", "<h2>{label}</h2>{}", "<h3>{label}</h3><ul>{}</ul>"),
    *("<dt>{label}</dt><dd>{}</dd>", "<b>{label}</b><br>{}", "<div role=listitem>{}</div>", "<aside>{}</aside>"),
]
ROWS = ["<li>{}</li>", "<li>2018 – {}</li>", "{}<br>", "<p>{}</p>", "<dd>{}</dd>", "<div><h4>T</h4><p>{}</p></div>"]


def tangle(chance, numbers, depth=3):
    if depth == 0 or chance.random() < 0.25:
        row = chance.choice(ROWS)
        return "".join(row.format(f"Row{next(numbers)}x – flute") for _ in range(chance.randint(1, 4)))
    holder = chance.choice(HOLDERS)
    parts = range(chance.randint(1, 3))
    return "".join(holder.format(tangle(chance, numbers, depth - 1), label=chance.choice(LABELS)) for _ in parts)


def pages(number):
    chance = random.Random(13)
    return [Page(tangle(chance, count()).encode(), "page.html", truncated=k % 5 == 0) for k in range(number)]


def named_rows(extraction):
    return Counter(word for one in extraction.lists for line in one.lines for word in line.split() if "Row" in word)


def test_grouping_loses_and_doubles_no_row():
    for page in pages(150):
        found = parse_page(page, Options())
        grouped = group_lists(found, Options())
        assert named_rows(grouped) == named_rows(found), page.body
        indexes = [one.index for one in grouped.lists]
        assert len(set(indexes)) == len(indexes), page.body


@pytest.mark.parametrize("options", [{"keep_all": True}, {"select": "div"}])
def test_cells_are_pieces_of_their_rows_in_order(options):
    for page in pages(30):
        for table in extract(page, Options(labeller="none", **options)).tables:
            for line, spans in zip(table.lines, table.cells, strict=True):
                edges = [edge for span in spans if span for edge in span]
                assert len(spans) == len(table.columns), page.body
                assert edges == sorted(edges), page.body
                assert all(0 <= edge <= len(line) for edge in edges), page.body


@pytest.mark.parametrize("level", ["<ul><li>2019", "<dl><dt>a<dd>b", "<div role=listitem>a", "<div>a<br>b<br>c"])
def test_deep_nesting_needs_no_recursion(level):
    assert extract(Page(level.encode() * 1200, "page.html"), Options(), stages=("filter",)).status == "ok"
