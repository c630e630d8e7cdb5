"""The signs at a cell's edges that the examples keep or leave out against the custom: `$`, `%`, brackets, quotes."""

from collections.abc import Sequence
from typing import NamedTuple

from listcrawl.core.model import Span, Spans
from listcrawl.core.segment.auto.spans import has_stray_bracket


class _Move(NamedTuple):
    """The text by which an edge moves, outwards or inwards."""

    text: str
    outwards: bool


class Edges:
    def __init__(self, examples: Sequence[tuple[str, Spans, Spans]]) -> None:
        """Each example is a row's text, its cells as they would be cut, and as the user wants them."""
        self._moves: dict[int, tuple[set[_Move], set[_Move]]] = {}
        pairs = [
            (text, column, usual, wanted)
            for text, *cells in examples
            for column, (usual, wanted) in enumerate(zip(*cells, strict=True))
            if usual and wanted
        ]
        for text, column, usual, wanted in pairs:
            if usual != wanted:
                for moves, (one, other), sign in zip(
                    self._of(column), zip(usual, wanted, strict=True), (-1, 1), strict=True
                ):
                    moves.add(_Move(text[min(one, other) : max(one, other)], (other - one) * sign > 0))
        for text, column, usual, wanted in pairs:
            for side, moves in enumerate(self._moves.get(column, ())):
                moves -= {move for move in moves if _moved(text, usual, side, move) not in (usual[side], wanted[side])}

    def moved(self, text: str, cells: Spans) -> Spans:
        if not self._moves:
            return cells
        moved = list(cells)
        for column, sides in self._moves.items():
            if span := moved[column]:
                start, end = (_farthest(text, span, side, moves) for side, moves in enumerate(sides))
                low = max((other[1] for other in moved[:column] if other), default=0)
                high = min((other[0] for other in moved[column + 1 :] if other), default=len(text))
                if low <= start < end <= high and has_stray_bracket(text, (start, end)) <= has_stray_bracket(
                    text, span
                ):
                    moved[column] = start, end
        return tuple(moved)

    def _of(self, column: int) -> tuple[set[_Move], set[_Move]]:
        return self._moves.setdefault(column, (set(), set()))


def _farthest(text: str, span: Span, side: int, moves: set[_Move]) -> int:
    edges = sorted(_moved(text, span, side, move) for move in moves)
    return max(edges, key=lambda edge: abs(edge - span[side]), default=span[side])


def _moved(text: str, span: Span, side: int, move: _Move) -> int:
    edge = span[side]
    if move.outwards == bool(side):
        return edge + len(move.text) * text.startswith(move.text, edge)
    return edge - len(move.text) * text.endswith(move.text, 0, edge)
