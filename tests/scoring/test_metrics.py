"""Each metric equals scikit-learn's, or a figure worked out by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness.evaluation.display import bracketed, p_value, percent, rounded

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")

CLASSES = ["a", "b", "c", "d"]
ITEMS = st.lists(st.tuples(st.sampled_from(CLASSES), st.sampled_from([*CLASSES, None, "?"])), min_size=1, max_size=40)
AVERAGES = ["macro_f1", "macro_precision", "macro_recall", "weighted_f1", "micro_f1", "f1_of_macro_pr"]


@pytest.fixture(scope="module")
def sk():
    return pytest.importorskip("sklearn.metrics")


def lenient(gold, predicted, metric="macro_f1", **options):
    return harness.score(gold, predicted, metric, labels=CLASSES, missing="wrong", unknown="wrong", **options)


def no_class(predicted):
    return [label if label in CLASSES else "none" for label in predicted]


def averages(sk, gold, predicted, labels):
    options = {"labels": labels, "zero_division": 0}
    p, r, f1, _ = sk.precision_recall_fscore_support(gold, predicted, average="macro", **options)
    weighted, micro = (sk.f1_score(gold, predicted, average=kind, **options) for kind in ("weighted", "micro"))
    return dict(zip(AVERAGES, [f1, p, r, weighted, micro, 2 * p * r / (p + r) if p + r else 0], strict=True))


@given(ITEMS)
def test_every_metric_is_scikit_learns(sk, items):
    gold, predicted = zip(*items, strict=True)
    ours, theirs = lenient(gold, predicted, interval=False), no_class(predicted)
    expected = averages(sk, gold, theirs, sorted(set(gold)))
    expected |= {"accuracy": sk.accuracy_score(gold, theirs), "mcc": sk.matthews_corrcoef(gold, theirs)}
    expected["kappa"] = sk.cohen_kappa_score(gold, theirs) if len({*gold, *theirs}) > 1 else 1
    assert ours.metrics == pytest.approx(expected, abs=1e-12)

    table = sk.precision_recall_fscore_support(gold, theirs, labels=CLASSES, zero_division=0)
    assert np.array([(c.precision, c.recall, c.f1, c.support) for c in ours.classes]) == pytest.approx(
        np.array(table).T
    )
    matrix = sk.confusion_matrix(gold, theirs, labels=[*CLASSES, "none"])
    assert (ours.confusion.rows, ours.confusion.other) == (matrix[:4, :4].tolist(), matrix[:4, 4].tolist())


@given(ITEMS, st.sets(st.sampled_from(CLASSES), min_size=1))
def test_labels_restrict_an_average_to_those_in_the_gold(sk, items, chosen):
    gold, predicted = zip(*items, strict=True)
    present = sorted(chosen & set(gold))
    expected = averages(sk, gold, no_class(predicted), present) if present else dict.fromkeys(AVERAGES)
    ours = {n: lenient(gold, predicted, {"name": n, "labels": sorted(chosen)}, interval=False).score for n in AVERAGES}
    assert ours == pytest.approx(expected, abs=1e-12)


@given(
    ITEMS, st.sampled_from([*AVERAGES, "accuracy", "mcc", "kappa"]), st.booleans(), st.randoms(use_true_random=False)
)
def test_row_order_changes_nothing_and_the_interval_holds_the_score(items, metric, grouped, random):
    rows = [(*item, random.randrange(6)) for item in items]
    results = []
    for order in (rows, random.sample(rows, len(rows))):
        gold, predicted, groups = zip(*order, strict=True)
        results.append(lenient(gold, predicted, metric, groups=groups if grouped else None))
    first, second = results
    assert (first.score, first.interval, first.metrics) == (second.score, second.interval, second.metrics)
    assert first.interval is None or -1 <= first.interval[0] <= first.score <= first.interval[1] <= 1


def test_credit_is_earned_over_possible():
    table = {"a": {"a": 0.25}, "b": {"c": 0.5, "a": -1}}
    result = lenient(
        ["a", "a", "b", "b", "b", "c", "c"], ["a", "b", "b", "c", "a", "c", None], {"name": "credit", "table": table}
    )
    assert result.score == result.metrics["credit"] == pytest.approx((0.25 + 1 + 0.5 - 1 + 1) / (0.5 + 3 + 2))
    assert result.interval[0] < result.score < result.interval[1]


@pytest.mark.parametrize(
    ("metric", "words"),
    [
        ("macro-f1", 'Did you mean "macro_f1"'),
        ("credit", "needs a table"),
        ({"name": "accuracy", "labels": ["a"]}, "takes no `labels`"),
        ({"name": "macro_f1", "labels": ["z"]}, '"z", which is not a label'),
        ({"name": "credit", "table": {"a": {"z": 0.5}}}, '"z", which is not a label'),
    ],
)
def test_a_faulty_metric_is_explained(metric, words):
    with pytest.raises(harness.HarnessError, match=words):
        harness.score(["a", "b"], ["a", "b"], metric)


def test_display_rounds_half_up():
    assert [rounded(value) for value in (0.8125, 0.9545, 0.1 + 0.8545, -0.0001, None)] == [
        "0.813",
        "0.955",
        "0.955",
        "0.000",
        "–",
    ]
    assert (percent(0.3525), bracketed((-0.0125, 0.02), signed=True)) == ("35.3%", "[-0.013, +0.020]")
    assert (p_value(0.0009, named=True), p_value(0.0425)) == ("p < 0.001", "0.043")
