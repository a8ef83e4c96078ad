"""`stack` learns from any corpus, and its held-out scores and probabilities are honest."""

import json
import pickle
import random

import numpy as np
import pandas as pd
import pytest
from harness_systems import _stack_model, _stack_solvers
from harness_systems._stack_combiner import gains
from harness_systems._stack_tokens import Texts, TokenGrams
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import f1_score, recall_score
from sklearn.model_selection import LeaveOneGroupOut
from sklearn.preprocessing import normalize

import harness
from harness.scoring.metrics import Metric


def items(texts, labels=None, groups=None):
    return pd.DataFrame({"text": texts, "label": labels, "group": groups or range(len(texts))})


def noise(generator, length=12, vocabulary=60):
    return " ".join(f"w{generator.randrange(vocabulary)}" for _ in range(length))


def corpus(size, seed, *, truthful=1.0, labels="abc"):
    """Each text has one class's cue, which is its own with the given probability."""
    generator = random.Random(seed)
    gold = generator.choices(labels, k=size)
    cues = [own if generator.random() < truthful else generator.choice(labels.replace(own, "")) for own in gold]
    return items([f"{noise(generator, 4)} {cue * 4} {noise(generator, 4)}" for cue in cues], gold)


def train(table, system="stack", **context):
    return harness.Context(**context).train(system, table)


@pytest.mark.parametrize("dense", [False, True])
def test_held_out_scores_are_those_of_refitting_without_each_group(monkeypatch, dense):
    monkeypatch.setattr(_stack_solvers, "_BLOCK", 16)
    generator = np.random.default_rng(0)
    rows = normalize(generator.random((60, 200)) < np.linspace(0.01, 0.2, 200)).astype(np.float32)
    classes, groups = generator.integers(3, size=60), pd.factorize(generator.integers(30, size=60))[0]
    targets = _stack_solvers.Targets.of(classes, groups, 0)
    features = rows if dense else sparse.csr_matrix(rows)
    model, held_out = _stack_solvers.exact(features, targets, 0.3)

    def refitted(kept, scored):
        peer = KernelRidge(alpha=0.3, kernel="rbf" if dense else "linear", gamma=0.5)
        marks = np.eye(3)[classes[kept]]
        return peer.fit(rows[kept], marks - marks.mean(axis=0)).predict(rows[scored])

    for kept, held in LeaveOneGroupOut().split(rows, groups=groups):
        assert held_out[held] == pytest.approx(refitted(kept, held), abs=1e-4)
    assert model(features) == pytest.approx(refitted(slice(None), slice(None)), abs=1e-4)


def test_token_runs_are_scikit_learns():
    generator = random.Random(0)
    texts = ["", "w1", *(noise(generator, generator.randrange(9), 5) for _ in range(30))]
    new = ["w1 unseen w2 w3", "", "w4 w4 w4"]
    ours = TokenGrams(str, ((0,), (0, 1), (0, 1, 2)), min_df=2, max_features=1000)
    theirs = CountVectorizer(ngram_range=(1, 3), binary=True, min_df=2)
    pairs = [(ours.fit_transform(Texts.of(texts)), theirs.fit_transform(texts))]
    pairs.append((ours.transform(Texts.of(new)), theirs.transform(new)))
    assert sorted(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
    for got, wanted in pairs:
        assert np.array_equal(got.toarray()[:, np.argsort(ours.get_feature_names_out())], wanted.toarray())


@pytest.mark.parametrize("solver", ["exact", "stochastic"])
def test_probabilities_match_how_often_the_cue_is_true(solver):
    model = train(corpus(900, 0, truthful=0.7), f"stack:solver={solver}")
    test = corpus(300, 1)
    probabilities = model.predict_proba(test)
    assert probabilities.sum(axis=1).to_numpy() == pytest.approx(1)
    assert probabilities.max(axis=1).mean() == pytest.approx(0.7, abs=0.05)
    assert np.mean(model.predict(test) == test.label) > 0.97


def test_recognising_an_author_is_not_mistaken_for_skill():
    generator = random.Random(0)
    habits = [noise(generator, 10, 200) for _ in range(200)]
    authors = [author for author in range(100) for _ in range(3)]
    texts = [f"{habits[author]} {noise(generator, 2)}" for author in authors]
    labels = ["ab"[author % 2] for author in authors]

    def confidence(groups):
        return train(items(texts, labels, groups)).predict_proba(items(habits[100:])).max(axis=1).mean()

    assert confidence(authors) < confidence(None) - 0.1


def test_pooling_lets_an_authors_other_texts_outvote_a_false_cue():
    def by_author(table):
        table = table.sort_values("label", ignore_index=True)
        return table.assign(group=table.label + (table.index // 6).astype(str)).sample(frac=1, random_state=0)

    table, test = by_author(corpus(300, 0, truthful=0.75)), by_author(corpus(300, 1, truthful=0.75))
    alone, pooled = (
        np.mean(train(table, system).predict(test) == test.label) for system in ("stack", "stack:pool=true")
    )
    assert pooled > alone + 0.1


def test_a_large_corpus_gets_the_solver_with_linear_memory(monkeypatch):
    table = corpus(90, 0, truthful=0.8)
    monkeypatch.setattr(_stack_model, "EXACT_UP_TO", 89)
    auto, stochastic, exact = (
        train(table, f"stack:solver={solver}").predict_proba(table) for solver in ("auto", "stochastic", "exact")
    )
    assert auto.equals(stochastic)
    assert not auto.equals(exact)


def test_the_result_depends_on_neither_threads_nor_batch_nor_pickling():
    table, test = corpus(150, 0, truthful=0.8), corpus(20, 1)
    model = train(table, threads=1)
    probabilities = model.predict_proba(test)
    assert probabilities.equals(pickle.loads(pickle.dumps(train(table, threads=2))).predict_proba(test))
    assert model.predict_proba(test[7:8]).to_numpy() == pytest.approx(probabilities[7:8].to_numpy(), abs=1e-6)
    assert model.predict(test[:0]) == []


@pytest.mark.parametrize("solver", ["exact", "stochastic"])
@pytest.mark.parametrize(
    ("texts", "labels", "groups"),
    [
        (["good day", "mal día"], "xy", None),
        (["", " ", "", "some words", "more words", "\ud83d\0 words"], "xxxyyy", None),
        (
            ["我们是学生", "你们是学生", "私たちは学生です", "あなたは先生です", "मैं छात्र हूँ", "तुम छात्र हो"],
            "xxyyzz",
            None,
        ),
        (["aa aa", "aa a", "bb bb", "bb b"], "xxyy", ["one"] * 4),
        (["aa aa", "aa a", "bb bb", "bb b"], "xxyy", list("xxyy")),
        (["a" * 100_000, "a a", "b " * 20_000, "b"], "xxyy", None),
    ],
    ids=["two items", "empty texts", "other scripts", "one group", "groups are classes", "long texts"],
)
def test_odd_corpora_are_learnt(texts, labels, groups, solver):
    model = train(items(texts, list(labels), groups), f"stack:solver={solver}")
    assert model.predict(items(texts)) == list(labels)
    assert np.isfinite(model.predict_proba(items(["", "ʘ never seen"])).to_numpy()).all()


def test_texts_that_say_nothing_give_the_commonest_label():
    model = train(items([""] * 30, ["x"] * 6 + ["y"] * 24), metric=Metric("accuracy"))
    assert model.predict_proba(items([""])).to_numpy()[0] == pytest.approx([0.2, 0.8], abs=0.05)
    assert model.top_features() == {"x": [], "y": []}


def test_two_hundred_classes_some_with_one_item():
    generator = random.Random(0)
    names = ["".join(generator.choices("abcdefghijklmnop", k=7)) for _ in range(200)]
    labels = names + names[:100]
    model = train(items([f"{name} {noise(generator, 2)}" for name in labels], labels))
    predicted = model.predict(items([f"{name} {noise(generator, 2)}" for name in names]))
    assert np.mean(np.array(predicted) == names) > 0.95


def test_labels_are_chosen_to_suit_the_metric():
    generator = np.random.default_rng(0)
    probabilities = generator.dirichlet([3, 0.5, 0.2], 20_000)
    gold = (generator.random((20_000, 1)) > probabilities.cumsum(axis=1)).sum(axis=1)

    def chosen(*metric, **options):
        context = harness.Context(metric=Metric(*metric, **options))
        return (probabilities @ gains(probabilities, list("abc"), context)).argmax(axis=1)

    likeliest = probabilities.argmax(axis=1)
    assert np.array_equal(chosen("accuracy"), likeliest)
    for name, measure in [("macro_f1", f1_score), ("macro_recall", recall_score)]:
        assert measure(gold, chosen(name), average="macro") > measure(gold, likeliest, average="macro") + 0.03
    best_threshold = max(f1_score(gold == 2, probabilities[:, 2] > cut) for cut in np.arange(0.05, 0.5, 0.05))
    assert f1_score(gold == 2, chosen("macro_f1", labels=("c",)) == 2) > best_threshold - 0.01
    # "b" earns as much as "a" for an "a", and more for a "b".
    assert 0 not in chosen("credit", table={"a": {"a": 1, "b": 1}, "b": {"b": 1}, "c": {"c": 1}})


def test_a_run_records_its_top_features_and_no_outside_data(cli, write):
    files = {
        f"{name}.csv": corpus(60, seed).to_csv(columns=["text", "label"]) for seed, name in enumerate(["train", "dev"])
    }
    folder = write(files | {"task.toml": 'title = "T"\n[splits]\ntrain.path = "train.csv"\ndev.path = "dev.csv"\n'})
    (run,) = cli("run", "stack", "--json").json["runs"]
    record = json.loads((folder / f"{run['file']}.record.json").read_text())
    assert run["score"] == 1
    assert {label: top[0] for label, top in record["top_features"].items()} == {"a": "aaaa", "b": "bbbb", "c": "cccc"}
    assert not record["outside_data"]


def test_one_label_is_refused():
    with pytest.raises(harness.HarnessError, match="one label"):
        train(items(["a", "b"], ["x", "x"]))
