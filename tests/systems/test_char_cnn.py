"""`char-cnn`, and the holding out and weighting that it trains with."""

import copy
import pickle
import sys
from random import Random

import numpy as np
import pandas as pd
import pytest
from harness_systems._balance import item_weights
from harness_systems._holdout import held_out
from sklearn.utils.class_weight import compute_sample_weight

import harness
from harness.scoring.metrics import Metric

SMALL = "char-cnn:filters=8,hidden=8,embedding=8"
ODD = ["", "a", " ", "\n\n", "字\ud800🙂", "x" * 100_000, "ab. " * 25_000]


def corpus(size, seed=0):
    """Both classes have the same letters, so only their order tells."""
    generator = Random(seed)

    def text(word):
        return " ".join(f"{generator.choice(['we', 'they all'])} {word}." for _ in range(generator.randint(1, 4)))

    labels = [("tops", "spot")[number % 2] for number in range(size)]
    groups = [f"{label}{number // 4}" for number, label in enumerate(labels)]
    return pd.DataFrame({"id": range(size), "text": map(text, labels), "label": labels, "group": groups})


def train(spec, items, **context):
    pytest.importorskip("torch")
    return harness.Context(**context).train(spec, items)


def texts(values):
    return pd.DataFrame({"text": pd.Series(values, dtype=object)})


@pytest.fixture(scope="module")
def model():
    return train(f"{SMALL},epochs=3", corpus(240))


def test_it_learns_from_the_order_of_characters(model):
    new = corpus(40, seed=1)
    assert model.predict(new.drop(columns="label")) == new["label"].tolist()


def test_a_text_gets_the_same_probabilities_whatever_shares_its_batch(model):
    values = [*ODD, *corpus(6)["text"]]
    together = model.predict_proba(texts(values))
    alone = pd.concat([model.predict_proba(texts([value])) for value in values])
    np.testing.assert_allclose(together, alone, atol=1e-6)
    np.testing.assert_allclose(together.sum(axis=1), 1)
    assert model.predict(texts([])) == []


def test_a_long_text_is_read_to_its_end(model):
    opening = "we tops. " * 100
    assert model.predict(texts([opening, opening + "they all spot. " * 6700])) == ["tops", "spot"]


def test_it_trains_on_empty_tiny_and_huge_texts():
    items = texts(ODD).assign(label=["a", "b"] * 3 + ["a"], group=list("1234567"))
    trained = train(f"{SMALL},epochs=1,batch=1", items)
    assert np.isfinite(trained.predict_proba(items[:5])).all(axis=None)


def test_the_seed_alone_decides_the_model():
    torch = pytest.importorskip("torch")
    items, before = corpus(40), torch.get_num_threads()
    first, again, other = (
        train(f"{SMALL},epochs=1", items, seed=seed, threads=threads).predict_proba(items)
        for seed, threads in [(1, 1), (1, 2), (2, 1)]
    )
    assert first.equals(again)
    assert not first.equals(other)
    assert torch.get_num_threads() == before


def test_it_stops_early_and_keeps_its_best_epoch():
    items = corpus(120).assign(text=[f"{Random(number).random()}" for number in range(120)])  # nothing to learn
    trained = train(f"{SMALL},epochs=50,patience=2,holdout=0.3", items)
    held = items[held_out(items, 0.3, 0)]
    scores = [epoch.score for epoch in trained.history]
    assert len(scores) < 50
    assert scores[-1] < max(scores) == pytest.approx(harness.Context().score(held["label"], trained.predict(held)))


@pytest.mark.parametrize(("metric", "expected"), [("accuracy", "common"), ("macro_f1", "rare")])
def test_the_metric_decides_a_text_that_is_typical_of_the_rare_class(metric, expected):
    rows = [("aaa", "common")] * 90 + [("bbb", "common")] * 24 + [("bbb", "rare")] * 10
    items = pd.DataFrame(rows, columns=["text", "label"]).assign(group="one")
    assert train(f"{SMALL},epochs=4,dropout=0", items, metric=Metric(metric)).predict(texts(["bbb"])) == [expected]


def test_it_survives_pickling(model):
    items = corpus(6)
    assert pickle.loads(pickle.dumps(model)).predict_proba(items).equals(model.predict_proba(items))


@pytest.mark.parametrize("bucketed", [False, True])
def test_scores_and_gradients_equal_those_of_plain_layers_on_padded_batches(model, bucketed):
    from benchmarks.peers.padded_char_cnn import PaddedNetwork

    ours = copy.deepcopy(model.network)
    plain = PaddedNetwork(copy.deepcopy(ours), bucketed).eval()
    documents = [model.alphabet.encode(text) for text in ["", "a", "sp", "we stop " * 400, *corpus(30)["text"]]]
    scores = [network(documents) for network in (ours, plain)]
    np.testing.assert_allclose(*(own.detach() for own in scores), atol=1e-5)
    for own in scores:
        own.square().mean().backward()
    for mine, theirs in zip(ours.encoder.parameters(), plain.encoder.parameters(), strict=True):
        assert theirs.grad.abs().max() > 1e-3
        np.testing.assert_allclose(mine.grad, theirs.grad, atol=1e-5)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("epochs=0", "epochs must be above 0"),
        ("holdout=1", "under 1"),
        ("widths=2+0", "widths must be"),
        ("device=abacus", "cannot use device=abacus"),
        ("learning_rate=30", "under 1"),
    ],
)
def test_a_bad_setting_is_explained(setting, message):
    with pytest.raises(harness.HarnessError, match=message):
        train(f"{SMALL},{setting}", corpus(16))


def test_without_torch_it_gives_the_install_command(cli, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    data = corpus(8).to_csv(index=False)
    write({"task.toml": '[splits]\ntrain.path = "a.csv"\ntest.path = "a.csv"', "a.csv": data})
    outcome = cli("run", "char-cnn")
    assert outcome.code == 1
    assert "pip install" in outcome.err
    assert "[neural]" in outcome.err


def test_whole_groups_of_every_class_are_held_out():
    items = corpus(400)
    items.loc[0, "label"] = "once"
    for seed in range(20):
        held = held_out(items, 0.2, seed)
        assert set(items["group"][held]).isdisjoint(items["group"][~held])
        assert items["label"][held].value_counts().to_dict() == {"tops": 40, "spot": 40}
    assert not held_out(corpus(40), 0.2, 0).any()


def test_balanced_weights_are_scikit_learns():
    labels = pd.Series(list("aaaabbc"))
    balanced, context = compute_sample_weight("balanced", labels), harness.Context(metric=Metric("accuracy"))
    np.testing.assert_allclose(item_weights(labels, harness.Context()), balanced)
    np.testing.assert_allclose(item_weights(labels, context, balanced=True), balanced)
    np.testing.assert_allclose(item_weights(labels, context), 1)
