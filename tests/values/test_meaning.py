"""The rule for what may fall between cells holds whatever the network does, so here its cuts are drawn at random."""

from itertools import pairwise
from random import Random

import pytest

from listcrawl.core.model import CandidateList, Mark, Row
from listcrawl.core.segment.meaning import mended
from listcrawl.core.segment.protocol import Segmentation
from listcrawl.core.text.tokens import tokenize

MEANINGFUL = (
    "Quiet Harbour ¦ not ¦ formerly ¦ Łódź ¦ 青木 ¦ -$4.20 ¦ –5 °C ¦ 600 av. J.-C. ¦ < 100 ¦ c. 1500 ¦ until 1988 ¦ 6 ½"
    " ¦ 10⁻³ ¦ ~$75 ¦ 500+ ¦ AD 79 ¦ 12% ¦ ± 3 ¦ † 1920 ¦ ★★☆ ¦ 2019년 3월 1일 ¦ ٤٢٠ ¦ from 1990 ¦ ▲ 4 ¦ C++ ¦ 20 €"
)
SEPARATORS = (" – ", ": ", ", ", " | ", "; ", " - ")


def random_cells(row, width, random):
    """Runs of tokens, in order, with any tokens between them left out."""
    tokens = tokenize(row)
    edges = sorted(random.choices(range(len(tokens) + 1), k=2 * width))
    runs = zip(edges[::2], edges[1::2], strict=True)
    return tuple((tokens[first][0], tokens[after - 1][1]) if first < after else None for first, after in runs)


def mend(rows, cells, kind="record", confidence=0.9):
    return mended(CandidateList(0, tuple(rows)), Segmentation(tuple(cells), kind, confidence))


def assert_well_formed(rows, table):
    assert len({len(cells) for cells in table}) == 1
    for row, cells in zip(rows, table, strict=True):
        spans = [span for span in cells if span]
        assert all(0 <= start < end <= len(row.text) for start, end in spans), (row, cells)
        assert all(left[1] <= right[0] for left, right in pairwise(spans)), (row, cells)


def test_nothing_that_means_something_falls_between_cells():
    random = Random(12)
    for _ in range(300):
        width, separators = random.randint(2, 4), random.choices(SEPARATORS, k=3)
        fields = [random.sample(MEANINGFUL.split(" ¦ "), width) for _ in range(4)]
        rows = [Row(each[0] + "".join(map(str.__add__, separators, each[1:]))) for each in fields]
        cut = [random_cells(row, width, random) for row in rows]
        table = mend(rows, cut, random.choice(["record", "plain"]), random.random()).cells
        assert_well_formed(rows, table)
        for row, cells, each in zip(rows, table, fields, strict=True):
            kept = {offset for span in cells if span for offset in range(*span)}
            start = 0
            for field, separator in zip(each, [*separators, ""], strict=False):
                lost = [sign for offset, sign in enumerate(field, start) if offset not in kept and sign not in " ."]
                assert not lost, (row.text, [span and row.text[slice(*span)] for span in cells])
                start += len(field) + len(separator)


def test_any_text_and_markup_give_cells_in_order():
    random = Random(13)
    pieces = [*"()[]\"'«»-–:,.、（）$%?/", " ", " ", " – ", "12", "1994", "½", "km", "by", "c.", "Ada", "年", "BC", "à"]
    for _ in range(600):
        rows, shape = [], random.choices(pieces, k=random.randint(1, 9))
        for _ in range(3):
            text = " ".join("".join(random.choice([piece] * 5 + pieces[-9:-7]) for piece in shape).split()) or "x"
            edges = sorted(random.choices(range(len(text) + 1), k=2))
            kind = random.choice(["struck", "image", "formula", "code", "link", "span"])
            rows.append(Row(text, (Mark(kind, *edges),)))
        cut = [random_cells(row, 3, random) for row in rows]
        assert_well_formed(rows, mend(rows, cut, random.choice(["record", "plain"]), random.random()).cells)


def mended_lines(*lines):
    """Each line has its cells in braces."""
    rows = [Row(line.replace("{", "").replace("}", "")) for line in lines]
    edges = [[at - k for k, at in enumerate(at for at, sign in enumerate(line) if sign in "{}")] for line in lines]
    table = mend(rows, [tuple(zip(each[::2], each[1::2], strict=True)) for each in edges]).cells
    return [
        " ¦ ".join(row.text[slice(*span)] for span in cells if span) for row, cells in zip(rows, table, strict=True)
    ]


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("{600} {av. J.-C}. : {Fondation}", "600 av. J.-C. ¦ Fondation"),
        ("{Rent} – -{$35.00}", "Rent ¦ -$35.00"),
        ("{Little tern} {about} {100}", "Little tern ¦ about 100"),
        ("{1} {3/4} {cups flour}", "1 3/4 cups ¦ flour"),
        ("{Quiet Harbour} -{1994}", "Quiet Harbour ¦ 1994"),
        ("{Ada Finch} (–{1920})", "Ada Finch ¦ –1920"),
        ("{Ada Finch} as {Nora}", "Ada Finch ¦ Nora"),
        ("{Ada Finch} (formerly {Ada Reis})", "Ada Finch ¦ formerly Ada Reis"),
        ("{Ada Finch}, {112th} overall by the {Otters}", "Ada Finch ¦ 112th overall ¦ Otters"),
        ("{Short film} – {15 min}. {23 sec}", "Short film ¦ 15 min. 23 sec"),
        ("{Essay} – {A}-", "Essay ¦ A-"),
        ("{Reyes} {15}'", "Reyes ¦ 15'"),
        ("{Rings}: {$150} - {$300}", "Rings ¦ $150 - $300"),
        ("{$500} - {1,000} ({12})", "$500 - 1,000 ¦ 12"),
        ("{Anel} | {R$ 9,90} – {R$ 25}", "Anel ¦ R$ 9,90 – R$ 25"),
        ("{Ring}: {10 €} – {20 €}", "Ring ¦ 10 € – 20 €"),
        ("{Ring}: {10} - {20 €}", "Ring ¦ 10 - 20 €"),
        ("{Apples} - {3} - {4 €}", "Apples ¦ 3 ¦ 4 €"),
        ("{Bolts} - {$4.50} - {12}", "Bolts ¦ $4.50 ¦ 12"),
        ("{Watch}: {$950} – {1965}", "Watch ¦ $950 ¦ 1965"),
        ("{Room 12} - {20 €}", "Room 12 ¦ 20 €"),
        ("{$5} - {10 pencils}", "$5 ¦ 10 pencils"),
        ("{Rings} - {$30} - {$5}", "Rings ¦ $30 ¦ $5"),
        ("{Rings} - {$30} - {1994}", "Rings ¦ $30 ¦ 1994"),
        ("{Fri}, {6 Mar 2026} – {Quiz}", "Fri, 6 Mar 2026 ¦ Quiz"),
        ("{Quiz}: {Thursday}, {Sep 12}", "Quiz ¦ Thursday, Sep 12"),
        ("{Freitag}, {06.03.2026}: {Quiz}", "Freitag, 06.03.2026 ¦ Quiz"),
        ("{The Sun}, {6 March 2026}", "The Sun ¦ 6 March 2026"),
        ("{Monday}, {10 pupils}", "Monday ¦ 10 pupils"),
        ("{1991} {Point Break}", "1991 ¦ Point Break"),
    ],
)
def test_a_cut_is_mended(line, cells):
    assert mended_lines(line) == [cells]


def test_a_word_that_names_a_field_goes_only_if_it_names_the_column():
    assert mended_lines("{Ada} (d. {1920})", "{Tom} (d. {1931})") == ["Ada ¦ 1920", "Tom ¦ 1931"]
    assert mended_lines("{Ada} (d. {1920})", "{Tom} ({1931})", "{Lena} ({1940})")[0] == "Ada ¦ d. 1920"
    assert mended_lines("{Ada} (until {1920})", "{Tom} (until {1931})")[0] == "Ada ¦ until 1920"


@pytest.mark.parametrize("word", ["now", "Sale", "стало", "au lieu de"])
@pytest.mark.parametrize("count", [1, 3])
def test_a_word_between_a_struck_price_and_the_new_one_is_no_cell(word, count):
    """One row has only its gaps closed, and three are cut by their form."""
    rows = [Row(f"Tea – $9 {word} $5", (Mark("struck", 6, 8),))] * count
    cells = ((0, 3), (6, 8), (10 + len(word), 12 + len(word)))
    assert mend(rows, [cells] * count).cells == (cells,) * count


@pytest.mark.parametrize(
    "lines",
    [
        ["{Acme}: {$120} - {$135}", "{Globex}: {$88} - {$71}"],
        ["{Apples}: {3} - {4 €}", "{Pears}: {12} - {6 €}"],
        ["{Sun}, {7 March 2003}, {Sport}", "{Times}, {8 May 2004}, {News}"],
    ],
)
def test_other_rows_show_that_a_seeming_range_or_weekday_is_two_cells(lines):
    assert [line.count("¦") for line in mended_lines(*lines)] == [2, 2]


def test_a_single_price_among_ranges_leaves_them_whole():
    assert mended_lines("{Suite}: {$150} - {$300}", "{Cabin}: {$70} - {ask}")[0] == "Suite ¦ $150 - $300"


def test_prices_that_fall_in_one_row_are_parted_in_all():
    lines = mended_lines("{Acme} - {$120 - $135}", "{Globex} - {$88 - $71}", "{Initech} - {$5.25 - $5.80}")
    assert lines == ["Acme ¦ $120 ¦ $135", "Globex ¦ $88 ¦ $71", "Initech ¦ $5.25 ¦ $5.80"]
    assert mended_lines("{Acme} - {$120 - $135}", "{Initech} - {$5.25 - $5.80}")[1] == "Initech ¦ $5.25 - $5.80"


@pytest.mark.parametrize(("second", "width"), [("Barn: 1872", 2), ("Barn: ruined", 3), ("Barn, 1872", 3)])
def test_two_columns_of_values_that_take_turns_after_one_separator_are_one(second, width):
    cells = [((0, 4), (6, 13), None), ((0, 4), None, (6, len(second)))]
    assert len(mend([Row("Wall: c. 1250"), Row(second)], cells).cells[0]) == width
