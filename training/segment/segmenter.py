"""Trains the segmenter and the filter, once for each fold of the gold set and once on everything for the release.

    python -m training.segment.segmenter [--jobs 2]

A base network learns from the corpus alone. Each of the six networks continues from it with its share of the lists
near the gold set, so none has seen its own fold. Finished networks are kept in build/: delete them to start again.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from multiprocessing import get_context
from random import Random

import numpy as np
import torch

from training.paths import BUILD, DATA, FOLDS, fold_file
from training.segment.batches import Encoded, choose_vocabulary, encode
from training.segment.examples import LABELLED_ROWS, Example, load_examples
from training.segment.fitting import fit
from training.segment.judge import fit_judges
from training.segment.kinds import fit_kinds
from training.segment.model import Model
from training.segment.samples import Labelled, Sample, joined, punctuated, read_tables
from training.segment.writing import Grid

SEED = 0
BASE_EPOCHS, BASE_RATE = 90, 0.004
LATER_EPOCHS, LATER_RATE, LATER_SEEDS = 16, 0.003, (1, 2, 3)
DEVELOPMENT_TABLES = 150
"""The corpus's first tables are not trained on, and serve to choose settings without touching ../shared/joined."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--jobs", type=int, default=1, help="networks to train at once")
    jobs = parser.parse_args().jobs
    if not (BUILD / "base.pt").exists():
        train_base()
    missing = [fold for fold in (*FOLDS, None) if not fold_file("network", fold).exists()]
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        list(pool.map(train_fold, missing))
    for fold in (*FOLDS, None):
        np.savez_compressed(fold_file("kinds", fold), weights=_kind_weights(fold).astype(np.float16))
    fit_judges(_examples())
    for name in ("network", "kinds", "judge"):
        (DATA / f"{name}.npz").write_bytes(fold_file(name, None).read_bytes())


def train_base() -> None:
    examples, random = [example for example in _examples() if not example.near_gold], Random(SEED)
    texts = (example.candidate for example in _examples() if not example.is_gold)
    seen = [Sample(replace(candidate, rows=candidate.rows[:LABELLED_ROWS])) for candidate in texts]
    vocabulary = choose_vocabulary(_encoded(seen + [joined(grid, random) for grid in _tables()]))
    torch.manual_seed(SEED)
    model, labelled = Model(len(vocabulary)), Labelled(examples)
    fit(model, vocabulary, lambda random: _encoded(_draw(labelled, random, 1)), BASE_EPOCHS, BASE_RATE, SEED)
    torch.save({"weights": model.state_dict(), "vocabulary": torch.from_numpy(vocabulary)}, BUILD / "base.pt")


def train_fold(fold: int | None) -> None:
    """The mean of the weights of several runs, which evens out their accidents and is no slower to use than one."""
    runs = [_continued(fold, seed) for seed in LATER_SEEDS]
    means = {name: np.mean([run[name] for run in runs], axis=0, dtype=np.float32) for name in runs[0]}
    weights = {name: mean.astype(np.float16) for name, mean in means.items()}
    vocabulary = torch.load(BUILD / "base.pt")["vocabulary"].numpy()
    np.savez_compressed(fold_file("network", fold), vocabulary=vocabulary, **weights)


def _continued(fold: int | None, seed: int) -> dict[str, np.ndarray]:
    base = torch.load(BUILD / "base.pt")
    vocabulary = base["vocabulary"].numpy()
    model = Model(len(vocabulary))
    model.load_state_dict(base["weights"])
    near = Labelled([example for example in _examples() if example.near_gold and example.fold != fold])
    far = Labelled([example for example in _examples() if not example.near_gold])

    def draw(random: Random) -> list[Encoded]:
        assembled = [labelled.assembled(random) for labelled in (near, far) for _ in range(80)]
        return _encoded(_draw(near, random, 1, tables=0.3) + _draw(far, random, 0.35, tables=0.3) + assembled)

    fit(model, vocabulary, draw, LATER_EPOCHS, LATER_RATE, seed)
    return model.arrays()


def _draw(labelled: Labelled, random: Random, share: float, tables: float = 1) -> list[Sample]:
    """One epoch's samples, from a share of the labelled lists and a share of the usual number of tables."""

    def some(items: list, count: float) -> list:
        return random.sample(items, round(count))

    records, others = labelled.records, labelled.others
    return [
        *(
            labelled.varied(e, random)
            for e in some(records, share * len(records)) + some(others, share * len(others) / 3)
        ),
        *(labelled.crossed(example, random) for example in some(records, share * len(records) / 3)),
        *(labelled.placed(joined(grid, random), "record", random) for grid in some(_tables(), tables * 200)),
        *(labelled.placed(joined(grid, random), None, random) for grid in some(_tables(), tables * 400)),
        *(labelled.spaced(random) for _ in range(round(tables * 250))),
        *(punctuated(grid, random) for grid in some(_tables(), tables * 150)),
        *(labelled.single(_tables(), random) for _ in range(round(tables * 200))),
    ]


def _kind_weights(fold: int | None) -> np.ndarray:
    examples = [example for example in _examples() if not (example.near_gold and example.fold == fold)]
    labelled, random = Labelled(examples), Random(SEED)
    return fit_kinds(
        [
            *(Sample(example.candidate, kind=example.kind) for example in examples),
            *(labelled.placed(joined(grid, random), "record", random) for grid in random.sample(_tables(), 300)),
            *(labelled.spaced(random) for _ in range(200)),
            *(labelled.single(_tables(), random) for _ in range(300)),
        ]
    )


def _encoded(samples: list[Sample]) -> list[Encoded]:
    return [encode(sample) for sample in samples if sample.candidate.rows]


@cache
def _examples() -> list[Example]:
    return load_examples()


@cache
def _tables() -> list[Grid]:
    return read_tables()[DEVELOPMENT_TABLES:]


if __name__ == "__main__":
    main()
