"""Rebuild the gazetteer and retrain the model that names columns: python -m training.naming.train"""

from collections.abc import Iterable
from functools import cache

from listcrawl.core.label.learned.network import MODEL_FILE, Model
from training.naming.fitting import fit
from training.naming.gazetteer import build_gazetteer
from training.naming.invented import invented_lessons
from training.naming.lessons import Lesson, headed_lessons, list_lessons
from training.segment.examples import Example, load_examples


def train(examples: Iterable[Example]) -> Model:
    """A model of these labelled lists, to pass to `label_tables`. It also learns from headed and invented tables."""
    return fit([*list_lessons(examples), *_further_lessons()])


@cache
def _further_lessons() -> list[Lesson]:
    return [*headed_lessons(), *invented_lessons()]


def main() -> None:
    build_gazetteer()
    model = train(load_examples())
    model.save(MODEL_FILE)
    print(f"{MODEL_FILE}: {len(model.hashes)} features, {MODEL_FILE.stat().st_size} bytes")


if __name__ == "__main__":
    main()
