"""Scores every run of tokens in every slot, and finds each row's best cut: a semi-Markov model with a small network.

`training/examples` fits the weights. It runs `scores` on PyTorch's tensors, so that uses only what both libraries have.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from listcrawl.core.examples.template import Inputs
from listcrawl.core.models import load_arrays
from listcrawl.core.models.vectors import Floats, Ints

Weights = Mapping[str, Any]
NEVER = np.float32(-1e4)


class Scores(NamedTuple):
    cells: Any
    """Row × slot × first token × last token."""
    empty: Any
    """For each slot, the score of leaving it empty."""
    foreign: Any
    """For each row, the score of its being no row of this table."""


class Cuts(NamedTuple):
    firsts: Ints
    """Row × slot: the first token. An empty slot starts where it ends."""
    afters: Ints
    odds: Floats
    """For each row, the log odds that it is one of the examples' kind."""


@cache
def released() -> Weights:
    return {name: array.astype(np.float32) for name, array in load_arrays("examples.npz").items()}


def scores(weights: Weights, inputs: Inputs) -> Scores:
    slots = inputs.slots @ weights["slots"] + weights["bias"]
    state = inputs.matches @ weights["matches"] + (inputs.tokens @ weights["tokens"])[:, None] + slots[..., None, :]
    state = (state.clip(min=0) @ weights["hidden"] + weights["hidden_bias"]).clip(min=0)
    parts, of_slots = state @ weights["parts"], slots.clip(min=0) @ weights["of_slots"] + weights["of_slots_bias"]
    opening, closing, continuing = parts[..., 0], parts[..., 1], parts[..., 2].cumsum(-1)
    whole = (inputs.cells @ of_slots[..., None, 2:, None])[..., 0]
    cells = (opening - continuing)[..., None] + (closing + continuing)[..., None, :] + whole
    foreign = (parts[..., 3].mean(1) * inputs.real).sum(-1) + of_slots[..., 1].sum(-1)
    return Scores(cells, of_slots[..., 0], foreign)


def best_cuts(scored: Scores, counts: Ints) -> Cuts:
    """Viterbi's algorithm over the slots, for all rows at once."""
    rows, slots, width, _ = scored.cells.shape
    backwards = np.tri(width, k=-1, dtype=np.float32) * NEVER
    best = np.full((rows, width + 1), NEVER)
    best[:, 0] = 0
    starts = np.tile(np.arange(width + 1), (slots, rows, 1))
    for slot in range(slots):
        through = best[:, :-1, None] + scored.cells[:, slot] + backwards
        filled = through.max(axis=1)
        best += scored.empty[slot]
        np.copyto(starts[slot, :, 1:], through.argmax(axis=1), where=filled > best[:, 1:])
        np.maximum(best[:, 1:], filled, out=best[:, 1:])
    row, edges = np.arange(rows), [counts]
    for slot in reversed(range(slots)):
        edges.append(starts[slot, row, edges[-1]])
    bounds = np.array(edges[::-1]).T
    return Cuts(bounds[:, :-1], bounds[:, 1:], best[row, counts] - scored.foreign)
