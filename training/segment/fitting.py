"""The training loop of the segmenter's network."""

import sys
import time
from collections.abc import Callable
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from listcrawl.core.segment.auto.lattice import SAME_COLUMN
from training.segment.batches import IGNORED, Encoded, Targets, batches
from training.segment.model import Model, Outputs

torch.set_num_threads(1)
torch.set_flush_denormal(True)


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised steps. PyTorch's own works in bfloat16, which most processors only emulate."""

    def __init__(self, matrices: list[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix)).lerp_(matrix.grad, 0.05)
            update = _orthogonalised(matrix.grad.lerp(momentum, 0.95))
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.sub_(update, alpha=group["lr"] * 0.2 * max(matrix.shape) ** 0.5)


def fit(
    model: Model, vocabulary: np.ndarray, draw: Callable[[Random], list[Encoded]], epochs: int, rate: float, seed: int
) -> None:
    """Train on a fresh draw of samples in each epoch, with a rate that warms up and then falls to nothing."""
    random = Random(seed)
    torch.manual_seed(seed)
    named = dict(model.named_parameters())
    matrices = [
        named.pop(name) for name in list(named) if name.startswith(("layers", "last")) and named[name].ndim == 2
    ]
    optimisers = [
        Muon(matrices, rate, 0.1),
        torch.optim.AdamW(named.values(), rate, (0.9, 0.98), weight_decay=0.1, fused=True),
    ]
    model.train()
    for epoch in range(epochs):
        started, samples = time.process_time(), draw(random)
        done, totals = 0, torch.zeros(4)
        for steps, (inputs, targets) in enumerate(batches(samples, vocabulary, random), 1):
            done += len(targets.kinds)
            elapsed = epoch + done / len(samples)
            losses = _losses(model(inputs), targets)
            model.zero_grad()
            (losses @ torch.tensor([1.0, 0.25, 0.25, 0.1])).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = rate * min(elapsed * 3, 1, (1 - elapsed / epochs) * 1.5 + 0.01)
                optimiser.step()
            totals += (losses.detach() - totals) / steps
        seconds = time.process_time() - started
        print(f"epoch {epoch + 1} of {epochs}: losses {totals.numpy().round(3)}, {seconds:.0f} s", file=sys.stderr)
    model.eval()


def _losses(outputs: Outputs, targets: Targets) -> Tensor:
    """For tags, columns, kinds and concepts. Each is a sum over a constant, so that every label weighs the same."""

    def total(logits: Tensor, wanted: Tensor) -> Tensor:
        return functional.cross_entropy(logits.flatten(0, -2), wanted.flatten(), reduction="sum")

    return torch.stack(
        [
            total(outputs.tags, targets.tags) / 1000,
            _column_loss(outputs.signatures, targets) / 400,
            total(outputs.kinds, targets.kinds) / 25,
            total(outputs.concepts, targets.concepts) / 1000,
        ]
    )


def _column_loss(signatures: Tensor, targets: Targets) -> Tensor:
    members = (targets.cells[:, None, :] == torch.arange(targets.columns.shape[1])[None, :, None]).float()
    cells = members @ signatures / members.sum(2, keepdim=True).clamp(min=1)
    squares = cells.square().sum(2)
    distances = squares[:, :, None] + squares[:, None, :] - 2 * cells @ cells.transpose(1, 2)
    real = targets.columns != IGNORED
    pairs = (real[:, :, None] & real[:, None, :]).float()
    same = (targets.columns[:, :, None] == targets.columns[:, None, :]).float()
    weights = pairs * 2 / real.sum(1).clamp(min=1)[:, None, None]
    return functional.binary_cross_entropy_with_logits(SAME_COLUMN - distances, same, weights, reduction="sum")


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps towards the nearest matrix whose singular values are all 1."""
    tall = matrix.shape[0] > matrix.shape[1]
    wide = (matrix.T if tall else matrix) / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = wide @ wide.T
        wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), wide, beta=3.4445)
    return wide.T if tall else wide
