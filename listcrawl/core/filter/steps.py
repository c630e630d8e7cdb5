"""Steps are no records, also where the page types their numbers or sets them in an element of their own."""

import re

from listcrawl.core.model import Table

_STEP = re.compile(r"(?:(?:step|stap|schritt|étape|passo|paso|шаг) ?)?0?(\d{1,3})[.:)]?", re.IGNORECASE)
_FEWEST_WORDS = 6


def are_steps(table: Table) -> bool:
    """Whether the table is only sentences, counted from 1. Numbered names and titles are a ranking."""
    if len(table.columns) != 2:
        return False
    sentences = 0
    for count, (line, (number, text)) in enumerate(zip(table.candidate.lines, table.cells, strict=True), 1):
        step = number and _STEP.fullmatch(line, *number)
        if not step or int(step[1]) != count:
            return False
        sentences += bool(text and line.count(" ", *text) >= _FEWEST_WORDS - 1 and line[-1] in ".!")
    return 3 * sentences >= 2 * len(table.cells)
