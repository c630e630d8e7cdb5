"""The segmenter's network in PyTorch, for training. `listcrawl.core.segment.auto.network` runs its weights."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from listcrawl.core.model import KINDS
from listcrawl.core.models.vectors import DIMENSIONS
from listcrawl.core.segment.auto.network import HEADS, SIGNATURE
from listcrawl.core.vocabulary.names import CONCEPTS

WIDTH = 64
LAYERS = 3
DROPOUT = 0.2


class Inputs(NamedTuple):
    """Windows padded to one length. Features are rows of the vocabulary, where 0 is unknown."""

    features: Tensor
    vectors: Tensor
    bias: Tensor
    present: Tensor
    row_ends: Tensor
    context: Tensor
    rewritten: Tensor


class Outputs(NamedTuple):
    tags: Tensor
    signatures: Tensor
    kinds: Tensor
    concepts: Tensor
    """Trained only because knowing what a column holds helps to find its edges."""


class Mix(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.widen, self.narrow = nn.Linear(3 * WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, state: Tensor) -> Tensor:
        padded = functional.pad(state, (0, 0, 1, 1))
        return self.narrow(self.widen(torch.cat([padded[:, :-2], state, padded[:, 2:]], 2)).relu())


class Layer(nn.Module):
    def __init__(self, *, attends: bool = True) -> None:
        super().__init__()
        self.mix = Mix()
        if attends:
            self.attend, self.merge = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)

    def attention(self, state: Tensor, bias: Tensor) -> Tensor:
        queries, keys, values = self.attend(state).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        gathered = functional.scaled_dot_product_attention(queries, keys, values, attn_mask=bias)
        return self.merge(gathered.transpose(1, 2).flatten(2))


class Model(nn.Module):
    def __init__(self, vocabulary_size: int) -> None:
        super().__init__()
        self.features = nn.EmbeddingBag(vocabulary_size + 1, WIDTH, mode="sum")
        nn.init.normal_(self.features.weight, std=0.05)
        self.words = nn.Linear(DIMENSIONS, WIDTH)
        self.rewritten = nn.Parameter(torch.randn(WIDTH) * 0.2)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.last = Layer(attends=False)
        self.tags, self.signatures = nn.Linear(WIDTH, 3), nn.Linear(WIDTH, SIGNATURE)
        self.summary, self.kinds = nn.Linear(3 * WIDTH, WIDTH), nn.Linear(WIDTH, len(KINDS))
        self.concepts = nn.Linear(WIDTH, len(CONCEPTS))
        self._noise = np.random.default_rng(0)
        with torch.no_grad():
            self.words.weight *= 0.3
            self.signatures.weight *= 0.5

    def forward(self, inputs: Inputs) -> Outputs:
        present = inputs.present[:, :, None]
        state = self.features(inputs.features.flatten(0, 1)).unflatten(0, inputs.features.shape[:2])
        state = self._drop(state + self.words(inputs.vectors) + inputs.rewritten[:, None, None] * self.rewritten)
        for layer in self.layers:
            state = state + self._drop(layer.mix(_normalised(state) * present))
            state = state + self._drop(layer.attention(_normalised(state), inputs.bias))
        state = _normalised(state + self._drop(self.last.mix(_normalised(state) * present)))
        around = self.features(inputs.context.clamp(min=0), per_sample_weights=(inputs.context >= 0).float())
        summary = torch.cat([_mean(state, inputs.present), _mean(state, inputs.row_ends), around], 1)
        kinds = self.kinds(self.summary(functional.dropout(summary, 0.2, self.training)).relu())
        return Outputs(self.tags(state), self.signatures(state), kinds, self.concepts(state))

    def arrays(self) -> dict[str, np.ndarray]:
        """The weights as the package stores them: half precision, and linear maps as input × output."""
        return {
            name: (weight if name == "features.weight" else weight.t()).contiguous().numpy().astype(np.float16)
            for name, weight in self.state_dict().items()
            if not name.startswith(("concepts", "rewritten"))
        }

    def seed_dropout(self, seed: int) -> None:
        torch.manual_seed(seed)
        self._noise = np.random.default_rng(seed)

    def _drop(self, state: Tensor) -> Tensor:
        if not self.training:
            return state
        # PyTorch's own dropout draws its numbers so slowly that it takes longer than the layer.
        kept = np.frombuffer(self._noise.bytes(state.numel()), np.uint8) >= DROPOUT * 256
        return state * torch.from_numpy(kept * np.float32(1 / (1 - DROPOUT))).view(state.shape)


def _normalised(state: Tensor) -> Tensor:
    return state * torch.rsqrt(state.square().mean(2, keepdim=True) + 1e-5)


def _mean(state: Tensor, weights: Tensor) -> Tensor:
    return (weights[:, None, :] @ state)[:, 0] / weights.sum(1, keepdim=True)
