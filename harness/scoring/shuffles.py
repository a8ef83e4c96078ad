"""The paired randomisation test, for all pairs of runs at once.

One shuffle tosses a coin for each unit, and a pair's two runs trade predictions where it shows heads. All pairs
share the coins, so each run's errors are summed over the heads once, and a pair then costs only its classes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np
from numpy.typing import NDArray

from harness.scoring.metrics import Codes, Floats
from harness.scoring.scorer import Indices, Scorer, confusion_matrix

SHUFFLES = 10_000

# A 64-bit word holds 16 shuffles' coins, four bits apart. So 15 words add up without a carry, and, spread to
# eight bits apart, 17 such sums do.
_LANES = 16
_COINS = np.uint64(0x1111_1111_1111_1111)
_HALVES = np.uint64(0x0F0F_0F0F_0F0F_0F0F)
_BUNDLE = (17, 15)

_BLOCK = 2**16  # counts per step of scoring, to stay in the processor's cache
_ENOUGH = 10  # shuffles that must reach the observed difference for their share to be the p-value
_TIE = 1e-12
_SINGLE_PRECISION_DOUBT = 4e-6

Words = NDArray[np.uint64]


@dataclass(frozen=True, eq=False)
class _Errors:
    """A run's errors in bundles of 255, each of which counts towards one row of a tally."""

    units: Indices  # shaped (15, 17, bundles), and padded with -1, the unit that never shows heads
    rows: Indices
    starts: Indices  # each row's first bundle


def shuffle_test(
    scorer: Scorer, gold: Codes, runs: Sequence[Codes], unit: Indices, seed: int, advance: Callable[[int], None]
) -> Floats:
    """Two-sided p-values in the upper triangle of a matrix. `unit` numbers each item's unit from 0."""
    totals = np.stack([scorer.total(confusion_matrix(gold, run, scorer.classes)) for run in runs], axis=1)
    scores = scorer.score(totals)
    observed = np.abs(scores[:, None] - scores)
    errors = [_bundle(*scorer.errors(gold, run), unit) for run in runs]
    reached, squares = np.zeros_like(observed), np.zeros_like(observed)

    # Single precision is twice as fast, but only sums of ratios keep enough digits in it.
    single = scorer.formula.averages and len(gold) < 2**23
    whole: Floats = totals.astype("float32" if single else "float64")[:, :, None]
    for coins in _toss(int(unit.max()) + 1, seed):
        heads = np.zeros((scorer.width, len(runs), coins.shape[1] * _LANES), dtype=whole.dtype)
        for number, own in enumerate(errors):
            heads[own.rows, number] = _count_heads(own, coins)
        scorer.from_errors(heads)
        step = max(1, _BLOCK // (scorer.classes * heads.shape[2]))
        for a in range(len(runs) - 1):
            others = [slice(b, b + step) for b in range(a + 1, len(runs), step)]
            gaps = np.concatenate([_gaps(scorer, whole, heads, slice(a, a + 1), b) for b in others]).astype(float)
            wanted = observed[a, a + 1 :, None]
            if single:  # near-ties are decided in double precision
                later, shuffle = np.nonzero(np.abs(gaps - wanted) < _SINGLE_PRECISION_DOUBT)
                pair = heads[:, a + 1 + later, shuffle] - heads[:, a, shuffle]
                one, other = scorer.score(totals[:, [a]] + pair), scorer.score(totals[:, a + 1 + later] - pair)
                gaps[later, shuffle] = np.abs(one - other)
            reached[a, a + 1 :] += np.count_nonzero(gaps >= wanted - _TIE, axis=1)
            squares[a, a + 1 :] += np.einsum("ij,ij->i", gaps, gaps)
        advance(heads.shape[2])

    p: Floats = (reached + 1) / (SHUFFLES + 1)
    for a, b in np.argwhere((reached < _ENOUGH) & (squares > 0)):
        # The shuffled differences are symmetric about 0, so the fitted normal has only a spread.
        p[a, b] = erfc(observed[a, b] / sqrt(2 * squares[a, b] / SHUFFLES))
    return p


def _gaps(scorer: Scorer, whole: Floats, heads: Floats, a: slice, b: slice) -> Floats:
    """The absolute difference between run a and each of the runs b, after each shuffle."""
    k = scorer.classes
    traded = heads[k:, b] - heads[k:, a]
    one = scorer.score_parts(whole[:k, a], whole[k:, a] + traded)
    other = scorer.score_parts(whole[:k, a], np.subtract(whole[k:, b], traded, out=traded))
    return np.abs(one - other)


def _toss(units: int, seed: int) -> Iterator[Words]:
    """All the coins, some shuffles at a time: a row per unit, and a last row of tails."""
    source = np.random.default_rng([seed, 2]).bit_generator
    words = 25 if units <= 200_000 else 5
    for _ in range(SHUFFLES // (words * _LANES)):
        coins = source.random_raw((units + 1, words))
        coins &= _COINS
        coins[-1] = 0
        yield coins


def _bundle(rows: Indices, items: Indices, unit: Indices) -> _Errors:
    size = _BUNDLE[0] * _BUNDLE[1]
    used, counts = np.unique(rows, return_counts=True)
    bundles = -(-counts // size)
    starts = np.cumsum(bundles) - bundles
    units = np.full(bundles.sum() * size, -1, dtype=np.int32)
    places = np.arange(len(rows)) + np.repeat(starts * size - (np.cumsum(counts) - counts), counts)
    units[places] = unit[items[np.argsort(rows, kind="stable")]]
    return _Errors(np.ascontiguousarray(units.reshape(-1, *_BUNDLE).T), used, starts)


def _count_heads(errors: _Errors, coins: Words) -> NDArray[np.int32]:
    """For each row and shuffle, how many of the errors are in a unit that shows heads."""
    sums = coins.take(errors.units[0], axis=0)
    for units in errors.units[1:]:
        sums += coins.take(units, axis=0)
    halves = [(part & _HALVES).sum(axis=0) for part in (sums, sums >> np.uint64(4))]
    return np.add.reduceat(np.concatenate(halves, axis=1).view(np.uint8), errors.starts, dtype=np.int32)
