"""Steps are no records, also where the page types their numbers or sets them in an element of their own."""

import re

from listcrawl.core.model import Table

_STEP = re.compile(r"(?:(?:step|stap|schritt|étape|passo|paso|шаг) ?)?0?(\d{1,3})[.:)]?", re.IGNORECASE)
_FEWEST_WORDS = 6
# A name or a title has only its small words in lower case.
_LONG_WORD = re.compile(r" (?!(?:with|from|into|over|upon)\b)([^\W\d]{4,})")


def are_steps(table: Table) -> bool:
    """Whether the table is only sentences, counted from 1. Numbered names and titles are a ranking."""
    if len(table.columns) != 2:
        return False
    sentences = 0
    for count, (line, (number, text)) in enumerate(zip(table.candidate.lines, table.cells, strict=True), 1):
        step = number and _STEP.fullmatch(line, *number)
        if not step or int(step[1]) != count:
            return False
        sentences += bool(text and line[-1] in ".!" and _is_sentence(line[slice(*text)]))
    return 3 * sentences >= 2 * len(table.cells)


def _is_sentence(text: str) -> bool:
    return text.count(" ") >= _FEWEST_WORDS - 1 and any(map(str.islower, _LONG_WORD.findall(text)))
