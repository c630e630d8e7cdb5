import json
from contextlib import closing
from dataclasses import fields, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from listcrawl.baselines.listextract import OUR_READING, Settings, run_phases, split
from listcrawl.baselines.listextract.consistency import Consistency
from listcrawl.baselines.listextract.lines import Line, Run
from listcrawl.baselines.listextract.quality import Quality
from listcrawl.baselines.listextract.value_types import type_of
from listcrawl.core.model import Page, Row
from listcrawl.search.reader import open_index
from listcrawl.search.writer import add_pages

CORPUS = """<html><table>
<tr><td>Gull Bros<td>High Tide<tr><td>Heron Films<td>The Lamp<tr><td>Otter<td>Seven Keys
</table><p>We saw Paper Moons, and Paper Moons again. Paper Moons is long."""
FILMS = [
    ["High Tide", "Gull Bros", "1953"],
    ["The Lamp", "Heron Films", "1957"],
    ["Seven Keys", "Otter", "1960"],
    ["Paper Moons", "Gull Bros", "1962"],
]
JOINED = [" ".join(row) for row in FILMS]


@pytest.fixture(scope="module")
def index_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    add_pages(
        folder,
        [Page(CORPUS.encode(), "corpus"), Page(b"<p>salt water<p>deep blue sea<p>and so on, and on" * 100, "filler")],
    )
    return folder


@pytest.fixture
def corpus(index_folder):
    with closing(open_index(index_folder)) as index:
        yield index


def phases(lines, corpus=None, settings=OUR_READING):
    return {
        phase: [[span and line[slice(*span)] for span in row] for line, row in zip(lines, table.cells, strict=True)]
        for phase, table in run_phases(lines, corpus, settings).items()
    }


def test_the_corpus_divides_what_types_alone_cannot(corpus):
    assert phases(JOINED, corpus)["refine"] == FILMS
    assert phases(JOINED)["refine"] == [[f"{title} {studio}", year] for title, studio, year in FILMS]


def test_the_language_model_alone_finds_phrases(corpus):
    assert phases(["salt water deep blue sea"], corpus)["split"] == [["salt water", "deep blue sea"]]


def test_alignment_splits_a_long_row_again():
    after = phases(["Ana Serra 12 Porto", "Rui Prado 7 Braga", "Ivo Matos 31 Faro, Sul"])
    assert after["split"][2] == ["Ivo Matos", "31", "Faro", "Sul"]
    assert after["align"][2] == ["Ivo Matos", "31", "Faro, Sul"]


def test_alignment_puts_a_short_rows_fields_in_their_columns():
    after = phases(["Tide 1953 $4,000", "Lamp 1957 $12,500", "Keys 1960 $50", "Heron $300", "1962 $900"])
    assert after["split"][3:] == [["Heron", "$300", None], ["1962", "$900", None]]
    assert after["align"][3:] == [["Heron", None, "$300"], [None, "1962", "$900"]]


MISREAD = ["1994 – High Tide (Rui Prado)", "1996 – The Lamp (Ana Serra)", "1999 – Seven Keys, Part Two (Ivo Matos)"]


def test_refinement_repairs_a_row_that_the_first_two_phases_got_wrong():
    after = phases(MISREAD)
    assert after["split"][2] == ["1999", "Seven Keys", "Part Two", "Ivo Matos"]
    assert after["align"][2] == ["1999", "Seven Keys", "Part Two (Ivo Matos)"]
    assert after["refine"] == [*after["align"][:2], ["1999", "Seven Keys, Part Two", "Ivo Matos"]]


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("number", ["7", "2,500", "-3.5", "45%", "3:55", "2nd", "1."]),
        ("date", ["1953", "1964–68", "March 12, 1994", "12 de março de 1994", "1958-03-14", "3/4/05"]),
        ("money", ["$4,000", "US$ 2.7 billion", "R$ 1.234,50", "30 €"]),
        ("url", ["https://example.org/a?b", "www.example.org"]),
        ("email", ["ana.serra@example.org"]),
        ("phone", ["(555) 010-0199", "+55 11 5555-0100", "555-010-0199"]),
        (None, ["March", "7 Keys", "1953 1957", ""]),
    ],
)
def test_types(kind, texts):
    assert [type_of(text) for text in texts] == [kind] * len(texts)


def test_a_field_keeps_a_bracket_only_with_its_partner():
    line = Line('(Not) Dune (1984) "Two Words" Rest')
    runs = [(0, 1), (0, 2), (1, 3), (2, 3), (3, 5), (4, 6)]
    assert [line.field(Run(*run)).text for run in runs] == [
        *("Not", "(Not) Dune", "Dune (1984)", "1984", "Two Words", 'Words" Rest')
    ]


@pytest.mark.parametrize(("weights", "best"), [((1, 0, 0), "1962"), ((0, 1, 0), "Paper Moons"), ((0, 0, 1), "Otter")])
def test_each_part_of_field_quality_favours_its_own_field(corpus, weights, best):
    line = Line("Paper Moons Otter 1962")
    quality = Quality(line, corpus, Settings(quality_weights=weights, length_exponent=0))
    candidates = [line.field(Run(start, stop)) for stop in range(5) for start in range(stop)]
    assert max(candidates, key=quality.of).text == best


@pytest.mark.parametrize(
    ("weights", "first", "like", "unlike"),
    [
        ((1, 0, 0, 0), "1953", "March 1, 1960", "53"),
        ((0, 1, 0, 0), "Gull Bros", "Otter", "High Tide"),
        ((0, 0, 1, 0), "AB-12", "XY-34", "a long remark"),
        ((0, 0, 0, 1), "(Gull)", "(1953)", "– Gull,"),
    ],
)
def test_each_part_of_consistency(corpus, weights, first, like, unlike):
    first, like, unlike = (line.field(line.whole) for line in map(Line, (first, like, unlike)))
    consistency = Consistency(corpus, Settings(consistency_weights=weights))
    assert consistency.between(first, like) == 1
    assert consistency.between(first, unlike) < 0.2


OTHER_READINGS = {
    "quality_weights": (0, 0, 1),
    "length_exponent": 0,
    "count_gaps": False,
    "consistency_weights": (0, 1, 0, 0),
    "typical_cells": 0,
    "refined_share": 0,
    "table_score": max,
}


@pytest.mark.parametrize("name", [field.name for field in fields(Settings)])
def test_each_open_point_is_a_setting_with_an_effect(name):
    lines = [*MISREAD, "Heron (Eva Lima)", "Otter 7 Ghost 12 Lamp March 12, 1994"]
    assert run_phases(lines, None, replace(OUR_READING, **{name: OTHER_READINGS[name]})) != run_phases(lines, None)


def test_a_tables_score_is_the_mean_quality_of_its_fields():
    # A type gives a third, and a lone word with no corpus nothing.
    assert run_phases(["Otter 1953", "Heron 1957"], None)["refine"].score == pytest.approx(1 / 6)


PIECES = st.sampled_from(["Otter", "Gull Bros", "1953", "$4", " ", " ", ", ", " – ", "(", ")", '"', ":", "日本、"])
LINES = st.lists(st.text(min_size=1) | st.lists(PIECES, min_size=1, max_size=14).map("".join), min_size=1, max_size=5)


def test_cells_are_pieces_of_their_line_in_order_and_no_word_is_lost(corpus):
    @settings(derandomize=True, max_examples=200, deadline=None, database=None)
    @given(LINES, st.sampled_from([None, corpus]), st.booleans())
    def check(lines, corpus, count_gaps):
        cells = split([Row(line) for line in lines], corpus, Settings(count_gaps=count_gaps))
        assert len({len(row) for row in cells}) == 1
        assert all(map(any, zip(*cells, strict=True)))
        for line, row in zip(lines, cells, strict=True):
            spans = [span for span in row if span]
            offsets = [offset for span in spans for offset in span]
            assert offsets == sorted(offsets)
            assert all(0 <= start < end <= len(line) for start, end in spans)
            kept = "".join(line[start:end] for start, end in spans)
            assert [*filter(str.isalnum, kept)] == [*filter(str.isalnum, line)]

    check()


class CountingCorpus:
    questions = 0

    def answer(self, *_):
        self.questions += 1
        return 0

    phrase_count = cell_count = share_column = answer


def work(rows, words):
    corpus = CountingCorpus()
    split([Row(" ".join(["Otter", "12"] * (words // 2)))] * rows, corpus)
    return corpus.questions


def test_work_is_linear_in_rows_and_bounded_in_words():
    assert work(400, 6) <= 10 * work(40, 6)
    assert work(2, 20_000) <= 1.2 * work(2, 150)


def test_the_command_says_once_that_it_has_no_index(tmp_path, listcrawl, index_folder):
    for name in "ab":
        (tmp_path / f"{name}.html").write_text("<ul>" + "".join(f"<li>{line}" for line in JOINED) + "</ul>")
    arguments = ("extract", tmp_path, "--segmenter", "listextract", "--keep-all", "--format", "jsonl")
    without, with_index = listcrawl(*arguments), listcrawl(*arguments, "--index", index_folder)
    assert without.stderr.count("types and syntax alone") == 1
    assert len(without.stdout.splitlines()) == 2
    assert "types and syntax" not in with_index.stderr
    table = json.loads(with_index.stdout.splitlines()[0])
    assert (table["rows"], table["segmenter"], table["confidence"]) == (FILMS, "listextract", None)
