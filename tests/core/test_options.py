from pathlib import Path

import pytest

from listcrawl.core.errors import UsageError
from listcrawl.core.options import Options
from listcrawl.core.text.escape import for_spreadsheet, for_terminal
from listcrawl.dataset.runlog import options_record


def test_settings_and_arguments_spell_the_same_options():
    settings = {
        "LISTCRAWL_MIN_ROWS": "3",
        "LISTCRAWL_KEEP_ALL": "Yes",
        "LISTCRAWL_INDEX": "ix",
        "LISTCRAWL_LABELLER": "",
    }
    assert Options.from_settings(settings.get) == Options.of(min_rows=3, keep_all=True, index=Path("ix"))


@pytest.mark.parametrize(
    "wrong",
    [
        {"min_rows": "many"},
        {"min_rows": -1},
        {"keep_all": "perhaps"},
        {"segmenter": "best"},
        {"min_confidence": 80},
        {"min_confidence": "nan"},
        {"index": 5},
        {"minrows": 2},
    ],
)
def test_a_wrong_option_is_named(wrong):
    with pytest.raises(UsageError, match=next(iter(wrong))):
        Options.of(**wrong)


def test_a_run_records_the_limit_in_force_as_earlier_releases_did():
    options = Options(), Options(select="ul"), Options(select="ul", max_row_length=500)
    assert [options_record(each)["max_row_length"] for each in options] == [500, 0, 500]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "＝1"])
def test_a_formula_becomes_text(text):
    assert for_spreadsheet(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-3", "+2.5%", "a=b"])
def test_other_text_reaches_a_spreadsheet_unchanged(text):
    assert for_spreadsheet(text) == text


def test_no_control_character_reaches_a_terminal():
    assert for_terminal("a\x1b]0;x\x07\nb\x9b\u202e") == "a\ufffd]0;x\ufffd b\ufffd\ufffd"
