"""Figures 4.4 to 4.10 of Marx (2013), with the paper's punctuation in rows of our own."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from listcrawl.baselines.rules import split_by_rule
from listcrawl.core.options import RULES, Options
from listcrawl.evaluation.gold import read_gold
from listcrawl.evaluation.run import evaluate

BOOKS = [["Maré Alta", "Rui Prado", "1951"], ["O Farol", "Inês Serra", "1964"], ["Sete Chaves II", "Ivo Matos", "1978"]]
DASHES, DASH_AND_BRACKETS, COMMAS, COMMA_AND_BRACKETS = "{} - {} - {}", "{} - {} ({})", "{}, {}, {}", "{}, {} ({})"
PROSE = [
    "Maré Alta: um conto de Rui Prado, lançado em 1951",
    "O Farol: um conto de Inês Serra, lançado em 1964",
    "Sete Chaves II: um conto de Ivo Matos que saiu em 1978",
]


def books(*templates):
    return [template.format(*book) for template, book in zip(templates, BOOKS, strict=True)]


def split(rule, lines):
    cells = split_by_rule(rule, lines)
    return [[span and line[slice(*span)] for span in row] for line, row in zip(lines, cells, strict=True)]


def whole(lines):
    return [[line] for line in lines]


ONLY_TITLES = [[title, f"{author} ({year})"] for title, author, year in BOOKS]
AT_THE_COLON = [line.split(": ") for line in PROSE]
FIGURES = {
    "4.4a": ("csp", books(*[DASHES] * 3), BOOKS),
    "4.4b": ("csp", books(*[DASH_AND_BRACKETS] * 3), ONLY_TITLES),
    "4.5a": ("mc", PROSE, AT_THE_COLON),
    "4.5b": (
        "mc",
        books(COMMA_AND_BRACKETS, DASH_AND_BRACKETS, DASH_AND_BRACKETS),
        [["Maré Alta, Rui Prado", "1951)"], ["O Farol - Inês Serra", "1964)"], ["Sete Chaves II - Ivo Matos", "1978)"]],
    ),
    "4.6a": ("uc", books(COMMAS, DASHES, DASHES), BOOKS),
    "4.6b": ("uc", books(COMMA_AND_BRACKETS, DASH_AND_BRACKETS, DASH_AND_BRACKETS), ONLY_TITLES),
    "4.7a": ("cmv", PROSE, AT_THE_COLON),
    "4.7b": ("cmv", books(*[DASH_AND_BRACKETS] * 3), ONLY_TITLES),
    "4.8a": ("ccsp", books(*[DASH_AND_BRACKETS] * 3), BOOKS),
    "4.8b": ("ccsp", (mixed := books(COMMA_AND_BRACKETS, DASH_AND_BRACKETS, DASHES)), whole(mixed)),
    # Our copy garbles this figure's input, so this is the case that its text describes: one row lacks a separator.
    "4.9a": ("cmcl", books(DASH_AND_BRACKETS, DASH_AND_BRACKETS, "{} - {}"), [*BOOKS[:2], [*BOOKS[2][:2], None]]),
    "4.9b": ("cmcl", (mixed := books(COMMAS, DASH_AND_BRACKETS, DASH_AND_BRACKETS)), whole(mixed)),
    "4.10a": ("cmct", books(DASH_AND_BRACKETS, DASH_AND_BRACKETS, "{} - {}"), [*BOOKS[:2], [*BOOKS[2][:2], None]]),
    "4.10b": (
        "cmct",
        PROSE,
        [
            ["Maré Alta", "um conto de Rui Prado", "lançado em 1951"],
            ["O Farol", "um conto de Inês Serra", "lançado em 1964"],
            ["Sete Chaves II", "um conto de Ivo Matos que saiu em 1978", None],
        ],
    ),
}


@pytest.mark.parametrize(("rule", "lines", "expected"), FIGURES.values(), ids=FIGURES)
def test_the_papers_figures(rule, lines, expected):
    assert split(rule, lines) == expected


@pytest.mark.parametrize("rule", ["csp", "mc", "uc", "cmv"])
def test_a_tie_goes_to_the_character_that_occurs_first(rule):
    assert split(rule, ["a; b, c", "d; e, f"]) == [["a", "b, c"], ["d", "e, f"]]
    assert split(rule, ["a, b; c", "d, e; f"]) == [["a", "b; c"], ["d", "e; f"]]


def test_cmv_prefers_a_steady_character_to_a_frequent_one():
    lines = ["a, b, c, d: 1", "e: 2", "f, g: 3"]
    assert split("cmv", lines) == [["a, b, c, d", "1"], ["e", "2"], ["f, g", "3"]]
    assert split("mc", lines)[0] == ["a", "b", "c", "d: 1"]


def test_cmct_leaves_out_a_rare_character():
    assert split("cmct", ["a - b (c)", "d - e (f)", "g - h! (i)"])[2] == ["g", "h!", "i"]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("separator", ["_", "^", "]", "\\", "-", "、", "،", "★"])
def test_any_character_but_a_letter_digit_or_space_can_separate(rule, separator):
    assert split(rule, [f"a {separator}{separator} b", f"c{separator}d"]) == [["a", "b"], ["c", "d"]]


@pytest.mark.parametrize("rule", RULES)
def test_a_vowel_sign_is_part_of_its_letter(rule):
    assert split(rule, ["दिल्ली - भारत", "काशी - भारत"]) == [["दिल्ली", "भारत"], ["काशी", "भारत"]]


@pytest.mark.parametrize("rule", RULES)
def test_lists_with_nothing_to_cut_or_nothing_to_keep_stay_whole(rule):
    assert split(rule, ["one row"]) == [["one row"]]
    assert split(rule, ["--", "--"]) == [["--"], ["--"]]
    assert split(rule, []) == []


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.text(min_size=1) | st.text("ab ,-(", min_size=1), min_size=1, max_size=6), st.sampled_from(RULES))
def test_cells_are_trimmed_pieces_of_their_line_in_order(lines, rule):
    cells = split_by_rule(rule, lines)
    assert len({len(row) for row in cells}) == 1
    for line, row in zip(lines, cells, strict=True):
        offsets = [offset for span in row if span for offset in span]
        assert offsets == sorted(offsets)
        assert all(line[start:end] == line[start:end].strip() != "" for start, end in filter(None, row))


def test_the_rules_reach_their_known_figures_on_the_gold_set(shared):
    known = {"csp": 0.381, "mc": 0.388, "uc": 0.375, "cmv": 0.433, "ccsp": 0.515, "cmcl": 0.490, "cmct": 0.493}
    # Only record lists count in cell_f, and leaving out the others halves the pages to parse.
    records = [one for lists in read_gold(shared / "gold").values() for one in lists if one.kind == "record"]
    results = evaluate({"gold": records}, shared / "pages", RULES, Options(keep_all=True, labeller="none")).results
    assert {rule: results[rule]["all"]["cell_f"] for rule in RULES} == pytest.approx(known, abs=0.02)
