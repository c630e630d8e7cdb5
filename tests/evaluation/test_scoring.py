import json
import random
import subprocess
import sys

import pytest

from listcrawl.core.model import Column
from listcrawl.evaluation.gold import gold_list, read_gold
from listcrawl.evaluation.measures import Score
from listcrawl.evaluation.run import score_records
from listcrawl.evaluation.scoring import FoundTable, score_list

LINES = ["“High Tide” by Rui Prado (1951).", "The Lamp (1964)"]
ROWS = [["High Tide", "Rui Prado", "1951"], ["The Lamp", None, "1964"]]
COLUMNS = [{"concept": "work", "names": ["title", "título"]}, {"concept": "person", "names": ["author"]}, {}]
GOLD = gold_list({"page": "a.html", "lines": LINES, "rows": ROWS, "columns": COLUMNS})


def figures(rows, *names, **table):
    every = score_list(GOLD, [FoundTable(LINES, rows, **table)]).figures()
    return [every[name] for name in names]


def test_quotes_joining_words_and_a_full_stop_do_not_matter():
    rows = [["“High Tide”", "by Rui Prado", "1951"], ROWS[1]]
    assert figures(rows, "cell_f", "align_f", "rows", "lists", "tables", "keep_f") == [1] * 6


def test_a_stray_bracket_spoils_its_cell_row_and_list():
    rows = [["High Tide", "Rui Prado", "1951)."], ["The Lamp (1964)", None, None]]
    assert figures(rows, "cell_p", "cell_r", "cell_f", "rows", "lists") == [0.5, 0.4, 0.4444, 0, 0]


def test_a_right_cell_in_the_wrong_column_spoils_only_alignment():
    rows = [ROWS[0], ["The Lamp", "1964", None]]
    assert figures(rows, "cell_f", "lists", "align_f", "tables") == [1, 1, 0.8, 0]


def test_an_empty_column_spoils_the_table():
    assert figures([[*row, None] for row in ROWS], "align_f", "tables") == [1, 0]


def test_a_cell_must_be_a_piece_of_its_line():
    assert figures([["HighTide", "Rui Prado", "1951"], ROWS[1]], "cell_r") == [0.8]


def test_names_and_concepts_are_judged_where_the_gold_has_them():
    columns = [Column("Titulos", "work"), Column("writer", "person"), Column("anything")]
    assert figures(ROWS, "name", "concept", columns=columns) == [0.5, 1]


def test_only_confident_tables_count_as_sure():
    assert figures(ROWS, "sure_p", "sure_r", confidence=0.8) == [1, 1]
    assert figures(ROWS, "sure_p", "sure_r", confidence=0.79) == [None, 0]


def test_the_table_is_found_among_others_despite_small_differences():
    lines = ["An extra row", f"{LINES[0]}[12]", "The Lamps (1964)"]
    tables = [FoundTable(LINES[:1], ROWS[:1]), FoundTable(lines, [[None] * 3, ROWS[0], ["The Lamps", None, "1964"]])]
    assert score_list(GOLD, tables).right_cells == 4
    assert score_list(GOLD, tables[:1]) == Score(records=1, gold_cells=5, rows=2)


def test_other_kinds_of_list_count_against_the_filter():
    kinds = [gold_list({"page": "a", "kind": kind, "lines": LINES}) for kind in ("plain", "menu", "citation")]
    total = sum((score_list(gold, [FoundTable(LINES, ROWS)]) for gold in [GOLD, *kinds]), Score()).figures()
    assert [total[name] for name in ("keep_p", "keep_r", "keep_f", "menus", "cites")] == [0.3333, 1, 0.5, 1, 1]


def test_a_list_is_found_inside_a_joined_table_without_its_context():
    lines = ["Poems Other (1900)"] * 5 + [f"Novels {line}" for line in LINES]
    rows = [["Poems", "Other", None, "1900"]] * 5 + [["Novels", *row] for row in ROWS]
    assert score_list(GOLD, [FoundTable(lines, rows)]).right_tables == 1


def test_fields_left_together_are_sound_and_a_field_cut_in_two_is_not():
    assert figures([["High Tide” by Rui Prado", None, "1951"], ROWS[1]], "sound", "tables") == [1, 0]
    assert figures([["High", "Tide” by Rui Prado", "1951"], ROWS[1]], "sound") == [0]


def spoiled_table(gold, chance):
    """The gold table, with some of every kind of mistake."""
    lines = [line + chance.choice(["", "", "", "", "[1]", "x", " and more words"]) for line in gold.lines]
    spans = gold.spans or [[(0, 2), (2, len(line))][: chance.choice([1, 2])] for line in lines]
    slips, rows = chance.choice([[0], [0, 0, 0, 1, 4]]), []
    for line, row in zip(lines, spans, strict=True):
        cells = [span and line[max(0, span[0] - chance.choice(slips)) : span[1] + chance.choice(slips)] for span in row]
        rows.append(
            chance.choice([cells] * 20 + [cells[::-1], [None, *cells], [cell and cell.upper() for cell in cells]])
        )
    if chance.random() < 0.3:
        context, above = chance.choice(["1999", "Other works", lines[0][:4]]), chance.randrange(7)
        lines = ["Another row"] * above + [f"{context} {line}" for line in lines]
        rows = [["Another", "row"]] * above + [[context, *row] for row in rows]
    columns = [
        {"name": chance.choice([*column.names, "other"]).upper(), "concept": chance.choice([column.concept, "year"])}
        for column in gold.columns
    ]
    return {"source": gold.page, "lines": lines, "rows": rows, "columns": columns, "confidence": chance.random()}


@pytest.mark.parametrize("name", ["gold", "joined"])
def test_every_figure_agrees_with_the_reference_scorer(shared, name):
    gold, chance = read_gold(shared / name), random.Random(1)
    tables = [
        spoiled_table(one, chance) for lists in gold.values() for one in lists for _ in range(chance.randrange(3))
    ]
    command = [sys.executable, shared / "tools/score.py", shared / name, "--json"]
    reference = subprocess.run(
        command, input="\n".join(map(json.dumps, tables)), capture_output=True, text=True, check=True
    )
    ours = score_records(gold, tables)
    assert ours == json.loads(reference.stdout)
    assert 0 < ours["all"]["tables"] < ours["all"]["align_f"] < ours["all"]["cell_f"] < 1
