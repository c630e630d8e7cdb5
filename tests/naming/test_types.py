from datetime import date, timedelta
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from listcrawl.core.values.frames import to_array
from listcrawl.core.values.types import convert_cells, infer_type


def typed(cells, language, guessed=None):
    kind = infer_type(cells, language, guessed)
    return kind, convert_cells(cells, kind, language)


@pytest.mark.parametrize(
    ("language", "whole", "fraction", "days"),
    [
        ("en", "1,234", "1,234.5", ["March 12, 1994", "12 March 1994", "Sat, Mar. 12th, 1994", "1994-03-12"]),
        ("pt-BR", "1.234", "1.234,5", ["12 de março de 1994", "12/03/1994", "12 mar. 1994"]),
        ("es", "1.234", "1.234,5", ["12 de marzo de 1994", "12 de marzo del 1994", "12-03-1994"]),
        ("fr", "1 234", "1\u202f234,5", ["12 mars 1994", "12/03/1994"]),
        ("de", "1.234", "1.234,5", ["12. März 1994", "12.03.1994", "12. 3. 1994"]),
        ("ru", "1 234", "1 234,5", ["12 марта 1994", "12 марта 1994 года", "12 марта 1994 г.", "12.03.1994"]),
        ("de-CH", "1'234", "1'234.5", ["12. März 1994"]),
        ("ja", "1,234", "1,234.5", ["1994年3月12日"]),
    ],
)
def test_each_language_spells_numbers_and_dates_its_own_way(language, whole, fraction, days):
    assert typed([whole, "7"], language) == ("integer", [1234, 7])
    assert typed([fraction, "7"], language) == ("decimal", [Decimal("1234.5"), 7])
    assert typed(days, language) == ("date", [date(1994, 3, 12)] * len(days))


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12"],
        ["03/04/05"],
        ["03/04/2005"],
        ["12", "about 13"],
        ["1,23,4"],
        ["1,5"],
        ["1.234,5"],
        ["1.2.3"],
        ["+351", "+44"],
        ["9223372036854775808"],
        ["1e5"],
        ["$12", "€12"],
        ["12%", "12"],
        ["1990s"],
        ["100 m", "200m"],
        ["1994–1998"],
        ["March 1994"],
        ["February 30, 1994"],
        ["3:75"],
        ["25/04/1974", "04/25/1974"],
        ["²"],
    ],
)
def test_what_would_lose_something_stays_text(cells):
    assert typed(cells, "en") == ("string", cells)


def test_a_two_digit_year_is_ambiguous_in_every_language():
    assert typed(["03/04/05"], "pt")[0] == "string"


def test_one_cell_or_the_region_settles_the_order_of_day_and_month():
    assert typed(["03/04/2005", "25/04/2005"], "en")[1][0] == date(2005, 4, 3)
    assert typed(["03/04/2005", "04/25/2005"], None)[1][0] == date(2005, 3, 4)
    assert typed(["03/04/2005"], "en-US")[1] == [date(2005, 3, 4)]
    assert typed(["03/04/2005"], "en-GB")[1] == [date(2005, 4, 3)]


def test_the_type_records_what_a_guessed_language_settled():
    assert typed(["1.234"], None) == ("string", ["1.234"])
    assert typed(["1.234"], None, guessed="pt") == ("integer", [1234])
    assert typed(["1.234"], None, guessed="en") == ("decimal", [Decimal("1.234")])
    assert typed(["1,234"], None, guessed="pt") == ("decimal", [Decimal("1.234")])


def test_a_number_with_one_reading_needs_no_language():
    assert typed(["1.234,5", "−2"], None) == ("decimal", [Decimal("1234.5"), -2])
    assert typed(["7.5"], None, guessed="pt") == ("decimal", [Decimal("7.5")])


@pytest.mark.parametrize(
    ("cell", "seconds"),
    [("3:55", 235), ("1:02:03", 3723), ("1:23.45", 83.45), ("3'55\"", 235), ("2h 30min", 9000), ("90 минут", 5400)],
)
def test_durations(cell, seconds):
    assert typed([cell], "en") == ("duration", [timedelta(seconds=seconds)])


def test_cells_that_do_not_fit_their_type_come_back_unchanged():
    assert convert_cells(["12", None, "x"], "integer", "en") == ["12", None, "x"]
    assert convert_cells(["12"], "a later release's type", "en") == ["12"]


@settings(deadline=None, derandomize=True, max_examples=300)
@given(
    st.lists(st.text("0123456789.,:-/ +h", min_size=1, max_size=45), min_size=1, max_size=3),
    st.sampled_from(["en", "pt", None]),
)
def test_a_given_type_always_converts(cells, language):
    kind, values = typed(cells, language)
    assert (kind == "string") == isinstance(values[0], str)
    assert to_array(cells, kind, language).to_pylist() == values


def test_a_time_of_day_is_no_duration(label):
    tracks = label(["{Harbour Lights} – {3:55}", "{Paper Moon Rising} – {4:10}"], "Track listing")
    talks = label(["{9:30} – {Registration and coffee}", "{10:15} – {Opening talk}"], "Schedule")
    runs = label(["{Ana Lima} – {1:02:03}", "{Peter Holm} – {1:04:10}"], "Results")
    trains = label(["{14:32} – {Porto}", "{15:07} – {Braga}"], "Departures")
    assert (tracks.columns[1].type, runs.columns[1].type) == ("duration", "duration")
    assert (talks.columns[0].type, trains.columns[0].type) == ("string", "string")


def test_an_identifier_is_no_number(label):
    table = label(["Version: {1.10}, Phone: {5550102000}", "Version: {1.1}, Phone: {5550103000}"])
    assert [column.type for column in table.columns] == ["string", "string"]


def test_frames_convert_and_the_stored_cells_stay_text(label):
    lines = ["{Olinda}; {12 de março de 1994}; {1.234,5}; {2.500}", "{Recife}; {1º de maio de 1537}; {0,1}{}"]
    table = label(lines, language="pt")
    assert table.rows[0][2] == "1.234,5"
    assert table.to_arrow().schema.types == [pa.string(), pa.date32(), pa.decimal128(5, 1), pa.int64()]
    frame = table.to_pandas()
    assert list(frame.columns) == [column.name for column in table.columns]
    assert frame.iloc[0].tolist() == ["Olinda", pd.Timestamp(1994, 3, 12), 1234.5, 2500]
    assert frame.iloc[1, 1].year == 1537
    assert frame.iloc[1, 3] is pd.NA


def test_pandas_keeps_a_decimal_that_a_float_would_round(label):
    frame = label(["{pi}: {3.14159265358979323846}", "{half}: {0.5}"]).to_pandas()
    assert frame.iloc[0, 1] == Decimal("3.14159265358979323846")
