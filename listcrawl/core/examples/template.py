"""The examples as a row of slots, and how like each slot's cells the tokens of other rows are.

Odd slots are the columns. Even slots lie between them, and take what no column does: joining words, the fields that
the examples drop, and extra ones.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from listcrawl.core.examples.tokens import Tokens
from listcrawl.core.examples.traits import LEFT, RIGHT, SHAPE, SYMBOL, Described, describe
from listcrawl.core.model import Span, Spans
from listcrawl.core.models.vectors import Floats

_FIRST, _INNER, _LAST = range(3)
_FAR = np.float32(12)


class Inputs(NamedTuple):
    """What the scorer reads."""

    slots: Floats
    """Slot × feature."""
    tokens: Floats
    """Row × token × signal."""
    matches: Floats
    """Row × slot × token × feature, between 0 and 1."""
    cells: Floats
    """Row × slot × first token × last token × feature."""
    real: Floats
    """Row × token: 0 for padding."""


def slot_ranges(tokens: Tokens, cells: Spans) -> list[Span | None]:
    """Each slot's run of tokens. What lies between cells goes to the slot before the next one."""
    ranges: list[Span | None] = []
    at = 0
    for cell in tokens.covered(cells):
        ranges += [(at, cell[0]) if cell and at < cell[0] else None, cell]
        at = cell[1] if cell else at
    return [*ranges, (at, len(tokens.spans)) if at < len(tokens.spans) else None]


class Template:
    def __init__(self, examples: Sequence[tuple[Tokens, Spans]]) -> None:
        seen = describe([tokens for tokens, _ in examples])
        ranges = [slot_ranges(*example) for example in examples]
        self.width = len(ranges[0])
        real = np.arange(seen.traits.shape[1]) < seen.counts[:, None]
        roles = np.zeros((3, self.width, *real.shape), np.float32)
        lengths = np.zeros(self.width, np.float32)
        for row, slot, (first, after) in (
            (r, s, run) for r, one in enumerate(ranges) for s, run in enumerate(one) if run
        ):
            roles[_FIRST, slot, row, first] = roles[_LAST, slot, row, after - 1] = 1
            roles[_INNER, slot, row, first + 1 : after] = 1
            lengths[slot] += np.log(seen.ends[row, after - 1] - seen.starts[row, first] + 1)
        self._roles = roles[:, :, real]
        """Role × slot × token of the examples."""
        self._counts = self._roles[_FIRST].sum(axis=1)
        self._lengths = lengths / np.maximum(self._counts, 1)
        self._traits, signatures = seen.traits[real].T, seen.signatures[real]
        members = self._roles[_FIRST] + self._roles[_INNER]
        self._means = np.array([_mean(role, signatures) for role in (members, *self._roles[[_FIRST, _LAST]])])
        self._slots = self._describe_slots(seen.signals[real], len(examples))

    def inputs(self, rows: Described) -> Inputs:
        matches = np.concatenate([*self._trait_matches(rows), self._nearness(rows)], axis=2).transpose(0, 3, 1, 2)
        real = (np.arange(rows.traits.shape[1]) < rows.counts[:, None]).astype(np.float32)
        return Inputs(self._slots, rows.signals, matches, self._cells(rows), real)

    def penalties(self, rows: Described) -> Floats | int:
        """For each possible cell, its words if its column has only symbols, such as stars. Few lists teach that."""
        members = self._roles[_FIRST] + self._roles[_INNER]
        if not (are_symbols := (self._counts > 0) & (members.dot(self._traits[SHAPE] != SYMBOL) == 0)).any():
            return 0
        is_word = (rows.traits[..., SHAPE] != SYMBOL).astype(np.float32)
        upto = is_word.cumsum(axis=1)
        words = np.maximum(upto[:, None] - (upto - is_word)[:, :, None], 0)
        penalties: Floats = _FAR * words[:, None] * are_symbols[:, None, None]
        return penalties

    def _describe_slots(self, signals: Floats, examples: int) -> Floats:
        first, inner, last = self._roles
        place, has = np.arange(self.width), self._counts > 0
        later = has[::-1].cumsum()[::-1] - has
        facts = [place % 2, has, self._counts / examples, np.full(self.width, 1 / examples), self._lengths / 3]
        facts += [place < 2, place >= self.width - 2, later == 0, has.cumsum() == has]
        within = (inner[:, :, None] * signals).max(axis=1)
        parts = [np.array(facts).T, _mean(first, signals), _mean(last, signals), within]
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def _trait_matches(self, rows: Described) -> list[Floats]:
        """Row × token × trait × slot: whether the token is like one that opens, continues or ends the slot's cells,
        and like one that opens a later slot's or an earlier one's.
        """
        same = (rows.traits[..., None] == self._traits).astype(np.float32)
        flat = same.reshape(-1, same.shape[-1])
        first, inner, last = (flat.dot(role.T).reshape(*same.shape[:3], -1) for role in self._roles)
        first, inner, last = first[:, :, LEFT], inner[:, :, LEFT], last[:, :, RIGHT]
        opens, examples = np.minimum(first, 1), np.maximum(self._counts, 1)
        return [
            (opens + first / examples) / 2,
            np.minimum(inner, 1),
            (np.minimum(last, 1) + last / examples) / 2,
            *_beside(opens),
        ]

    def _nearness(self, rows: Described) -> Floats:
        """Row × token × feature × slot: how near the token's signature is to the slots'."""
        means, own = self._means.reshape(-1, self._means.shape[-1]), rows.signatures
        distances = np.vecdot(own, own)[..., None] - 2 * own @ means.T + np.vecdot(means, means)
        near = _near(distances).reshape(*own.shape[:2], 3, -1) * (self._counts > 0)
        return np.concatenate([near, *_beside(near[:, :, :1])], axis=2)

    def _cells(self, rows: Described) -> Floats:
        """For each possible cell: how near its signature and its length are to the slot's, and if it cuts a bracket."""
        count, width = rows.starts.shape
        sizes = np.maximum(np.arange(1, width + 1) - np.arange(width)[:, None], 1).astype(np.float32)
        upto = rows.signatures.cumsum(axis=1)
        before, means = upto - rows.signatures, self._means[0]
        squares = np.vecdot(before, before)[:, :, None] - 2 * before @ upto.mT + np.vecdot(upto, upto)[:, None]
        dots = (means @ upto.mT)[:, :, None] - (means @ before.mT)[..., None]
        distances = (squares / sizes**2)[:, None] - 2 * dots / sizes + np.vecdot(means, means)[:, None, None]
        lengths = np.log(np.maximum(rows.ends[:, None] - rows.starts[:, :, None], 0) + 1, dtype=np.float32)[:, None]
        outer = np.maximum(rows.floors[:, :-1, None], rows.floors[:, None, 1:])
        has = (self._counts > 0)[:, None, None]
        cells = np.empty((count, self.width, width, width, 4), np.float32)
        cells[..., 0] = _near(distances) * has
        cells[..., 1] = np.abs(lengths - self._lengths[:, None, None]) * has
        cells[..., 2] = lengths / 2
        cells[..., 3] = (np.minimum(rows.depths[:, :, None], rows.depths[:, None]) < outer)[:, None]
        return cells


def _mean(weights: Floats, values: Floats) -> Floats:
    means: Floats = weights.dot(values) / np.maximum(weights.sum(axis=1, keepdims=True), 1)
    return means


def _near(distances: Floats) -> Floats:
    near: Floats = np.maximum(1 - distances / _FAR, 0)
    return near


def _beside(values: Floats) -> tuple[Floats, Floats]:
    """Along the last axis, the greatest of the later values and of the earlier ones."""
    later, earlier = np.zeros_like(values), np.zeros_like(values)
    for slot in range(1, values.shape[-1]):
        np.maximum(earlier[..., slot - 1], values[..., slot - 1], out=earlier[..., slot])
        np.maximum(later[..., -slot], values[..., -slot], out=later[..., -slot - 1])
    return later, earlier
