"""Each kind of value fault in other spellings, languages and markup, from a page to its typed table."""

import re
from decimal import Decimal
from pathlib import Path

import pytest

from listcrawl import read_lists


def read_cases(path):
    blocks = [block.splitlines() for block in path.read_text("utf-8").split("\n\n") if not block.startswith("#")]
    return [pytest.param(head, rows, id=f"{head.split()[0]}-{k}") for k, (head, *rows) in enumerate(blocks)]


def parted(line):
    return [field.strip() for field in line.split("¦")]


@pytest.mark.parametrize(("head", "lines"), read_cases(Path(__file__).with_name("variants.txt")))
def test_a_cell_means_what_the_page_means(head, lines):
    _, language, html, cells, *after = (part.replace("&#124;", "|") for part in head.split(" | "))
    rows = list(map(parted, lines))
    items = "".join(f"<li>{html.format(*row)}</li>" for row in rows)
    tables = read_lists(f'<html lang="{language}"><main><h1>Valley club</h1><ul>{items}</ul>{"".join(after)}</main>')
    wanted = [[cell.format(*row) or None for cell in parted(cells)] for row in rows]
    assert [table.rows for table in tables][:1] == [wanted]

    if len(rows[0]) > 1 + max(map(int, re.findall(r"\{(\d)\}", html + cells))):
        values = [row[-1] if row[-1].count("-") == 2 else Decimal(row[-1]) for row in rows]
        columns = [column.to_pylist() for column in tables[0].to_arrow().columns]
        assert values in [[str(value) if hasattr(value, "year") else value for value in column] for column in columns]
