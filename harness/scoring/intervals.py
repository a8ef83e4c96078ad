"""One run's 95% interval. It depends on that run and the seed alone, and not on the order of the items.

A percentile bootstrap is too narrow where a class is rare or groups are few. docs/metrics.md explains each
correction made here, and benchmarks/coverage.py measures the result.
"""

from functools import lru_cache
from math import isnan, sqrt

import numpy as np

from harness.scoring.jackknife import Jackknife
from harness.scoring.metrics import Floats
from harness.scoring.scorer import Indices

RESAMPLES = 10_000
Z = 1.959963984540054

_POOLS = 128  # weights per resample, at most
_BLOCK = 1_000  # resamples in memory at once


def run_interval(run: Jackknife, seed: int) -> tuple[float, float] | None:
    """Wilson's interval for accuracy on independent items, else one from resamples. None if there can be none."""
    if run.scorer.metric.name == "accuracy" and not run.grouped:
        return wilson(run.score, run.units)
    if isnan(run.score) or run.units < 2:
        return None
    normals, phantom = _chance(seed)
    draws = _resample(run, normals)
    spread, error = float(draws.std()), sqrt(run.influence**2 @ run.copies)
    stretch = max(1.0, error / spread if spread > 1e-12 else 1.0) * widening(_effective_units(run))
    draws = run.score + (draws - draws.mean()) * stretch + _phantom_effects(run, phantom)
    harmless = error / 4  # a bias this small costs under one point of coverage
    ends = np.quantile(draws, [0.025, 0.975]) - [max(run.bias - harmless, 0), min(run.bias + harmless, 0)]
    low, high = ends.round(9).tolist()  # further digits would differ between builds of BLAS
    return min(max(low, run.scorer.formula.lowest), run.score), max(min(high, 1.0), run.score)


def wilson(share: float, items: int) -> tuple[float, float]:
    """Wilson's score interval for a proportion."""
    centre = (share + Z**2 / (2 * items)) / (1 + Z**2 / items)
    half = Z * sqrt(share * (1 - share) / items + Z**2 / (4 * items**2)) / (1 + Z**2 / items)
    return (centre - half if share > 0 else 0.0), (centre + half if share < 1 else 1.0)


def widening(units: float) -> float:
    """Student's t over z at 97.5%: the price of estimating a spread from so few units."""
    freedom = units - 1
    if freedom < 4:
        return float(np.interp(freedom, [1, 2, 3, 4], [12.7062, 4.3027, 3.1824, 2.7764])) / Z
    return 1 + 1.21036 / freedom + 1.44008 / freedom**2 + 1.30403 / freedom**3 + 0.81 / freedom**4  # Cornish-Fisher


@lru_cache(maxsize=1)
def _chance(seed: int) -> tuple[Floats, Floats]:
    """The random numbers that every run shares: normals for the pools' weights, and the phantom's weight."""
    generator = np.random.default_rng([seed, 1])
    return generator.standard_normal((_POOLS, RESAMPLES), dtype=np.float32), generator.exponential(size=RESAMPLES)


def _resample(run: Jackknife, normals: Floats) -> Floats:
    """Scores under the Bayesian bootstrap, which gives each unit an exponential weight, so that no class vanishes.

    Units that move the score alike are pooled, and n of them take one Gamma(n) weight. That makes the cost
    independent of the number of items, and the result independent of their order.
    """
    shifts, rank = np.unique(run.shift.round(13), return_inverse=True)
    pools = min(len(shifts), _POOLS)
    pool = rank * pools // len(shifts)
    tallies = run.scorer.tally(run.gold, run.predicted, pool[run.kind], pools, run.copies[run.kind])
    variance = 1 / (9 * np.bincount(pool, run.copies)[:, None])
    scores = []
    for first in range(0, RESAMPLES, _BLOCK):
        # Wilson and Hilferty: the cube root of a gamma variable is all but normal.
        root = normals[:pools, first : first + _BLOCK] * np.sqrt(variance)
        root += 1 - variance
        np.maximum(root, 0.01, out=root)
        scores.append(run.scorer.score(tallies @ (root * root * root)))
    return np.concatenate(scores)


def _phantom_effects(run: Jackknife, weights: Floats) -> Floats:
    """How one further item moves the score: the most helpful in half the resamples, the most harmful in the others.

    Resampling cannot produce what was never seen, such as a first hit in a rare class. For a proportion, these
    phantom items turn the Bayesian bootstrap into the mid-p binomial interval.
    """
    scorer, size = run.scorer, _design_effect(run)

    def after(gold: Indices, predicted: Indices) -> tuple[Floats, Floats]:
        """Each of these items' tally, and the score with it added."""
        added = size * scorer.tally(gold, predicted, np.arange(len(gold)), len(gold))
        return added, scorer.score(run.total[:, None] + added)

    def extreme(gold: Indices, predicted: Indices, sign: int) -> Floats:
        added, scores = after(gold, predicted)
        return added[:, [(sign * scores).argmax()]]

    present = np.flatnonzero(run.total[: scorer.classes])
    if (run.predicted == run.predicted[0]).all():  # one answer to everything, and so to a further item
        best, worst = (extreme(present, np.full_like(present, run.predicted[0]), sign) for sign in (1, -1))
    else:
        # Of all the possible errors, only those of the two classes where a miss costs most need trying.
        weakest = present[after(present, np.full_like(present, -1))[1].argsort(kind="stable")[:2]]
        gold, answers = np.meshgrid(weakest, np.arange(-1, scorer.classes))
        best, worst = extreme(present, present, 1), extreme(gold.ravel(), answers.ravel(), -1)
    grid = np.linspace(0, 1, 32) ** 2 * weights.max()
    gain, loss = (scorer.score(run.total[:, None] + added * grid) - run.score for added in (best, worst))
    return np.concatenate([np.interp(weights[::2], grid, gain), np.interp(weights[1::2], grid, loss)])


def _effective_units(run: Jackknife) -> float:
    """Kish's count: as many units of equal size as these are worth."""
    sizes = np.bincount(run.kind)
    return float((sizes @ run.copies) ** 2 / (sizes**2 @ run.copies))


def _design_effect(run: Jackknife) -> float:
    """How many items it takes to tell as much as one independent item: from 1 to the size of a group."""
    if not run.grouped:
        return 1.0
    sizes, hits = np.bincount(run.kind), np.bincount(run.kind, run.gold == run.predicted)
    accuracy, whole_group = hits.sum() / sizes.sum(), float(sizes @ sizes / sizes.sum())
    if accuracy in (0, 1):
        return whole_group
    clustered = ((hits - accuracy * sizes) ** 2).sum() * run.units / (run.units - 1)
    return float(np.clip(clustered / (sizes.sum() * accuracy * (1 - accuracy)), 1, whole_group))
