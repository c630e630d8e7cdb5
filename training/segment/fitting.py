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
from training.cache import cached, store
from training.segment.batches import IGNORED, Encoded, Targets, batches
from training.segment.courses import Course
from training.segment.model import Inputs, Model, Outputs

torch.set_num_threads(1)
torch.set_flush_denormal(True)

Weights = dict[str, Tensor]
_LOSS_WEIGHTS = torch.tensor([1.0, 0.25, 0.25, 0.1])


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
    name: str, key: str, model: Model, vocabulary: np.ndarray, course: Course, draw: Callable[[Random], list[Encoded]]
) -> Weights:
    """Train on a fresh draw of samples in each epoch. Each epoch is stored, and a run with the same key resumes."""
    optimisers, copies = _optimisers(model), 2 if course.agreement else 1
    parts = (model, *optimisers)
    finished, states = cached(name, key, lambda: (0, [part.state_dict() for part in parts]))
    for part, state in zip(parts, states, strict=True):
        part.load_state_dict(state)
    for epoch in range(finished, course.epochs):
        started, random = time.process_time(), Random(f"{name} {epoch}")
        model.seed_dropout(random.getrandbits(32))
        samples = draw(random)
        done, totals = 0, torch.zeros(4)
        for steps, (inputs, targets) in enumerate(batches(samples, vocabulary, random, copies), 1):
            done += len(targets.kinds) // copies
            outputs = model(inputs)
            losses = _losses(outputs, targets)
            loss = losses @ _LOSS_WEIGHTS
            if course.agreement:
                loss = loss + course.agreement * _disagreement(outputs.tags, inputs)
            _step(model, optimisers, loss, _rate(course, epoch + done / len(samples)))
            totals += (losses.detach() - totals) / steps
        store(name, key, (epoch + 1, [part.state_dict() for part in parts]))
        progress = f"{name}, epoch {epoch + 1} of {course.epochs}"
        print(f"{progress}: losses {totals.numpy().round(3)}, {time.process_time() - started:.0f} s", file=sys.stderr)
    return model.state_dict()


def _rate(course: Course, epoch: float) -> float:
    """The rate warms up, holds, and then falls to nothing."""
    return course.rate * min(epoch * 3, 1, (1 - epoch / course.epochs) * 1.5 + 0.01)


def _optimisers(model: Model) -> list[torch.optim.Optimizer]:
    named = dict(model.named_parameters())
    inner = [name for name in named if name.startswith(("layers", "last")) and named[name].ndim == 2]
    matrices = [named.pop(name) for name in inner]
    return [Muon(matrices, 0, 0.1), torch.optim.AdamW(named.values(), 0, (0.9, 0.98), weight_decay=0.1, fused=True)]


def _step(model: Model, optimisers: list[torch.optim.Optimizer], loss: Tensor, rate: float) -> None:
    model.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    for optimiser in optimisers:
        optimiser.param_groups[0]["lr"] = rate
        optimiser.step()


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


def _disagreement(tags: Tensor, inputs: Inputs) -> Tensor:
    """The divergence, both ways, between the tags of a batch's two copies: R-Drop (Liang and others, 2021).

    It needs no labels, so the rows after the labelled ones count too. On columns and kinds it does harm.
    """
    (one, other), (is_word, _) = tags.chunk(2), (inputs.present - inputs.row_ends).chunk(2)
    return (((one.softmax(2) - other.softmax(2)) * (one - other)).sum(2) * is_word).sum() / 1000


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
