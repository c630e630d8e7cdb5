"""The network's trained arrays, rearranged so that running it takes few NumPy calls.

Each linear map is output × input. Its last input is always 1, and carries the bias. Its other inputs are states of
length 1 where training has them at a mean square of 1, so that factor is folded in, as is the queries' scale.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from listcrawl.core.models.vectors import Floats

Arrays = Mapping[str, NDArray[Any]]
"""By the names that training gives them. Their shapes set the width, and their names the layers and which attend."""


class Layer(NamedTuple):
    widen: Floats
    """From the token before, the one after and the token itself."""
    narrow: Floats
    attention: tuple[Floats, Floats] | None
    """The map to queries, keys and values, and the one from what the heads gather."""


class Weights(NamedTuple):
    features: Floats
    words: Floats
    layers: list[Layer]
    tags: Floats
    signatures: Floats
    summary: Floats
    kinds: Floats


def arranged(arrays: Arrays, heads: int) -> Weights:
    features = arrays["features.weight"].astype(np.float32)
    scale = features.shape[1] ** 0.5
    depth = sum(name.endswith(".mix.widen.bias") for name in arrays) - 1
    layers = [_layer(arrays, name, heads, scale) for name in (*(f"layers.{k}" for k in range(depth)), "last")]
    tags, signatures = _linear(arrays, "tags", scale), _linear(arrays, "signatures", scale)
    summary = _passing_one(_linear(arrays, "summary"))
    summary[:, : 2 * features.shape[1]] *= scale
    return Weights(features, _linear(arrays, "words"), layers, tags, signatures, summary, _linear(arrays, "kinds"))


def _layer(arrays: Arrays, name: str, heads: int, scale: float) -> Layer:
    widen = _linear(arrays, f"{name}.mix.widen", scale)
    before, own, after = np.hsplit(widen[:, :-1], 3)
    widen = _passing_one(np.hstack([before, after, own, widen[:, -1:]]))
    attention = _attention(arrays, name, heads, scale) if f"{name}.attend.bias" in arrays else None
    return Layer(widen, _linear(arrays, f"{name}.mix.narrow"), attention)


def _attention(arrays: Arrays, name: str, heads: int, scale: float) -> tuple[Floats, Floats]:
    """Each head passes on a 1 after its values, and those share the bias of the merging."""
    queries, keys, values = np.vsplit(_linear(arrays, f"{name}.attend", scale), 3)
    attend = np.vstack([queries * (len(keys) / heads) ** -0.5, keys, *map(_passing_one, np.vsplit(values, heads))])
    merge = _linear(arrays, f"{name}.merge")
    return attend, np.hstack([np.hstack([own, merge[:, -1:] / heads]) for own in np.hsplit(merge[:, :-1], heads)])


def _linear(arrays: Arrays, name: str, scale: float = 1) -> Floats:
    weight = arrays[f"{name}.weight"].astype(np.float32) * scale
    return np.vstack([weight, arrays[f"{name}.bias"]]).T.copy()


def _passing_one(linear: Floats) -> Floats:
    """With one more output, which is the 1 that the next map needs."""
    return np.vstack([linear, np.eye(linear.shape[1], dtype=np.float32)[-1]])
