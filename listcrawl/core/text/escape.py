"""Keeps a page's text as text where a terminal or a spreadsheet would act on it."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_PLAIN_NUMBER = re.compile(r"[+-]?[0-9]+(?:[.,][0-9]+)*%?")


def for_terminal(text: str) -> str:
    """One line with no control character and no change of writing direction."""
    return _CONTROLS.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def for_spreadsheet(text: str) -> str:
    """A CSV field that no spreadsheet runs: an apostrophe goes before whatever could start a formula."""
    return f"'{text}" if _FORMULA_START.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text
