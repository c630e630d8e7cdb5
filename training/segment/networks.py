"""Trains the segmenter's network: one for each fold of the gold set, and one on everything for the release.

A base network learns from the lists that share no page or site with the gold set. Each fold's network continues from
it with the other four folds, so none has seen its own. The release is the mean of a few runs on everything,
which start from the mean of the folds' weights.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import torch

from listcrawl.core.hashing import digest
from listcrawl.core.segment.auto.features import context_features
from training.cache import cached, code_hash
from training.fingerprint import network_fingerprint
from training.labels import LABELLED_ROWS
from training.paths import FOLDS
from training.segment.batches import Encoded, choose_vocabulary, encode
from training.segment.courses import BASE, FOLD, RELEASE, RELEASE_RUNS, STEADY, Course
from training.segment.examples import load_examples
from training.segment.fitting import Weights, fit
from training.segment.model import Model
from training.segment.samples import Labelled, Sample, joined, punctuated, training_tables

_CODE = [f"training/segment/{name}.py" for name in ("networks", "fitting", "model", "batches", "samples", "writing")]


def network_arrays(fold: int | None) -> dict[str, np.ndarray]:
    """The network that has not seen the fold; with None, the released one."""
    model = _model(_release() if fold is None else _fold(fold))
    return {**model.arrays(), "vocabulary": _vocabulary(), "fingerprint": np.array(network_fingerprint())}


def _base() -> Weights:
    """It learns quickly at first, and then at twice the cost to give the same tags whatever the noise."""
    return _far("steady", _far("base", None, BASE), BASE, STEADY)


def _fold(fold: int) -> Weights:
    return _continued(f"fold-{fold}", _base(), fold, BASE, STEADY, FOLD)


def _release() -> Weights:
    start, courses = _mean([_fold(fold) for fold in FOLDS]), (BASE, STEADY, FOLD, RELEASE)
    return _mean([_continued(f"release-{run}", start, None, *courses) for run in range(RELEASE_RUNS)])


def _mean(runs: list[Weights]) -> Weights:
    """It evens out the accidents of runs that began alike, and is no slower to use than one of them."""
    return {name: torch.stack([weights[name] for weights in runs]).mean(0) for name in runs[0]}


def _far(name: str, start: Weights | None, *courses: Course) -> Weights:
    """Each epoch has the lists that are far from the gold set. Its course is the last."""
    course, far = courses[-1], Labelled([example for example in load_examples() if not example.near_gold])

    def draw(random: Random) -> list[Encoded]:
        return _encoded(_lists(far, random, course.lists), _tables(far, random, course.tables))

    return fit(name, _key(*courses), _model(start), _vocabulary(), course, draw)


def _continued(name: str, start: Weights, fold: int | None, *courses: Course) -> Weights:
    """Each epoch has all lists near the gold set but the fold's, and a share of the rest. Its course is the last."""
    course = courses[-1]
    near = Labelled([example for example in load_examples() if example.near_gold and example.fold != fold])
    far = Labelled([example for example in load_examples() if not example.near_gold])

    def draw(random: Random) -> list[Encoded]:
        tables = (_tables(labelled, random, course.tables / 2) for labelled in (near, far))
        return _encoded(_lists(near, random), _lists(far, random, course.lists), *tables)

    return fit(name, _key(*courses), _model(start), _vocabulary(), course, draw)


def _lists(labelled: Labelled, random: Random, share: float = 1) -> list[Sample]:
    """One epoch's samples from a share of the labelled lists."""
    records, others = labelled.records, labelled.others
    varied = random.sample(records, round(share * len(records))) + random.sample(others, round(share * len(others) / 2))
    crossed = random.sample(records, round(share * len(records) / 7))
    return [*(labelled.varied(one, random) for one in varied), *(labelled.crossed(one, random) for one in crossed)]


def _tables(labelled: Labelled, random: Random, share: float = 1) -> list[Sample]:
    """One epoch's samples that are written from grids of cells, most with no separators."""
    tables = training_tables()
    makers = (
        (250, lambda: labelled.placed(joined(random.choice(tables), random), "record", random)),
        (600, lambda: labelled.placed(joined(random.choice(tables), random), None, random)),
        (250, lambda: labelled.spaced(random)),
        (120, lambda: labelled.assembled(random)),
        (120, lambda: punctuated(random.choice(tables), random)),
        (250, lambda: labelled.single(tables, random)),
    )
    return [make() for count, make in makers for _ in range(round(share * count))]


def _encoded(*samples: Iterable[Sample]) -> list[Encoded]:
    return [encode(sample) for some in samples for sample in some if sample.candidate.rows]


def _model(weights: Weights | None = None) -> Model:
    torch.manual_seed(0)
    model = Model(len(_vocabulary()))
    if weights:
        model.load_state_dict(weights)
    return model


@cache
def _vocabulary() -> np.ndarray:
    def choose() -> np.ndarray:
        lists, random = (example.candidate for example in load_examples() if not example.is_gold), Random(0)
        labelled = (Sample(replace(one, rows=one.rows[:LABELLED_ROWS])) for one in lists)
        return choose_vocabulary(_encoded(labelled, (joined(grid, random) for grid in training_tables())))

    return cached("vocabulary", _key(), choose)


def _key(*courses: Course) -> str:
    return digest(_inputs_hash(), repr(courses))


@cache
def _inputs_hash() -> str:
    """A hash of all that the networks learn from, and of how they do."""
    lists = [
        (e.fold, e.near_gold, e.kind, e.cells, e.page.language, e.label.get("columns"), context_features(e.candidate))
        for e in load_examples()
    ]
    rows = [example.candidate.rows[:16] for example in load_examples()]
    return digest(repr((lists, rows, training_tables())), network_fingerprint(), code_hash(*_CODE))
