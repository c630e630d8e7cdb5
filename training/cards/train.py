"""Fits the judge of cards, writes `cards.npz` and one file a fold, and prints its figures out of fold."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from listcrawl.core.find.cards import WANTED
from listcrawl.core.find.cards.judge import Weights, odds_wanted
from training.cards.examples import UNREAD_FOLD, Example, load_examples
from training.paths import BUILD, DATA, fold_file

HIDDEN, RUNS, DECAY = 6, 12, 1.5
TARGETS = {"wanted": 1.0, "optional": 0.5, "junk": 0.0}
WEIGHTS = {"wanted": 1.5, "optional": 0.5, "junk": 1.0}
INVENTED_WEIGHT = 0.5


def fit_wanted(examples: list[Example]) -> Weights:
    """Several small networks side by side, which vote. Their inputs' scaling is folded into the first layer."""
    inputs = np.array([list(one.signals.values()) for one in examples], float)
    mean, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.4)
    targets = np.array([TARGETS[one.label] for one in examples])
    weights = np.array([INVENTED_WEIGHT if one.fold is None else WEIGHTS[one.label] for one in examples])
    runs = [_fit_network((inputs - mean) / spread, targets, weights, seed) for seed in range(RUNS)]
    hidden, bias, out, base = (np.concatenate(parts, axis=-1) for parts in zip(*runs, strict=True))
    hidden /= spread[:, None]
    return {"hidden": hidden, "bias": bias - mean @ hidden, "out": out / RUNS, "base": base.mean(keepdims=True)}


def _fit_network(inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray, seed: int) -> list[np.ndarray]:
    cuts = np.cumsum([inputs.shape[1] * HIDDEN, HIDDEN, HIDDEN])

    def parts(flat: np.ndarray) -> list[np.ndarray]:
        hidden, *rest = np.split(flat, cuts)
        return [hidden.reshape(-1, HIDDEN), *rest]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        hidden, bias, out, base = parts(flat)
        middle = np.tanh(inputs @ hidden + bias)
        odds = middle @ out + base
        error = weights * (expit(odds) - targets)
        back = error[:, None] * out * (1 - middle**2)
        slope = [
            (inputs.T @ back + 8 * DECAY * hidden).ravel(),
            back.sum(axis=0),
            middle.T @ error + DECAY * out,
            [error.sum()],
        ]
        penalty = DECAY * (4 * (hidden**2).sum() + (out**2).sum() / 2)
        return weights @ (np.logaddexp(0, odds) - targets * odds) + penalty, np.concatenate(slope)

    start = np.random.default_rng(seed).normal(0, 0.2, cuts[-1] + 1)
    return parts(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x)


def fit_right(examples: list[Example], odds: np.ndarray) -> np.ndarray:
    """The calibration, on odds that are out of fold. An optional table counts neither way."""
    counted = [k for k, one in enumerate(examples) if one.label != "optional"]
    inputs, truths = _table_inputs(examples, odds)[counted], _truths(examples)[counted]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = inputs @ weights
        value = (np.logaddexp(0, logits) - truths * logits).sum() + 0.05 * weights @ weights
        return value, inputs.T @ (expit(logits) - truths) + 0.1 * weights

    return minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x


def _table_inputs(examples: list[Example], odds: np.ndarray) -> np.ndarray:
    inputs = np.array([one.table for one in examples])
    inputs[:, 1] = odds
    return inputs


def _truths(examples: list[Example]) -> np.ndarray:
    return np.array([one.label == "wanted" and one.is_right for one in examples], float)


def train(examples: list[Example]) -> dict[int | None, Weights]:
    """The weights that have not seen each fold, and under None those that have seen all."""
    real = [one for one in examples if one.fold is not None]
    folds = np.array([one.fold for one in real])
    models: dict[int | None, Weights] = {None: fit_wanted(examples)}
    odds, confidences = np.zeros(len(real)), np.zeros(len(real))
    for fold in range(UNREAD_FOLD):
        models[fold] = fit_wanted([one for one in examples if one.fold != fold])
        odds[folds == fold] = odds_wanted(
            [list(one.signals.values()) for one in real if one.fold == fold], models[fold]
        )
    for fold, model in models.items():
        model["right"] = fit_right([one for one in real if one.fold != fold], odds[folds != fold])
        confidences[folds == fold] = expit(_table_inputs(real, odds) @ model["right"])[folds == fold]
    _report(real, (expit(odds) >= WANTED) & [not one.is_slight for one in real], confidences)
    return models | {UNREAD_FOLD: models[None]}


def _report(examples: list[Example], kept: np.ndarray, confidences: np.ndarray) -> None:
    labels, truths = np.array([one.label for one in examples]), _truths(examples)
    for label in TARGETS:
        print(f"{label}: {kept[labels == label].sum()} of {(labels == label).sum()} kept")
    for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.85), (0.85, 1)):
        chosen = kept & (labels != "optional") & (low < confidences) & (confidences <= high)
        if chosen.any():
            mean, right = confidences[chosen].mean(), truths[chosen].mean()
            print(f"confidence {low} to {high}: {chosen.sum()} tables, mean {mean:.2f}, wanted and right {right:.2f}")


def main() -> None:
    examples = load_examples()
    BUILD.mkdir(exist_ok=True)
    for fold, model in train(examples).items():
        arrays = {name: array.astype(np.float32) for name, array in model.items()}
        path = DATA / "cards.npz" if fold is None else fold_file("cards", fold)
        np.savez_compressed(path, signals=np.array(list(examples[0].signals)), **arrays)


if __name__ == "__main__":
    main()
