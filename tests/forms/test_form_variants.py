"""Each form of block in other subjects, languages and markup, from a page to its one table."""

from pathlib import Path

import pytest

from listcrawl import read_lists


def read_cases(path):
    cases = [case.splitlines() for case in path.read_text("utf-8").split("\n\n") if not case.startswith("#")]
    return [pytest.param(head, lines, id=f"{head.split()[0]}-{k}") for k, (head, *lines) in enumerate(cases)]


def parted(line):
    return [field.strip() for field in line.split("¦")]


def labelled_blocks(lines):
    blocks = [] if lines[0].startswith("=") else [("", [])]
    for line in lines:
        if line.startswith("="):
            blocks.append((line[1:].strip(), []))
        else:
            blocks[-1][1].append(parted(line))
    return blocks


@pytest.mark.parametrize(("head", "lines"), read_cases(Path(__file__).with_name("variants.txt")))
def test_what_a_reader_sees_as_one_table_is_one(head, lines):
    _, page, outer, block_html, row_html, cells, *lone = head.split(" | ")
    language, headings = page.split(": ")
    title, heading = headings.split(" / ")
    parts, wanted = [], []
    for k, (label, rows) in enumerate(labelled_blocks(lines)):
        if lone and len(rows) == 1:
            parts.append(lone[0].format(*rows[0], label=label))
        else:
            block = parted(block_html)[-1 if k else 0].format(label=label)
            parts.append(block.replace("…", "\n".join(row_html.format(*row) for row in rows)))
        wanted += [[label] * bool(label) + [cell.format(*row) for cell in parted(cells)] for row in rows]
    body = outer.replace("…", "\n".join(parts))
    tables = read_lists(f'<html lang="{language}"><main><h1>{title}</h1><h2>{heading}</h2>{body}</main>')
    assert [table.rows for table in tables] == [wanted]
