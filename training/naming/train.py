"""Rebuild the gazetteer and train the network that names columns: python -m training.naming.train"""

from collections.abc import Iterable
from dataclasses import asdict
from functools import cache

import numpy as np

from listcrawl.core.label.learned.network import Model
from training.naming.fitting import fit
from training.naming.gazetteer import build_gazetteer
from training.naming.invented import invented_lessons
from training.naming.lessons import Lesson, headed_lessons, list_lessons
from training.naming.probes import names_fingerprint
from training.paths import DATA
from training.segment.examples import Example, load_examples


def train(examples: Iterable[Example]) -> Model:
    """A model of these labelled lists, to pass to `label_tables`. It also learns from headed and invented tables."""
    return fit([*list_lessons(examples), *_further_lessons()])


@cache
def _further_lessons() -> list[Lesson]:
    return [*headed_lessons(), *invented_lessons()]


def save(model: Model) -> None:
    np.savez(DATA / "names.npz", **asdict(model), fingerprint=np.array(names_fingerprint()))


def main() -> None:
    build_gazetteer()
    model = train(load_examples())
    save(model)
    print(f"names.npz: {len(model.hashes):,} features")


if __name__ == "__main__":
    main()
