"""h4: the words that recur just left of a column's values in a list, such as `Model:` or `directed by`."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from listcrawl.core.label.evidence.samples import Cell, ColumnSample, sample_table
from listcrawl.core.label.vocabulary.names import Name, introduced_by, names_for
from listcrawl.core.model import Span, Table
from listcrawl.core.text.stems import WORD

_RECURRING = 0.6
_LABEL = r"[^\W\d_][^\W_]*(?:[ './-]{1,2}[^\W\d_]+){0,3}\.?"
_LABEL_IN_GAP = re.compile(rf"({_LABEL})\s*([:：=])?[\s\"“«„'(]*$")
_LABEL_IN_CELL = re.compile(rf"({_LABEL})\s*(?::\s+|：\s*)(?=\S)")
_OPENING_WORDS = re.compile(r"[^\W\d_]+\.?(?: [^\W\d_]+){0,3} ")


class Prefix(NamedTuple):
    """`is_label` tells `Model:`, which is a name as it stands, from `directed by`, which only implies `names`."""

    words: str
    is_label: bool
    support: float
    in_cells: bool = False

    @property
    def names(self) -> list[Name]:
        return introduced_by(self.words)


def find_prefix(sample: ColumnSample, page_title: str | None = None) -> Prefix | None:
    """The words with which most cells open, or else those that the segmenter left out just before them."""
    prefix = _recurring(sample.cells, _in_cell)
    if prefix and len(sample.values) > 1:
        support = sum(bool(_opening(value, prefix)) for value in sample.values) / len(sample.values)
        is_known = prefix.names or names_for(prefix.words)
        # A colon is common inside titles, so `Star Wars:` needs more than its recurring to be a label.
        may_be_title = any(word.istitle() for word in prefix.words.split()[1:]) or prefix.words in (page_title or "")
        if (is_known and support >= _RECURRING) or (support == 1 and not may_be_title):
            return prefix._replace(support=support)
    return _recurring(sample.cells, _in_gap)


def _recurring(cells: list[Cell], find: Callable[[Cell], Prefix | None]) -> Prefix | None:
    if not any(map(find, cells[:2])):
        return None
    found = list(filter(None, map(find, cells)))
    keys = [prefix.words.lower().removesuffix("s") for prefix in found]
    commonest = max(keys, key=keys.count)
    support = keys.count(commonest) / len(cells)
    return found[keys.index(commonest)]._replace(support=support) if support >= _RECURRING else None


def _in_gap(cell: Cell) -> Prefix | None:
    match = _LABEL_IN_GAP.search(cell.before[-60:]) if WORD.search(cell.before) else None
    if not match:
        return None
    words = match[1]
    return Prefix(words, not introduced_by(words) and bool(match[2] or (len(words) > 3 and names_for(words))), 1.0)


def _in_cell(cell: Cell) -> Prefix | None:
    text = cell.text
    if (":" in text or "：" in text) and (match := _LABEL_IN_CELL.match(text)):
        # A title's own colon lies inside its link, italics or quotes.
        if cell.before.endswith(('"', "“", "«", "„")) or any(
            mark.end > match.end() for mark in cell.marks if mark.start <= 0 and mark.kind in ("link", "italic")
        ):
            return None
        return Prefix(match[1], not introduced_by(match[1]), 1.0, in_cells=True)
    if (text[0].islower() or text.startswith(("ISBN ", "Dir"))) and (match := _OPENING_WORDS.match(text)):
        words = match[0].split()
        for count in range(len(words), 0, -1):
            opening = " ".join(words[:count])
            if introduced_by(opening) and not text[len(opening) + 1 :][:1].islower():
                return Prefix(opening, False, 1.0, in_cells=True)
    return None


def _opening(value: str, prefix: Prefix) -> int:
    """The number of characters that the prefix takes at the start of the value; 0 if it is not there."""
    words = prefix.words.removesuffix("s")
    if value[: len(words)].lower() != words.lower():
        return 0
    match = re.match(r"s?(?:\s*[:：]\s*|\s+)(?=\S)", value[len(words) :])
    return len(words) + match.end() if match else 0


def after_prefix(value: str, prefix: Prefix | None) -> str:
    return value[_opening(value, prefix) :] if prefix else value


def without_prefix(table: Table, position: int, prefix: Prefix) -> Table:
    """The table with the prefix taken out of one column's cells."""

    def shortened(text: str, span: Span | None) -> Span | None:
        return span and (span[0] + _opening(text[span[0] : span[1]], prefix), span[1])

    cells = tuple(
        (*spans[:position], shortened(row.text, spans[position]), *spans[position + 1 :])
        for row, spans in zip(table.candidate.rows, table.cells, strict=True)
    )
    return replace(table, cells=cells)


def without_label_columns(table: Table, samples: list[ColumnSample]) -> tuple[Table, list[ColumnSample]]:
    """Drop each column that is only the next one's label, as when `Model: X1` was cut at its colon."""
    kept = [k for k, sample in enumerate(samples) if k == len(samples) - 1 or not _is_label(sample)]
    if len(kept) == len(samples) or len(kept) < 2:
        return table, samples
    cells = tuple(tuple(spans[k] for k in kept) for spans in table.cells)
    table = replace(table, cells=cells, columns=[table.columns[k] for k in kept])
    return table, sample_table(table)


def _is_label(sample: ColumnSample) -> bool:
    values = sample.values
    if len(values) < 2 or values[0] != values[-1] or len(set(values)) > 1 or not re.fullmatch(_LABEL, values[0]):
        return False
    is_code = any(map(str.isdigit, values[0]))
    return not is_code and all(cell.after.lstrip().startswith((":", "：")) for cell in sample.cells)
