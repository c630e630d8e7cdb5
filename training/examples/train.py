"""Trains the scorer for examples: python -m training.examples.train

It learns from the labelled lists that stand near the gold set but are not in it. Each is read by the network that has
not seen its fold, so that the network is as often wrong as on a user's page.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np
import torch

from listcrawl.core.examples.scorer import NEVER, Scores, scores
from listcrawl.core.examples.template import Inputs
from listcrawl.core.examples.tokens import tokens_of
from listcrawl.core.segment.auto.network import Network
from listcrawl.core.segment.auto.reading import read_list
from training.examples.fingerprint import examples_fingerprint
from training.examples.lessons import Lesson, lessons
from training.paths import DATA, FOLDS, fold_file
from training.segment.examples import Example, load_examples

EPOCHS, RATE, DECAY, DROPOUT = 5, 0.006, 0.1, 0.05
VARIANTS = (False, False, False, True, True, True)
_WIDTH, _HIDDEN, _BATCH = 48, 24, 48
_SIZES = (3, 5, 7, 9, 12, 16, 22, 30, 40)


def main() -> None:
    networks = [Network(dict(np.load(fold_file("network", fold)))) for fold in FOLDS]
    near = [one for one in load_examples() if one.near_gold and not one.is_gold and one.cells]
    np.savez_compressed(DATA / "examples.npz", fingerprint=examples_fingerprint(), **train(near, networks))


def train(examples: Sequence[Example], networks: Sequence[Network]) -> dict[str, np.ndarray]:
    random = Random(0)
    torch.manual_seed(0)
    batches = list(_batches(list(_lessons(examples, networks, random)), random))
    weights = _first_weights(batches[0][0].inputs)
    optimiser = torch.optim.AdamW(weights.values(), RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=EPOCHS * len(batches), pct_start=0.15)
    for epoch in range(EPOCHS):
        total = 0.0
        for batch in random.sample(batches, len(batches)):
            optimiser.zero_grad()
            (loss := _loss(weights, batch) / _BATCH).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 2)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"examples, epoch {epoch + 1} of {EPOCHS}: loss {total / len(batches):.3f}", flush=True)
    return {name: tensor.detach().numpy().astype(np.float16) for name, tensor in weights.items()}


def _lessons(examples: Sequence[Example], networks: Sequence[Network], random: Random) -> Iterator[Lesson]:
    lists = []
    for one in examples:
        candidate = replace(one.candidate, rows=one.candidate.rows[:12])
        rows = tokens_of(candidate.rows, read_list(networks[one.fold], candidate))
        lists.append((rows[: len(one.cells)], list(one.cells[: len(rows)])))
    for rows, cells in lists:
        for varied in VARIANTS:
            yield from lessons(rows, cells, random.choice(lists)[0], random, varied)


def _batches(every: list[Lesson], random: Random) -> Iterator[list[Lesson]]:
    alike = defaultdict(list)
    for lesson in random.sample(every, len(every)):
        alike[len(lesson.inputs.slots), next(size for size in _SIZES if size >= len(lesson.inputs.real))].append(lesson)
    return (some[k : k + _BATCH] for some in alike.values() for k in range(0, len(some), _BATCH))


def _first_weights(inputs: Inputs) -> dict[str, torch.Tensor]:
    per_slot = 2 + inputs.cells.shape[-1]
    shapes = {name: (getattr(inputs, name).shape[-1], _WIDTH) for name in ("slots", "tokens", "matches")}
    shapes |= {"hidden": (_WIDTH, _HIDDEN), "parts": (_HIDDEN, 4), "of_slots": (_WIDTH, per_slot)}
    weights = {name: torch.randn(shape) * 0.6 / shape[0] ** 0.5 for name, shape in shapes.items()}
    weights |= {
        "bias": torch.zeros(_WIDTH),
        "hidden_bias": torch.zeros(_HIDDEN),
        "of_slots_bias": torch.zeros(per_slot),
    }
    return {name: tensor.requires_grad_() for name, tensor in weights.items()}


def _loss(weights: dict[str, torch.Tensor], batch: list[Lesson]) -> torch.Tensor:
    """The negative log likelihood of each row's cut, or of its being foreign."""
    inputs = Inputs(*(_stacked(arrays) for arrays in zip(*(lesson.inputs for lesson in batch), strict=True)))
    slots, tokens = (torch.nn.functional.dropout(values, DROPOUT) for values in inputs[:2])
    scored = scores(weights, inputs._replace(slots=slots, tokens=tokens, matches=inputs.matches / 255))
    barred, filled = _constraints(batch, scored.cells.shape)
    cells, empty = torch.cat([scored.cells, scored.cells + barred]), torch.cat([scored.empty, scored.empty + filled])
    every, right = _summed(Scores(cells, empty, None), inputs.real.sum(1).long().repeat(2)).chunk(2)
    is_foreign = torch.tensor([lesson.columns is None for lesson in batch])
    return (torch.logaddexp(every, scored.foreign) - torch.where(is_foreign, scored.foreign, right)).sum()


def _stacked(arrays: Sequence[np.ndarray]) -> torch.Tensor:
    stacked = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0)), arrays[0].dtype)
    for k, array in enumerate(arrays):
        stacked[(k, *map(slice, array.shape))] = array
    return torch.from_numpy(stacked).float()


def _constraints(batch: list[Lesson], shape: torch.Size) -> tuple[torch.Tensor, torch.Tensor]:
    """What to add to the scores of cells, and of empty slots, so that only the right columns are left."""
    barred, filled = np.zeros(shape, np.float32), np.zeros(shape[:2], np.float32)
    barred[:, 1::2] = NEVER
    for k, lesson in enumerate(batch):
        for column, run in enumerate(lesson.columns or ()):
            if run:
                barred[k, 2 * column + 1, run[0], run[1] - 1], filled[k, 2 * column + 1] = 0, NEVER
    return torch.from_numpy(barred), torch.from_numpy(filled)


def _summed(scored: Scores, counts: torch.Tensor) -> torch.Tensor:
    """The forward algorithm: each row's log sum over all its cuts."""
    rows, _, width, _ = scored.cells.shape
    backwards, never = torch.ones(width, width).tril(-1) * NEVER, torch.full((rows, 1), NEVER)
    sums = torch.cat([torch.zeros(rows, 1), never.expand(rows, width)], 1)
    for cells, empty in zip(scored.cells.unbind(1), scored.empty.unbind(1), strict=True):
        through = sums[:, :-1, None] + cells + backwards
        # Far smaller terms would be denormal numbers, which slow the processor manyfold.
        top = through.detach().amax(1)
        filled = (through - top[:, None]).clamp(min=-30).exp().sum(1).log() + top
        sums = torch.logaddexp(sums + empty[:, None], torch.cat([never, filled], 1))
    return sums[torch.arange(rows), counts]


if __name__ == "__main__":
    torch.set_flush_denormal(True)
    main()
