"""Judges a page's tables against one gold list."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple, Self

from listcrawl.core.model import Column, Span, Table
from listcrawl.evaluation.gold import GoldList
from listcrawl.evaluation.matching import FoundRow, Values, letters, match_table
from listcrawl.evaluation.measures import Score

SURE = 0.8
"""The confidence from which a table counts in `sure_p` and `sure_r`."""
_QUOTES = "\"'‘’‚“”„‟‹›«»〈〉《》「」『』"
_WORD = re.compile(r"\w+")
_WORD_OR_SIGN = re.compile(r"\w+|[<>≤≥~≈†*]")


class FoundTable(NamedTuple):
    """As much of a table as is judged. A `Table` will do in its place."""

    lines: Sequence[str]
    rows: Sequence[Values]
    columns: Sequence[Column] = ()
    confidence: float | None = None

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """From a line of `extract --format jsonl`."""
        columns = [Column(column.get("name") or "", column.get("concept")) for column in record.get("columns") or ()]
        return cls(record["lines"], record["rows"], columns, record.get("confidence"))


class _Pairing(NamedTuple):
    gold: int
    found: int


def score_list(gold: GoldList, tables: Sequence[Table | FoundTable]) -> Score:
    """The counts for one gold list, given the tables of its page. `right_tables` is 1 if its table is wholly right."""
    found = [_found(table) for table in tables]
    match = match_table(gold, [(table.lines, table.rows) for table in found])
    table = found[match.which] if match else FoundTable((), ())
    rows = match.rows if match else [FoundRow()] * len(gold.lines)
    score = Score(menus=int(gold.kind == "menu"), citations=int(gold.kind == "citation"))
    if gold.kind == "record":
        score = _score_record(gold, table, rows)
    # Of a joined table, only the gold list's own rows say whether that list was split.
    opening = [cell if not cell or cell in rows[0].line else "" for cell in rows[0].cells]
    is_alone = len(table.rows) == gold.length and opening == list(table.rows[0])
    if any(sum(map(bool, cells)) >= 2 for cells in (table.rows if is_alone else (row.cells for row in rows))):
        score.sound_records = int(gold.kind == "record" and all(map(_is_sound, gold.lines, gold.spans, rows)))
        _count_as_kept(score, gold.kind, table.confidence)
    return score


def name_key(name: str) -> str:
    """Names are compared without their case, accents, punctuation and plural s."""
    letters = (c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return " ".join(word.removesuffix("s") for word in _WORD.findall("".join(letters).replace("_", " ")))


def _found(table: Table | FoundTable) -> FoundTable:
    return FoundTable(table.lines, table.rows, table.columns, table.confidence)


def _count_as_kept(score: Score, kind: str, confidence: float | None) -> None:
    score.kept_records, score.kept_plain = int(kind == "record"), int(kind == "plain")
    score.kept_menus, score.kept_citations = int(kind == "menu"), int(kind == "citation")
    if kind != "citation" and confidence is not None and confidence >= SURE:
        score.sure_tables, score.right_sure_tables = 1, score.right_tables


def _score_record(gold: GoldList, table: FoundTable, rows: Sequence[FoundRow]) -> Score:
    score = Score(records=1, rows=len(gold.lines))
    votes: Counter[_Pairing] = Counter()
    for line, spans, (found_line, cells) in zip(gold.lines, gold.spans, rows, strict=True):
        right = _right_cells(_spellings(line, spans), found_line, cells)
        wanted, found = sum(1 for span in spans if span), sum(1 for cell in cells if cell and not cell.isspace())
        votes.update(right)
        score.gold_cells += wanted
        score.found_cells += found
        score.right_rows += wanted == found == len(right)
    aligned = _align_columns(votes)
    score.right_cells, score.aligned_cells = votes.total(), sum(aligned.values())
    score.right_lists = int(score.right_rows == score.rows)
    every_column_used = bool(table.rows) and all(any(column) for column in zip_longest(*table.rows))
    score.right_tables = int(score.right_lists and score.aligned_cells == score.gold_cells and every_column_used)
    _judge_labels(score, gold, table.columns, aligned)
    return score


def _is_sound(line: str, spans: Sequence[Span | None], row: FoundRow) -> bool:
    """Whether each field lies whole within some cell. A row that did not come out has cut nothing."""
    held = [letters(cell) for cell in row.cells if cell]
    fields = (letters(line[span[0] : span[1]]) for span in spans if span)
    return not held or all(any(field in cell for cell in held) for field in fields)


def _spellings(line: str, spans: Sequence[Span | None]) -> dict[int, set[str]]:
    """For each filled column, its cell with any number of the unlabelled words beside it, such as `directed by`."""
    filled = {column: span for column, span in enumerate(spans) if span}
    edges = [0, *(offset for span in filled.values() for offset in span), len(line)]
    spellings = {}
    for k, column in enumerate(filled):
        left, start, end, right = edges[2 * k : 2 * k + 4]
        starts = [start, *(word.start() for word in _WORD_OR_SIGN.finditer(line, left, start))]
        ends = [end, *(word.end() for word in _WORD.finditer(line, end, right))]
        spellings[column] = {_cell_key(line[first:last]) for first in starts for last in ends}
    return spellings


def _right_cells(spellings: dict[int, set[str]], line: str, cells: Values) -> list[_Pairing]:
    """Each gold cell can be claimed once, and only by a piece of the row's own line."""
    right: dict[int, _Pairing] = {}
    for found, cell in enumerate(cells):
        if cell and cell in line:
            key = _cell_key(cell)
            if free := [column for column in spellings if key in spellings[column] and column not in right]:
                right[free[0]] = _Pairing(free[0], found)
    return list(right.values())


def _cell_key(cell: str) -> str:
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", cell)).lstrip(_QUOTES).rstrip(f"{_QUOTES}.。")


def _align_columns(votes: Counter[_Pairing]) -> dict[_Pairing, int]:
    """The pairings with the most right cells that neither share a column nor cross, each with its number of cells."""
    aligned: dict[_Pairing, int] = {}
    for new, count in votes.most_common():
        if all(
            (new.gold < old.gold and new.found < old.found) or (new.gold > old.gold and new.found > old.found)
            for old in aligned
        ):
            aligned[new] = count
    return aligned


def _judge_labels(score: Score, gold: GoldList, columns: Sequence[Column], aligned: dict[_Pairing, int]) -> None:
    """A column's name and concept are judged only if most of its cells were found."""
    for pairing, count in aligned.items():
        if 2 * count <= sum(1 for spans in gold.spans if spans[pairing.gold]):
            continue
        wanted = gold.columns[pairing.gold]
        column = columns[pairing.found] if pairing.found < len(columns) else Column("")
        if wanted.concept:
            score.concepts += 1
            score.right_concepts += column.concept == wanted.concept
        if wanted.names:
            score.names += 1
            score.right_names += name_key(column.name) in {name_key(name) for name in wanted.names}
