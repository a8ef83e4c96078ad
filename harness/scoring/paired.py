"""Runs against each other on the same items: differences, their intervals, p-values and ranks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import lgamma, log

import numpy as np

from harness.scoring.intervals import RESAMPLES, widening
from harness.scoring.jackknife import jackknife
from harness.scoring.metrics import Codes, Floats
from harness.scoring.scorer import Indices, Scorer
from harness.scoring.shuffles import shuffle_test

ALPHA = 0.05

_BLOCK = 2**21  # values in memory at once
_SMALLEST_P = 1e-300  # a p-value is never 0


@dataclass(frozen=True, eq=False)
class Entrant:
    """A run with its own figures."""

    codes: Codes
    score: float
    interval: tuple[float, float] | None


def is_exact(scorer: Scorer, grouped: bool) -> bool:
    """Whether the randomisation test has a closed form, which is McNemar's exact test."""
    return scorer.metric.name == "accuracy" and not grouped


def p_values(
    scorer: Scorer,
    gold: Codes,
    runs: Sequence[Codes],
    unit: Indices | None,
    seed: int,
    advance: Callable[[int], None] = lambda shuffles: None,
) -> Floats:
    """A symmetric matrix of two-sided p-values, from shuffling these units, or McNemar's where there are none."""
    if unit is None:
        both = _products([run == gold for run in runs])
        p = mcnemar(both.diagonal()[:, None] - both, both.diagonal() - both)
    else:
        p = shuffle_test(scorer, gold, runs, unit, seed, advance)
    upper = np.triu(np.maximum(p, _SMALLEST_P), 1)
    return np.where(np.eye(len(runs)), 1.0, upper + upper.T)


def mcnemar(only_a: Floats, only_b: Floats) -> Floats:
    """The exact two-sided p-value for the numbers of items that only one run of a pair gets right."""
    fewer, split = np.minimum(only_a, only_b), only_a + only_b
    log_factorial = np.vectorize(lambda count: lgamma(count + 1), otypes=[float])
    point = np.exp(log_factorial(split) - log_factorial(fewer) - log_factorial(split - fewer) - split * log(2))
    # The binomial tail as a multiple of its largest term, summed downwards until the terms vanish.
    term, tail, count = np.ones_like(point), np.ones_like(point), fewer
    while term.max() > 1e-16:
        term *= np.maximum(count, 0) / (split - count + 1)
        tail += term
        count = count - 1
    return np.where(np.abs(only_a - only_b) <= 1, 1.0, np.minimum(1.0, 2 * point * tail))


def holm(p: Floats) -> Floats:
    """Holm's step-down adjustment of a symmetric matrix of p-values, over all its pairs."""
    a, b = np.triu_indices(len(p), 1)
    order = np.argsort(p[a, b], kind="stable")
    a, b, adjusted = a[order], b[order], np.ones_like(p)
    adjusted[a, b] = adjusted[b, a] = np.minimum(1, np.maximum.accumulate(p[a, b] * np.arange(len(a), 0, -1)))
    return adjusted


def covariance(scorer: Scorer, gold: Codes, runs: Sequence[Codes], groups: Indices | None) -> Floats:
    """The jackknife's covariance matrix of the runs' scores."""
    return _products([jackknife(scorer, gold, run, groups).influence_by_unit(gold, run).astype("f4") for run in runs])


def difference_intervals(runs: Sequence[Entrant], covariances: Floats) -> Floats:
    """The lower and upper ends for row minus column, NaN where a run has no interval.

    They are recovered from the runs' own intervals and their correlation (Newcombe; Zou and Donner), and so
    inherit those intervals' allowance for rare classes and few groups.
    """
    scores = np.array([run.score for run in runs])
    low, high = np.array([run.interval or (np.nan, np.nan) for run in runs]).T
    errors = np.sqrt(covariances.diagonal())
    correlation = np.clip(covariances / np.maximum(errors[:, None] * errors, 1e-24), -1, 1)
    down, up = (scores - low)[:, None], high - scores
    reach = np.sqrt(np.maximum(down**2 + up**2 - 2 * correlation * down * up, 0)).round(9)
    twin = _first_twins([run.codes for run in runs])
    reach[twin[:, None] == twin] *= 0
    difference = scores[:, None] - scores
    return np.stack([difference - reach, difference + reach.T])


def ranks(scores: Floats, *, dense: bool = False) -> Indices:
    """Ranks from 1 along the last axis, best first. Scores that differ only by rounding error tie."""
    order = np.argsort(-scores, kind="stable")
    falls = np.diff(np.take_along_axis(scores, order, -1), prepend=np.inf) < -1e-12
    places = np.cumsum(falls, -1) if dense else np.maximum.accumulate(falls * np.arange(1, scores.shape[-1] + 1), -1)
    ranked = np.empty_like(order)
    np.put_along_axis(ranked, order, places, -1)
    return ranked


def rank_ranges(runs: Sequence[Entrant], covariances: Floats, units: int, seed: int, *, dense: bool) -> Indices:
    """Each run's best and worst rank in the middle 95% of resamples that all runs share.

    The resamples give each unit a normal weight, so they can be drawn from the covariance alone.
    """
    scores = np.array([run.score for run in runs])
    variances, axes = np.linalg.eigh(covariances)
    root = axes * np.sqrt(np.where(variances > 1e-12 * variances.max(), variances, 0)) @ axes.T
    noise = np.random.default_rng([seed, 3]).standard_normal((RESAMPLES, len(runs))) @ root
    twins = _first_twins([run.codes for run in runs])
    draws = np.minimum(scores + widening(units) * noise, max(1.0, scores.max()))[:, twins].round(9)
    best, worst = np.quantile(ranks(draws), [0.025, 0.975], axis=0, method="nearest")
    actual = ranks(scores)
    places: Indices = np.stack([np.minimum(best, actual), np.maximum(worst, actual)], axis=1)
    # A resample breaks the table's ties, so its own dense ranks would be on another scale than the table's.
    return np.sort(ranks(scores, dense=True))[places - 1] if dense else places


def rank_groups(adjusted: Floats) -> list[int]:
    """Going down a ranked list, a new group starts at the first run that its group's leader beats."""
    groups, group, leader = [], 1, 0
    for run in range(len(adjusted)):
        if adjusted[leader, run] < ALPHA:
            group, leader = group + 1, run
        groups.append(group)
    return groups


def _products(rows: Sequence[np.ndarray]) -> Floats:
    """The dot product of every two rows."""
    products, step = np.zeros((len(rows), len(rows))), max(1, _BLOCK // len(rows))
    for first in range(0, len(rows[0]), step):
        block = np.array([row[first : first + step] for row in rows], dtype=float)
        products += block @ block.T
    return products


def _first_twins(runs: Sequence[Codes]) -> Indices:
    """For each run, the first with the same predictions."""
    first: dict[bytes, int] = {}
    return np.array([first.setdefault(run.tobytes(), number) for number, run in enumerate(runs)])
