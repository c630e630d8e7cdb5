"""Undoes cuts. Two fields left together are an honest table, where half a name is a wrong value."""

from collections.abc import Iterable

from listcrawl.core.model import Span
from listcrawl.core.segment.auto.boundaries import Boundary
from listcrawl.core.segment.auto.draft import Runs
from listcrawl.core.segment.auto.reading import ListReading
from listcrawl.core.segment.auto.spans import cell_span, has_stray_bracket
from listcrawl.core.segment.auto.splitting import Split, row_spans


def without_boundaries(lines: list[str], reading: ListReading, split: Split, dropped: Iterable[Boundary]) -> Split:
    """The split with the cells on both sides of each boundary joined, in its suspect rows.

    A joined cell stands in the fullest of its columns, and runs on to the end of any bracket that it opens.
    """
    sizes = [len(column) - column.count(None) for column in zip(*split.cells, strict=True)]
    joins: dict[int, set[int]] = {}
    for boundary in dropped:
        for row in boundary.suspect_rows():
            joins.setdefault(row, set()).add(boundary.right)
    cells, runs = list(split.cells), list(split.runs)
    for row, rights in joins.items():
        line, tokens, old = lines[row], reading.tokens[row], split.runs[row]
        runs[row] = new = [(0, 0)] * len(old)
        for group in _groups(line, tokens, old, rights):
            new[max(group, key=sizes.__getitem__)] = old[group[0]][0], old[group[-1]][1]
        cells[row] = row_spans(line, tokens, new)
    kept = [k for k, column in enumerate(zip(*cells, strict=True)) if any(column)]
    return Split(tuple(cells), runs, split.misfit).with_columns(kept)


def _groups(line: str, tokens: list[Span], runs: Runs, joined: set[int]) -> list[list[int]]:
    """The row's filled columns, in groups that each become one cell. `joined` are those that join the cell before."""

    def span(group: list[int]) -> Span:
        return cell_span(line, tokens, runs[group[0]][0], runs[group[-1]][1])

    def is_broken(group: list[int]) -> bool:
        return len(group) > 1 and has_stray_bracket(line, span(group))

    groups: list[list[int]] = []
    for column in (k for k, (first, after) in enumerate(runs) if first < after):
        if groups and (column in joined or is_broken(groups[-1])):
            groups[-1].append(column)
        else:
            groups.append([column])
        while len(groups) > 1 and is_broken(groups[-1]) and _starts_in_bracket(line, span(groups[-1])[0]):
            groups[-2:] = [groups[-2] + groups[-1]]
    return groups


def _starts_in_bracket(line: str, start: int) -> bool:
    return has_stray_bracket(line, (0, start))
