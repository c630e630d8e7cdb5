"""Fit the judge of which labelled blocks are one table: python -m training.pages.train

`families.jsonl` is model-labelled. A line names some sibling blocks by their page and a hash of their first label, and
says whether they are one table. Families on which readers would differ are left out.
"""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from listcrawl.core.find import parse_page
from listcrawl.core.group import group_lists
from listcrawl.core.group.families import WEIGHTS_FILE, is_likely, probability
from listcrawl.core.group.signs import Proposal, signs
from listcrawl.core.hashing import digest
from listcrawl.core.model import Extraction
from listcrawl.core.options import Options
from training.labels import Label, labelled_pages, read_labels
from training.paths import FOLDS

FAMILIES = Path(__file__).with_name("families.jsonl")
_FEWEST_PAGES_A_WORD = 4
_PENALTY, _PENALTY_FOR_WORDS = 0.25, 3.0


class Example(NamedTuple):
    page: str
    signs: dict[str, float]
    join: bool


def examples_on(parsed: Extraction, labels: list[Label]) -> list[Example]:
    """The labelled families that grouping proposes, when each is joined or not as its label says."""
    joins, examples = {label["family"]: label["join"] for label in labels}, []

    def as_labelled(proposal: Proposal) -> float:
        join = joins.pop(digest(proposal.above, proposal.labels[0])[:12], None)
        if join is not None:
            examples.append(Example(labels[0]["doc"], signs(proposal), join))
        return float(bool(join))

    group_lists(parsed, Options(), as_labelled)
    return examples


def fit(examples: list[Example]) -> dict[str, float]:
    """A logistic regression. Words are held back more than other signs, as they tell less about other sites."""
    pages = Counter(name for name, _ in {(name, one.page) for one in examples for name in one.signs})
    names = sorted(name for name, count in pages.items() if count >= _FEWEST_PAGES_A_WORD or not _is_word(name))
    values = np.array([[one.signs.get(name, 0.0) for name in names] for one in examples])
    truths = np.array([one.join for one in examples])
    penalties = np.array([_PENALTY_FOR_WORDS if _is_word(name) else _PENALTY for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = values @ weights
        total = np.logaddexp(0, odds).sum() - odds @ truths + penalties @ weights**2 / 2
        return total, values.T @ (expit(odds) - truths) + penalties * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True) if abs(weight) >= 0.05}


def cross_validated(examples: list[Example]) -> Iterator[tuple[float, Example]]:
    for fold in FOLDS:
        held = {one.page for one in examples if crc32(one.page.encode()) % len(FOLDS) == fold}
        weights = fit([one for one in examples if one.page not in held])
        yield from ((probability(one.signs, weights), one) for one in examples if one.page in held)


def report(judged: list[tuple[float, Example]]) -> None:
    joined = [one.join for likelihood, one in judged if is_likely(likelihood, one.signs)]
    wanted = sum(one.join for _, one in judged)
    print(f"{len(judged)} families, out of fold: precision {np.mean(joined):.2f}, recall {sum(joined) / wanted:.2f}")
    for low, high in ((0, 0.2), (0.2, 0.5), (0.5, 0.8), (0.8, 1)):
        band = [one.join for likelihood, one in judged if low < likelihood <= high]
        print(f"probability {low} to {high}: {np.mean(band):.2f} of {len(band)} are one table")


def _is_word(name: str) -> bool:
    return name.startswith(("label ", "above word", "above class"))


def main() -> None:
    pages = labelled_pages(read_labels([FAMILIES]))
    examples = [one for page, labels in pages for one in examples_on(parse_page(page, Options()), labels)]
    report(list(cross_validated(examples)))
    WEIGHTS_FILE.write_text(json.dumps(fit(examples), indent=0, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
