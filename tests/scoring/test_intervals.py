"""A run's interval, against scipy and against the cases where a percentile bootstrap fails."""

import numpy as np
import pytest

import harness
from harness.scoring.intervals import Z, widening
from tests.evaluation.fields import labels, macro_f1, noisy, wrong_at

stats = pytest.importorskip("scipy.stats")


@pytest.mark.parametrize(("wrong", "items"), [(0, 20), (3, 20), (20, 20), (250, 1000)])
def test_accuracy_has_wilsons_interval(wrong, items):
    gold = labels(items, "ab")
    expected = stats.binomtest(items - wrong, items).proportion_ci(method="wilson")
    assert harness.score(gold, wrong_at(gold, range(wrong)), "accuracy").interval == pytest.approx(tuple(expected))


@pytest.mark.parametrize("classes", [3, 14])  # with 14 there are more cells than pools
def test_on_plain_data_the_interval_is_the_usual_bootstraps(classes):
    gold = labels(1500, range(classes))
    run = noisy(gold, 0.6, 1)
    rows = np.random.default_rng(2).integers(len(gold), size=(1500, len(gold)))
    expected = np.quantile([macro_f1(gold[own], run[own]) for own in rows], [0.025, 0.975])
    assert harness.score(gold, run).interval == pytest.approx(expected, abs=0.004)


def test_whole_groups_are_resampled():
    gold = labels(200)
    run = noisy(gold, 0.6, 1)
    repeated = np.repeat(gold, 10), np.repeat(run, 10)
    once = harness.score(gold, run).interval
    assert harness.score(*repeated, groups=np.arange(2000) // 10).interval == pytest.approx(once, abs=0.005)
    assert np.ptp(harness.score(*repeated).interval) == pytest.approx(np.ptp(once) / 10**0.5, rel=0.1)


def test_few_groups_give_students_interval():
    gold, hits = labels(800, "ab"), np.array([55, 62, 70, 71, 75, 78, 84, 90])
    run = wrong_at(gold, np.flatnonzero(np.arange(800) % 100 >= np.repeat(hits, 100)))
    expected = stats.t.interval(0.95, 7, hits.mean() / 100, stats.sem(hits / 100))
    assert harness.score(gold, run, "accuracy", groups=np.arange(800) // 100).interval == pytest.approx(
        expected, abs=0.01
    )
    assert [widening(n + 1) * Z for n in range(1, 60)] == pytest.approx(stats.t.ppf(0.975, range(1, 60)), rel=1e-3)


def test_a_rare_class_without_a_hit_may_still_have_some_recall():
    gold, run = ["a"] * 950 + ["b"] * 50, ["b"] + ["a"] * 999
    low, high = harness.score(gold, run, {"name": "macro_recall", "labels": ["b"]}).interval
    assert (low, high) == (0, pytest.approx(1 - 0.05 ** (1 / 50), abs=0.005))  # the mid-p limit for 0 of 50


def test_a_constant_answer_keeps_within_what_a_constant_answer_can_score():
    gold = np.repeat(["a", "b", "c"], [240, 50, 10])
    result = harness.score(gold, ["a"] * 300, groups=np.arange(300) // 5)
    assert 0.26 < result.interval[0] < result.score < result.interval[1] < 1 / 3


def test_a_perfect_run_on_few_items_is_not_certain():
    gold = labels(30)
    low, high = harness.score(gold, gold).interval
    assert 0.8 < low < 0.95 and high == 1


def test_one_group_gives_no_interval():
    result = harness.score(list("abab"), list("abbb"), groups=["me"] * 4)
    assert result.interval is None and "more than one group" in result.method


def test_the_seed_decides_the_resamples():
    gold = labels(300)
    first, again, other = (harness.score(gold, noisy(gold, 0.5, 1), seed=seed).interval for seed in (1, 1, 2))
    assert first == again != other
    assert first == pytest.approx(other, abs=0.005)
