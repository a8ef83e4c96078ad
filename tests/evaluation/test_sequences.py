"""`harness.score` on what a notebook holds gives the right score or a clear error."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import harness

GOLD, PREDICTED = [0, 1, 1, 2, 2, 2], [0, 1, 2, 2, 2, 0]
EXPECTED = (2 / 3 + 2 / 3 + 2 / 3) / 3
FORMS = {
    "ints": list,
    "strings": lambda values: [str(value) for value in values],
    "floats": lambda values: np.array(values, dtype=np.float32),
    "floats as strings": lambda values: [f"{value}.0" for value in values],
    "numpy scalars": lambda values: list(np.array(values)),
    "mixed": lambda values: [(int, str, float)[n % 3](value) for n, value in enumerate(values)],
    "bytes": lambda values: np.array(values).astype("S"),
    "column": lambda values: np.array(values)[:, None],
    "series": lambda values: pd.Series(values, dtype="Int64"),
    "categorical": lambda values: pd.Series(values, dtype="category"),
    "frame": lambda values: pd.DataFrame({"label": values}),
    "generator": iter,
}


def test_any_two_forms_of_the_same_labels_score_alike():
    scores = {
        (one, other): harness.score(FORMS[one](GOLD), FORMS[other](PREDICTED), interval=False).score
        for one in FORMS
        for other in FORMS
    }
    assert scores == pytest.approx(dict.fromkeys(scores, EXPECTED))


@pytest.mark.parametrize(
    ("gold", "predicted", "accuracy"),
    [
        ([True, False, True], [1, 0, 0], 2 / 3),
        ([1, 0, 1], np.array([True, False, False]), 2 / 3),
        ([1, 1], [True, True], 1),
        (["es-AR", "bs"], ["ES_AR", "BS"], 1),
        (["a", "A"], ["A", "a"], 0),
        (["NA", "None", "nan"], ["NA", "None", "NA"], 2 / 3),
        (["2", "2.1"], [2.0, 2.1], 1),
        (np.array([0.1, 0.7], dtype=np.float32), [0.1, 0.7], 1),
        ([0, 1], [-1, 1], 0.5),
    ],
)
def test_spellings(gold, predicted, accuracy):
    assert harness.score(gold, predicted, "accuracy").score == pytest.approx(accuracy)


def test_series_and_mappings_with_ids_are_matched_by_id():
    gold, predicted = (pd.Series(values, index=list("uvwxyz")) for values in (GOLD, PREDICTED))
    for other in (predicted[::-1], predicted[::-1].to_dict(), pd.Series(PREDICTED), PREDICTED):
        assert harness.score(gold, other).score == pytest.approx(EXPECTED)


@pytest.mark.parametrize(
    ("gold", "predicted", "words"),
    [
        (GOLD, PREDICTED[1:], "gold has 6 items and predicted has 5"),
        ([], [], "empty"),
        (["a", None], ["a", "a"], "gold: the label at position 1 is missing"),
        (["a", "b"], ["a", float("nan")], 'predicted: the label at position 1 is missing.*missing="wrong"'),
        ([1, 2], pd.Series([1, None], dtype="Int64"), "position 1 is missing"),
        (pd.Series(GOLD), pd.Series(PREDICTED)[::-1], "same index in different orders"),
        (pd.Series([0, 1], index=["x", "y"]), pd.Series([0, 1], index=["x", "z"]), "different or repeated keys"),
        ({0: "a", 1: "b"}, {1: "b", 2: "a"}, "different or repeated keys"),
        (["a", "b"], [0, 1], "none is on both sides"),
        (["BE", "HI"], ["Bengali", "Hindi"], "none is on both sides"),
        ([0, 1], [0.0, 0.9], "probabilities"),
        ([0, 1], np.eye(2), "shape"),
        ([0, 1], [[1, 0], [0, 1]], "collections"),
        ([0, 1], [(1, 0), (0, 1)], "collections"),
        ("gold.csv", "runs.csv", "score_run"),
        ({"a", "b"}, ["a", "b"], "not a set"),
    ],
)
def test_what_could_mislead_is_refused(gold, predicted, words):
    with pytest.raises(harness.HarnessError, match=words):
        harness.score(gold, predicted)


def test_missing_and_unknown_predictions_are_of_no_class_on_request():
    gold, predicted = ["a", "a", "b", "b"], ["a", None, "b", "c"]
    with pytest.raises(harness.HarnessError, match='"c", which is not in `labels`'):
        harness.score(gold, predicted, labels=["b", "a"], missing="wrong")
    result = harness.score(gold, predicted, labels=["b", "a"], missing="wrong", unknown="wrong")
    assert result.score == pytest.approx(2 / 3)
    assert result.confusion.to_dataframe().loc["b"].to_dict() == {"b": 1, "a": 0, "(no class)": 1}


def test_some_of_the_labels_restrict_the_average():
    gold, predicted = ["for", "for", "against", "none"], ["for", "none", "against", "against"]
    assert harness.score(gold, predicted, labels=["for", "against"]).score == pytest.approx(2 / 3)
    with pytest.raises(harness.HarnessError, match='Did you mean "against"'):
        harness.score(gold, predicted, labels=["for", "aganist"])


def test_the_result_displays():
    result = harness.score(["<b>", "x"], ["<b>", "y"])
    assert repr(result).startswith("Macro-F1 0.500") and repr(result).endswith('never in the gold: "y"')
    assert result.to_dataframe()["f1"].to_dict() == {"<b>": 1, "x": 0, "y": 0}
    assert "&lt;b&gt;" in result._repr_html_() and "<b>" not in result._repr_html_()


def test_scoring_imports_no_heavy_library():
    code = (
        "import harness, sys; harness.leaderboard, harness.compare, harness.score([0, 1], [0, 0]); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "numpy" in loaded and not {"pandas", "scipy", "sklearn", "jinja2", "typer", "rich"} & set(loaded)
