"""Paired tests and intervals, against scipy and against enumeration."""

from itertools import product

import numpy as np
import pytest

import harness
from harness.scoring import shuffles
from tests.evaluation.fields import labels, macro_f1, noisy, workspace, wrong_at

stats = pytest.importorskip("scipy.stats")


def pair_of(root, gold, a, b, **options):
    workspace(root, gold, {"a/run": a, "b/run": b}, **options)
    return harness.compare(root / "runs/a/run.csv", root / "runs/b/run.csv", task=root).pair


def enumerated(statistic, gold, a, b, unit):
    """The exact p-value, from every way to swap the units on which the runs differ."""
    differing = np.unique(unit[a != b])
    swaps = [np.isin(unit, differing[list(coins)]) for coins in product([False, True], repeat=len(differing))]
    gaps = np.abs([statistic(gold, np.where(swap, b, a)) - statistic(gold, np.where(swap, a, b)) for swap in swaps])
    return (gaps >= gaps[0] - 1e-12).mean()


@pytest.mark.parametrize(("only_a", "only_b"), [(0, 0), (1, 0), (7, 0), (12, 25), (30, 30), (400, 520), (900, 100)])
def test_accuracy_has_mcnemars_exact_test(tmp_path, only_a, only_b):
    gold = labels(1200)
    a, b = wrong_at(gold, range(only_b + 50)), wrong_at(gold, range(only_b, only_b + 50 + only_a))
    pair = pair_of(tmp_path, gold, a, b, metric='"accuracy"')
    assert pair.difference == pytest.approx((only_a - only_b) / 1200)
    assert pair.p == pytest.approx(stats.binomtest(only_a, only_a + only_b).pvalue if only_a else 1, rel=1e-9, abs=0)


@pytest.mark.parametrize(("items", "kept"), [(60, 0.5), (300, 0.52), (1500, 0.56)])
def test_the_shuffled_test_agrees_with_scipys(tmp_path, items, kept):
    gold = labels(items, range(3))
    a, b = noisy(gold, 0.6, 1), noisy(gold, kept, 2)
    expected = stats.permutation_test(
        (a, b),
        lambda x, y, axis: macro_f1(gold, x) - macro_f1(gold, y),
        permutation_type="samples",
        vectorized=True,
        n_resamples=4000,
        random_state=0,
    )
    pair = pair_of(tmp_path, gold, a, b)
    assert pair.difference == pytest.approx(expected.statistic)
    assert pair.p == pytest.approx(expected.pvalue, abs=4 * (pair.p * 2 / 4000) ** 0.5 + 1e-3)


def credit(gold, run):
    return np.mean((gold == run) + 0.5 * ((gold == "a") & (run == "b")))


def kappa(gold, run):
    chance = sum((gold == label).mean() * (run == label).mean() for label in "abc")
    return ((gold == run).mean() - chance) / (1 - chance)


@pytest.mark.parametrize(
    ("metric", "statistic"),
    [
        ('"macro_f1"', macro_f1),
        ('"accuracy"', lambda gold, run: (gold == run).mean()),
        ('"kappa"', kappa),
        ('{ name = "macro_recall", labels = ["b"] }', lambda gold, run: (run[gold == "b"] == "b").mean()),
        ('{ name = "credit", table = { a = { b = 0.5 } } }', credit),
    ],
)
def test_whole_groups_are_swapped(tmp_path, metric, statistic):
    gold, author = labels(2400), np.arange(2400) % 8  # enough errors per class to fill several bundles
    a, b = noisy(gold, 0.3 + 0.05 * author, 1), noisy(gold, 0.44, 2)
    pair = pair_of(tmp_path, gold, a, b, metric=metric, columns={"author": author}, data='group = "author"')
    assert pair.p == pytest.approx(enumerated(statistic, gold, a, b, author), abs=0.015)


def test_shuffles_that_tie_with_the_observed_difference_count(tmp_path):
    gold = labels(20_000)
    a = wrong_at(gold, range(10, 5000))
    b = wrong_at(gold, range(7, 5000))
    assert enumerated(macro_f1, gold, a, b, np.arange(len(gold))) == 0.25
    assert pair_of(tmp_path, gold, a, b).p == pytest.approx(0.25, abs=0.015)


@pytest.mark.parametrize("metric", ['"accuracy"', '"macro_f1"', '"mcc"'])
def test_identical_runs_do_not_differ(tmp_path, metric):
    gold = labels(200)
    pair = pair_of(tmp_path, gold, noisy(gold, 0.5, 1), noisy(gold, 0.5, 1), metric=metric)
    assert (pair.difference, pair.interval, pair.p) == (0, (0, 0), 1)


def test_a_far_tail_comes_from_a_fitted_normal(tmp_path):
    gold = labels(1000)
    a, b = wrong_at(gold, range(100)), wrong_at(gold, range(100, 300))
    p = pair_of(tmp_path, gold, a, b, metric='"micro_f1"').p  # which is accuracy, but shuffled
    assert p < 1 / shuffles.SHUFFLES
    assert stats.norm.isf(p / 2) == pytest.approx(100 / 300**0.5, rel=0.03)


def test_the_interval_of_a_difference_in_accuracy_is_newcombes(tmp_path):
    # Both runs are right on 36 items, only the first on 12, only the second on 2.
    gold, phi = labels(50), -24 / (48 * 2 * 38 * 12) ** 0.5
    pair = pair_of(tmp_path, gold, wrong_at(gold, range(2)), wrong_at(gold, range(2, 14)), metric='"accuracy"')
    (l1, u1), (l2, u2) = (stats.binomtest(k, 50).proportion_ci(method="wilson") for k in (48, 38))
    down, up = (np.sqrt(x**2 + y**2 - 2 * phi * x * y) for x, y in [(0.96 - l1, u2 - 0.76), (u1 - 0.96, 0.76 - l2)])
    assert pair.interval == pytest.approx((0.2 - down, 0.2 + up), abs=1e-6)


def test_the_interval_of_a_difference_is_paired(tmp_path):
    gold = labels(1000, range(3))
    a = noisy(gold, 0.6, 1)
    b = np.where(np.arange(1000) < 200, noisy(gold, 0.4, 2), a)
    rows = np.random.default_rng(3).integers(1000, size=(1500, 1000))
    expected = np.quantile([macro_f1(gold[r], a[r]) - macro_f1(gold[r], b[r]) for r in rows], [0.025, 0.975])
    assert pair_of(tmp_path, gold, a, b).interval == pytest.approx(expected, abs=0.003)
