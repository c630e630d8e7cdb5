"""Two small learned models: whether a reader wants a group as a table, and whether that table is also right."""

from functools import cache
from math import exp, log, sqrt

import numpy as np
from numpy.typing import NDArray

from listcrawl.core.find.cards.table import CardTable
from listcrawl.core.models import load_arrays

Weights = dict[str, NDArray[np.float32]]
"""`hidden`, `bias`, `out` and `base` are a network with one hidden layer; `right` is a logistic model."""


@cache
def released() -> Weights:
    arrays = load_arrays("cards.npz")
    return {name: array.astype(np.float32) for name, array in arrays.items() if name != "signals"}


def odds_wanted(signals: list[list[float]], weights: Weights) -> list[float]:
    """The log odds that each group is wanted."""
    hidden = np.tanh(np.array(signals, np.float32) @ weights["hidden"] + weights["bias"])
    odds: list[float] = (hidden @ weights["out"] + weights["base"]).tolist()
    return odds


def table_signals(odds: float, table: CardTable) -> list[float]:
    """A table that is aligned wrongly has much of its text in columns that are mostly empty. Badges have little."""
    count = sum(bool(row.text) for row in table.rows)
    columns = [[end - start for start, end in filter(None, spans)] for spans in zip(*table.fields, strict=True)]
    sparse = [lengths for lengths in columns if 2 * len(lengths) < count]
    stray_text = sum(map(sum, sparse)) / (sum(map(sum, columns)) or 1)
    return [1, odds, sqrt(stray_text), log(1 + sum(max(lengths) > 40 for lengths in sparse)), count / len(table.rows)]


def confidence(odds: float, table: CardTable, weights: Weights) -> float:
    return probability(float(weights["right"] @ table_signals(odds, table)))


def probability(odds: float) -> float:
    return 1 / (1 + exp(-max(odds, -30)))
