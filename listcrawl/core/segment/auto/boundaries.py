"""The boundaries between a table's columns, and the signs of whether each parts two fields or cuts one in two."""

from collections.abc import Sequence
from functools import lru_cache
from math import exp, log
from typing import NamedTuple

from listcrawl.core.model import Row, Span
from listcrawl.core.segment.auto.network import INSIDE
from listcrawl.core.segment.auto.reading import ListReading
from listcrawl.core.segment.auto.splitting import Split

_SAMPLED_CUTS = 8
_FLOOR = 0.002
_DOUBTFUL = 0.1


class Boundary(NamedTuple):
    """Two columns whose cells are neighbours in some rows. In those, any columns between them are empty."""

    left: int
    right: int
    rows: list[int]
    doubts: list[float]
    """For each of the rows, how likely the network finds it that the left cell runs on into the right one."""

    def suspect_rows(self) -> list[int]:
        """Where to undo the boundary: in the doubtful rows if they are few, so that one title costs no column."""
        doubtful = [row for row, doubt in zip(self.rows, self.doubts, strict=True) if doubt > _DOUBTFUL]
        return doubtful if 0 < 2 * len(doubtful) < len(self.rows) else self.rows


def find_boundaries(reading: ListReading, split: Split, count: int | None = None) -> list[Boundary]:
    """Those of the first `count` rows, or of all."""
    runs_on: list[float] = reading.tags[:, INSIDE].tolist()
    found: dict[tuple[int, int], Boundary] = {}
    for row, (offset, runs) in enumerate(zip(reading.firsts.tolist(), split.runs[:count], strict=False)):
        left = end = 0
        for right, (first, after) in enumerate(runs):
            if first == after:
                continue
            if end:
                boundary = found.get((left, right)) or found.setdefault((left, right), Boundary(left, right, [], []))
                boundary.rows.append(row)
                boundary.doubts.append(exp(max(runs_on[offset + end], runs_on[offset + first])))
            left, end = right, after
    return list(found.values())


def boundary_signals(rows: Sequence[Row], split: Split, boundaries: list[Boundary]) -> list[list[float]]:
    """What the judge weighs of each boundary. None of it grows with the length of the list."""
    looks = [_looks(rows, split, boundary) for boundary in boundaries]
    # Where nothing marks any boundary, as in `Duck Amuck Warner Bros 1953`, that is no mark against one of them.
    all_bare = min((bare for bare, *_ in looks), default=0)
    width = len(split.cells[0])
    return [
        [
            *(*_doubts(boundary.doubts), *own, all_bare, all_bare * log(max(boundary.doubts) + _FLOOR)),
            *(share := len(boundary.rows) / len(rows), own[0] * (share < 1), boundary.right - boundary.left > 1),
            *(boundary.left == 0, boundary.right == width - 1),
        ]
        for boundary, own in zip(boundaries, looks, strict=True)
    ]


def _doubts(doubts: list[float]) -> tuple[float, ...]:
    ordered, count = sorted(doubts), len(doubts)
    worst = ordered[-1 - count // (_SAMPLED_CUTS + 1)]
    typical = sum([log(doubt + _FLOOR) for doubt in doubts]) / count
    return log(worst + _FLOOR), worst, log(sum(doubts) / count + _FLOOR), typical, ordered[0]


def _looks(rows: Sequence[Row], split: Split, boundary: Boundary) -> list[float]:
    """The mean look of a sample of the boundary's cuts, and how alike their separators and their cells are."""
    looks, texts = [], []
    for k in boundary.rows[:: -(-len(boundary.rows) // _SAMPLED_CUTS)]:
        text, left, right = rows[k].text, split.cells[k][boundary.left], split.cells[k][boundary.right]
        if left and right:
            looks.append(_look(rows[k], left, right))
            texts.append((text[left[0] : left[1]], text[left[1] : right[0]], text[right[0] : right[1]]))
    count = len(looks)
    alike = [(max(map(each.count, each)) - 1) / count for each in zip(*texts, strict=True)]
    return [*[total / count for total in map(sum, zip(*looks, strict=True))], *alike, log(count)]


def _look(row: Row, left: Span, right: Span) -> tuple[float, ...]:
    """First, whether nothing but a space or a word marks the cut."""
    text, end, start = row.text, left[1], right[0]
    signs = _signs(text[end:start])
    marked = crossed = False
    for _, first, after, _ in row.marks:
        marked |= end <= first <= start or end <= after <= start
        crossed |= first < end and after > start
    in_bracket = text.rfind("(", 0, end) > text.rfind(")", 0, start)
    return (
        *(signs[0] and not marked, *signs, marked, crossed, in_bracket),
        *(text[end - 1].isdigit(), text[start].isdigit(), text[start].islower()),
        *(log(end - left[0] + 1), log(right[1] - start + 1)),
    )


@lru_cache(maxsize=1 << 10)
def _signs(gap: str) -> tuple[bool, ...]:
    signs = "".join(character for character in gap if not character.isalnum() and character != " ")
    return not signs, signs == ",", signs == ".", "(" in signs, ")" in signs, any(map(str.isalpha, gap))
