"""From the views' held-out scores to calibrated probabilities, and from those to the label that suits the metric."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

import harness

from ._stack_solvers import Floats, Targets

_CELLS = 20_000_000  # scores to fit on; more rows are sampled
_TRUST = 4.0  # how firmly the views' weights are held to their starting values
_PENALTY = 2.0  # on weights between classes, per pair of classes


@dataclass(frozen=True)
class Combiner:
    """Multinomial logistic regression with one weight per view, plus small corrections between pairs of classes.

    The shared weights need few items and suit any number of classes. The corrections, under a firm penalty, learn that
    a score for one language is also a hint of its neighbour.
    """

    scale: Floats
    shared: Floats
    bias: Floats
    between: Floats

    def __call__(self, scores: Floats) -> Floats:
        """Probabilities from an array of items by classes by views."""
        return np.asarray(softmax(self.logits(_centred(scores) / self.scale), axis=1))

    def logits(self, scaled: Floats) -> Floats:
        return np.asarray(scaled @ self.shared + self.bias + scaled.reshape(len(scaled), -1) @ self.between)


def fit_combiner(scores: Floats, targets: Targets, models: int, seed: int) -> Combiner:
    """Fit on held-out scores. The first `models` views are classifiers, which only count for the class they favour."""
    sample = np.sort(np.random.default_rng(seed).permutation(targets.telling)[: _CELLS // scores[0].size])
    scaled, classes = _centred(scores[sample]), targets.classes[sample]
    size, width, views = scaled.shape
    scale = np.maximum(scaled.std(axis=(0, 1)), 0.1 / np.sqrt(width)) if size else np.full(views, 0.5)
    scaled /= scale
    flat, rows = scaled.reshape(size, width * views), np.arange(size)

    start = np.zeros(views + width + width * width * views)
    start[:models] = 2 / models
    sizes = np.log(np.bincount(targets.classes))
    start[views : views + width] = sizes - sizes.mean()
    unfitted = np.bincount(classes, minlength=width) == 0  # these keep their starting values
    firmness = np.repeat([_TRUST, 0.3, _PENALTY * width**2], [views, width, width * width * views])

    def combiner(values: Floats) -> Combiner:
        shared, bias, between = np.split(values, [views, views + width])
        return Combiner(scale, shared, bias, between.reshape(-1, width))

    def loss(values: Floats) -> tuple[float, Floats]:
        logs = log_softmax(np.where(unfitted, -np.inf, combiner(values).logits(scaled)), axis=1)
        errors = np.exp(logs)
        errors[rows, classes] -= 1
        slope = np.concatenate([errors.ravel() @ scaled.reshape(-1, views), errors.sum(axis=0), flat.T @ errors], None)
        pull = firmness * (values - start)
        return (pull @ (values - start) / 2 - logs[rows, classes].sum()) / size, (slope + pull) / size

    if not size:
        return combiner(start)

    # Steps in units of each weight's curvature, or the firm penalty of many classes would stall the search.
    unit = 1 / np.sqrt(1 + firmness / size * width)

    def objective(steps: Floats) -> tuple[float, Floats]:
        value, slope = loss(steps * unit)
        return value, slope * unit

    bounds = [(0.2 / models, None)] * models + [(None, None)] * (len(start) - models)
    found = minimize(objective, start / unit, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 200})
    return combiner(found.x * unit)


def gains(probabilities: Floats, labels: list[str], context: harness.Context) -> Floats:
    """What predicting each class (columns) adds to the task's metric when the truth is each class (rows).

    The best label for an item is then the largest of `its probabilities @ gains`. For F1 that depends on the F1 which
    the class reaches, so it is found by iterating on the training items' held-out probabilities.
    """
    metric, width = context.metric, len(labels)
    right = np.eye(width)
    if metric.table:
        return np.array(
            [[metric.table.get(gold, {}).get(label, gold == label) for label in labels] for gold in labels], float
        )
    counted = np.isin(labels, metric.labels or labels)
    support = probabilities.sum(axis=0) + 1
    if metric.name == "macro_recall":
        return np.asarray(right * counted / support)
    if metric.name in ("accuracy", "micro_f1", "weighted_f1") and counted.all():
        return right
    worth = counted * (support if metric.name in ("micro_f1", "weighted_f1") else 1)
    table, predicted, correct = right, support, np.square(probabilities).sum(axis=0)
    for step in range(2, 22):  # running means, since the plain iteration swings where probabilities are flat
        chosen = (probabilities @ table).argmax(axis=1)
        chances = probabilities[np.arange(len(chosen)), chosen]
        predicted = predicted + (np.bincount(chosen, minlength=width) - predicted) / step
        correct = correct + (np.bincount(chosen, chances, width) - correct) / step
        f1 = 2 * correct / (support + predicted)
        table = (2 * right - f1) * worth / (support + predicted)
    return table


def _centred(scores: Floats) -> Floats:
    return np.asarray(scores - scores.mean(axis=1, keepdims=True), np.float64)
