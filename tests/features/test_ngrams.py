"""The character n-gram vectoriser gives what scikit-learn's gives."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from harness.features import CharNgramVectorizer, trie

# Few characters, so that n-grams repeat: odd spaces, NUL, a case change that lengthens, an astral one, surrogates.
AWKWARD = st.text(st.sampled_from("aAb  \n\t\0\x1c\u3000İΣé\u0301中ك😀\ud83d\ude00\U0010ffff"), max_size=30)
TEXTS = st.lists(st.text("ab ", max_size=30) | AWKWARD | st.text(max_size=10), min_size=1, max_size=8)
OPTIONS = st.fixed_dictionaries(
    {
        "analyzer": st.sampled_from(["char", "char_wb"]),
        "ngram_range": st.tuples(st.integers(1, 5), st.integers(1, 9)).map(lambda pair: tuple(sorted(pair))),
    },
    optional={
        "lowercase": st.booleans(),
        "strip_accents": st.sampled_from(["unicode", "ascii"]),
        "min_df": st.sampled_from([2, 3, 0.0, 0.3]),
        "max_df": st.sampled_from([2, 0.7]),
        "max_features": st.integers(1, 40),
        "binary": st.booleans(),
        "dtype": st.just(np.float32),
        "norm": st.sampled_from(["l1", None]),
        "use_idf": st.booleans(),
        "smooth_idf": st.booleans(),
        "sublinear_tf": st.booleans(),
    },
)
SENTENCES = ["the cat sat on the mat", "the dog sat on the log", "我们是学生，你们是老师", "я  студент,\nа ты?"]


def assert_same(options, train, test):
    ours, theirs = CharNgramVectorizer(**options), TfidfVectorizer(**{"analyzer": "char"} | options)
    try:
        expected = theirs.fit_transform(train)
    except ValueError:
        with pytest.raises(ValueError):
            ours.fit(train)
        return
    for got, wanted in [(ours.fit_transform(train), expected), (ours.transform(test), theirs.transform(test))]:
        assert (type(got), got.dtype, got.shape, got.nnz) == (type(wanted), wanted.dtype, wanted.shape, wanted.nnz)
        assert abs(got - wanted).max() <= 50 * np.finfo(got.dtype).eps
    assert ours.vocabulary_ == theirs.vocabulary_
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
    if theirs.use_idf:
        assert np.array_equal(ours.idf_, theirs.idf_)


@settings(max_examples=250)
@given(OPTIONS, TEXTS, TEXTS)
@example({"analyzer": "char_wb", "ngram_range": (5, 6)}, ["a to the a house"], ["to a"])
@example({"ngram_range": (1, 9)}, ["", "a", ""], [""])
@example({"ngram_range": (1, 2)}, ["a" * 70_000, "ab"], ["a" * 300])
def test_vocabulary_and_values_are_scikit_learns(options, train, test):
    assert_same(options, train, test + train[:1])


def test_real_essays_give_scikit_learns_values(real_task):
    texts = list(pd.read_csv(real_task("cowsl2h") / "train.csv").text[:90])
    assert_same({"ngram_range": (1, 9), "min_df": 5, "binary": True, "lowercase": False}, texts[:70], texts[70:])


def test_more_characters_and_documents_than_sixteen_bits_number():
    texts = [chr(0x20000 + n) + chr(0x20000 + n // 2) for n in range(66_000)]
    assert_same({"ngram_range": (1, 2), "lowercase": False}, texts, texts[-5:])


def test_keys_too_long_to_pack_give_the_same(monkeypatch):
    monkeypatch.setattr(trie, "_KEY_BITS", 12)
    assert_same({"ngram_range": (1, 6)}, SENTENCES * 2, SENTENCES[::-1])


def test_without_weighting_it_counts():
    ours = CharNgramVectorizer(ngram_range=(2, 3), use_idf=False, norm=None)
    theirs = CountVectorizer(analyzer="char", ngram_range=(2, 3))
    counts = theirs.fit_transform(SENTENCES)
    assert np.array_equal(ours.fit_transform(text.encode() for text in SENTENCES).toarray(), counts.toarray())
    assert list(map(set, ours.inverse_transform(counts))) == list(map(set, theirs.inverse_transform(counts)))


def test_it_can_be_searched_cloned_pickled_and_refitted():
    pipeline = make_pipeline(CharNgramVectorizer(), LinearSVC())
    search = GridSearchCV(pipeline, {"charngramvectorizer__ngram_range": [(1, 1), (2, 2)]}, cv=2)
    search.fit(["ab", "ba"] * 4, ["x", "y"] * 4)
    assert list(pickle.loads(pickle.dumps(search)).predict(["ba", "ab"])) == ["y", "x"]
    best = search.best_estimator_[0]
    assert best.vocabulary_ == {"ab": 0, "ba": 1}
    assert best.fit(["xy"]).vocabulary_ == {"xy": 0}
    with pytest.raises(NotFittedError):
        clone(best).transform(["ab"])


@pytest.mark.parametrize(
    ("options", "texts", "message"),
    [
        ({}, "one text", "list of texts"),
        ({}, ["", ""], "empty vocabulary"),
        ({}, ["a", np.nan], "invalid document"),
        ({"analyzer": "word"}, ["a"], "TfidfVectorizer for words"),
        ({"ngram_range": (3, 2)}, ["a"], "shortest, longest"),
        ({"min_df": -1}, ["a"], "min_df"),
    ],
)
def test_bad_input_is_named(options, texts, message):
    with pytest.raises(ValueError, match=message):
        CharNgramVectorizer(**options).fit(texts)
