"""`baseline` and the floors, against scikit-learn."""

from collections import Counter

import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression, RidgeClassifier, SGDClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import harness
from tests.experiment import toy

TRAIN, TEST = toy.items(), toy.items("test", 60)
PASSIVE = SGDClassifier(learning_rate="pa1", penalty=None, eta0=1, random_state=0)


@pytest.mark.parametrize(
    ("settings", "steps"),
    [
        ("", (TfidfVectorizer(stop_words="english"), PASSIVE)),
        ("stop_words=keep,ngrams=2,vocabulary=30", (TfidfVectorizer(ngram_range=(1, 2), max_features=30), PASSIVE)),
        ("weighting=counts,classifier=naive-bayes", (CountVectorizer(stop_words="english"), MultinomialNB())),
        ("classifier=logistic,c=9", (TfidfVectorizer(stop_words="english"), LogisticRegression(C=9))),
        ("classifier=ridge,c=4", (TfidfVectorizer(stop_words="english"), RidgeClassifier(alpha=0.25))),
        ("analyzer=char,ngrams=3,classifier=svm", (TfidfVectorizer(analyzer="char", ngram_range=(1, 3)), LinearSVC())),
    ],
)
def test_each_setting_is_the_scikit_learn_pipeline_that_it_names(settings, steps):
    ours = harness.Context(language="en").train(f"baseline:{settings}", TRAIN)
    peer = make_pipeline(*steps).fit(TRAIN.text, TRAIN.label)
    assert list(ours.predict(TEST)) == list(peer.predict(TEST.text))
    assert bool(ours.predict_proba) == ("logistic" in settings or "bayes" in settings)
    if "bayes" not in settings and "char" not in settings:
        assert ours.top_features()["ja"][0] == peer[0].get_feature_names_out()[peer[1].coef_[2].argmax()]


def test_texts_without_words_give_a_clear_error():
    with pytest.raises(harness.HarnessError, match="nothing to count"):
        harness.Context(language="en").train("baseline", TRAIN.assign(text="the a"))


def test_the_floors_follow_the_training_labels():
    skewed = TRAIN.assign(label=["fr"] * 50 + ["de"] * 4)
    counts = {
        name: Counter(harness.Context().train(name, skewed).predict(TEST))
        for name in ("majority", "random", "random:strategy=stratified")
    }
    assert counts["majority"] == {"fr": 180}
    assert 70 < counts["random"]["fr"] < 110 < 155 < counts["random:strategy=stratified"]["fr"] < 180


def test_the_reference_score_on_real_essays(real_task):
    task = harness.load_task(real_task("cowsl2h"))
    model, test = (
        harness.Context().train("baseline:stop_words=keep", task.items("train")),
        task.items("test", gold=True),
    )
    assert harness.score(test["label"], model.predict(test), interval=False).score == pytest.approx(0.732, abs=0.03)


@pytest.mark.parametrize(
    ("texts", "new"),
    [(["我喜欢猫", "他们养狗"], ["猫在睡觉", "狗在跑步"]), (["काला पानी", "मीठा केला"], ["पानी", "केला"])],
)
def test_words_are_found_in_chinese_and_hindi(texts, new):
    model = harness.Context().train("baseline", pd.DataFrame({"text": texts, "label": ["a", "b"]}))
    assert list(model.predict(pd.DataFrame({"text": new}))) == ["a", "b"]
