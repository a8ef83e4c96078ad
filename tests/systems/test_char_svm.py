"""`char-svm` is the scikit-learn recipe."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import harness


def items(texts, labels):
    return pd.DataFrame({"text": texts, "label": labels, "group": range(len(texts))})


@pytest.mark.parametrize("balanced", [False, True])
def test_it_learns_the_recipes_weights(real_task, balanced):
    essays = pd.read_csv(real_task("cowsl2h") / "train.csv").sample(160, random_state=0)
    texts, labels = list(essays.text.str[:400]), list(essays.label)
    ours = harness.Context().train(f"char-svm:balanced={str(balanced).lower()}", items(texts[:110], labels[:110]))
    theirs = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 9), lowercase=False, binary=True, min_df=5),
        LinearSVC(class_weight="balanced" if balanced else None),
    ).fit(texts[:110], labels[:110])
    assert np.abs(ours.svm.coef_ - theirs[1].coef_).max() < 0.01 * np.abs(theirs[1].coef_).max()
    assert ours.predict(items(texts[110:], None)) == list(theirs.predict(texts[110:]))


def test_top_features_show_a_place_name():
    texts = [f"day {n} in {place} was fine" for n in range(8) for place in ("Osaka", "Lodz")]
    top = harness.Context().train("char-svm", items(texts, ["ja", "pl"] * 8)).top_features()
    assert any("Osaka" in feature for feature in top["ja"])
    assert any("Lodz" in feature for feature in top["pl"])
    assert not any("Lodz" in feature for feature in top["ja"])


@pytest.mark.parametrize(
    ("system", "labels", "message"),
    [
        ("char-svm", "xy", "min_df=1"),
        ("char-svm:min_df=1", "xx", "one label"),
        ("char-svm:shortest=4,longest=2", "xy", "shortest"),
        ("char-svm:c=0", "xy", "c must be above 0"),
    ],
)
def test_what_cannot_be_trained_is_explained(system, labels, message):
    with pytest.raises(harness.HarnessError, match=message):
        harness.Context().train(system, items(["ab", "cd"], list(labels)))
